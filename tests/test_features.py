"""The optional features, learned from a generated pair whose adjectives change sides."""

import itertools
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from featured import build, only
from generators import rngs
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from adika.decode.decoder import Decoder, search
from adika.decode.features import word_order
from adika.decode.features.anchors import option_anchors
from adika.decode.features.factors import COARSE, WORD
from adika.decode.features.further_models import BareLM
from adika.decode.features.shape import _NAMES
from adika.decode.nbest import best_translations
from adika.decode.options import Batch, Sentence
from adika.lm.reading import load_model, read_model
from adika.store.folder import Folder
from adika.store.loading import loaded
from adika.store.model import open_model
from adika.support.arrays import offsets_of
from adika.support.hashing import hash_words
from adika.text.arrays import Bitext, encode
from adika.text.marks import bare
from adika.text.tokeniser import Tokeniser
from adika.train.features.further_models import learn_bare_model
from adika.train.features.variants import learn_rules
from adika.train.features.word_order import _train
from adika.train.tuning.tune import TuneSet, tune_weights
from adika.translate.rendering import Prepared

STEMS = ["".join(own) for own in itertools.product("bdkm", "aeo", "lnrs", "iu")]
NOUNS = {f"{stem}{stem[::-1]}to": f"{stem[::-1]}x" for stem in STEMS[::2]} | {"ọ̀rọ̀yìn": "news"}
ADJECTIVES = {f"{stem}pa": f"w{stem}" for stem in STEMS[1::2]}
LINKS = "0-0 1-2 2-1 3-3 4-4 5-5"
link_sets = st.lists(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=5), min_size=1, max_size=3)


def pairs(rng, count):
    """The last word has a capital where its source has one."""
    for _ in range(count):
        (noun, other), adjective = rng.choice(list(NOUNS), 2).tolist(), str(rng.choice(list(ADJECTIVES)))
        case = str.title if rng.random() < 0.3 else str
        source = ["ny", noun, adjective, "sy", "ny", case(other)]
        yield " ".join(source), f"the {ADJECTIVES[adjective]} {NOUNS[noun]} and the {case(NOUNS[other])}"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """It has single words alone, so only the features know the order."""
    return build(tmp_path_factory.mktemp("features"), list(pairs(np.random.default_rng(0), 600)), LINKS, 1, 3)


def translate(configuration, lines):
    passages, decoder = [Prepared(line, [Tokeniser({})] * 2) for line in lines], Decoder(configuration, 1)
    found = decoder.best([sentence for own in passages for sentence in own.sentences])
    chosen = [(own, [next(found) for _ in own.sentences]) for own in passages]
    return [own.text for own in Prepared.render(chosen, configuration.recaser, {})]


def feature(configuration, key):
    return next(own for own in configuration.features if own.key == key)


def right(configuration, case=str.lower):
    sources, references = zip(*pairs(np.random.default_rng(1), 50), strict=True)
    found = zip(translate(configuration, sources), references, strict=True)
    return np.mean([case(own[1:]) == case(reference[1:]) for own, reference in found])


@pytest.mark.parametrize("key", ["word-order", "class-lm", "bare-lm"])
def test_a_feature_puts_the_adjective_first(model, key):
    configuration = only(open_model(Folder.model(model))[0], key)
    own = feature(configuration, key)
    louder = configuration.by_name(configuration.weights) | {own.name: [10 * weight for weight in own.weights]}
    assert right(only(configuration)) == 0
    assert right(configuration.weighted(louder)) > 0.8


@pytest.mark.parametrize("metric", ["bleu", "chrf", "mean"])
def test_tuning_finds_the_features_that_matter_on_any_number_of_threads(model, metric):
    configuration, tokenisers = open_model(Folder.model(model))
    configuration = only(configuration)
    shape = [-0.5 * (name == "lost-numbers") for name in _NAMES]
    configuration = configuration.weighted(configuration.by_name(configuration.weights) | {"PhraseShape0": shape})
    tune = TuneSet(*zip(*pairs(np.random.default_rng(2), 40), strict=True), tokenisers, "en")
    settings = {"iterations": 8, "nbest": 50, "metric": metric}
    one, two = (tune_weights(configuration, tune, settings, np.random.default_rng(1), own)[0] for own in (1, 2))
    assert one.tolist() == two.tolist()
    # No translation of this tune set has a number, so nothing is learned about losing one.
    assert configuration.by_name(one)["PhraseShape0"][_NAMES.index("lost-numbers")] == pytest.approx(2 * -0.5)
    assert right(configuration) == 0 and right(configuration.weighted(configuration.by_name(one))) > 0.9


def test_a_capital_follows_the_source_word(model):
    configuration = open_model(Folder.model(model))[0]
    plain = replace(configuration, features=[own for own in configuration.features if own.key != "recaser"])
    assert right(configuration, str) == right(configuration) > 0.9 and right(plain, str) < 0.8


