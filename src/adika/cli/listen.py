"""The command that serves models."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from secrets import token_urlsafe

import click

from adika.cli.options import (
    MODEL,
    as_is_option,
    say,
    terms_option,
    threads_option,
)
from adika.support.errors import AdikaError

# At once. Most of them only wait for the translator, and a row must be saved meanwhile.
_REQUESTS = 16


@click.command()
@click.argument("models", type=MODEL, nargs=-1, required=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A further name to answer to. It may be repeated.")
@click.option(
    "--key",
    envvar="ADIKA_KEY",
    show_envvar=True,
    help="What the page and corrections need.  [default: a new one, if other machines can reach the server]",
)
@click.option("--port", type=click.IntRange(0, 65535), default=5000, show_default=True, help="0 takes any free one.")
@click.option("--max-bytes", type=click.IntRange(1), default=100_000, show_default=True, help="Of a request's body.")
@terms_option
@click.option(
    "--languages",
    nargs=2,
    multiple=True,
    metavar="SOURCE TARGET",
    help="Codes such as mg en, once for each model.  [default: the models' own]",
)
@as_is_option
@threads_option
def serve(
    models: Sequence[Path],
    host: str,
    allow_host: Sequence[str],
    key: str | None,
    port: int,
    max_bytes: int,
    terms: Sequence[Path],
    languages: Sequence[tuple[str, str]],
    as_is: bool,
    threads: int,
) -> None:
    """Serve a translator's desk to a browser, and LibreTranslate's interface to editors. It needs the extra `serve`."""
    if not (find_spec("flask") and find_spec("waitress")):
        raise AdikaError("this needs the extra `serve`: run `pip install '.[serve]'` in adika's folder")
    from waitress import create_server

    from adika.apps.access import DOCUMENT_BYTES, is_local
    from adika.apps.offered import Served
    from adika.apps.server import application
    from adika.translate.doubts import Exchanged
    from adika.translate.term_lists import read_terms
    from adika.translate.translator import Translator

    if languages and len(languages) != len(models):
        raise click.UsageError("give --languages once for each model, or not at all")
    if key and not re.fullmatch(r"[\w.~-]+", key, re.ASCII):
        raise click.UsageError("a key may have only the letters a to z, digits, and . _ ~ -")
    served: dict[tuple[str, str], Served] = {}
    exchanged = 0
    for model, codes in zip_longest(models, languages):
        if not (translator := Translator(model, threads, codes)).languages:
            raise AdikaError(f"{model} does not name its languages; give them by --languages")
        if (pair := (translator.languages[0], translator.languages[1])) in served:
            raise AdikaError(f"{model} is the second model from {pair[0]} to {pair[1]}; serve one of them")
        try:
            own_terms = read_terms(translator, terms, as_is=as_is)
        except Exchanged:
            # A file with no header can suit only one of two opposite models.
            if (exchanged := exchanged + 1) == len(models):
                raise
            own_terms = read_terms(translator, terms, as_is=True)
        served[pair] = Served(translator, own_terms)
        served[pair].warm_up()
    names, key = [host, *allow_host], key or (token_urlsafe(18) if allow_host or not is_local(host) else None)
    # The server takes in a whole body before the application can refuse it in JSON, so it has a limit of its own.
    app, most_bytes = application(served, max_bytes, names, key), max(10 * max_bytes, 2 * DOCUMENT_BYTES)
    try:
        server = create_server(app, host=host, port=port, threads=_REQUESTS, max_request_body_size=most_bytes)
    except (OSError, ValueError) as error:
        raise AdikaError(f"cannot listen on {host}, port {port} ({error})") from None
    # A name such as localhost may have several addresses.
    listening = getattr(server, "effective_listen", None) or [(server.effective_host, server.effective_port)]
    names += [address for address, _ in listening]
    address, port = listening[0]
    # A browser sends no server what follows the #, so the key gets into no log.
    page = f"http://{f'[{address}]' if ':' in address else address}:{port}{f'/#key={key}' if key else ''}"
    say(f"Serving {', '.join(map('-'.join, served))} at {page}")
    server.run()
