"""Annotation projection of spans and token labels across word links (Yarowsky, Ngai and Wicentowski 2001)."""

from collections.abc import Sequence
from typing import NamedTuple

Links = Sequence[tuple[int, int, float]]
# What a span pays for taking in a token that has no link.
_UNLINKED = 0.2


class Span(NamedTuple):
    """The tokens from `start` up to `end`."""

    start: int
    end: int
    label: str


def project_span(span: Span, links: Links, size: int) -> tuple[float, Span | None]:
    """The best run of the `size` target tokens, and its merit.

    A token gains its likeliest link from inside the span, or else loses its likeliest from outside. So a stray link
    does not stretch the span over the words between.
    """
    inside, outside = [0.0] * size, [_UNLINKED] * size
    for i, j, chance in links:
        own = inside if span.start <= i < span.end else outside
        own[j] = max(own[j], chance, 1e-3)
    best: tuple[float, Span | None] = 0.0, None
    total, start = 0.0, 0
    for j in range(size):
        total, start = (total, start) if total > 0 else (0.0, j)
        total += inside[j] or -outside[j]
        if total > best[0]:
            best = total, Span(start, j + 1, span.label)
    return best


def spans_of(tags: Sequence[str]) -> list[Span]:
    """From tags in the BIO scheme, or in IOB1, BIOES or BILOU."""
    spans: list[Span] = []
    for place, tag in enumerate(tags):
        if tag != "O":
            going = place and tags[place - 1][0] in "BI" and tags[place - 1][2:] == tag[2:] and tag[0] in "IEL"
            spans.append(Span(spans.pop().start if going else place, place + 1, tag[2:]))
    return spans


def project_spans(tags: Sequence[str], links: Links, size: int) -> tuple[list[str], int]:
    """BIO tags for the target, and the number of spans that were lost. Where two overlap, the better one is kept."""
    found, lost = ["O"] * size, 0
    for _, span in sorted((project_span(span, links, size) for span in spans_of(tags)), key=lambda own: -own[0]):
        if span and set(found[span.start : span.end]) == {"O"}:
            found[span.start : span.end] = [f"B-{span.label}"] + [f"I-{span.label}"] * (span.end - span.start - 1)
        else:
            lost += 1
    return found, lost


def project_labels(labels: Sequence[str], links: Links, size: int) -> list[str]:
    """A token takes the label at the other end of its likeliest link, and _ if it has none."""
    found = {j: labels[i] for i, j, _ in sorted(links, key=lambda link: link[2])}
    return [found.get(j, "_") for j in range(size)]
