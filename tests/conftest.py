import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from adika.cli.main import main
from adika.data.demo import generate_demo
from adika.workflow.parsers import can_parse

# No deadline, because a first call compiles its kernel.
settings.register_profile(
    "adika", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("adika")
collect_ignore = [] if can_parse() else ["test_network.py", "test_parser.py"]


def pytest_collection_modifyitems(items):
    """Whole runs come first, so that no worker starts one when the others are done."""
    long = [f"test_{name}" for name in ("workflow", "walkthrough", "neural", "translators_path", "stale", "pretrained")]
    items.sort(key=lambda item: long.index(item.path.stem) if item.path.stem in long else len(long))


def pytest_report_header():
    return [f"skipped, since it needs the extra `parsers`: {name}" for name in collect_ignore]


@pytest.fixture(autouse=True)
def parsers_assumed(monkeypatch):
    """A config can be examined in this process whether or not the extra is installed."""
    monkeypatch.setattr("adika.workflow.parsers.find_spec", lambda _: True)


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


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """The demo's files."""
    generate_demo(1, folder := tmp_path_factory.mktemp("generated") / "demo")
    return folder


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    from tiny import build

    return build(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def tiny(tiny_model, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(tiny_model, tmp_path / "tiny")


@pytest.fixture
def browser():
    """Open a report in Chromium. It must ask for no other file, and raise no error."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program, args=quiet).new_page(offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))

        def visit(path):
            page.goto(path.as_uri())
            page.wait_for_selector("#lexicon tbody tr")
            return page

        yield visit
    assert not errors and len([url for url in requests if not url.startswith("blob:")]) == 1
