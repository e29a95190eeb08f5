"""The web server: who may reach it, and how it answers a fault."""

import re
from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from socket import gethostname
from threading import Lock
from typing import Any

from flask import Flask, abort, request
from werkzeug.exceptions import HTTPException

from adika.apps.libretranslate import interface
from adika.apps.offered import Models
from adika.support.errors import AdikaError


def _name_in(host: str) -> str:
    """Without its port, its brackets and a closing dot."""
    return re.sub(r"^\[(.*)\](:\d*)?$|^([^:]*?)\.?(:\d*)?$", r"\1\3", host.strip().lower())


def _address(name: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(name)
    return None


def answers_to(host: str, names: Collection[str]) -> bool:
    """Whether a request's Host is among the `names`, which include the addresses that the server listens on.

    A web page can point a name of its own at this machine (DNS rebinding). It cannot do so with an address.
    """
    name, known = _name_in(host), set(map(_name_in, names))
    addresses = list(filter(None, map(_address, known)))
    if any(own.is_unspecified for own in addresses):
        return bool(_address(name)) or name in {*known, "localhost", _name_in(gethostname())}
    return name in known or (name == "localhost" and any(own.is_loopback for own in addresses))


def application(models: Models, most_bytes: int, names: Collection[str]) -> Flask:
    app, busy = Flask(__name__, static_folder=None), Lock()
    app.config.update(MAX_CONTENT_LENGTH=most_bytes, MAX_FORM_MEMORY_SIZE=most_bytes)

    @app.before_request
    def require_own_name() -> None:
        # A browser always sends the header.
        if "Host" in request.headers and not answers_to(request.headers["Host"], names):
            abort(403, "this server does not go by that name; start it with --allow-host to add one")

    def failure(error: HTTPException) -> tuple[dict[str, Any], int]:
        cause = f"the request is over the limit of {most_bytes:,} bytes" if error.code == 413 else error.description
        return {"error": cause}, error.code or 500

    app.register_blueprint(interface(models, busy))
    app.register_error_handler(HTTPException, failure)
    app.register_error_handler(AdikaError, lambda error: ({"error": str(error)}, 400))
    return app
