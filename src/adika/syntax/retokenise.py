"""Recutting a treebank's sentences into the pipeline's tokens, so that a parser learns on what it will see."""

from adika.syntax.conllu import Sentence
from adika.syntax.projection import project
from adika.syntax.trees import Tree, depths
from adika.text.marks import HYPHEN, ZERO_WIDTH, is_unspaced, visible
from adika.text.splitter import CUTTING
from adika.text.tokeniser import Tokeniser


def _printed(text: str) -> str:
    return "".join(visible(text).replace(ZERO_WIDTH, "").split())


def retokenise(sentence: Sentence, tokenise: Tokeniser) -> Tree:
    """Tokenise the sentence as written, and project its tree across the characters that tokens share.

    A token that joins several words stands for the highest of them. A word that is split is carried by its
    longest piece.
    """
    tree, tokens = sentence
    line, texts = "", [token.text.replace(HYPHEN, "-") for token in tokens]
    # A treebank that marks no missing blank says nothing of blanks. A tokeniser that cuts no run needs them all.
    marked, cuts = not all(token.blank_after for token in tokens), tokenise.settings.get("split") in CUTTING
    for place, text in enumerate(texts):
        blank = (
            place > 0 and tokens[place - 1].blank_after and HYPHEN not in (tokens[place - 1].text, tokens[place].text)
        )
        if line and is_unspaced(line[-1]) and is_unspaced(text):
            blank = not cuts or (blank and marked)
        line += " " * blank + text
    read = tokenise.read(line)
    owners = (token.words for token, text in zip(tokens, texts, strict=True) for _ in _printed(text))
    pieces = (place for place, token in enumerate(read) for _ in token.written)
    links = {(place, word) for place, words in zip(pieces, owners, strict=False) for word in words}
    depth = depths([word.head for word in tree])
    ranked = sorted(links, key=lambda link: (depth[link[1]], -len(read[link[0]].written), link))
    return project(tree, [token.form for token in read], ranked, exact=True)
