"""Back-translation, on a generated pair whose unseen nouns can be told apart only by their neighbours."""

import math
from collections import Counter
from unittest.mock import Mock

import numpy as np
import pytest
from generators import bitext_of, rngs
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from adika.align.links import Links
from adika.decode.configuration import Configuration
from adika.decode.decoder import Decoder
from adika.decode.features.language_model import KENLM
from adika.decode.features.synthetic import Spans, SyntheticPairs, WordPairs, lexical_scores
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.decode.options import Sentence
from adika.evaluate.studies import stands_in_for
from adika.formats.lexicon import Entry, write_lexicon
from adika.lm.build import store_language_model
from adika.phrases.counts import count_phrases, pair_keys
from adika.phrases.extract import extract
from adika.store.loading import loaded
from adika.support.arrays import offsets_of
from adika.support.checkpoint import Checkpoint
from adika.support.files import read_table, write_lines
from adika.support.hashing import hash_runs
from adika.support.resources import read_resource
from adika.text.arrays import encode
from adika.text.marks import GAP
from adika.text.reserved import hash_escaped
from adika.text.tokeniser import Tokeniser
from adika.train.rounds import loop, synthesis
from adika.train.rounds.pairs import Evidence, Guesses, Linked
from adika.train.rounds.selection import portions
from adika.workflow.experiment import Experiment

LETTERS = "bcdfghjk"
# Each verb has a noun that the bitext has, and one that it lacks. Half the guesses at those favour the wrong noun.
GUESSES = [
    Entry(f"u{own}", f"new{other}", chance, chance, 0, (0, 0, 0))
    for own, following in zip(LETTERS, LETTERS[1:] + LETTERS[0], strict=True)
    for other, chance in ((following, 0.3), (own, 0.25 if LETTERS.index(own) % 2 else 0.35))
]
SIDES = ["source", "target"]
DEMO = read_resource("config/demo.yaml")


def pairs(rng, count, unseen):
    for letter, new in zip(rng.choice(list(LETTERS), count), rng.random(count) < unseen, strict=True):
        yield f"izy mi{letter} {'nu'[int(new)]}{letter} .", f"she do{letter} {'new' if new else 'old'}{letter} ."


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rounds")
    for side, name in enumerate(SIDES):
        for text, seed, count, unseen in (
            ("train", 0, 60, 0),
            ("tune", 1, 20, 0.5),
            ("monolingual", 2 + side, 300, 0.5),
        ):
            lines = [pair[side] for pair in pairs(np.random.default_rng(seed), count, unseen)]
            write_lines(folder / f"{text}.{name}", lines)
        store_language_model(encode(map(str.split, lines)), 3, (), 10**6, folder / f"{name}.arpa")
    write_lines(folder / "links", ["0-0 1-1 2-2 3-3"] * 60)
    write_lexicon(folder / "induced.tsv", GUESSES, ["spelling", "use", "forms"])
    return folder


def run(files, out, sides=SIDES, rounds=2, threads=1, monolingual=None, **further):
    loop.run_rounds(
        [*(files / f"train.{side}" for side in SIDES), *(files / f"monolingual.{side}" for side in sides)],
        sides,
        files / "links",
        files / "induced.tsv",
        [Tokeniser({})] * 2,
        [files / f"{side}.arpa" for side in SIDES["target" not in sides :]],
        [files / f"tune.{side}" for side in SIDES],
        ["f", "e"],
        rounds,
        700,
        {"seed": 1, "share": 1, "monolingual": monolingual or {}},
        out,
        out.with_suffix(".tsv"),
        threads,
        **further,
    )
    return loaded(SyntheticPairs((), out / "rounds.npz")).data[0], list(read_table(out.with_suffix(".tsv")))


def phrase_hash(phrase):
    return hash_runs(hash_escaped(words := phrase.split()), np.array([0]), np.array([len(words)]))


def counts_of(learned, source, target):
    return learned.phrases.of(pair_keys(phrase_hash(source), phrase_hash(target)))[0]


