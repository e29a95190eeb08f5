"""Running the workflow as a user does."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from adika.workflow.parsers import can_parse

ROOT = Path(__file__).parents[1]
PARSES = can_parse()


@cache
def _fork_server():
    """It ends with this process."""
    address = f"{tempfile.gettempdir()}/adika-jobs-{os.getpid()}"
    command = [sys.executable, str(ROOT / "tests/forking.py"), address]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdout.readline() == b"\n"
    return server, [command[0], "-S", *command[1:]]


def forking():
    """The environment, with a function of bash that hands a run's jobs to the fork server."""
    function = f'() {{ if [ "$1" = stage ]; then {shlex.join(_fork_server()[1])} "$@"; else command adika "$@"; fi; }}'
    return os.environ | {"BASH_FUNC_adika%%": function}


def command_in(folder, *arguments, cores=2, base=None, **changes):
    """Writes the config: the demo's or `base`, with these changes."""
    config = folder / "config.yaml"
    base = base or yaml.safe_load((ROOT / "config/demo.yaml").read_text()) | ({} if PARSES else {"bigrams": "adjacent"})
    config.write_text(yaml.safe_dump(base | changes, sort_keys=False))
    return [sys.executable, "-m", "adika", "run", *arguments, "--cores", str(cores)]


def snakemake(folder, *arguments, fails=False, **settings):
    command = [*_fork_server()[1], *command_in(folder, *arguments, **settings)[3:]]
    done = subprocess.run(
        command, cwd=folder, env=forking(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout


def shell(script, folder, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment = forking() | {"PATH": path} | variables
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert not done.returncode, done.stdout.decode()
    return done.stdout.decode()


def script_of(page):
    return "\n".join(re.findall(r"```sh\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL))


def quicker(script, systems, iterations):
    """With less to train, to save time."""
    less = f"systems: {systems}\ntuning: {{runs: 1, iterations: {iterations}}}\n"
    less += "decoding_shards: 1\nmonolingual_shards: 1\ndecipherment: {rounds: 0}"
    edit = f"grep -v ^systems: config.yaml > less\necho '{less}' >> less\nmv less config.yaml\n"
    return script.replace("adika check\n", f"{edit}adika check\n")


@contextmanager
def serving(folder, handler=SimpleHTTPRequestHandler):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
