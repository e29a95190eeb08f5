"""The report's main table, for a paper or a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence

from adika.evaluate.tables import ALL, TITLES, Row


def main_table(
    table: Mapping[tuple[str, str, str], Row],
    systems: Sequence[str],
    tests: Sequence[str],
    metrics: Sequence[str],
    baseline: str,
    pretrained: Sequence[str] = (),
) -> list[list[str]]:
    """A header, then a row for each system. The first metric gets its interval, its gain and each test set.

    If some systems are given `pretrained` models, they come last, and a further column says which they are.
    """
    first, tests = TITLES[metrics[0]], tests if len(tests) > 1 else []
    rows = [["System", first, "Low", "High", "Gain", "p"]]
    rows[0] += [TITLES[metric] for metric in metrics[1:]] + [f"{first}, {name}" for name in tests]
    rows[0] += ["Pretrained"] * bool(pretrained)
    for system in sorted(systems, key=pretrained.__contains__):
        row = table[system, ALL, metrics[0]]
        gain = row["against"].get(baseline)
        others = [(ALL, metric) for metric in metrics[1:]] + [(name, metrics[0]) for name in tests]
        cells = [f"{row[key]:.2f}" for key in ("value", "low", "high")]
        cells += [f"{gain['value']:.2f}", f"{gain['p']:.4f}"] if gain else ["", ""]
        rows.append([system, *cells, *(f"{table[system, name, metric]['value']:.2f}" for name, metric in others)])
        rows[-1] += ["yes" if system in pretrained else "no"] * bool(pretrained)
    return rows


def as_latex(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """It needs no package. Of LaTeX's special characters, the config allows only _ in a name."""
    yield rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    yield r"\hline"
    for place, (name, *cells) in enumerate(rows):
        line = " & ".join([name, *(f"${cell}$" if place and cell[-1:].isdigit() else cell for cell in cells)])
        yield line.replace("_", r"\_") + r" \\" + r" \hline" * (place in (0, len(rows) - 1))
    yield r"\end{tabular}"