def right_share(learned):
    """Of the synthetic counts of the unseen nouns' guesses."""
    counts = np.array([counts_of(learned, *entry[:2]) for entry in GUESSES]).sum(axis=1)
    return counts[1::2].sum() / counts.sum()


def test_the_language_models_choose_among_guesses_and_cannot_in_shuffled_text(files, tmp_path):
    learned, rows = run(files, tmp_path / "real")
    assert right_share(learned) > 0.95
    real, back, forward = counts_of(learned, "mib ub", "dob newb")
    assert real == 0 and min(back, forward) >= 2
    assert [row["source_tokens"] for row in rows][:2] == ["0", "600"]
    placebo, _ = run(files, tmp_path / "placebo", monolingual={"shuffled": True})
    assert right_share(placebo) < 0.8
    assert counts_of(placebo, "mib", "dob")[0] == counts_of(learned, "mib", "dob")[0] > 0


@pytest.mark.parametrize("side", SIDES)
def test_one_side_of_monolingual_text_makes_one_kind_of_pair(files, tmp_path, side):
    learned, _ = run(files, tmp_path / "out", [side], rounds=1)
    assert (counts_of(learned, "ub", "newb") > 0).tolist() == [False, side == "target", side == "source"]


@pytest.mark.parametrize(("scores", "rounds"), [([1, 2, 3, 4], 3), ([1, 2, 2, 9], 2), ([2, 1, 9, 9], 1)])
def test_rounds_go_on_while_the_tune_score_rises(files, tmp_path, monkeypatch, scores, rounds):
    waiting = iter(scores)
    monkeypatch.setattr(loop, "tune_score", lambda *_: next(waiting))
    _, rows = run(files, tmp_path / "out", rounds=3)
    # The text is two portions, so a third round takes the first again, and counts no line twice.
    assert [int(row["target_tokens"]) for row in rows] == [0, 600, 1200, 1200][: rounds + 1]