def test_unseen_forms_are_translated_and_names_and_numbers_are_copied(model):
    configuration, (noun, translation) = open_model(Folder.model(model))[0], next(iter(NOUNS.items()))
    lines = [f"ny {word}" for word in (f"{noun}ny", "oroyin", "Zyxwa", "12/05", "qqqq")]
    found = [line.split()[-1] for line in translate(configuration, [*lines, "ny"])]
    assert found[:-1] == [translation, "news", "Zyxwa", "12/05", "qqqq"]
    assert translate(configuration, ["", ""]) == ["", ""]


def test_marks_go_and_a_scripts_own_vowel_signs_stay():
    assert list(map(bare, ["ọ̀rọ̀", "été", "हिंदी", "ɛ", "\u0301"])) == ["oro", "ete", "हिंदी", "ɛ", "\u0301"]


def test_the_model_of_bare_words_is_the_same_from_its_text_as_from_its_index(tmp_path):
    words = ["한국", "কোন", "été"]
    text = encode(np.random.default_rng(1).choice(words, (40, 6)).tolist())
    learn_bare_model(SimpleNamespace(bitext=Bitext(text, text), monolingual=text), path := tmp_path / "bare.gz")
    for model in (load_model(path), read_model(path)):
        assert set(hash_words([BareLM.spelling(own) for own in words])) < set(model.words)


def test_respelling_is_mined_from_among_other_pairs():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdeilmnorst"), 7)) for _ in range(600)]
    loans = [(word, word.replace("c", "k") + "u") for word in words[:200]]
    rules = learn_rules(loans + list(zip(words[200:400], words[400:], strict=True)))
    assert [word for word, _ in rules.respell(["cabinet", "doctor"])] == ["kabinetu", "doktoru"]


def bits_of(link_sets):
    return np.array([sum(1 << 8 * e + f for f, e in links) for links in link_sets], np.uint64)


