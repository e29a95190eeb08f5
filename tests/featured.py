"""A model with every optional feature but the rounds', and a language model of single words."""

from preparing import language_model

from adika.decode.features.registry import OPTIONAL
from adika.decode.features.rescoring import Rescorer
from adika.phrases.build import build_phrases
from adika.support.files import write_lines
from adika.text.tokeniser import Tokeniser
from adika.train.assemble import assemble_model
from adika.train.features.fitting import cluster_words, learn_feature


def build(folder, pairs, each_pairs_links, longest, distortion_limit):
    texts, tokenisers = [folder / "source", folder / "target"], [Tokeniser({})] * 2
    classes = [path.with_suffix(".npz") for path in texts]
    for path, lines, clustered in zip(texts, zip(*pairs, strict=True), classes, strict=True):
        write_lines(path, lines)
        cluster_words([path], tokenisers[0], clustered)
    write_lines(links := folder / "links", [each_pairs_links] * len(pairs))
    learned = [
        key
        for key, kind in OPTIONAL.items()
        if kind.file and key != "rounds" and not issubclass(kind, Rescorer) and not kind.pretrained
    ]
    for key in learned:
        learn_feature(key, texts, [links] * OPTIONAL[key].reads_links, tokenisers, classes, 1, 1, folder / key)
    lm = language_model(texts[1:], tokenisers[1], 1, folder / "lm.arpa.gz")
    thinning = {"seed": 1, "share": 1, "monolingual": {}}
    build_phrases(texts, tokenisers, links, longest, False, thinning, folder / "phrases", 1)
    files = folder / "phrases", lm, tokenisers, [], [folder / key for key in learned], [*learned, "shape"]
    decoder = {"table_limit": 20, "distortion_limit": distortion_limit, "pop_limit": 50}
    assemble_model(*files, {}, False, False, 1, decoder, folder / "model")
    return folder / "model"


def only(configuration, *keys):
    """With the other optional features, and lexicalised reordering, at weight 0."""
    off = (own for own in configuration.features if own.key not in ("", *keys) or "Reordering" in own.name)
    return configuration.weighted(
        configuration.by_name(configuration.weights) | {own.name: [0] * len(own.weights) for own in off}
    )
