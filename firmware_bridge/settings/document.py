"""TOML as people type it, with the line of every key, and its tables as checked values."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

import msgspec

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules import Cell, Platform, Setup
from firmware_bridge.rules.setup import parse_colours, parse_steps, parse_touch
from firmware_bridge.settings.schema import (
    ButtonKeys,
    CellWires,
    GameKeys,
    GeneralKeys,
    LedKeys,
    SoundKeys,
    WebKeys,
)
from firmware_bridge.typed_text import line_nested_deeper, ordinary, plain

MAX_LINE_LENGTH = 1000
MAX_NESTING = 8

_TRUTH = re.compile(r"^([^#\"'=\n]*=[ \t]*)(true|false)\b", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"\s*\[+([^\]]*)\]")
_PATH_KEYS = ("data", "sensors.port")

Keys = TypeVar("Keys", bound=msgspec.Struct)


class Document:
    """Its `values` go by dotted key, such as `leds.pin`, in lower case and with _ for -."""

    def __init__(self, values: Mapping[str, Any], lines: Sequence[str] = ()) -> None:
        """With the file's `lines`, an error says where it is."""
        self._lines = lines
        self.values: dict[str, Any] = {}
        self.tables: list[str] = []
        for name, value in values.items():
            if isinstance(value, dict):
                self.tables.append(_folded(name))
                for key, inner in value.items():
                    self._add(f"{name}.{key}", inner)
            else:
                self._add(name, value)

    @classmethod
    def parse(cls, text: str) -> "Document":
        lines = ordinary(text).split("\n")
        _check_limits(lines)
        return cls(_parse(text), lines)

    def error(self, key: str, cause: str) -> BridgeError:
        return BridgeError(cause, line=self._line_of(key))

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except BridgeError as error:
            raise self.error(key, f"{key}: {error.cause}") from None

    def _add(self, name: str, value: object) -> None:
        key = _folded(name)
        if key in self.values:
            raise self.error(key, f"{quoted(key)} is given twice: remove one")
        self.values[key] = value

    def _line_of(self, key: str) -> int | None:
        """Where the key is last given, or else its table."""
        found: dict[str, int] = {}
        table = ""
        for number, line in enumerate(self._lines, start=1):
            if header := _HEADER.match(line):
                table = _folded(header[1]) + "."
                found[table[:-1]] = number
            elif "=" in line.partition("#")[0]:
                found[table + _folded(line.partition("=")[0])] = number
        return found.get(key) or found.get(key.partition(".")[0])


def _check_limits(lines: Sequence[str]) -> None:
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_LENGTH:
            raise BridgeError(
                f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters", line=number
            )
    if deep := line_nested_deeper("\n".join(lines), MAX_NESTING):
        raise BridgeError(f"brackets nest deeper than the limit of {MAX_NESTING}", line=deep)


def _folded(key: str) -> str:
    return re.sub(r"[\s\"']", "", plain(key)).replace("-", "_")


def _parse(text: str) -> dict[str, Any]:
    # As typed first, so that a path keeps its dashes and quotes.
    mended = _TRUTH.sub(lambda match: match[1] + match[2].lower(), ordinary(text))
    for attempt in (text, mended):
        try:
            return tomllib.loads(attempt)
        except tomllib.TOMLDecodeError as error:
            complaint = str(error)
        except RecursionError:
            raise BridgeError(f"brackets nest deeper than the limit of {MAX_NESTING}") from None
    lines = mended.rstrip().split("\n")
    place = re.search(r"\(at line (\d+), column \d+\)$", complaint)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    cause = complaint.rpartition(" (at ")[0]
    if "overwrite" in cause or "twice" in cause:
        cause = "is given twice: remove one"
    else:
        cause = (
            f"is not TOML ({cause[:1].lower()}{cause[1:60]}): "
            'write key = value, with text in "quotes", lists in [brackets] and a point in decimals'
        )
    raise BridgeError(f"{quoted(lines[number - 1].strip())} {cause}", line=number)


def description(field: msgspec.structs.FieldInfo) -> str:
    return next(meta.description for meta in get_args(field.type)[1:] if meta.description)  # type: ignore[no-any-return]


def read_setup(document: Document) -> Setup:
    game = read_keys(document, "game.", GameKeys())
    with document.blaming("game.platform"):
        platform = Platform.parse(game.platform)
    with document.blaming("game.east"):
        east = parse_colours(game.east)
    with document.blaming("game.steps"):
        steps = parse_steps(game.steps)
    with document.blaming("game.touch"):
        touch = parse_touch(game.touch)
    with document.blaming("game.west" if "game.west" in document.values else "game.east"):
        return Setup(platform, east, parse_colours(game.west), steps, touch)


def read_wiring(document: Document) -> dict[Cell, CellWires]:
    wiring = {}
    for key, value in document.values.items():
        table, _, cell = key.partition(".")
        if table != "wiring":
            continue
        if not re.fullmatch("[a-i][1-9]", cell):
            raise document.error(key, f"{quoted(cell)} is no cell: [wiring] takes lines such as a1 = [0, 0]")
        try:
            wiring[cell] = msgspec.convert(value, CellWires, strict=False)
        except msgspec.ValidationError:
            raise document.error(key, f"{key} must be [CHANNEL, PIXEL], each counted from 0") from None
    return wiring


def read_keys(document: Document, prefix: str, usual: Keys) -> Keys:
    fields = {field.name: field for field in msgspec.structs.fields(usual)}
    given = {}
    for key, value in document.values.items():
        if not (key.startswith(prefix) if prefix else "." not in key):
            continue
        name = key.removeprefix(prefix)
        if name not in fields and (home := _home_of(name)) not in (None, prefix[:-1]):
            raise document.error(
                key, f"{name} belongs {f'under [{home}]' if home else 'above the first table'}"
            )
        if name not in fields:
            raise document.error(key, f"there is no key {quoted(key)}: {suggestion(name, tuple(fields))}")
        try:
            typed = value if key in _PATH_KEYS and plain(str(value)) != "auto" else _plain(value)
            given[name] = msgspec.convert(typed, fields[name].type, strict=False)
        except msgspec.ValidationError:
            shown = quoted(value) if isinstance(value, str) else quoted(str(value))[1:-1]
            raise document.error(key, f"{key} cannot be {shown}. {description(fields[name])}") from None
    return msgspec.structs.replace(usual, **given)


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [plain(item) if isinstance(item, str) else item for item in value]
    return plain(value) if isinstance(value, str) else value


def _home_of(name: str) -> str | None:
    """The one table that has a key of this name in every build."""
    tables = {
        "": GeneralKeys,
        "game": GameKeys,
        "leds": LedKeys,
        "buttons": ButtonKeys,
        "sound": SoundKeys,
        "web": WebKeys,
    }
    homes = [table for table, keys in tables.items() if name in keys.__struct_fields__]
    return homes[0] if homes and name not in ("pin", "port") else None


def suggestion(name: str, known: tuple[str, ...]) -> str:
    if close := get_close_matches(name, known, n=1):
        return f"did you mean {close[0]}?"
    return f"remove it, or use one of {', '.join(known)}"
