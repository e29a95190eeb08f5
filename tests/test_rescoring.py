"""Edits of the search's best translation, choosing among them, and tuning that choice. No pretrained model is used."""

import zlib
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from tiny import NOUNS, VERBS

import adika as api
from adika.decode import rescoring
from adika.decode.decoder import Decoder, search
from adika.decode.edits import Neighbourhood, best_edits, edit_chances
from adika.decode.features.rescoring import Rebalancing, Rescorer
from adika.decode.options import Batch, Sentence
from adika.store.folder import Folder
from adika.store.model import open_model
from adika.train.tuning.tune import TuneSet, tune_rescorers
from adika.translate.translator import Job, Passage, Translator

spans = st.lists(st.tuples(st.integers(0, 6), st.integers(1, 3)), max_size=6)
sentences = st.lists(st.sampled_from([*NOUNS, *VERBS, "ny", "dokotera", "."]), max_size=7)


class Judge(Rescorer):
    """Its `data` scores a translation's text."""

    start, key, file = (0.5,), "judge", "none"

    def scores(self, candidates):
        return np.array([[self.data(text)] for text in candidates.written()[1]], float)


class Other(Judge):
    pass


def judged_by(configuration, *features):
    return replace(configuration, features=[*configuration.features, *features])


def translated(model, judge, *lines, terms=(), alternatives=0):
    translator = Translator(model, 1)
    translator.configuration = judged_by(translator.configuration, *[Judge((1000,), data=judge)] * bool(judge))
    job = Job(translator.terms(terms), alternatives)
    return list(translator.translate([Passage(line, Path("lines"), 1) for line in lines], job))


@pytest.fixture(autouse=True)
def every_edit(monkeypatch):
    """The tiny model is so sure that few would be judged."""
    monkeypatch.setattr(rescoring, "_HOPELESS", 1000)
    monkeypatch.setattr(rescoring, "_JUDGED", 20)


@pytest.fixture(scope="module")
def configuration(tiny_model):
    return open_model(Folder.model(tiny_model))[0]


@given(st.lists(spans, min_size=1, max_size=2), rngs)
def test_the_best_set_and_each_edits_chance_are_those_of_all_sets_that_share_no_slot(lines, rng):
    slots = [np.array([(start, start + size) for start, size in own], np.int64).reshape(-1, 2) for own in lines]
    gains, expected = [rng.normal(size=len(own)) for own in lines], []
    for own, gain in zip(slots, gains, strict=True):
        every = (np.array(chosen, bool) for chosen in product((0, 1), repeat=len(own)))
        sets = np.array([s for s in every if all(a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(own[s], 2))])
        assert best_edits(own, gain).tolist() == sets[np.argmax(sets @ gain)].tolist()
        expected += list(softmax(sets @ gain) @ sets)
    found = edit_chances(np.cumsum([0, *map(len, lines)]), np.concatenate(slots), np.concatenate(gains))
    assert found.tolist() == pytest.approx(expected)


def history(hypotheses, at):
    """Each phrase's option and source words."""
    own = hypotheses[at]
    return [*history(hypotheses, own["previous"]), (own["option"], range(own["start"], own["end"]))] if at else []


@given(words=sentences)
def test_there_is_an_edit_for_each_way_in_which_the_search_left_the_best_path_and_met_it_again(configuration, words):
    batch = Batch(configuration, [Sentence(words)])
    hypotheses, goal, options = lattice = search(configuration, batch, 0)
    best, expected = history(hypotheses, goal), set()

    def place(steps):
        covered = [{at for _, own in path for at in own} for path in (steps, *(best[:n] for n in range(len(best) + 1)))]
        return covered[1:].index(covered[0]) if covered[0] in covered[1:] else None

    def spelled(steps):
        return tuple(word for own, _ in steps for word in options.words[slice(*options.offsets[own : own + 2])])

    for steps in (history(hypotheses, at) for at in range(1, len(hypotheses))):
        if (stop := place(steps)) is not None:
            size = max(size for size in range(len(steps)) if place(steps[:size]) is not None)
            expected.add(spelled([*best[: place(steps[:size])], *steps[size:], *best[stop:]]))
    near = Neighbourhood.of(lattice, len(hypotheses))
    found = near.described([[], *([edit] for edit in range(len(near.edits)))])
    assert set(map(tuple, np.split(found.words, found.offsets[1:-1]))) == expected | {spelled(best)}
    assert not words or found.scores[0] == pytest.approx(hypotheses[goal]["score"], abs=1e-3)


@given(words=sentences, seed=st.integers(0, 99))
def test_whatever_is_preferred_each_source_word_is_translated_once_and_the_score_is_its_features(
    configuration, words, seed
):
    judged = judged_by(configuration, Judge((1,), data=lambda text: zlib.crc32(text.encode(), seed) % 9))
    [found] = Decoder(judged, 1).n_best([Sentence(words)], 3)
    for own in found:
        phrases = dict.fromkeys((start, end) for start, end, *_ in own.origins)
        assert sorted(at for phrase in phrases for at in range(*phrase)) == list(range(len(words)))
        assert own.score == pytest.approx(own.features @ judged.weights)


