"""The lines of a trace, and reading them as people's editors leave them."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from firmware_bridge.errors import BridgeError
from firmware_bridge.typed_text import line_nested_deeper, ordinary, plain

MAX_LINE_LENGTH = 250_000
MAX_NESTING = 16

Counts = Annotated[float, Meta(ge=-1e6, le=1e6)]
T = TypeVar("T")

_USERS_TEXT = ("body", "players", "bench", "away", "stints", "people", "offline")


class CutShortError(BridgeError):
    """The line ends before its JSON does."""


class Line(Struct, omit_defaults=True):
    """What happened at one moment."""

    t: Annotated[float, Meta(ge=0)]
    cells: dict[str, Counts] | None = None
    chamber: Literal[0, 1] | None = None
    hold: Literal["undo"] | None = None
    """Undo went down. A `button` line follows when it comes up."""
    button: str | None = None
    held: str | None = None
    """A side's button, whose `button` line came earlier, has been down for 2 s."""
    offline: str | None = None
    command: str | None = None
    body: dict[str, Any] | None = None
    chose: str | None = None
    """The reading that an `answer` chose, which holds even if the options come in another order."""
    found: str | UnsetType | None = UNSET
    """The move that a search gave, or null if it failed."""


def decode(text: str, shape: type[T], unknown: set[str]) -> T:
    """One line. Keys that the shape does not have are added to `unknown`."""
    if len(text) > MAX_LINE_LENGTH:
        raise BridgeError(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    if line_nested_deeper(text, MAX_NESTING):
        raise BridgeError(f"the JSON is nested deeper than the limit of {MAX_NESTING}")
    try:
        fields = _parse(text)
        if not isinstance(fields, dict):
            raise BridgeError("each line must be a JSON object")
        if not (text.isascii() and text.islower()):
            fields = _plain(fields)
        unknown.update(fields.keys() - getattr(shape, "__struct_fields__", ()))
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        raise BridgeError(str(error)[:200]) from None


def _parse(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeError) as error:
        if (mended := ordinary(text)) != text:
            return _parse(mended)
        if "truncated" in str(error) or not text.rstrip().endswith("}"):
            raise CutShortError(f"this is not a whole line of JSON ({error})") from None
        raise BridgeError(f"this is not JSON ({error})") from None


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            plain(key): item if plain(key) in _USERS_TEXT else _plain(item) for key, item in value.items()
        }
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return plain(value) if isinstance(value, str) else value
