import json
import shutil

import pytest
from generators import sentences
from hypothesis import given
from hypothesis import strategies as st

import adika
from adika.data.bitext import read_bitext
from adika.data.prepare import prepare_parallel
from adika.data.thinning import thinned_bitext
from adika.store.examples import Entry, read_examples
from adika.store.folder import Folder
from adika.support.files import read_lines, write_lines
from adika.text.tokeniser import Tokeniser
from adika.train.examples import gather_examples
from adika.translate.fuzzy import LEAST, Pairs

LONG = " ".join(["vary"] * 30)
# In words that the tiny model cannot write, so that only the memory can give them.
PAIRS = [
    (
        "Mahita vary ny alika isan’andro maraina.",
        "Each  morning the hound beholds rice!",
        "0-4 1-5 2-2 3-3 4-0 5-1 6-6",
    ),
    ("Tia boky ny saka. Matory ny alika.", "Felines adore tomes. Hounds slumber.", "0-1 1-2 3-0 4-3 5-5 7-4 8-6"),
    ("Veloma.", "Farewell.", "0-0 1-1"),
    ("Veloma.", "Goodbye.", "0-0 1-1"),
    ("Veloma.", "Farewell.", "0-0 1-1"),
    ("Veloma.", "So long.", "0-0 0-1 1-2"),
    ("Mitady boky 250 ny mpianatra rehetra.", "All pupils request 250 tomes.", "0-2 1-4 2-3 4-1 5-0 6-5"),
    ("Tsy mitady rano ny mpamboly rehetra.", "All farmers never request water.", "1-3 2-4 4-1 5-0 6-5"),
    ("Hoy izy, tompoko", "Quoth he, sire", "0-0 1-1 2-2 3-3"),
    ("Tonga ny %s androany.", "Arrivals occurred today.", "0-1 3-2 4-3"),
    ("Mitady vary ny mpitsara rehetra.", "All judges request grain.", None),
    (LONG, " ".join(["grain"] * 30), None),
]


@pytest.fixture(scope="module")
def model(tiny_model, tmp_path_factory):
    folder = shutil.copytree(tiny_model, (work := tmp_path_factory.mktemp("memory")) / "model")
    tokenisers = Folder.model(folder).tokenisers()
    for name, lines in zip("fe", zip(*PAIRS, strict=True), strict=False):
        write_lines(work / name, lines)
    write_lines(work / "links", (own for *_, own in PAIRS if own))
    write_lines(work / "test", ["mitady vary ny mpitsara rehetra"])
    write_lines(work / "words", ["alika\tcanine"])
    parts = [{"source": "f", "target": "e"}, {"files": "words", "format": "words"}]
    parts = [own | {"folder": str(work), "name": "own"} for own in parts]
    source, target, _, written = outs = [work / name for name in ("source", "target", "tally", "written")]
    prepare_parallel(parts, tokenisers, {"max_tokens": 20, "max_ratio": 9}, False, [work / "test"], [], *outs)
    write_lines(work / "links", [*read_lines(work / "links"), "0-0"])
    for name, share in (("memory", 1), ("half", 0.5)):
        files = work / "links", folder / "lexicon.tsv", []
        gather_examples(source, target, written, tokenisers, *files, {"seed": 1, "share": share}, work / name)
    shutil.copytree(work / "memory", folder, dirs_exist_ok=True)
    manifest = json.loads((folder / "adika.json").read_text())
    del manifest["files"]["examples.tsv.gz"]
    (folder / "adika.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(scope="module")
def translator(model):
    return adika.Translator(model, threads=1)


@pytest.fixture
def learner(model, tmp_path):
    return adika.Translator(shutil.copytree(model, tmp_path / "model"), threads=1)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (PAIRS[0][0], "Each morning the hound beholds rice!"),
        ("  Mahita vary ny alika isan'andro maraina . ", "  Each morning the hound beholds rice! "),
        PAIRS[1][:2],
        ("Matory ny alika.", "Hounds slumber."),
        ("Veloma.", "Farewell."),
        ("Mahita rano ny saka. Veloma.", "The cat sees water. Farewell."),
        PAIRS[-1][:2],
    ],
)
def test_a_training_sentence_comes_back_as_it_was_most_often_written(translator, source, target):
    [draft] = translator.drafts([source])
    assert draft.translation == target and draft.words[-1].origin == "memory"


