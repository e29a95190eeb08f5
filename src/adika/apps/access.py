"""Who may reach the server: by which name, from which page, with what key, and with how large a request."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from hmac import compare_digest
from ipaddress import IPv4Address, IPv6Address, ip_address
from socket import gethostname

from flask import Flask, Response, abort, current_app, request

from adika.formats.sizes import MEGABYTE, MOST_TEXT

DOCUMENT_BYTES = MOST_TEXT * MEGABYTE
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _name_in(host: str) -> str:
    """Without its port, its brackets and a closing dot."""
    return re.sub(r"^\[(.*)\](:\d*)?$|^([^:]*?)\.?(:\d*)?$", r"\1\3", host.strip().lower())


def _address(name: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(name)
    return None


def is_local(host: str) -> bool:
    """Whether only this machine can reach a server that listens there."""
    return address.is_loopback if (address := _address(_name_in(host))) else _name_in(host) == "localhost"


def answers_to(host: str, names: Collection[str]) -> bool:
    """Whether a request's Host is among the `names`, which include the addresses that the server listens on.

    A web page can point a name of its own at this machine (DNS rebinding). It cannot do so with an address.
    """
    name, known = _name_in(host), set(map(_name_in, names))
    addresses = list(filter(None, map(_address, known)))
    if any(own.is_unspecified for own in addresses):
        return bool(_address(name)) or name in {*known, "localhost", _name_in(gethostname())}
    return name in known or (name == "localhost" and any(own.is_loopback for own in addresses))


def _is_foreign(names: Collection[str]) -> bool:
    """Whether another origin's page made this request. It may link to ours, which holds nothing until it asks."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site not in (None, "none", "same-origin"):
        return (request.method, request.path, request.headers.get("Sec-Fetch-Dest")) != ("GET", "/", "document")
    if origin is None or (host := origin.partition("://")[2].lower()) == request.headers.get("Host", "").lower():
        return False
    # A proxy may have changed the Host.
    return not (site == "same-origin" and answers_to(host, names))


def guard(app: Flask, names: Collection[str], key: str | None, most_bytes: int) -> None:
    """With no `key`, `require_key` lets all pass."""
    app.config.update(MAX_CONTENT_LENGTH=most_bytes, MAX_FORM_MEMORY_SIZE=most_bytes, ACCESS_KEY=key)

    @app.before_request
    def require_own_name_and_page() -> None:
        # A browser always sends the header.
        if "Host" in request.headers and not answers_to(request.headers["Host"], names):
            abort(403, "this server does not go by that name; start it with --allow-host to add one")
        if _is_foreign(names):
            abort(403, "this server does not answer pages of another origin")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def allow_document() -> None:
    """This request may be as large as a document. Call it before anything reads the body, as `require_key` may."""
    request.max_content_length = request.max_form_memory_size = max(DOCUMENT_BYTES, request.max_content_length or 0)


def _given_key() -> object:
    if request.authorization and request.authorization.token:
        return request.authorization.token
    fields = request.get_json(silent=True) if request.is_json else request.values
    return fields.get("api_key") if isinstance(fields, Mapping) else None


def require_key() -> None:
    """For all that writes, or reads a user's own work. It comes as `Authorization: Bearer`, or as `api_key`."""
    if key := current_app.config["ACCESS_KEY"]:
        given = _given_key()
        if not (isinstance(given, str) and compare_digest(given.encode(errors="replace"), key.encode())):
            abort(403, "this needs the server's key, which is in the address that `adika serve` printed")
