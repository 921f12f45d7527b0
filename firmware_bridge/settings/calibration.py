"""The calibration file: which sensor and pixel serve each cell, and what the stones read."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from firmware_bridge.builds.common.build import build_named, build_of
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import advised
from firmware_bridge.rules import Cell, Platform, Stone
from firmware_bridge.rules.platform import MAX_SIDE
from firmware_bridge.rules.setup import GOLD
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.settings.saving import beside_settings, service_file, write_atomically, write_for_service
from firmware_bridge.settings.schema import CellWires, Index, Settings
from firmware_bridge.textfile import read_file
from firmware_bridge.typed_text import plain

VERSION: Final = 1
MAX_CALIBRATION_BYTES = 64 * 1024
_NAME = "calibration.json"
_REMEDY = "calibrate the board again"
_FAINTEST_GAIN = 0.1

T = TypeVar("T")


class CellCalibration(Struct, frozen=True):
    channel: Index
    pixel: Index
    zero: Annotated[float, Meta(ge=0, le=1023)] = 0
    gain: Annotated[float, Meta(ge=-10, le=10)] = 1


class Calibration(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    build: str
    noise: Annotated[float, Meta(ge=0, le=1023)] = SensorProfile.noise
    signature: dict[Stone, Annotated[float, Meta(ge=-2046, le=2046)]] = {}
    cells: dict[Cell, CellCalibration]
    spare: dict[Cell, CellCalibration] = {}
    """Cells that the platform does not have just now. In the file they stand among the others."""

    def profile(self) -> SensorProfile:
        if build_named(self.build).sensor_kind == "presence":
            return SensorProfile()
        zero = {cell: learnt.zero for cell, learnt in self.cells.items()}
        gain = {cell: learnt.gain for cell, learnt in self.cells.items()}
        return SensorProfile("linear", zero, self.signature, gain, self.noise)


class _Kept(Struct):
    replaces: str | None = None
    """The checksum of the file that stood beside the settings when this one was made."""


class _Versioned(Struct):
    version: int


def calibration_path(settings: Settings) -> Path:
    """Where `calibrate` saves it."""
    return beside_settings(settings, _NAME)


def calibration_in_force(settings: Settings) -> Path | None:
    """The one made on the page, until another is put beside the settings."""
    beside, kept = calibration_path(settings), service_file(settings, _NAME)
    if not os.path.lexists(kept):
        return beside if os.path.lexists(beside) else None
    try:
        replaces = read_file(kept, lambda text: msgspec.json.decode(text, type=_Kept), MAX_CALIBRATION_BYTES)
    except (BridgeError, msgspec.DecodeError, RecursionError, UnicodeError):
        return kept
    return kept if _digest(beside) in (replaces.replaces, None) else beside


def load_calibration(settings: Settings) -> Calibration:
    """The saved calibration, or the usual wiring order for a build that needs none."""
    if path := calibration_in_force(settings):
        return read_calibration(path, settings)
    build = build_of(settings)
    if not build.linear and (wires := settings.wiring or _usual_wires(build.usual_channels(), settings)):
        cells = {cell: CellCalibration(*wires[cell]) for cell in settings.setup.platform.cells}
        return Calibration(build=settings.build, cells=cells)
    cause = advised(
        "the board has not been calibrated", "Use Set-up on the phone, or `maya-bridge calibrate`."
    )
    raise BridgeError(cause, file=str(calibration_path(settings)))


def usable_part(settings: Settings) -> Calibration | None:
    """As much of the saved calibration as fits the settings. After a change it may lack cells or kinds."""
    if path := calibration_in_force(settings):
        with suppress(BridgeError):
            return read_file(
                path, lambda text: parse_calibration(text, settings, partly=True), MAX_CALIBRATION_BYTES
            )
    return None


def read_calibration(path: Path, settings: Settings) -> Calibration:
    return read_file(path, lambda text: parse_calibration(text, settings), MAX_CALIBRATION_BYTES)


def parse_calibration(text: str, settings: Settings, *, partly: bool = False) -> Calibration:
    """The settings' platform may be a part of the one calibrated. With `partly`, it may also be more."""
    try:
        version = msgspec.json.decode(text, type=_Versioned, strict=False).version
        if version != VERSION:
            raise BridgeError(f"this release reads version {VERSION}, not {version}: upgrade, or {_REMEDY}")
        calibration = msgspec.json.decode(text, type=Calibration, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode(errors="replace").count(b"\n", 0, int(place[1])) + 1 if place else None
        raise BridgeError(f"the calibration is damaged ({error}): {_REMEDY}", line=line) from None
    platform, known = settings.setup.platform, calibration.cells
    calibration = replace(
        calibration,
        build=plain(calibration.build),
        signature=renamed(calibration.signature, settings.setup.kinds),
        cells={cell: known[cell] for cell in platform.cells if cell in known},
        spare={c: known[c] for c in Platform(MAX_SIDE, MAX_SIDE).cells if c in known and c not in platform},
    )
    if partly:
        calibration = _fitting_part(calibration, settings)
    if misfit := _misfit(calibration, settings, partly=partly):
        raise BridgeError(f"{misfit}: {_REMEDY}")
    return calibration


def encode_calibration(calibration: Calibration, **more: object) -> bytes:
    fields = msgspec.to_builtins(calibration) | more
    fields["cells"] |= fields.pop("spare")
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"


def save_calibration(calibration: Calibration, settings: Settings) -> None:
    """Beside the settings, which may take root."""
    write_atomically(calibration_path(settings), encode_calibration(calibration))
    with suppress(OSError):
        service_file(settings, _NAME).unlink()


def keep_calibration(calibration: Calibration, settings: Settings) -> None:
    """In the data directory, where the service may write."""
    data = encode_calibration(calibration, replaces=_digest(calibration_path(settings)))
    write_for_service(service_file(settings, _NAME), data)


def renamed(by_kind: Mapping[Stone, T], kinds: Sequence[Stone]) -> dict[Stone, T]:
    """A colour that is gone hands its value to the new one. Several do so only if nothing else has moved."""
    gone, new = (
        [kind for kind in by_kind if kind not in kinds],
        [kind for kind in kinds if kind not in by_kind],
    )
    in_place = all(
        old == kind or (old in gone and kind in new) for old, kind in zip(by_kind, kinds, strict=False)
    )
    certain = len(gone) == len(new) and GOLD not in new and (len(new) == 1 or in_place)
    names = dict(zip(gone, new, strict=True)) if certain else {}
    return {names.get(kind, kind): value for kind, value in by_kind.items()}


def usual_chain(settings: Settings) -> list[Cell]:
    """The cells in the order of a strip that snakes from a1 along each row and back along the next."""
    rows = [[cell for cell in row if cell] for row in reversed(settings.setup.platform.grid)]
    return [cell for number, row in enumerate(rows) for cell in (row[::-1] if number % 2 else row)]


def _usual_wires(channels: Mapping[Cell, int] | None, settings: Settings) -> dict[Cell, CellWires]:
    return {cell: (channels[cell], n) for n, cell in enumerate(usual_chain(settings))} if channels else {}


def _digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return f"{zlib.crc32(file.read(MAX_CALIBRATION_BYTES)):08x}"
    except OSError:
        return None


def _fitting_part(calibration: Calibration, settings: Settings) -> Calibration:
    return replace(
        calibration,
        cells={cell: known for cell, known in calibration.cells.items() if not _lacking(known, settings)},
        signature={kind: n for kind, n in calibration.signature.items() if kind in settings.setup.kinds},
    )


def _lacking(cell: CellCalibration, settings: Settings) -> str | None:
    if cell.channel >= settings.sensors.channels:
        return "it uses more sensors than the settings have"
    if settings.leds.pin != "none" and cell.pixel >= settings.leds.count:
        return "it uses more pixels than leds.count"
    return None


def _misfit(calibration: Calibration, settings: Settings, *, partly: bool) -> str | None:
    cells, signature = calibration.cells.values(), calibration.signature
    if calibration.build != settings.build:
        return f"it is for the {quoted(calibration.build)[1:-1]} build, but the settings say {settings.build}"
    missing = [cell for cell in settings.setup.platform.cells if cell not in calibration.cells]
    if missing and not (partly and cells):
        return f"it does not know the cell {missing[0]}"
    if len({cell.channel for cell in cells}) < len(cells) or len({cell.pixel for cell in cells}) < len(cells):
        return "it gives two cells the same sensor or pixel"
    for lacking in filter(None, (_lacking(cell, settings) for cell in cells)):
        return lacking
    if not build_of(settings).linear:
        return None
    if set(signature) != set(settings.setup.kinds) and not (partly and signature):
        return f"it is not for the settings' stones ({', '.join(settings.setup.kinds)})"
    if any(abs(cell.gain) < _FAINTEST_GAIN for cell in cells) or any(abs(n) < 1 for n in signature.values()):
        return "it has a gain or a signature of nearly 0"
    return None