def same_counts(first, second):
    with np.load(first / "rounds.npz") as one, np.load(second / "rounds.npz") as other:
        return all(np.array_equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize(("scores", "best"), [([2, 1], 0), ([1, 3, 2], 1), ([1, 2, 3, 1], 2), ([1, 1], 1)])
def test_the_best_round_is_kept_even_by_a_run_that_resumes(files, tmp_path, monkeypatch, scores, best):
    def scored(name, scores, **further):
        monkeypatch.setattr(loop, "tune_score", Mock(side_effect=scores))
        return run(files, tmp_path / name, **further)[1]

    monkeypatch.setattr(loop, "portions", lambda text, tokens, _, seed: portions(text, tokens, 3, seed))
    rows = scored("whole", scores, rounds=3)
    scored("stopped", scores, rounds=best)
    assert same_counts(tmp_path / "whole", tmp_path / "stopped")
    assert [row["kept"] for row in rows] == ["yes" if number == best else "no" for number in range(len(scores))]
    further = {"rounds": 3, "checkpoint": Checkpoint(tmp_path / "state", "key")}
    with pytest.raises(KeyboardInterrupt):
        scored("again", [*scores[:-1], KeyboardInterrupt], **further)
    assert scored("again", scores[-1:], **further) == rows and same_counts(tmp_path / "again", tmp_path / "whole")


def test_where_the_first_round_fails_the_feature_has_no_synthetic_pair_and_still_decodes(files, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "tune_score", Mock(side_effect=[2, 1]))
    learned, _ = run(files, tmp_path / "out")
    assert learned.phrases.counts.any(axis=0).tolist() == [True, False, False]
    table = tmp_path / "table"
    write_lines(table, ["mib ||| dob ||| 1 ||| 0-0"])
    features = [
        PhraseDictionaryMemory((0.2,), table, {"num-features": 1, "table-limit": 20}),
        SyntheticPairs(SyntheticPairs.start, tmp_path / "out/rounds.npz", {"table-limit": 20}),
        KENLM((0.4,), files / "target.arpa"),
    ]
    [best] = Decoder(Configuration.of(list(map(loaded, features)), 0, 20), 1).best([Sentence(["mib", "zz"])])
    assert best.words == ["dob", "zz"]


def test_an_interrupted_run_translates_no_shard_twice_and_ends_as_one_on_two_threads(files, tmp_path, monkeypatch):
    monkeypatch.setattr(synthesis, "_SHARD", 50)
    run(files, tmp_path / "whole", rounds=1, threads=2)
    translate, calls = synthesis.translate_linked, []

    def failing(*arguments):
        calls.append(len(calls) == 4)
        if calls[-1]:
            raise KeyboardInterrupt
        return translate(*arguments)

    monkeypatch.setattr(synthesis, "translate_linked", failing)
    checkpoint = Checkpoint(tmp_path / "state", "key")
    with pytest.raises(KeyboardInterrupt):
        run(files, tmp_path / "again", rounds=1, checkpoint=checkpoint)
    assert not (tmp_path / "again").exists()
    run(files, tmp_path / "again", rounds=1, checkpoint=checkpoint)
    assert calls.count(False) == 2 * math.ceil(700 / 4 / 50)
    assert same_counts(tmp_path / "whole", tmp_path / "again")


def links_of(lines):
    ends = np.array([link for line in lines for link in line], np.int32).reshape(-1, 2)
    return Links(offsets_of(np.array(list(map(len, lines)))), ends[:, 0].copy(), ends[:, 1].copy())


@given(st.lists(st.lists(st.sampled_from(["a", "b", "c", "d|", "x"]), min_size=1, max_size=7), min_size=1, max_size=3))
def test_a_synthetic_pair_is_the_decoders_translation_with_all_its_phrases_links(files, lines):
    real = Linked(
        bitext_of([(["a", "b"], ["B", "A"]), (["c", "d|"], ["CD"]), (["a"], ["A"])]),
        links_of([[(0, 1), (1, 0)], [(0, 0), (1, 0)], [(0, 0)]]),
    )
    evidence = Evidence(real, [], [], Guesses.of([], (), encode([])))
    model = synthesis.quick_model(evidence, loaded(KENLM((0.4,), files / "target.arpa")))
    (source, target), links = synthesis.translate_linked(model, sentences := list(map(Sentence, lines)))
    assert list(source.sentences()) == lines
    for best, words, own in zip(Decoder(model, 1).best(sentences), target.sentences(), links.sentences(), strict=True):
        expected = [(link, e) for e, (*_, link) in enumerate(best.origins)]
        expected += [(link - 1, e) for link, e in expected if words[e] == "CD"]
        assert words == best.words
        assert own == sorted(link for link in expected if link[0] >= 0)


@given(rngs)
def test_lexical_scores_take_each_words_best_partner(rng):
    chances = rng.random((4, 5, 2, 4), np.float32) * (rng.random((4, 5, 1, 1)) < 0.6)
    stored = csr_array(chances.any(axis=(2, 3)))
    words = WordPairs(stored.indptr.astype(np.int64), stored.indices.astype(np.int32), chances[stored.nonzero()])
    sides = []
    for size in (4, 5):
        offsets = offsets_of(rng.integers(0, 4, 6))
        unlinked = 0.01 + rng.random((size + 1, 4), np.float32)
        sides.append(Spans(rng.integers(-1, size, offsets[-1]), offsets[:-1], offsets[1:], unlinked))
    chances = np.pad(chances, ((0, 1), (0, 1), (0, 0), (0, 0)))
    for entry, found in enumerate(lexical_scores(words, *sides, 3)):
        f, e = (side.words[side.starts[entry] : side.stops[entry]] for side in sides)
        for way in range(4):
            direct = (max((chances[i, j, 0, way] for i in f), default=0) + sides[1].unlinked[j, way] for j in e)
            inverse = (max((chances[i, j, 1, way] for j in e), default=0) + sides[0].unlinked[i, way] for i in f)
            assert found[:, way] == pytest.approx([sum(map(math.log, own)) for own in (direct, inverse)], abs=1e-4)


@given(rngs)
def test_phrase_pairs_are_counted_by_their_kind_of_line(rng):
    lines = [[rng.choice(list(side), rng.integers(1, 5)).tolist() for side in ("ab", "xy")] for _ in range(5)]
    links = links_of([[(i, int(rng.integers(len(e)))) for i in range(len(f)) if rng.random() < 0.7] for f, e in lines])
    bitext, kinds, expected, totals = bitext_of(lines), rng.integers(0, 2, 5), Counter(), Counter()
    for own in extract(bitext, links, 3):
        phrases = (
            " ".join(text.words[word] for word in text.ids[own[side] :][: own[f"{side}_length"]])
            for side, text in zip(SIDES, bitext, strict=True)
        )
        line = np.searchsorted(bitext.source.offsets, own["source"], "right") - 1
        f, e = map(phrase_hash, phrases)
        expected[pair_keys(f, e)[0], kinds[line]] += 1
        totals[f[0], kinds[line]] += 1
    pairs = count_phrases(bitext, links, kinds, [True, False], 3)
    found, sources = (
        {(keys[row], kind): counts[row, kind] for row, kind in np.argwhere(counts)}
        for keys, counts in (pairs.counted, pairs.totals[0])
    )
    assert found == {(key, kind): n for (key, kind), n in expected.items() if expected[key, 0] or n > 1}
    assert sources == {(key, kind): n for (key, kind), n in totals.items() if key in pairs.sources}


def test_the_budget_goes_to_words_that_recur_and_are_not_yet_covered():
    common, noise = [list("abcd")] * 900, [[f"{letter}{line}" for letter in "wxyz"] for line in range(500)]
    topics = [[f"{letter}-{topic}" for letter in "pqrs"] for topic in range(20)] * 30
    parts = portions(encode(common + noise + topics), 400, 2, 1)
    chosen = Counter(line[0] for part in parts for line in part.sentences())
    assert [len(part.ids) for part in parts] == [400, 400]
    # A random choice would give the commonest line 90 of the 200 places, and noise 50.
    assert chosen["a"] < 60 and all(chosen[f"p-{topic}"] > 2 for topic in range(20))
    assert not [word for word in chosen if word.startswith("w")]


def test_lines_are_cut_at_lost_words_and_where_they_are_long():
    words = [f"w{number}" for number in range(130)]
    [part] = portions(encode([[*words[:4], GAP, *words[4:6], GAP, *words[6:10]], words[10:], []]), 1000, 3, 1)
    assert sorted(part.sentences()) == sorted([words[:4], words[6:10], words[10:50], words[50:90], words[90:]])
    assert portions(encode([["short"]]), 1000, 3, 1) == portions(encode([words]), 10, 1, 1) == []


def test_the_controls_differ_from_the_system_only_as_their_names_say():
    names = [f"joint-plus{ending}" for ending in ("", "-placebo", "-no-rounds", "-lm-only")]
    experiment = Experiment(DEMO | {"systems": names, "decipherment": {"rounds": 5}})
    whole, placebo, none, alone = experiment.systems.values()
    assert whole.placebo() == placebo and placebo.rounds == whole.rounds == {"rounds": 5, "round_tokens": 800_000}
    assert set(whole.features) - set(none.features) == {"rounds"} and none.induces and not none.rounds
    assert alone.features == none.features and not (alone.induces or alone.weighted or alone.second_table)
    assert experiment.back_translating() == names[:2]
    for change in ({"decipherment": {"rounds": 0}}, {"monolingual": {}}):
        assert Experiment(DEMO | {"systems": names[:1]} | change).features("joint-plus") == list(none.features)


@pytest.mark.parametrize(("score", "worth"), [(15, "about 900"), (21, "over 9,900"), (10, "about 0"), (9, "under 0")])
def test_a_score_is_worth_the_pairs_that_the_other_curve_needs_for_it(score, worth):
    assert stands_in_for(100, score, [(10_000, 20), (100, 10)]) == worth
