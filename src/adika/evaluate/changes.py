"""What changed between two runs: their settings, their scores, and the words and sentences that moved most."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.evaluate.metrics import Metric, led_by
from adika.evaluate.scores import score_runs
from adika.evaluate.sections import Section
from adika.evaluate.tables import ALL, TITLES
from adika.evaluate.verdicts import SIGNIFICANCE
from adika.evaluate.word_accuracy import BANDS, by_band, f_measure, word_matches
from adika.formats.reading import SIDES
from adika.store.history import Run, keep_run, kept_runs
from adika.support.config import Settings, unknown
from adika.support.errors import AdikaError
from adika.support.files import read_lines, write_json
from adika.train.tuning.bleu_tokens import bleu_tokeniser

SCORES = "Scores"
_WORDS, _SENTENCES = 10, 3


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, own in value.items():
            yield from _leaves(own, f"{key}.{name}" if key else name)
    else:
        yield key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _differences(before: Run, after: Run) -> Section:
    old, new = (
        dict(_leaves(run.config))
        | {f"text {name}": f"{own['lines']:,} lines, sum {own['sum'][-8:]}" for name, own in run.record["data"].items()}
        | {"adika's release": run.record["release"]}
        for run in (before, after)
    )
    rows = [[key, old.get(key, "none"), new.get(key, "none")] for key in old | new if old.get(key) != new.get(key)]
    note = f"Before is {before}, and after is {after}." + " Their configs and prepared text are the same." * (not rows)
    return Section("What differs", note, ["Setting or text", "Before", "After"], rows, labels=3)


def _extremes(changes: Mapping[Any, float], most: int) -> list[Any]:
    """The greatest gains, then the greatest losses."""
    ranked = sorted(changes, key=lambda key: (-changes[key], key))
    return [key for key in ranked[:most] if changes[key] > 0] + [key for key in ranked[-most:] if changes[key] < 0]


def _splitter(config: Settings, lines: Sequence[str]) -> Callable[[str], list[str]]:
    """Into the words that BLEU counts in such lines."""
    return Metric("bleu", lines[:1], bleu_tokeniser(config["languages"]["target"], lines)).words


def _moved(before: Run, after: Run, old: str, new: str, sets: Sequence[str]) -> Iterator[Section]:
    name, references = new if old == new else f"{old} to {new}", after.text("target", sets)
    split = _splitter(after.config, references)
    was, now = (
        word_matches(run.tuning_runs(own, sets), references, split) for run, own in ((before, old), (after, new))
    )
    counts = after.counts()
    rows = [
        [band, f"{b[1]:.0f}", f"{f_measure(a):.1f}", f"{f_measure(b):.1f}", f"{f_measure(b) - f_measure(a):+.1f}"]
        for band, a, b in zip(BANDS, by_band(was, counts), by_band(now, counts), strict=True)
        if b[1]
    ]
    header = ["Times in the bitext", "In the references", "Before", "After", "Change"]
    yield Section(f"{name}: words by frequency", "F1 of the words that a line shares with its reference.", header, rows)

    counted = {word: (was.get(word, np.zeros(3)), now.get(word, np.zeros(3))) for word in was | now}
    # A word is wrong where it is written and not wanted, or wanted and not written.
    fewer = {word: round(float((a - b) @ [1, 1, -2]), 6) for word, (a, b) in counted.items()}
    rows = [
        [word, f"{b[1]:.0f}", *(f"{own[2]:.1f} of {own[0]:.1f}" for own in (a, b)), f"{fewer[word]:+.1f}"]
        for word in _extremes(fewer, _WORDS)
        for a, b in [counted[word]]
    ]
    header = ["Word", "In the references", "Right before", "Right after", "Fewer errors"]
    note = "How often each was right, of the times that it was written. Counts are means over tuning runs."
    yield Section(f"{name}: words that gained and lost most", note, header, rows)

    chrf, lines = Metric("chrf-cased", references), [before.published(old, sets), after.published(new, sets)]
    first, second = (chrf.scores(chrf.statistics(own)) for own in lines)
    places = [f"{own}, line {number}" for own in sets for number, _ in enumerate(after.text("source", [own]), 1)]
    versions = dict(
        zip(("source", "reference", "before", "after"), (after.text("source", sets), references, *lines), strict=True)
    )
    rows = []
    # Weighted by length, or the shortest lines would always lead.
    for line in _extremes(dict(enumerate((second - first) * list(map(len, references)))), _SENTENCES):
        rows.append([places[line], f"chrF {first[line]:.1f} to {second[line]:.1f}"])
        rows += [[f"  {label}", text[line]] for label, text in versions.items()]
    note = "By the change in chrF times the line's length, in the tuning runs of median tune BLEU."
    yield Section(f"{name}: sentences that gained and lost most", note, [], rows, labels=2)


def _scores(before: Run, after: Run, pairs: Sequence[tuple[str, str]], sets: Sequence[str]) -> Iterator[list[str]]:
    config, references = after.config, after.text("target", sets)
    bootstrap = {key: config[key] for key in ("resamples", "seed")}
    for old, new in pairs:
        runs = {"before": before.tuning_runs(old, sets), "after": after.tuning_runs(new, sets)}
        found, _ = score_runs(runs, references, {ALL: slice(None)}, config["languages"]["target"], bootstrap)
        for metric in led_by(config["headline"]):
            was, now = (row for row in found if row["metric"] == metric)
            gain = now["against"]["before"]
            verdict = "no clear change" if gain["p"] >= SIGNIFICANCE else "better" if gain["value"] > 0 else "worse"
            yield [
                *(new if old == new else f"{old} to {new}", TITLES[metric], verdict),
                *(f"{own['value']:.2f}" for own in (was, now)),
                *(f"{gain[key]:+.2f}" for key in ("value", "low", "high")),
                f"{gain['p']:.4f}",
            ]


def changes(before: Run, after: Run, systems: tuple[str, str] | None = None) -> list[Section]:
    """Without `systems`, each that both runs have is set against itself. Only test sets that are the same count."""
    for run, name in zip((before, after), systems or (), strict=False):
        if name not in run.systems:
            raise AdikaError(f"{run.folder}: {unknown('system', name, run.systems)}")
    pairs = [systems] if systems else [(name, name) for name in after.systems if name in before.systems]
    shared = (name for name in after.tests if name in before.tests)
    sets = [name for name in shared if all(before.text(side, [name]) == after.text(side, [name]) for side in SIDES)]
    found = [_differences(before, after)]
    if not sets:
        return [*found, Section(SCORES, "The runs have no test set in common, so their scores cannot be compared.")]
    if not pairs:
        return [*found, Section(SCORES, "The runs have no system in common. `adika compare --systems` names two.")]
    same = [(old, new) for old, new in pairs if before.tuning_runs(old, sets) == after.tuning_runs(new, sets)]
    pairs, note = [pair for pair in pairs if pair not in same], f"Paired, on {', '.join(sets)}."
    if left := [name for name in dict.fromkeys(before.tests + after.tests) if name not in sets]:
        note += f" Left out, since the runs do not have the same lines: {', '.join(left)}."
    if same:
        note += f" No translation changed for {', '.join(new for _, new in same)}."
    header = ["System", "Metric", "Verdict", "Before", "After", "Change", "Low", "High", "p"]
    found.append(Section(SCORES, note, header, list(_scores(before, after, pairs, sets)), labels=3))
    return found + [section for pair in pairs for section in _moved(before, after, *pair, sets) if section.rows]


def compare_runs(folders: Sequence[Path], systems: tuple[str, str] | None) -> list[Section]:
    """Of two folders, the last run of each. Of one, its last two; or its last alone, to compare two of its systems."""
    kept = list(map(kept_runs, folders))
    for folder in (folder for folder, own in zip(folders, kept, strict=True) if not own):
        raise AdikaError(
            f"{folder} holds no finished run; name a folder such as results/EXPERIMENT, or one direction's"
        )
    if len(folders) > 1 or systems:
        return changes(kept[0][-1], kept[-1][-1], systems)
    if len(kept[0]) < 2:
        raise AdikaError(f"{folders[0]} holds only one run; name another to compare it with, or two --systems")
    return changes(kept[0][-2], kept[0][-1])


def record_run(
    about: Settings, scores: Path, files: Sequence[Path], bitext: Sequence[Path], texts: Sequence[Path], out: Path
) -> None:
    """Keep the run that has these scores, and write how it differs from the one before."""
    lines = list(read_lines(bitext[1]))
    split = _splitter(about["config"], lines)
    counts = Counter(word for line in lines for word in split(line))
    keep_run(scores.parent, about, [scores, *files], [*bitext, *texts], counts)
    *earlier, last = kept_runs(scores.parent)
    write_json(out, changes(earlier[-1], last) if earlier else [])
