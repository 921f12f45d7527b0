"""What a request must satisfy before the table hears of it."""

from collections.abc import Callable

import msgspec
from flask import Request
from werkzeug.http import parse_cookie

from firmware_bridge.message import translatable
from firmware_bridge.typed_text import line_nested_deeper
from web.key import TableKey
from web.protocol import Json, RefusedError

MAX_BODY_BYTES = 4096
MAX_NESTING = 4
STREAM_PATH = "/api/events"
KEY_COOKIE = "maya-key"
UPLOAD_PATH = "/api/restore"
MAX_UPLOAD_BYTES = 16 * 2**20
NO_KEY = translatable("This takes the table key. Pair this phone first.")
_OWNERS_ROUTES = ("setup", "backup", "restore", "rename", "forget", "wifi")
_STORED = ("games", "standings", "people", "trace")
"""They hold children's names, and the hours when they were at home."""

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # With no-referrer, some browsers would send "Origin: null".
    "X-Content-Type-Options": "nosniff",
}


def needs_key(request: Request, open_table: bool) -> bool:
    """Anyone may watch, and ask to pair. An open table also lets anyone play, and see what is stored."""
    route = request.path.removeprefix("/api/").partition("/")[0]
    if route in _OWNERS_ROUTES:
        return True
    changes = request.method == "POST" and request.path != "/api/pairing"
    return (changes or route in _STORED) and not open_table


def carries_key(request: Request, key: TableKey) -> bool:
    return holds_key(request.method, request.headers.get, key)


def holds_key(method: str, header: Callable[[str], str | None], key: TableKey) -> bool:
    """The Authorization header decides if there is one, and otherwise the cookie.

    SameSite does not tell ports apart, so a change by the cookie must also come from our own page.
    """
    if authorization := header("Authorization"):
        scheme, _, offered = authorization.partition(" ")
        return scheme.lower() == "bearer" and key.matches(offered.strip())
    if method not in ("GET", "HEAD") and header("Origin") != f"http://{header('Host')}":
        return False
    cookie = parse_cookie(header("Cookie")).get(KEY_COOKIE)
    return bool(cookie and key.matches(cookie))


def json_body(request: Request) -> Json:
    """Another site's page cannot send this content type here, which protects an open table too."""
    if request.mimetype != "application/json":
        raise RefusedError("Send a JSON object, with Content-Type: application/json.", 415)
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise RefusedError(f"The body is longer than {MAX_BODY_BYTES} bytes.", 413)
    if line_nested_deeper(request.get_data(as_text=True), MAX_NESTING):
        raise RefusedError(f"The body is nested more than {MAX_NESTING} deep.")
    try:
        body = msgspec.json.decode(request.get_data())
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusedError(f"The body cannot be read: {error}.") from None
    if not isinstance(body, dict):
        raise RefusedError("The body must be a JSON object, such as {}.")
    return body


def game_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 9):
        raise RefusedError("A game's number is a whole number of up to 9 digits.")
    return int(text)
