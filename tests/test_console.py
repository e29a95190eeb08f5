"""The time left, and the cause of a failure."""

import pytest

from adika.workflow.console import cause
from adika.workflow.forecast import Forecast


def test_the_time_left_goes_by_a_rules_own_jobs_and_by_how_many_run_at_once():
    forecast = Forecast({"slow": 6, "quick": 2}, 0)
    assert forecast.left(0) is None
    for rule, jobs, start, stop in (("quick", (1, 2), 0, 1), ("slow", (3, 4), 1, 11)):
        for job in jobs * 2:  # Each is tried twice.
            forecast.start(job, rule, start)
        for job in jobs:
            forecast.finish(job, stop)
    assert (forecast.done, forecast.total, forecast.left(11)) == (4, 8, pytest.approx(20))


def test_light_jobs_alone_give_no_guess_at_heavy_ones():
    forecast = Forecast({"prepare_set": 1, "en-hau_train_system": 2}, 0)
    for job, rule in enumerate(("prepare_set", "en-hau_train_system")):
        assert forecast.left(job + 0.5) is None
        forecast.start(job, rule, job)
        forecast.finish(job, job + 1)
    assert forecast.left(2) == pytest.approx(1)


def test_a_failure_shows_its_error_and_no_progress_before_it():
    assert cause(["round 1", "Error: line 3 is wrong", "  mend it"]) == ["Error: line 3 is wrong", "  mend it"]
    assert cause(["Traceback (most recent call last):", "KeyError: 1"])[-1] == "KeyError: 1"
    assert "killed" in cause(["round 1"])[-1]
