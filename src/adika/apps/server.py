"""The web server: what it serves, and how it answers a fault."""

from collections.abc import Collection
from threading import Lock
from typing import Any

from flask import Flask, request
from werkzeug.exceptions import HTTPException

from adika.apps.access import guard
from adika.apps.desk_routes import desk_interface
from adika.apps.libretranslate import interface
from adika.apps.offered import Models
from adika.support.errors import AdikaError


def _failure(error: HTTPException) -> tuple[dict[str, Any], int]:
    large = f"the request is over the limit of {request.max_content_length:,} bytes"
    return {"error": large if error.code == 413 else error.description}, error.code or 500


def application(models: Models, most_bytes: int, names: Collection[str], key: str | None = None) -> Flask:
    app, busy = Flask(__name__, static_folder=None), Lock()
    guard(app, names, key, most_bytes)
    app.register_blueprint(interface(models, busy))
    app.register_blueprint(desk_interface(models, busy))
    app.register_error_handler(HTTPException, _failure)
    app.register_error_handler(AdikaError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(RecursionError, lambda _: ({"error": "the request is nested too deeply"}, 400))
    return app
