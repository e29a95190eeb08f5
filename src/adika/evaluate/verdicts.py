"""Comparisons, in words."""

from collections.abc import Iterator, Mapping

from adika.evaluate.tables import TITLES, Row

SIGNIFICANCE = 0.05


def _figures(gain: Row) -> str:
    return f"95% interval {gain['low']:+.2f} to {gain['high']:+.2f}, p = {gain['p']:.2g}"


def verdict(row: Row, other: str) -> str:
    gain, metric = row["against"][other], TITLES[row["metric"]]
    if gain["p"] >= SIGNIFICANCE:
        return f"{row['system']} cannot be told apart from {other}: {gain['value']:+.2f} {metric} ({_figures(gain)})."
    outcome = "beats" if gain["value"] > 0 else "loses to"
    return f"{row['system']} {outcome} {other} by {abs(gain['value']):.2f} {metric} ({_figures(gain)})."


def verdicts(rows: Mapping[str, Row], other: str, placebos: Mapping[str, str | None]) -> Iterator[str]:
    """Each system against `other`. A system that deciphers has its placebo's gain beside its own."""
    for system, row in rows.items():
        if system == other or system in placebos.values():
            continue
        text, gain = verdict(row, other), row["against"][other]
        if (placebo := placebos.get(system)) and placebo != other:
            sham = rows[placebo]["against"][other]
            text += f" With its monolingual words shuffled, the difference is {sham['value']:+.2f} ({_figures(sham)})."
        elif system in placebos and not placebo and gain["value"] > 0 and gain["p"] < SIGNIFICANCE:
            text += f" This run has no placebo for that gain; add {system}-placebo to the systems."
        yield text
