"""The settings that the page may change, kept apart from the settings file, which only root writes."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final, Literal

import msgspec

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules import Setup
from firmware_bridge.settings.conflicts import conflicts
from firmware_bridge.settings.document import Document, read_keys
from firmware_bridge.settings.saving import service_file, write_for_service
from firmware_bridge.settings.schema import GameKeys, Settings
from firmware_bridge.textfile import read_file

CHOICES: Final = "choices.json"
MAX_CHOICES_BYTES = 16 * 1024
_LED_KEYS = ("count", "order", "brightness")

Value = str | int | float


class _Choice(msgspec.Struct):
    value: Value
    replaces: Value
    """What the settings file said at the time. Once it says something else, that is the newer wish."""


class _Choices(msgspec.Struct):
    version: Literal[1]
    keys: dict[str, _Choice]


def choices_of(settings: Settings) -> dict[str, Value]:
    """Every key that the page may change, with its value."""
    game = msgspec.structs.asdict(GameKeys(**settings.setup.header()))
    leds = {f"leds.{name}": getattr(settings.leds, name) for name in _LED_KEYS}
    return {f"game.{name}": value for name, value in game.items()} | leds


def with_choices(settings: Settings, choices: Mapping[str, Any]) -> Settings:
    """Raises BridgeError for any other key, and for a value that the board cannot work with."""
    values = choices_of(settings)
    if forbidden := [key for key in choices if key not in values]:
        raise BridgeError(f"{quoted(forbidden[0])} cannot be changed here: only {', '.join(values)} can")
    tables: dict[str, dict[str, Any]] = {"game": {}, "leds": {}}
    for key, value in {**values, **choices}.items():
        table, _, name = key.partition(".")
        tables[table][name] = value
    document = Document(tables)
    setup = Setup.parse(**msgspec.structs.asdict(read_keys(document, "game.", GameKeys())))
    changed = replace(settings, setup=setup, leds=read_keys(document, "leds.", settings.leds))
    for _, cause in conflicts(changed):
        raise BridgeError(cause)
    return changed


def with_saved_choices(in_file: Settings) -> Settings:
    path = service_file(in_file, CHOICES)
    if not os.path.lexists(path):
        return in_file
    return read_file(path, lambda text: _parse(text, in_file), MAX_CHOICES_BYTES)


def save_choices(in_file: Settings, chosen: Settings) -> None:
    """Keeps whatever `chosen` has differently from the settings file."""
    old, new = choices_of(in_file), choices_of(chosen)
    choices = _Choices(1, {key: _Choice(new[key], old[key]) for key in new if new[key] != old[key]})
    write_for_service(
        service_file(in_file, CHOICES), msgspec.json.format(msgspec.json.encode(choices)) + b"\n"
    )


def _parse(text: str, in_file: Settings) -> Settings:
    remedy = "save the settings on the page again, or delete this file"
    try:
        saved, now = msgspec.json.decode(text, type=_Choices).keys, choices_of(in_file)
        return with_choices(in_file, {key: c.value for key, c in saved.items() if c.replaces == now.get(key)})
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BridgeError(f"the choices made on the page are damaged ({error}): {remedy}") from None
    except BridgeError as error:
        raise BridgeError(f"a choice made on the page no longer fits ({error.cause}): {remedy}") from None
