import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from generators import rngs, sentences
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from twins import parse_arpa, run_probability

from adika.decode.configuration import Configuration
from adika.decode.decoder import Decoder, search
from adika.decode.features.language_model import KENLM
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.decode.lattice import sample_paths
from adika.decode.nbest import describe_paths
from adika.decode.options import Batch, Sentence
from adika.decode.word_graph import WordGraph
from adika.store.ini import write_configuration
from adika.store.loading import load_configuration
from adika.support.files import read_lines

# The columns of a model whose two tables have three scores between them.
UNKNOWN, WORDS, PHRASES, DISTORTION, TABLES, REORDERING, LM, SIZE = 0, 1, 2, 3, 4, 7, 13, 14

INI = """[mapping]
0 T 0
[distortion-limit]
6
[feature]
UnknownWordPenalty
WordPenalty
PhraseDictionaryMemory name=Table num-features=4 path=phrase-table
LexicalReordering num-features=6 type=wbe-msd-bidirectional-fe-allff path=reordering-table.gz
Distortion
KENLM path=lm.arpa order=3
[weight]
WordPenalty0= -1
Table= 0.2 0.2 0.2 0.2  # a comment
LexicalReordering0= 0.3 0.3 0.3 0.3 0.3 0.3
Distortion0= 0.3
KENLM0= 0.5
"""


def all_derivations(words, options, limit, covered=frozenset(), last=(None, 0, None)):
    """Yield the output and the features of each way to finish, without the language model's score."""
    if len(covered) == len(words):
        yield [], np.zeros(SIZE)
    gap = min(set(range(len(words) + 1)) - covered)
    for start, end in itertools.combinations(range(len(words) + 1), 2):
        if covered & set(range(start, end)) or abs(start - last[1]) > limit or (start > gap and end - gap > limit):
            continue
        for target, features, reordering in options(words[start:end]):
            features = features.copy()
            features[[WORDS, PHRASES, DISTORTION]] = -len(target), 1, -abs(start - last[1])
            turn = 0 if start == last[1] else 1 if end == last[0] else 2
            features[REORDERING + turn] = reordering[turn]
            features[REORDERING + 3 + turn] = last[2][3 + turn] if covered else 0
            rest = all_derivations(words, options, limit, covered | set(range(start, end)), (start, end, reordering))
            for output, more in rest:
                yield [*target, *output], features + more


@given(sentences("abcq", 0, 4), rngs, st.integers(0, 4))
def test_a_wide_search_finds_the_best_of_all_derivations_and_samples_them_by_their_scores(
    adika, write, words, rng, limit
):
    def phrase(alphabet):
        return " ".join(rng.choice(list(alphabet), rng.integers(1, 3)))

    tables = [{(phrase("abc"), phrase("wxyz")): rng.uniform(0.01, 1, size) for _ in range(6)} for size in (2, 1)]
    turns = {pair: rng.uniform(0.01, 1, 6) for pair in tables[0]}
    lm = adika(
        "lm", "--order", 3, "-i", write("text", "\n".join(f"{phrase('wxyq')} {phrase('wxy')}" for _ in range(9)))
    )
    files = [
        write(
            f"table{number}", "".join(f"{f} ||| {e} ||| {' '.join(map(str, row))}\n" for (f, e), row in table.items())
        )
        for number, table in enumerate([*tables, turns])
    ]
    weights = rng.normal(0.2, 0.5, SIZE)
    weights[UNKNOWN] = 0.01
    given = [
        PhraseDictionaryMemory((0,) * size, path, {"num-features": size, "table-limit": 20})
        for size, path in zip((2, 1), files, strict=False)
    ]
    given += [LexicalReordering((0,) * 6, files[2]), KENLM((0,), write("lm", "\n".join(lm)), {"order": 3})]
    configuration = Configuration.of(given, limit, 20_000)
    configuration = configuration.weighted(configuration.by_name(weights))
    write_configuration(files[0].with_name("moses.ini"), configuration)
    written, configuration = configuration, load_configuration(files[0].with_name("moses.ini"))
    assert written == configuration

    def options(source):
        found = []
        for table, columns in zip(tables, (slice(TABLES, TABLES + 2), slice(TABLES + 2, REORDERING)), strict=True):
            for (f, e), row in table.items():
                if f.split() == source:
                    found.append((e.split(), np.zeros(SIZE), np.log(turns.get((f, e), np.ones(6)))))
                    found[-1][1][columns] = np.log(row)
        return found or [(source, -100 * np.eye(SIZE)[UNKNOWN], np.zeros(6))] * (len(source) == 1)

    arpa, best, every, outputs = parse_arpa(lm), {}, [], []
    for output, features in all_derivations(words, options, limit):
        features[LM] = run_probability(arpa, ["<s>", *output, "</s>"], 1)
        every.append(features)
        outputs.append(output)
        best[tuple(output)] = max(best.get(tuple(output), -math.inf), features @ weights)
    [found] = Decoder(configuration, 1).n_best([Sentence(words)], 8)
    assert [translation.score for translation in found] == pytest.approx(sorted(best.values())[::-1][:8], abs=1e-4)
    for translation in found:
        assert translation.score == pytest.approx(best[tuple(translation.words)], abs=1e-4)
        assert translation.score == pytest.approx(translation.features @ weights, abs=1e-4)

    [narrow] = Decoder(replace(configuration, pop_limit=1), 1).best([Sentence(words)])
    assert narrow.score <= best[tuple(narrow.words)] + 1e-4

    hypotheses, goal, kept = lattice = search(configuration, batch := Batch(configuration, [Sentence(words)]), 0)
    drawn = describe_paths(hypotheses, *sample_paths(hypotheses, goal, 4000, np.uint64(1)), kept).features
    every = np.array(every)
    mean = (chances := softmax(every @ weights)) @ every
    error = np.sqrt(chances @ (every - mean) ** 2 / len(drawn))
    assert (abs(drawn.mean(axis=0) - mean) <= 5 * error + 0.01).all()

    if words:
        graph = WordGraph.of(lattice, 1)
        spelled = np.array(batch.words)[kept.words[graph.word]]
        assert best[tuple(spelled[graph.onward(0)])] == pytest.approx(found[0].score, abs=1e-4)
        mass = np.eye(len(graph.best))[0]
        for word in found[-1].words:
            mass = graph.advanced(mass, spelled == word)
        assert mass[-1] == pytest.approx(chances[[own == found[-1].words for own in outputs]].sum(), rel=1e-3)


