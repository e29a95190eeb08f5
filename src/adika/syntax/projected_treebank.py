"""The stage that makes source-language training trees from the parsed target side of the bitext."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from adika.align.files import read_links
from adika.align.links import Links
from adika.data.bitext import read_bitext
from adika.data.tally import write_tally
from adika.support.arrays import offsets_of, rows_of
from adika.support.errors import AdikaError
from adika.support.files import read_json, write_json, write_lines
from adika.support.progress import progress
from adika.syntax.conllu import read_trees, tree_text
from adika.syntax.projection import doubt_crossings, project
from adika.syntax.trees import BLANK, Tree
from adika.text.arrays import Bitext
from adika.text.marks import HYPHEN

# A link counts if its two words' links to each other are this share of theirs (Dice's coefficient).
_LEAST_STRENGTH = 0.02
# A projected tag stands if the word gets it at least this often, as a share of its commonest tag's count.
_PLAUSIBLE = 0.3
_DRAWN, _DRAWN_LENGTHS = 3, range(6, 14)


def ranked_links(bitext: Bitext, links: Links) -> Iterator[list[tuple[int, int]]]:
    """Each sentence's links, strongest first, without the weakest.

    A link's strength is Dice's coefficient of its two words over all links. Among the links of a repeated word,
    the one nearest the diagonal comes first.
    """
    f, e = (text.ids[tokens].astype(np.int64) for text, tokens in zip(bitext, links.tokens(bitext), strict=True))
    _, pair, together = np.unique(f << 32 | e, return_inverse=True, return_counts=True)
    strength = 2 * together[pair] / (np.bincount(f)[f] + np.bincount(e)[e])
    sentence = rows_of(links.offsets)
    drift = np.abs(links.source / bitext.source.lengths[sentence] - links.target / bitext.target.lengths[sentence])
    order = np.lexsort((drift, -strength, sentence))
    order = order[strength[order] >= _LEAST_STRENGTH]
    for own in np.split(order, offsets_of(np.bincount(sentence[order], minlength=len(bitext.source)))[1:-1]):
        yield list(zip(links.source[own].tolist(), links.target[own].tolist(), strict=True))


def settle_tags(trees: Sequence[Tree], dictionary: Mapping[str, Sequence[str]]) -> list[Tree]:
    """Hold each token's tag to those that its word can have, and tag unlinked words that can have only one.

    A word can have the tags that the dictionary lists, or else the ones that it is often projected.
    """
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        for word in tree:
            seen[word.form.lower()][word.tag] += word.tag != BLANK
    allowed = {}
    for form, counts in seen.items():
        listed = ["PUNCT"] if form == HYPHEN else dictionary.get(form) or list(+counts)
        most = max((counts[tag] for tag in listed), default=0)
        allowed[form] = [tag for tag in listed if counts[tag] >= _PLAUSIBLE * most]

    def settled(tag: str, choices: Sequence[str]) -> str:
        return tag if tag in choices else choices[0] if len(choices) == 1 else BLANK

    return [[word._replace(tag=settled(word.tag, allowed[word.form.lower()])) for word in tree] for tree in trees]


def project_bitext(
    source: Path,
    target: Path,
    parsed: Path,
    links: Path,
    dictionary: Path,
    min_coverage: float,
    seed: int,
    out: Path,
    examples: Path,
    tally: Path,
) -> None:
    """Write the projected trees in which at least `min_coverage` of the words have a sure arc."""
    bitext = read_bitext(source, target)
    ranked = list(ranked_links(bitext.lowered(), read_links(links, bitext, source)))
    originals = read_trees(parsed)
    sentences = progress(zip(originals, bitext.source.sentences(), ranked, strict=True), "projecting", len(ranked))
    trees = settle_tags([doubt_crossings(project(*sentence)) for sentence in sentences], read_json(dictionary))
    kept = [line for line, tree in enumerate(trees) if sum(word.sure for word in tree) >= min_coverage * len(tree)]
    if not kept:
        raise AdikaError(
            f"no projected tree has sure arcs for {min_coverage:.0%} of its words; lower parsing.min_coverage"
        )
    short = [line for line in kept if len(trees[line]) in _DRAWN_LENGTHS and len(originals[line]) in _DRAWN_LENGTHS]
    drawn = np.random.default_rng(seed).permutation(short or kept)[:_DRAWN]
    write_json(examples, [{"source": trees[line], "target": originals[line], "links": ranked[line]} for line in drawn])
    counts = {
        "trees projected": len(trees),
        f"dropped: sure arcs for under {min_coverage:.0%} of the words": len(trees) - len(kept),
        "tokens kept": sum(len(trees[line]) for line in kept),
        "sure arcs kept": sum(word.sure for line in kept for word in trees[line]),
    }
    write_tally(tally, {("train", step): count for step, count in counts.items()})

    def described(line: int) -> str:
        source_text, translation = (" ".join(word.form for word in side[line]) for side in (trees, originals))
        return tree_text(trees[line], sent_id=str(line + 1), text=source_text, translation=translation)

    write_lines(out, map(described, kept))