def test_a_test_sentence_a_listed_word_and_a_pair_that_loses_a_placeholder_do_not(translator, model):
    found = translator.translate([PAIRS[-2][0], "alika", PAIRS[-3][0]])
    assert "judges" not in found[0] and found[1] == "Dog" and "%s" in found[2]
    assert "judges" not in "".join(read_lines(model / "examples.tsv.gz"))


def test_a_system_with_a_share_of_the_bitext_remembers_only_that(model):
    bitext = thinned_bitext(read_bitext(model.parent / "source", model.parent / "target"), 1, 0.5)
    remembered = [own.source for own in read_examples(model.parent / "half/examples.tsv.gz") if own.written_source]
    assert remembered and remembered == [" ".join(own) for own in list(bitext.source.sentences())[:-1] if own]


def test_the_memory_is_the_same_without_its_index(learner, tmp_path):
    shutil.rmtree(tmp_path / "model/examples.tsv.gz.index")
    assert adika.Translator(tmp_path / "model").translate(["Matory ny alika."]) == ["Hounds slumber."]


def test_a_term_and_a_correction_overrule_the_memory(learner):
    assert learner.translate([PAIRS[0][0]], terms={"alika": "puppy"}) == ["Each morning the puppy beholds rice!"]
    assert learner.translate([PAIRS[0][0]], terms={"alika": "hound"}) == ["Each morning the hound beholds rice!"]
    learner.learn([("Matory ny alika.", "The dog sleeps.")])
    assert learner.translate([PAIRS[1][0]]) == ["Felines adore tomes. The dog sleeps."]
    learner.undo()
    assert learner.translate([PAIRS[1][0]]) == [PAIRS[1][1]]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Mahita rano ny alika isan’andro maraina.", "Each morning the hound beholds water!"),
        ("Mahita ny alika isan’andro maraina.", "Each morning the hound beholds!"),
        ("Mahita vary ny <b>saka</b> isan’andro maraina.", "Each morning the <b>cat</b> beholds rice!"),
        ("Mitady boky 975 ny mpianatra rehetra.", "All pupils request 975 tomes."),
        ("Mitady boky {count} ny mpianatra rehetra.", "All pupils request {count} tomes."),
        ("Mitady boky 250 ny mpianatra.", "Pupils request 250 tomes."),
        ("Tia rano ny saka.", "Felines adore water."),
    ],
)
def test_a_near_match_gives_its_translation_but_for_what_differs(translator, source, target):
    assert translator.translate([source]) == [target]


def test_a_near_match_is_shown_with_its_score_and_differences_and_its_words_keep_their_links(translator):
    [draft] = translator.drafts(["Veloma. Mahita vary ny saka isan’andro maraina."])
    [match] = draft.matches
    assert (match.source, match.score, match.start) == (PAIRS[0][0], round(6 / 7, 3), 8)
    assert [(draft.source[a:b], match.source[c:d]) for a, b, c, d in match.differences] == [("saka", "alika")]
    found = {own.text: ([draft.source_tokens[at] for at in own.links], own.origin) for own in draft.words}
    assert found["cat"] == (["saka"], "seen") and found["beholds"] == (["Mahita"], "memory")
    assert {own.confidence for own in draft.words if own.text == "beholds"} == {match.score}


