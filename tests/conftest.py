from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from adika.cli.main import main

# No deadline, because a first call compiles its kernel.
settings.register_profile(
    "adika", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("adika")


@pytest.fixture(scope="session")
def shared():
    """Find a file of real data, which the repository may not hold."""

    def find(name):
        path = Path(__file__).parents[2] / "shared" / name
        if not path.exists():
            pytest.skip(f"needs real data that is not part of the repository: ../shared/{name}")
        return path

    return find


@pytest.fixture(scope="session")
def small(shared):
    """What Moses and KenLM make of 600 sentence pairs."""
    return shared("reference/small")


@pytest.fixture(scope="session")
def adika():
    """Run a command that should succeed and return its lines, or with `fails` return its message."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.stderr
        return result.stderr if fails else result.stdout.split("\n")[:-1]

    return run


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make
