"""What a request must satisfy before the table hears of it."""

import msgspec
from flask import Request

from web.key import TableKey
from web.protocol import Json, RefusedError
from web.words import translatable

MAX_BODY_BYTES = 4096
MAX_NESTING = 4
STREAM_PATH = "/api/events"
STREAM_COOKIE = "maya-stream"
UPLOAD_PATH = "/api/restore"
MAX_UPLOAD_BYTES = 16 * 2**20
NO_KEY = translatable("This takes the table key, which `maya-bridge pair` shows.")
_OWNERS_ROUTES = ("setup", "backup", "restore", "rename", "forget", "wifi")

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def needs_key(request: Request, open_table: bool) -> bool:
    """An open table lets anyone play, but not set up, back up or restore. Anyone may ask to pair."""
    route = request.path.removeprefix("/api/").partition("/")[0]
    if route in _OWNERS_ROUTES:
        return True
    return request.method == "POST" and not open_table and request.path != "/api/pairing"


def carries_key(request: Request, key: TableKey) -> bool:
    return is_the_key(request.headers.get("Authorization", ""), key)


def streams_as_paired(request: Request, key: TableKey) -> bool:
    return carries_key(request, key) or key.has_sealed(STREAM_PATH, request.cookies.get(STREAM_COOKIE, ""))


def is_the_key(authorization: str, key: TableKey) -> bool:
    scheme, _, offered = authorization.partition(" ")
    return scheme.lower() == "bearer" and key.matches(offered.strip())


def json_body(request: Request) -> Json:
    """Another site's page cannot send this content type here, which protects an open table too."""
    if request.mimetype != "application/json":
        raise RefusedError("Send a JSON object, with Content-Type: application/json.", 415)
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise RefusedError(f"The body is longer than {MAX_BODY_BYTES} bytes.", 413)
    too_deep = RefusedError(f"The body is nested more than {MAX_NESTING} deep.")
    try:
        body = msgspec.json.decode(request.get_data())
    except RecursionError:
        raise too_deep from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusedError(f"The body cannot be read: {error}.") from None
    if not isinstance(body, dict):
        raise RefusedError("The body must be a JSON object, such as {}.")
    if not _nests_within(body, MAX_NESTING):
        raise too_deep
    return body


def game_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 9):
        raise RefusedError("A game's number is a whole number of up to 9 digits.")
    return int(text)


def _nests_within(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_nests_within(item, levels - 1) for item in inner)
