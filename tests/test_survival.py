"""No acknowledged correction is lost, whatever is run or killed, and whenever."""

import os
import shutil
import signal
import sys
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adika as api
from adika.store.corrections import history
from adika.store.folder import Folder
from adika.store.model import publish_model

SOURCES = "Mahita vary ny alika.", "Tia rano ny saka."
_TOUCHES = {"open", "os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir", "os.chmod"}


def started(action, place, fatal):
    """In a process that is killed just before its `fatal`th use of a file under `place`, if it gets so far."""
    if child := os.fork():
        return child
    uses = count(1)

    def watch(event, arguments):
        if event in _TOUCHES and str(arguments[0]).startswith(str(place)) and next(uses) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


def acknowledged(child):
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return not status


# What the user does, where that is killed, and where a run beside it is; 0 is never, and None is no run.
_steps = st.tuples(
    st.sampled_from([*SOURCES, "undo"]), st.integers(0, 14), st.none() | st.just(0) | st.integers(1, 260)
)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@settings(max_examples=12)
@given(st.lists(_steps, min_size=3, max_size=8))
def test_any_interleaving_of_learning_undoing_runs_and_kills(tiny_model, steps):
    def run():
        publish_model(tiny_model.parent / "untuned", tiny_model.parent / "weights", model, further, ["mg", "en"])

    with tempfile.TemporaryDirectory() as place:
        model, further = shutil.copytree(tiny_model, Path(place, "model")), [tiny_model / "lexicon.tsv"]
        (translator := api.Translator(model, threads=1)).learn([(SOURCES[0], "Sure.")], as_is=True)
        wanted, stored = [("Sure.", False)], Folder.model(model)
        for number, (source, fatal, run_fatal) in enumerate(steps):
            standing = [at for at, (_, undone) in enumerate(wanted) if not undone]
            running = run_fatal is not None and started(run, place, run_fatal)
            if source == "undo" and standing:
                done = acknowledged(started(translator.undo, place, fatal))
                after = [(own, undone or at == standing[-1]) for at, (own, undone) in enumerate(wanted)]
            else:
                pairs = [(source, f"Number {number}.")]
                done = acknowledged(started(lambda pairs=pairs: translator.learn(pairs, as_is=True), place, fatal))
                after = [*wanted, (pairs[0][1], False)]
            if running:
                acknowledged(running)
            found = [(own.target, own.state == "undone") for own in history(stored)]
            assert found == after or (not done and found == wanted)
            wanted = found
        run()
        counting = {own.source: own.target for own in history(stored) if own.state != "undone"}
        assert api.Translator(model, threads=1).translate(list(counting)) == list(counting.values())


def test_a_model_that_is_made_again_keeps_a_users_own_files_and_weights(tiny_model, tiny, write):
    notes, edited = write("tiny/notes.txt", "mine"), (tiny / "moses.ini").read_text() + "# mine\n"
    for text in (None, edited):
        if text:
            write("tiny/moses.ini", text)
        publish_model(tiny_model.parent / "untuned", tiny_model.parent / "weights", tiny)
    assert notes.read_text() == "mine" and [own.read_text() for own in tiny.glob("moses.ini.*")] == [edited]
    assert not (tiny / "lexicon.tsv").exists()