def test_the_decoder_agrees_with_moses(adika, small):
    ours = adika("decode", "-f", small / "moses.ini", "-i", small / "input.mg")
    assert sum(own == line.strip() for own, line in zip(ours, read_lines(small / "output.en"), strict=True)) >= 36
    lists = (
        adika("decode", "-f", small / "moses.ini", "-i", small / "input.mg", "--n-best", 1),
        read_lines(small / "best.features"),
    )
    gains = [float(own.split("|||")[-1]) - float(line.split("|||")[-1]) for own, line in zip(*lists, strict=True)]
    assert sum(gain > -0.01 for gain in gains) >= 38
    assert max(gains) < 1


@pytest.fixture
def ini(adika, write, tmp_path):
    """A model whose words look like the syntax of its files."""
    source, target = write("f", "a ||| <s> [X] NULL\n"), write("e", "x|y <unk> ||| [b] NULL\n")
    adika(
        "phrases",
        "--source",
        source,
        "--target",
        target,
        "--links",
        write("links", "0-0 1-1 2-2 3-3 4-4"),
        "--out",
        tmp_path,
    )
    write("lm.arpa", "\n".join(adika("lm", "--order", 3, "-i", target)))
    return write("moses.ini", INI)


def test_awkward_words_and_lines_keep_their_place(adika, write, ini):
    text = "a ||| <s> [X] NULL\n\n</s> new\u2028word\n" + "a " * 1100
    expected = ["x|y <unk> ||| [b] NULL", "", "</s> new\u2028word", " ".join(["x|y"] * 1100)]
    assert adika("decode", "-f", ini, "-i", write("input", text), "--pop-limit", 50) == expected
    assert "input, line 2: 5001 tokens" in adika(
        "decode", "-f", ini, "-i", write("input", "a\n" + "a " * 5001), fails=True
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Distortion\n", "OpSequenceModel path=x\n", "line 10: the feature OpSequenceModel is not supported"),
        ("wbe-msd", "hier-mslr", "line 9: LexicalReordering with type=hier-mslr"),
        ("[mapping]", "[monotone-at-punctuation]\n[mapping]", "line 1: the setting [monotone-at-punctuation]"),
        ("0 T 0", "0 T 0\n0 G 0", "line 3: [mapping] supports only"),
        ("\n6\n", "\n-1\n", "line 4: distortion-limit must be a whole number from 0 to 50"),
        ("KENLM0= 0.5", "", "line 11: KENLM0 needs 1 weights"),
        ("= -1", "= minus", "line 13: the weights of WordPenalty0 must be numbers"),
        ("lm.arpa", "gone.arpa", "line 11: there is no file"),
        ("path=phrase-table", "path=reordering-table", "reordering-table.gz, line 1: expected 4 scores, found 6"),
        ("path=phrase-table", "path=lex.f2e", "lex.f2e, line 1: expected source ||| target ||| scores"),
    ],
)
def test_what_the_decoder_lacks_is_refused_by_name(adika, write, ini, old, new, message):
    assert message in adika(
        "decode", "-f", write("moses.ini", INI.replace(old, new)), "-i", write("input", "a"), fails=True
    )