def test_several_edits_are_made_at_once_and_the_rescorer_reads_each_sentence_as_it_is_written(tiny_model):
    line, read = "Mahita vary ny saka. Mahita dokotera ny alika, mitady dokotera ny saka 1999.", []
    [plain] = translated(tiny_model, None, line)
    [found] = translated(tiny_model, lambda text: read.append(text) or text.count("nurse"), line, alternatives=2)
    assert plain.best.text.count("doctor") == 2 and found.best.text == plain.best.text.replace("doctor", "nurse")
    assert set(plain.best.text.replace(". ", ".\n").split("\n")) <= set(read)
    assert max(text.count("nurse") for text in read) == 1 and len(found.alternatives) == 2


def test_numbers_placeholders_brackets_and_terms_stay_whatever_is_preferred(tiny_model):
    line, terms = "Mahita %s %d ny saka 1999 sy 12,5 vary (rano) boky.", [("boky", ["Bible"])]
    judges = (lambda text, seed=seed: zlib.crc32(text.encode(), seed) % 99 for seed in range(12))
    found = {translated(tiny_model, judge, line, terms=terms)[0].best.text for judge in judges}
    assert len(found) > 5
    for text in found:
        assert [text.count(own) for own in ("1999", "12,5", "Bible", "%s", "%d", "(water)")] == [1] * 6
        assert text.index("%s") < text.index("%d")


def test_a_name_that_the_search_kept_is_not_translated(configuration):
    copying = configuration.by_name(configuration.weights) | {"TranslationModel1": [0.6, 0.1, 0, 2, 0, 0, 0]}
    judged = judged_by(configuration.weighted(copying), Judge((1000,), data=lambda text: "nurse" in text))
    word, name = Decoder(judged, 1).best([Sentence(["dokotera"], [capital]) for capital in (False, True)])
    assert (word.words, name.words) == (["nurse"], ["dokotera"])
    [twice] = Decoder(judged, 1).best([Sentence(["dokotera", "sy", "vary", "dokotera"], [True, False, False, True])])
    assert twice.words.count("dokotera") == 2


def test_no_rescorer_overrules_a_correction(tiny):
    api.Translator(tiny).learn([("Mahita dokotera ny saka.", "The cat sees healer.")])
    [plain], [found] = (translated(tiny, own, "Tia dokotera ny alika.") for own in (None, lambda text: "nurse" in text))
    assert "healer" in plain.best.text and "healer" in found.best.text


def test_a_sure_line_a_long_one_and_a_rescorer_with_no_weight_cost_nothing(configuration, monkeypatch):
    monkeypatch.undo()

    def asked(words, weight=1):
        read = []
        judged = judged_by(configuration, Judge((weight,), data=lambda text: read.append(text) or 0))
        assert len(list(Decoder(judged, 1).best([Sentence(words)]))) == 1
        return bool(read)

    assert asked(["dokotera"]) and not asked(["dokotera"], 0) and not asked(["mahita", "vary", "ny", "saka", "."])
    assert asked(["dokotera"] * rescoring.MAX_RESCORED) and not asked(["dokotera"] * (rescoring.MAX_RESCORED + 1))


def test_a_candidates_links_are_those_of_its_phrases(configuration):
    linked = []

    class Linking(Judge):
        def scores(self, own):
            for words, links in zip(own.target.sentences(), own.links.sentences(), strict=True):
                linked.append(sorted((own.source[f], words[e]) for f, e in links))
            return np.zeros((len(own.target), 1))

    list(Decoder(judged_by(configuration, Linking((1,))), 1).best([Sentence(["mahita", "vary", "ny", "saka"])]))
    expected = [("mahita", "sees"), ("ny", "the"), ("saka", "cat"), ("vary", "rice")]
    assert len(linked) > 1 and linked == [expected] * len(linked)


def test_tuning_gives_weight_to_a_good_judge_and_none_to_a_bad_one(tiny_model):
    configuration, tokenisers = open_model(Folder.model(tiny_model))
    pairs = [(f"{v.title()} dokotera ny {s}.", f"The {NOUNS[s]} {VERBS[v]} nurse.") for v, s in product(VERBS, NOUNS)]
    good, bad = (
        kind((0.5,), data=lambda text, word=word: 0.5 * (word in text) + len(text) / 1000)
        for kind, word in ((Judge, "nurse"), (Other, "doctor"))
    )
    judged = judged_by(configuration, good, bad, Rebalancing(Rebalancing.start))
    tune = TuneSet(*zip(*pairs, ("", ""), strict=True), tokenisers, "en")
    weights, scores = tune_rescorers(judged, tune, "mean", np.random.default_rng(0), 1)
    tuned = judged.by_name(weights)
    assert tuned["Judge0"][0] > 1 and tuned["Other0"] == [0]
    assert weights[: len(configuration.weights)].tolist() == configuration.weights.tolist()
    assert scores["search"] < 60 and scores["rescored"] == scores["oracle"] == 100
