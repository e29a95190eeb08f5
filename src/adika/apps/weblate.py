"""What Weblate needs beyond LibreTranslate's interface."""

from collections.abc import Callable, Sequence

import regex

# It sends each placeholder and tag as [X, its offset, and X]. Two that touch the words between them are taken as tags.
_MARK = r"\[X(\d{1,9})X\]"
_MARKS = regex.compile(
    rf"(?<![\p{{L}}\p{{M}}\p{{N}}]){_MARK}(\p{{L}}(?:[^\[\n]{{0,500}}[^\s\[])?){_MARK}(?![\p{{L}}\p{{N}}])|{_MARK}"
)


def is_probe(texts: Sequence[str], source: object, target: object) -> bool:
    """It saves a service's settings only if this request succeeds, whatever languages the service lists."""
    return (list(texts), source, target) == (["test"], "en", "de")


def shielded(text: str) -> tuple[str, Callable[[str], str]]:
    """The text with protected spans in place of Weblate's marks, and a way to put those back in its translation."""
    marks: dict[str, str] = {}

    def shield(found: regex.Match[str]) -> str:
        first, words, second, lone = found.groups()
        own = {f"{{X{lone}X}}": lone} if lone else {f"<X{first}X>": first, f"</X{first}X>": second}
        marks.update({span: f"[X{number}X]" for span, number in own.items()})
        return (words or "").join(own)

    def restore(translation: str) -> str:
        return regex.sub(r"\{X\d+X\}|</?X\d+X>", lambda found: marks.get(found[0], found[0]), translation)

    return _MARKS.sub(shield, text), restore
