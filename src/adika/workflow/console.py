"""What a person sees of a run: its stages, the time left, the cause of a failure, and the result."""

import atexit
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from adika.support.disk import NO_ROOM, amount, free_bytes, is_full
from adika.support.files import files_under
from adika.support.progress import WARNING, note
from adika.workflow.forecast import Forecast
from adika.workflow.launch import BRIEF

_NOTHING = "Nothing to be done"
_LAST_LINES = 20


def _log_lines(paths: Sequence[str]) -> Iterator[str]:
    for path in filter(Path.is_file, map(Path, paths)):
        yield from filter(str.strip, path.read_text("utf-8", "replace").splitlines())


def cause(lines: Sequence[str]) -> list[str]:
    """From a failed job's log: its error, or else its last lines."""
    first = next((place for place, line in enumerate(lines) if line.startswith("Error: ")), None)
    if first is not None:
        return list(lines[first:])
    crashed = any(line.startswith("Traceback") for line in lines)
    return [
        *lines[-_LAST_LINES:],
        *["It gave no error, so it may have been killed for want of memory."] * (not crashed),
    ]


class Console:
    """Follows Snakemake's messages. If the run is brief, it shows its own in their place, and those stay in the log."""

    def __init__(self, workflow: Any, logger: logging.Logger, summary: str, needed: Callable[[], float]) -> None:
        """`needed` gives the bytes of disk that the whole run takes."""
        self._needed, self._full = needed, False
        self._workflow, self._summary, self._wanted = workflow, Path(summary), bool(os.environ.pop(BRIEF, ""))
        self._executing = self._succeeded = self._explained = False
        self._lock = RLock()
        self._output, self._forecast, self._ended = sys.stdout, Forecast({}, 0), Event()
        self._bar: Any = None
        self._logs: dict[int, Sequence[str]] = {}
        self._names: dict[int, str] = {}
        self._said: set[str] = set()
        logger.addFilter(self._follow)
        # On a full disk, each message that its file cannot take would be shown with a traceback.
        logging.raiseExceptions = False
        for handler in logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(self._passes)
        atexit.register(self._close)

    @property
    def _brief(self) -> bool:
        return self._wanted and self._executing and not self._workflow.dryrun

    def start(self, logs: Sequence[str]) -> None:
        if not self._brief or not logs:
            return
        note(f"{self._forecast.total} jobs to do. All their messages go to {os.path.relpath(logs[0])}")
        # The jobs write to standard output.
        self._output = os.fdopen(os.dup(1), "w")
        with Path(logs[0]).open("a") as log:
            os.dup2(log.fileno(), 1)
        self._bar = tqdm(total=self._forecast.total, bar_format="{bar:20} {desc}", leave=False, disable=None)
        Thread(target=self._tick, daemon=True).start()

    def end(self, succeeded: bool) -> None:
        self._succeeded = succeeded
        self._ended.set()
        if self._bar is not None:
            self._bar.close()

    def _state(self) -> str:
        left = self._forecast.left(time.monotonic())
        guess = "" if left is None else f", about {left / 60:.0f} min left" if left > 60 else ", under a minute left"
        return f"{self._forecast.done}/{self._forecast.total}{guess}"

    def _tick(self) -> None:
        """A terminal has a bar, and a file gets a line every few minutes."""
        while not self._ended.wait(180 if self._bar.disable else 1):
            with self._lock:
                state = f"[{self._state()}] " + "; ".join(self._names[job] for job in self._forecast.running)
                self._bar.n = self._forecast.done
                note(state) if self._bar.disable else self._bar.set_description_str(state)

    def _once(self, line: str, before: str = "") -> None:
        if line not in self._said:
            self._said.add(line)
            note(before + line)

    def _follow(self, record: Any) -> bool:
        event = getattr(record, "event", None)
        self._executing |= event == LogEvent.WORKFLOW_STARTED
        self._succeeded |= str(record.msg).startswith(_NOTHING) and not self._workflow.dryrun
        if event == LogEvent.JOB_ERROR:
            self._full |= is_full(Path()) or any(NO_ROOM in line for line in _log_lines(record.log))
        if self._brief:
            with self._lock:
                self._show(event, record, time.monotonic())
        return True

    def _show(self, event: LogEvent | None, record: Any, now: float) -> None:
        if event == LogEvent.RUN_INFO and hasattr(record, "stats"):
            self._forecast = Forecast({rule: jobs for rule, jobs in record.stats.items() if rule != "total"}, now)
        elif event == LogEvent.JOB_INFO:
            self._forecast.start(record.jobid, record.rule_name, now)
            self._logs[record.jobid] = record.log
            self._names[record.jobid] = " ".join([record.rule_name, *map(str, record.wildcards.values())])
            if about := self._workflow.get_rule(record.rule_name).docstring:
                self._once(about.strip(), f"[{self._state()}] ")
        elif event == LogEvent.JOB_FINISHED and record.job_id in self._forecast.running:
            self._forecast.finish(record.job_id, now)
            for line in _log_lines(self._logs[record.job_id]):
                if line.startswith(WARNING):
                    self._once(line)
        elif event == LogEvent.JOB_ERROR:
            self._explained = True
            lines = ["The disk is full."] if is_full(Path()) else cause(list(_log_lines(record.log)))
            self._once("\n  ".join([f"The job {self._names.get(record.jobid, record.rule_name)} failed.", *lines]))

    def _passes(self, record: logging.LogRecord) -> bool:
        if not self._brief or str(record.msg).startswith(_NOTHING):
            return True
        # Before and after a job's failure, Snakemake says only that it failed.
        known = record.levelno > logging.WARNING and (self._explained or "CalledProcessError" in str(record.msg))
        return record.levelno >= logging.WARNING and not known and not is_full(Path())

    def _close(self) -> None:
        """The summary is shown only if it was among what was asked for, and so is up to date."""
        self.end(self._succeeded)
        if self._executing and not self._succeeded and (self._full or is_full(Path())):
            # Where the estimate falls short, what was free has shown itself to be too little.
            free, used = free_bytes(Path()), sum(own.stat().st_size for own in files_under(self._summary.parent))
            more = max(self._needed() - used, 2 * free + 1e7)
            needed = f"needs about {amount(more)} more, and {amount(free)} is free"
            note(f"Error: the disk is full. This run {needed}. Make room and start it again, and it goes on from here.")
        if self._succeeded and any(str(self._summary) in job.output for job in self._workflow.dag.jobs):
            print("", self._summary.read_text("utf-8"), sep="\n", end="", file=self._output, flush=True)
