"""Annotation projection of a dependency tree across word links (Hwa et al. 2005)."""

from collections.abc import Sequence

from adika.syntax.trees import UNKNOWN, Tree, Word, depths


def project(tree: Tree, forms: Sequence[str], links: Sequence[tuple[int, int]], exact: bool = False) -> Tree:
    """A tree over `forms`, from links (place in forms, place in tree) that are listed strongest first.

    Each word on either side is matched by its strongest link to a word that is still free. A matched word takes
    its partner's tag and label, and hangs from the match of its partner's nearest matched ancestor. The arc is
    sure if that is the parent, or if the links are `exact`. A linked word that lost its partner hangs from the
    winner, and an unlinked word from the next matched word. Those arcs are guesses.
    """
    partners: dict[int, int] = {}
    matches: dict[int, int] = {}
    strongest: dict[int, int] = {}
    for own, other in links:
        strongest.setdefault(own, other)
        if own not in partners and other not in matches:
            partners[own], matches[other] = other, own
    depth = depths([word.head for word in tree])
    root = min(partners, key=lambda own: (depth[partners[own]], own), default=0)
    projected = []
    following = max(partners, default=root)
    for own in reversed(range(len(forms))):
        if own not in partners:
            head = -1 if own == root else matches[strongest[own]] if own in strongest else following
            projected.append(Word(forms[own], head=head + 1, label="root" if own == root else "dep"))
            continue
        following, partner = own, tree[partners[own]]
        ancestor = partner.head
        while ancestor > 0 and ancestor - 1 not in matches:
            ancestor = tree[ancestor - 1].head
        sure = partner.sure and (exact or ancestor == partner.head)
        if ancestor > 0:
            head, label = matches[ancestor - 1] + 1, partner.label
        elif own == root:
            head, label, sure = 0, partner.label if partner.head == 0 else "root", sure and ancestor != UNKNOWN
        else:
            head, label, sure = root + 1, "dep", False
        projected.append(Word(forms[own], partner.tag, head, label, sure))
    return projected[::-1]


def doubt_crossings(tree: Tree) -> Tree:
    """Make a guess of each sure arc that crosses two or more others. Most come from a wrong link."""
    spans = {place: sorted((place + 1, word.head)) for place, word in enumerate(tree) if word.sure}
    doubted = list(tree)
    for place, (left, right) in spans.items():
        if sum(a < left < b < right or left < a < right < b for a, b in spans.values()) > 1:
            doubted[place] = tree[place]._replace(sure=False)
    return doubted
