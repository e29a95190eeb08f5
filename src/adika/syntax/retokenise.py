"""Recutting a treebank's sentences into the pipeline's tokens, so that a parser learns on what it will see."""

from adika.corpus.tokenise import HYPHEN, Tokeniser, normalise
from adika.syntax.conllu import Sentence
from adika.syntax.projection import project
from adika.syntax.trees import Tree, depths


def _written(form: str) -> str:
    return "-" if form == HYPHEN else form


def retokenise(sentence: Sentence, tokenise: Tokeniser) -> Tree:
    """Tokenise the sentence as written, and project its tree across the characters that tokens share.

    A token that joins several words stands for the highest of them. A word that is split is carried by its
    longest piece.
    """
    tree, tokens = sentence
    line = "".join(token.text + " " * token.blank_after for token in tokens)
    forms = tokenise(line.replace(f" {HYPHEN} ", "-").replace(HYPHEN, "-"))
    owners = (token.words for token in tokens for _ in "".join(normalise(_written(token.text)).split()))
    pieces = (place for place, form in enumerate(forms) for _ in _written(form))
    links = {(place, word) for place, words in zip(pieces, owners, strict=False) for word in words}
    depth = depths([word.head for word in tree])
    ranked = sorted(links, key=lambda link: (depth[link[1]], -len(_written(forms[link[0]])), link))
    return project(tree, forms, ranked, exact=True)