@given(link_sets)
def test_a_word_stands_with_its_middle_link(link_sets):
    expected = []
    for links in link_sets:
        own = {e: sorted(f for f, other in links if other == e) for _, e in links}
        expected += [own[word][len(own[word]) // 2] if word in own else -1 for word in range(8)]
    assert option_anchors(bits_of(link_sets), offsets_of(np.full(len(link_sets), 8))).tolist() == expected


@given(link_sets)
def test_a_phrases_words_are_ordered_by_the_mean_of_their_links(link_sets):
    for links, found in zip(link_sets, word_order.option_orders(bits_of(link_sets)).tolist(), strict=True):
        place = {f: np.mean([e for other, e in links if other == f]) for f, _ in links}
        assert found == sorted(sorted(place), key=place.get) + [-1] * (9 - len(place))


def order_features(tokens, first, second):
    gap, rows = second - first, [first - 1, first, first + 1, second - 1, second, second + 1]
    for number, template in enumerate(word_order.TEMPLATES):
        yield number, min(gap, 2) + (gap > 3) if number else gap, *(tokens[rows[at], factor] for at, factor in template)
    for between in tokens[first + 1 : second]:
        yield "word", between[WORD]
        yield from (
            (side, between[COARSE], tokens[end, COARSE]) for side, end in (("first", first), ("second", second))
        )


@settings(max_examples=15)
@given(rngs, st.integers(1, 5))
def test_word_order_is_logistic_regression_by_adagrad(rng, size):
    tokens, places = np.zeros((size + 2, 12), np.uint64), np.pad(rng.integers(-1, 3, size), 1, constant_values=-1)
    tokens[1:-1, :11] = rng.integers(1, 2**63, (2, 11), np.uint64)[rng.integers(0, 2, (size, 11)), np.arange(11)]
    linked, weights, squares = np.flatnonzero(places >= 0), defaultdict(float), defaultdict(lambda: 1.0)
    for first, second in itertools.combinations(linked, 2):
        if places[first] != places[second]:
            keys = list(order_features(tokens, first, second))
            error = (places[second] < places[first]) - expit(sum(weights[key] for key in keys))
            for key in keys:
                squares[key] += error**2
                weights[key] += 0.1 * error / squares[key] ** 0.5
    state = np.zeros((word_order.SLOTS, 2), np.float32)
    state[:, 1] = 1
    _train(tokens, places.astype(float), linked, word_order.TEMPLATES, state, 0.1)
    odds = word_order._odds(tokens, np.arange(1, size + 1), word_order.TEMPLATES, state[..., 0].copy())
    for first, second in itertools.combinations(range(1, size + 1), 2):
        expected = sum(weights[key] for key in order_features(tokens, first, second))
        assert odds[first - 1, second - first - 1] == pytest.approx(expected, abs=1e-4)


def test_the_search_gives_each_translation_the_values_that_it_has_as_a_whole(model):
    configuration = open_model(Folder.model(model))[0]
    lines = [line.lower().split() for line, _ in pairs(np.random.default_rng(3), 3)]
    lists = Decoder(configuration, 2).n_best(list(map(Sentence, lines)), 20)
    classes, weights = feature(configuration, "word-order").data
    for source, translations in zip(lines, lists, strict=True):
        tokens = word_order.token_factors(encode([source]), np.zeros(len(source), bool), classes)
        odds = word_order._odds(*tokens, word_order.TEMPLATES, weights)
        assert len(translations) > 5
        assert [own.score for own in translations] == pytest.approx(sorted(own.score for own in translations)[::-1])
        for _, origins, features, *_ in translations:
            links = [link for *_, link in origins]
            turned = [odds[j, i - j - 1] for i, j in itertools.combinations(links, 2) if j < i]
            expected = [sum(turned), 0, len(turned)]
            assert configuration.by_name(features)["WordOrder0"] == pytest.approx(expected, abs=1e-3)


def test_the_best_translation_has_the_score_by_which_the_search_found_it(model):
    configuration = open_model(Folder.model(model))[0]
    batch = Batch(configuration, [Sentence(line.lower().split()) for line, _ in pairs(np.random.default_rng(3), 5)])
    for number in range(5):
        hypotheses, goal, options = search(configuration, batch, number)
        assert best_translations(hypotheses, goal, options, 1).scores[0] == pytest.approx(hypotheses[goal]["score"])


def test_a_tuned_model_is_offered_the_phrases_that_its_tuning_saw(model, write):
    whole, rng = open_model(Folder.model(model))[0], np.random.default_rng(1)
    scores = (" ".join(map(str, rng.uniform(0.01, 1, 4))) for _ in range(40))
    lines = "".join(f"a ||| {'x ' * (1 + n % 4)}w{n} ||| {own} ||| 0-0\n" for n, own in enumerate(scores))
    numbers = {"num-features": 4, "table-limit": 3}
    table = replace(whole.tables[0], weights=(0.2,) * 4, path=write("many", lines), numbers=numbers)
    rest = [own for own in whole.features if own.name in ("WordPenalty0", "LM0")]
    untuned = replace(whole, features=[loaded(table), *rest])
    batch = Batch(untuned, [Sentence(["a"])])
    for weights in rng.normal(size=(5, 6)):
        batch.weigh(weights)
        fresh = Batch(untuned.weighted(untuned.by_name(weights)), [Sentence(["a"])]).options
        assert fresh.estimate[fresh.ranked] == pytest.approx(batch.options.estimate[batch.options.ranked])


WORDS = ["a", "bcd", "Ef", "12", ","]


@given(rngs, st.integers(1, 3), st.integers(1, 3))
def test_a_pairs_shape_counts_what_it_keeps_drops_and_adds(model, write, rng, size, other_size):
    given, e = rng.choice(WORDS, size).tolist(), [word.lower() for word in rng.choice(WORDS, other_size)]
    f, count = [word.lower() for word in given], rng.integers(1, 4)
    links = {(0, 0), *zip(rng.integers(0, size, 1).tolist(), rng.integers(0, other_size, 1).tolist(), strict=True)}
    line = " ".join(f), " ".join(e), "1 1 1 1", " ".join(f"{i}-{j}" for i, j in links), f"9 9 {count}"
    dropped = [word for at, word in enumerate(f) if at not in dict(links)]
    added = [word for at, word in enumerate(e) if at not in {j for _, j in links}]
    kept, lost = ([word for word in given if (word.lower() in e) == wanted] for wanted in (True, False))
    new = [word for word in e if word not in f]
    expected = {"once": count == 1, "twice": count == 2, "dropped": len(dropped), "added": len(added)}
    for name, own in {"dropped-letters": dropped, "added-letters": added, "letters": e}.items():
        expected[name] = len("".join(own).replace(",", "")) / 5
    expected |= {"marks": e.count(","), "lost-marks": lost.count(","), "new-marks": new.count(",")}
    expected |= {"names-kept": kept.count("Ef"), "names-changed": lost.count("Ef"), "lost-numbers": lost.count("12")}
    expected |= {"new-numbers": new.count("12"), "kept": sum(word not in ("Ef", ",") for word in kept)}

    whole = open_model(Folder.model(model))[0]
    table = replace(whole.tables[0], path=write(f"table{rng.integers(1 << 40)}", " ||| ".join(line)))
    configuration = replace(whole, features=[feature(whole, "shape"), loaded(table)])
    batch = Batch(configuration, [Sentence(f, [word == "Ef" for word in given])])
    values = batch.options.values[batch.options.ranked[batch.options.first[batch.spans[0, size - 1]]]]
    assert dict(zip(_NAMES, values, strict=False)) == pytest.approx({key: float(own) for key, own in expected.items()})
