"""A fork server for runs and their jobs. The tests start hundreds, each of which would spend seconds on imports.

`python forking.py SOCKET` serves until its input ends. `python forking.py SOCKET stage ...` has it run that command,
with this process's files, folder and environment, and for only as long as this process lives.
"""

import marshal
import os
import socket
import sys


def ask(address, arguments):
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)
        socket.send_fds(line, [b"."], [0, 1, 2])
        line.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))  # noqa: PTH109
        return (line.recv(1) or b"\1")[0]


def in_place(_, command):
    """Stands for `execv`, by which `adika run` becomes Snakemake."""
    from snakemake.cli import main

    assert command[1:3] == ["-m", "snakemake"]
    sys.argv = command[2:]
    main()


def answer(line):
    import atexit
    import fcntl
    import signal
    import traceback

    from adika.cli.main import main

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, given in enumerate(socket.recv_fds(line, 1, 3)[1]):
        os.dup2(given, number)
        os.close(given)
    arguments, folder, variables = marshal.load(line.makefile("rb"))
    # When the caller's end closes, SIGIO ends this process as abruptly as a kill would have.
    fcntl.fcntl(line, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(line, fcntl.F_SETFL, os.O_ASYNC)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    os.execv, status = in_place, 1
    try:
        main(arguments, "adika")
    except SystemExit as end:
        status = int(bool(end.code))
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    line.send(bytes([status]))
    os._exit(status)


def serve(address):
    import gc
    import pkgutil
    import select
    import signal
    from contextlib import suppress
    from importlib import import_module

    import scipy.stats  # noqa: F401 - It looks into any PyTorch that is imported.
    from snakemake.cli import get_argument_parser

    import adika
    from adika.support.hashing import hash_words
    from adika.text.codes import language_of

    # These read the environment as they are imported, so each job imports its own.
    sys.modules.update(late := dict.fromkeys(["torch", "transformers", "huggingface_hub", "stanza"]))
    for module in pkgutil.walk_packages(adika.__path__, "adika."):
        with suppress(ImportError):
            import_module(module.name.removesuffix(".__main__"))
    for name in late:
        del sys.modules[name]
    hash_words(["numba", "starts"])
    language_of("mg")
    get_argument_parser()  # It imports the plug-ins.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(socket.AF_UNIX) as door:
        door.bind(address)
        door.listen()
        print(flush=True)
        while sys.stdin not in select.select([door, sys.stdin], [], [])[0]:
            with door.accept()[0] as line:
                if not os.fork():
                    answer(line)
    os.remove(address)  # noqa: PTH107


if __name__ == "__main__":
    sys.exit(ask(sys.argv[1], sys.argv[2:]) if sys.argv[2:] else serve(sys.argv[1]))
