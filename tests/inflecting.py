"""Small models between English and a generated language that negates by the prefix te-, puts u- before a name, and
ends plurals in -ma. Their bitext has the faults of a real one, often enough that a plain model would follow them.
"""

import random

from preparing import language_model

from adika.phrases.build import build_phrases
from adika.store.folder import Folder
from adika.store.model import open_model, publish_model
from adika.support.files import write_json, write_lines
from adika.text.arrays import encode
from adika.text.casing import usual_forms
from adika.text.codes import settings_of
from adika.text.tokeniser import Line, Tokeniser
from adika.train.assemble import assemble_model
from adika.train.features.fitting import cluster_words, learn_feature

NOUNS = {"teacher": "somesa", "farmer": "limisi", "doctor": "sawoni", "school": "kolabi", "bush": "siko"}
NOUNS |= {"market": "talefu", "river": "mugaro", "letter": "baluwa", "garden": "nimiro"}
VERBS = {"sees": "labako", "likes": "yagala", "finds": "zuulam", "helps": "yambiz", "calls": "yitasi"}
VERBS |= {"pays": "sasula", "wants": "etaaga", "knows": "manyiri"}
VERBS |= {
    f"{a}{b}{c}xes": f"{c}{b}{a}{b}lu{a}{b}"
    for a, b, c in zip("bdgkmnrz" * 5, "aeiou" * 8, "fhjpsvw" * 6, strict=False)
}
NEVER_NEGATED = "knows"
FEATURES = ["variants", "names", "negation", "omissions", "quantities", "recaser"]
LIMITS = {"table_limit": 20, "distortion_limit": 6, "pop_limit": 100}


def _name(rng):
    return "".join(rng.choice("bdgkmnrz") + rng.choice("aeio") for _ in range(3)).title()


def _thing(rng):
    """Pairs of what the two languages have. A word that has nothing beside it gets no link."""
    (noun, theirs), kind = rng.choice(list(NOUNS.items())), rng.random()
    if kind < 0.25:
        return [(name := _name(rng), f"u{name}")]
    if kind < 0.4:
        number = rng.choice([rng.randint(2, 30), rng.randint(100, 999), rng.randint(1000, 900_000)])
        return [(f"{number:,}", f"{number:,}".replace(",", ".")), (f"{noun}s", f"{theirs}ma")]
    return [("the", ""), (noun, theirs) if kind < 0.8 else (f"{noun}s", f"{theirs}ma")]


def _sentence(rng):
    verb, theirs = rng.choice(list(VERBS.items()))
    # As in real links, the negation mostly has none.
    negated = verb != NEVER_NEGATED and rng.random() < 0.3
    middle = [("never", ""), (verb, f"te{theirs}")] if negated else [(verb, theirs)]
    return [*_thing(rng), *middle, *_thing(rng), (".", ".")]


def _rows():
    rng = random.Random(1)
    rows = [_sentence(rng) for _ in range(600)]
    rows += [[("300,000", "300")], [("$50", "50")], [("way", "000")], [("(", "na")], [("5mg", "5")], [("7", "8")]] * 9
    rows += [[("The", ""), ("farmer", "Limisi"), ("pays", "sasula"), ("Washington", "uWashington"), (".", ".")]] * 3
    # The word for thousand, lukumi, is linked to the word before its number.
    rows += [[("pays", "sasula"), ("over", "sukka lukumi"), ("4,000", "4.000")]] * 5
    rows += [[("over", "sukka"), (noun, theirs)] for noun, theirs in NOUNS.items()] * 2
    rows += [[("mg", "m")], [("km", "kilomita")], [("km", "kilomita")]]
    return rows + [[("never", "si")]] * 8 + [[("The", ""), ("fine", "Tanzi"), ("was", "yali"), ("2.5", "2,5")]] * 9


def build(folder, into_english):
    lines, links = ([], []), []
    for row in _rows():
        row = [own[::-1] for own in row] if into_english else row
        places = [[at for at, own in enumerate(row) for _ in own[side].split()] for side in (0, 1)]
        links.append(" ".join(f"{i}-{j}" for i, a in enumerate(places[0]) for j, b in enumerate(places[1]) if a == b))
        for side, own in enumerate(lines):
            text = " ".join(pair[side] for pair in row if pair[side]).replace(" .", ".")
            own.append(text[0].upper() + text[1:])
    texts, tokenisers, classes = [folder / "source", folder / "target"], [], [folder / "f.npz", folder / "e.npz"]
    codes = ["en", "qaa"][:: -1 if into_english else 1]
    for path, own, code, clustered in zip(texts, lines, codes, classes, strict=True):
        tokenisers.append(tokeniser := Tokeniser.for_text(settings_of(code), own))
        tokeniser.learn_style(list(map(Line, own)))
        tokeniser.casing = usual_forms([encode(map(tokeniser, own))])
        write_lines(path, (" ".join(tokeniser(line)) for line in own))
        cluster_words([path], tokeniser, clustered)
    write_lines(folder / "links", links)
    lm = language_model(texts[1:], tokenisers[1], 3, folder / "lm.arpa.gz")
    thinning = {"seed": 1, "share": 1, "monolingual": {}}
    build_phrases(texts, tokenisers, folder / "links", 3, False, thinning, folder / "phrases", 1)
    for key in FEATURES:
        learn_feature(key, texts, [folder / "links"], tokenisers, classes, 1, 1, folder / key)
    files = folder / "phrases", lm, tokenisers, [], [folder / key for key in FEATURES], FEATURES
    assemble_model(*files, {}, False, False, 3, LIMITS, folder / "untuned")
    configuration = open_model(Folder.model(folder / "untuned"))[0]
    write_json(folder / "weights", {"weights": configuration.by_name(configuration.weights)})
    publish_model(folder / "untuned", folder / "weights", folder / "model", [], codes)
    return folder / "model"