@pytest.mark.parametrize(
    "source", ["Hoy ianao, tompoko", "Mitady rano ny mpamboly rehetra.", "MAHITA RANO NY ALIKA ISAN’ANDRO MARAINA."]
)
def test_a_match_is_only_shown_if_it_is_short_may_say_more_or_has_the_wrong_case(translator, source):
    [draft] = translator.drafts([source])
    assert draft.matches and "memory" not in {own.origin for own in draft.words}


def test_a_correction_is_a_near_match_too(learner):
    learner.learn([("Mahita vary ny alika omaly hariva.", "The dog sees rice yesterday evening.")])
    [draft] = learner.drafts(["Mahita rano ny alika omaly hariva."])
    assert draft.translation == "The dog sees water yesterday evening." and "omaly" in draft.matches[0].source


def distance(ours, theirs):
    if not ours or not theirs:
        return len(ours) + len(theirs)
    rests = distance(ours[1:], theirs) + 1, distance(ours, theirs[1:]) + 1
    return distance(ours[1:], theirs[1:]) if ours[0] == theirs[0] else min(*rests, distance(ours[1:], theirs[1:]) + 1)


@given(st.lists(sentences("abc", 1, 5), max_size=12), sentences("abcd", 1, 5))
def test_the_nearest_pair_is_that_of_a_search_through_all(sources, words):
    pairs = Pairs.of((Entry(" ".join(own), "x", "", " ".join(own), "x") for own in sources), [Tokeniser({})] * 2)
    best = max((1 - distance(words, own) / max(len(words), len(own)) for own in sources), default=0)
    found = pairs.nearest(words)
    assert found[0] == pytest.approx(best) if best > LEAST - 1e-9 else found is None


@pytest.mark.parametrize(
    ("source", "prefix", "whole"),
    [
        ("Mahita vary ny alika.", "", "The dog sees rice."),
        ("Mahita vary ny alika.", "The d", "The dog sees rice."),
        ("Mahita vary ny alika.", "A puppy ", "A puppy sees rice."),
        ("Mahita vary ny alika.", "A dog", "A dog sees rice."),
        ("Mahita vary ny alika.", "Our dog li", "Our dog likes rice."),
        ("Mahita vary ny alika.", "Our dog sees rice.", "Our dog sees rice."),
        ("Mahita vary ny alika. Tia rano ny saka.", "A dog sees rice.", "A dog sees rice. The cat likes water."),
        ("Mahita Rakoto ny alika.", "A dog sees R", "A dog sees Rakoto."),
        ("Mahita www.Example.org ny alika.", "A dog sees w", "A dog sees www.Example.org."),
        ("Mahita 2500 ny alika.", "A dog sees 2", "A dog sees 2500."),
        (PAIRS[0][0], "Each mor", "Each morning the hound beholds rice!"),
        (PAIRS[0][0], "Every morning the h", "Every morning the hound beholds rice!"),
        ("", "Hello", "Hello"),
    ],
)
def test_a_begun_translation_is_completed(translator, source, prefix, whole):
    assert translator.complete(source, prefix) == whole


def test_a_completion_obeys_terms_and_follows_corrections(learner):
    terms = {"vary": "Basmati Gold"}
    for prefix in ("A dog ", "A dog sees B", "A dog sees Basmati "):
        assert learner.complete("Mahita vary ny alika.", prefix, terms=terms) == "A dog sees Basmati Gold."
    assert learner.complete("Tia rano ny saka.", "The cat likes w") == "The cat likes water."
    learner.learn([("Tia rano ny saka.", "The cat likes wells.")])
    assert learner.complete("Tia rano ny saka.", "The cat likes w") == "The cat likes wells."


@given(
    st.sampled_from(["Mahita vary ny alika.", PAIRS[0][0], "%s", "你好 %s %d <b>vary</b>", "..."]),
    st.text("The dogİ.“ %́你\t1"),
)
def test_a_completion_never_changes_what_was_typed(translator, source, prefix):
    assert translator.complete(source, prefix).startswith(prefix)
