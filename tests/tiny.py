"""A small model from Malagasy to English, counted from true links, so that its translations are known."""

from itertools import product

from preparing import language_model

from adika.formats.lexicon import Entry, write_lexicon
from adika.phrases.build import build_phrases
from adika.store.examples import write_examples
from adika.store.folder import Folder
from adika.store.model import open_model, publish_model
from adika.support.files import write_json, write_lines
from adika.text.tokeniser import Line, Tokeniser
from adika.train.assemble import assemble_model

NOUNS = {"alika": "dog", "saka": "cat", "vary": "rice", "rano": "water", "boky": "book"}
VERBS = {"mahita": "sees", "tia": "likes", "mitady": "seeks"}
INDUCED = [Entry("dokotera", "doctor", 0.6, 0.6, 0, (1, 0, 0)), Entry("dokotera", "nurse", 0.3, 0.1, 0, (1, 0, 0))]
# Words are reordered readily, and a guess beats a copy.
WEIGHTS = {"Distortion0": [0.1], "TranslationModel1": [0.6, 0.1, 0, -2, 0, 0, 0]}


def build(folder):
    pairs = [
        (f"{v.title()} {o} ny {s}.", f"The {NOUNS[s]} {VERBS[v]} {NOUNS[o]}.", "0-2 1-3 2-0 3-1 4-4")
        for v, o, s in product(VERBS, NOUNS, NOUNS)
    ]
    pairs += [("Any an-tsena", "At market-place", "0-0 1-1 2-2 3-3")]
    texts, tokenisers, sides = [folder / "source", folder / "target"], [Tokeniser({}), Tokeniser({})], []
    for path, tokeniser, lines in zip(texts, tokenisers, zip(*pairs, strict=True), strict=False):
        tokeniser.learn_style(
            [Line(line) for line in (*lines, f"{lines[0]} {lines[1]}", " ".join(lines[:3]).lower()[:12])]
        )
        sides.append([" ".join(tokeniser(line)) for line in lines])
        write_lines(path, sides[-1])
    links = [own for *_, own in pairs]
    write_lines(folder / "links", links)
    write_examples(folder / "examples.tsv.gz", zip(*sides, links, strict=True))
    known = [Entry(f, e, 1, 1, 15) for f, e in (NOUNS | VERBS | {"ny": "the", ".": "."}).items()]
    write_lexicon(folder / "lexicon.tsv", known + [own._replace(evidence=()) for own in INDUCED])
    write_lexicon(folder / "induced.tsv", INDUCED, ("spelling", "use", "forms"))
    write_lines(
        folder / "more",
        ["the doctor sees rice .", "the cat likes doctor .", "the dog sees nurse .", "the dog sees doctor ."],
    )
    lm = language_model([texts[1], folder / "more"], tokenisers[1], 2, folder / "lm.arpa.gz")
    thinning = {"seed": 1, "share": 1, "monolingual": {}}
    build_phrases(texts, tokenisers, folder / "links", 2, False, thinning, folder / "phrases", 1)
    files = folder / "phrases", lm, tokenisers, [folder / "induced.tsv"], [], []
    decoder = {"table_limit": 20, "distortion_limit": 6, "pop_limit": 50}
    assemble_model(*files, {"max_count": 0, "candidates": 5}, True, False, 2, decoder, folder / "untuned")
    configuration = open_model(Folder.model(folder / "untuned"))[0]
    write_json(folder / "weights", {"weights": configuration.by_name(configuration.weights) | WEIGHTS})
    further = [folder / name for name in ("lexicon.tsv", "induced.tsv", "examples.tsv.gz")]
    publish_model(folder / "untuned", folder / "weights", folder / "model", further, ["mg", "en"])
    return folder / "model"
