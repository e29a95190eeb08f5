"""What an installation needs: no PyTorch, no writable folder but its own, and only the cores that it may use."""

import os
import re
import subprocess
import sys
import zipfile
from email import message_from_bytes

import pytest
from running import ROOT, command_in

from adika.support.errors import AdikaError
from adika.support.resources import read_resource
from adika.workflow.experiment import Experiment
from adika.workflow.launch import read_config


def python(code, **more):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **more)


def test_only_the_stages_that_make_parsers_import_pytorch():
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    stages = set(re.findall(r'"([\w.]+\.\w+:\w+)"', rules))
    code = f"""
import pkgutil, sys
import scipy.stats  # It looks into any PyTorch that is imported.
sys.modules["torch"] = sys.modules["stanza"] = None
for name in {stages}:
    try:
        pkgutil.resolve_name("adika." + name)
    except ImportError:
        print(name.partition(":")[2])
"""
    assert len(stages) > 30
    assert set(python(code).stdout.split()) == {"train_parser", "name_parser"}


def test_without_the_extra_a_config_that_needs_it_says_so_and_the_demo_does_not(adika, monkeypatch, tmp_path):
    monkeypatch.setattr("adika.workflow.parsers.find_spec", lambda _: None)
    with pytest.raises(AdikaError, match=r"adika\[parsers\]"):
        Experiment(read_resource("config/config.yaml"))
    assert Experiment(read_resource("config/config.yaml") | {"systems": ["baseline", "joint-plus"]})
    adika("init", tmp_path)
    assert not Experiment(read_config(tmp_path / "config.yaml")).uses_trees


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs a system that can limit a process's cores")
def test_the_cores_are_those_that_the_process_may_use():
    code = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); "
    code += "from adika.workflow.launch import snakemake_command as c; print(c([])[3:5])"
    assert python(code).stdout.strip() == "['--cores', '1']"


def test_with_no_cache_folder_kernels_still_compile_and_a_run_keeps_its_own(write, tmp_path):
    # A path below a file cannot be made, even by root. The package's own folder is ruled out by numba's setting.
    home = {"HOME": str(write("file", "") / "home"), "NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator"}
    environment = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")} | home
    done = python("from adika.support.hashing import hash_words; print(len(hash_words('ab')))", env=environment)
    assert done.stdout == "2\n" and done.stderr.count("NUMBA_CACHE_DIR") == 1
    command = command_in(tmp_path, "results/demo/common/tune.source", bigrams="adjacent")
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert "NUMBA_CACHE_DIR" not in done.stderr and (tmp_path / ".snakemake/cache/numba").is_dir()


def test_snakemakes_scheduler_leaves_no_timers_running(write, tmp_path):
    probe = 'import threading\nrule probe:\n    shell: "true"\n'
    probe += 'onsuccess: print("timers", sum(isinstance(own, threading.Timer) for own in threading.enumerate()))\n'
    snakefile = write("Snakefile", f"include: {str(ROOT / 'Snakefile')!r}\n{probe}")
    command_in(tmp_path, bigrams="adjacent")
    command = [sys.executable, "-m", "snakemake", "probe", "--cores", "1", "--snakefile", snakefile]
    assert "timers 0" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_wheel_declares_the_terms_of_the_data_that_its_weights_were_fitted_to(tmp_path):
    fitted_to = {"link-classifier.npz": "xl-wa-es", "confidence.yaml": "mafand"}
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    wheel = zipfile.Path(next(tmp_path.glob("*.whl")))
    files = [own for own in (wheel / "adika/bundle/resources").iterdir() if own.is_file()]
    made = {own.name for own in files if own.suffix != ".yaml" or own.read_bytes().startswith(b"# Written by")}
    assert made == set(fitted_to)
    [info] = (own for own in wheel.iterdir() if own.name.endswith(".dist-info"))
    metadata, notice = message_from_bytes((info / "METADATA").read_bytes()), (info / "licenses/NOTICE").read_text()
    datasets = {name: read_resource("resources/datasets.yaml")[own] for name, own in fitted_to.items()}
    declared = set(metadata["License-Expression"].split(" AND "))
    assert declared == {"MIT", *(own["terms"].replace(" ", "-") for own in datasets.values())}
    for name, own in datasets.items():
        [entry] = (part for part in notice.split("\n\n") if part.startswith(f"resources/{name}"))
        assert own["terms"] in entry and own["origin"]["repository"] in entry
        assert f"({own['terms'].rpartition(' ')[0]})" in metadata.get_payload().rpartition("\n\n")[2]


def test_the_command_starts_without_the_numerical_libraries():
    assert python("import sys, adika.cli.main; print({'numpy', 'lxml'} & {*sys.modules})").stdout == "set()\n"
