"""What a calibration has learnt so far. It is saved after every act, and each part can be forgotten alone."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import GOLD, Cell, Stone
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.settings.calibration import (
    MAX_CALIBRATION_BYTES,
    Calibration,
    CellCalibration,
    keep_calibration,
    renamed,
    save_calibration,
    usual_chain,
)
from firmware_bridge.settings.saving import (
    beside_settings,
    remove,
    service_file,
    write_atomically,
    write_for_service,
)
from firmware_bridge.settings.schema import Index, Settings
from firmware_bridge.textfile import read_file

_NAME = "calibration-progress.json"

Counts = Annotated[float, Meta(ge=-20_460, le=20_460)]


class Zero(Struct, frozen=True):
    level: Counts
    noise: Counts


class Sensor(Struct, frozen=True):
    channel: Index
    response: Counts = 0
    """What the stone that walked over the cells read here. 0 on a kit, whose sensors are all alike."""


class Progress(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    build: str
    kinds: tuple[Stone, ...]
    walker: Stone = ""
    """The kind that walks over the cells. It stays the same if the colours change sides meanwhile."""
    rest: dict[Index, Zero] = {}
    """The channels that looked sound under the empty platform."""
    sensors: dict[Cell, Sensor] = {}
    silent: tuple[Cell, ...] = ()
    pixels: dict[Cell, Index] = {}
    dark: tuple[Index, ...] = ()
    """Pixels that light no cell."""
    unit: Counts = 0
    """The response of a sensor whose gain is 1, once every cell has had the stone."""
    stones: dict[Stone, dict[Cell, Counts]] = {}
    """Each stone's reading, divided by its cell's gain."""
    redoing: bool = False
    """Whether this mends a finished calibration."""

    @classmethod
    def fresh(cls, settings: Settings) -> "Progress":
        wires = {cell: settings.wiring[cell] for cell in settings.setup.platform.cells if settings.wiring}
        return cls(
            build=settings.build,
            kinds=settings.setup.kinds,
            walker=_usual_walker(settings),
            sensors={cell: Sensor(channel) for cell, (channel, _) in wires.items()},
            pixels={cell: pixel for cell, (_, pixel) in wires.items()},
        )

    @classmethod
    def of(cls, calibration: Calibration, settings: Settings) -> "Progress":
        """All but the zeros, which are measured again before anything is redone."""
        fresh, cells = cls.fresh(settings), calibration.cells
        signature = calibration.signature or dict.fromkeys(fresh.kinds, 1)  # Switches tell no kinds.
        walker = _steady_walker(signature, fresh.walker)
        unit = signature[walker]
        return replace(
            fresh,
            walker=walker,
            sensors=fresh.sensors
            | {c: Sensor(known.channel, known.gain * unit) for c, known in cells.items()},
            pixels=fresh.pixels | {cell: known.pixel for cell, known in cells.items()},
            unit=unit,
            stones={kind: {"": signature[kind]} for kind in fresh.kinds if kind in signature},
            redoing=True,
        )

    @property
    def cell_of(self) -> dict[int, Cell]:
        return {sensor.channel: cell for cell, sensor in self.sensors.items()}

    @property
    def noise(self) -> float:
        return max(SensorProfile.noise, ceil(1.25 * max(self.rest[n].noise for n in self.cell_of)))

    @property
    def signature(self) -> dict[Stone, float]:
        return {kind: middle(self.stones[kind].values()) for kind in self.kinds if kind in self.stones}

    def gain(self, cell: Cell) -> float:
        response = self.sensors[cell].response
        return round(response / self.unit, 3) if response and self.unit else 1

    def without_zeros(self) -> "Progress":
        return replace(self, rest={}, silent=())

    def without_lights(self) -> "Progress":
        return replace(self, pixels={}, dark=())

    def without_cells(self, cells: Iterable[Cell]) -> "Progress":
        gone = set(cells)
        return replace(self, sensors={cell: s for cell, s in self.sensors.items() if cell not in gone})

    def rescaled(self, factor: float) -> "Progress":
        """As if a stone that reads this much more had walked. The gains stay the same."""
        sensors = {cell: Sensor(s.channel, round(s.response * factor, 1)) for cell, s in self.sensors.items()}
        return replace(self, sensors=sensors, unit=self.unit * factor)

    def without_stone(self, kind: Stone) -> "Progress":
        return replace(self, stones={other: seen for other, seen in self.stones.items() if other != kind})

    def calibration(self, settings: Settings, earlier: Calibration | None, *, linear: bool) -> Calibration:
        """What was not measured is taken from the `earlier` one, where that still holds."""
        pixels, learnt = self._all_pixels(settings, earlier), {}
        for cell in settings.setup.platform.cells:
            channel = self.sensors[cell].channel
            learnt[cell] = CellCalibration(channel, pixels[cell], self.rest[channel].level, self.gain(cell))
        return Calibration(
            build=self.build,
            noise=self.noise,
            signature={kind: round(usual, 1) for kind, usual in self.signature.items() if linear},
            cells=learnt,
            spare=self._spare_cells(learnt, earlier) if earlier else {},
        )

    def _all_pixels(self, settings: Settings, earlier: Calibration | None) -> dict[Cell, int]:
        """A cell that no pixel lit keeps the one that it had, or else gets a free one in the usual order."""
        had = {cell: known.pixel for cell, known in earlier.cells.items()} if earlier else {}
        pixels = {cell: n for cell, n in had.items() if n not in self.pixels.values()} | self.pixels
        chain = usual_chain(settings)
        free = (n for n in range(max(settings.leds.count, len(chain))) if n not in pixels.values())
        return pixels | dict(zip((cell for cell in chain if cell not in pixels), free, strict=False))

    def _spare_cells(
        self, learnt: dict[Cell, CellCalibration], earlier: Calibration
    ) -> dict[Cell, CellCalibration]:
        """Those off the platform are kept, unless the board has been wired anew or their wires are taken."""
        rescalings = [
            new.gain / (old.gain or 1)
            for cell, old in earlier.cells.items()
            if ((new := learnt[cell]).channel, new.pixel) == (old.channel, old.pixel)
        ]
        if len(rescalings) * 2 <= len(earlier.cells):
            return {}
        pixels = {known.pixel for known in learnt.values()}
        return {
            cell: replace(
                old,
                zero=self.rest[old.channel].level if old.channel in self.rest else old.zero,
                gain=round(old.gain * middle(rescalings), 3),
            )
            for cell, old in earlier.spare.items()
            if old.channel not in self.cell_of and old.pixel not in pixels
        }

    def fitted_to(self, settings: Settings) -> "Progress":
        """As much of it as holds under these settings."""
        cells, kinds, channels = (
            settings.setup.platform.cells,
            settings.setup.kinds,
            settings.sensors.channels,
        )
        names = renamed({kind: kind for kind in self.kinds}, kinds)
        sensors = {cell: s for cell, s in self.sensors.items() if cell in cells and s.channel < channels}
        rest = {channel: resting for channel, resting in self.rest.items() if channel < channels}
        stones = {kind: self.stones.get(names.get(kind, ""), {}) for kind in kinds}
        return replace(
            self,
            kinds=kinds,
            walker=next((kind for kind in kinds if names.get(kind) == self.walker), _usual_walker(settings)),
            rest=rest if all(sensor.channel in rest for sensor in sensors.values()) else {},
            sensors=sensors,
            silent=tuple(cell for cell in self.silent if cell in cells),
            pixels={cell: n for cell, n in self.pixels.items() if cell in cells and n < settings.leds.count},
            stones={kind: seen for kind, seen in stones.items() if seen and all(seen.values())},
        )


def _usual_walker(settings: Settings) -> Stone:
    """With the usual magnets, West's are the strongest that do not saturate a sensor."""
    return settings.setup.west[0]


def _steady_walker(signature: Mapping[Stone, float], usual: Stone) -> Stone:
    """The usual kind, unless that has a weak magnet. Gold's may take a sensor to the end of its range."""
    strongest = max(signature, key=lambda kind: (kind != GOLD, abs(signature[kind])))
    return usual if abs(signature.get(usual, 0)) > 0.7 * abs(signature[strongest]) else strongest


def middle(readings: Iterable[float]) -> float:
    """The middle reading itself, since the mean of two opposite ones would be nearly nothing."""
    ordered = sorted(readings)
    return ordered[len(ordered) // 2]


@dataclass(frozen=True)
class CalibrationFiles:
    """Where the progress and the finished calibration are put."""

    settings: Settings
    path: Path
    write: Callable[[Path, bytes], None]
    save: Callable[[Calibration, Settings], None]

    @classmethod
    def of_service(cls, settings: Settings) -> "CalibrationFiles":
        return cls(settings, service_file(settings, _NAME), write_for_service, keep_calibration)

    @classmethod
    def beside(cls, settings: Settings) -> "CalibrationFiles":
        return cls(settings, beside_settings(settings, _NAME), write_atomically, save_calibration)

    def load(self) -> Progress | None:
        """What was begun on the phone can be finished in a terminal, with the service stopped."""
        for path in self._paths():
            with suppress(BridgeError, msgspec.DecodeError, RecursionError, UnicodeError):
                progress = read_file(path, msgspec.json.Decoder(Progress).decode, MAX_CALIBRATION_BYTES)
                if progress.build == self.settings.build:
                    return progress.fitted_to(self.settings)
        return None

    def note(self, progress: Progress) -> None:
        self.write(self.path, msgspec.json.encode(progress))

    def finish(self, calibration: Calibration) -> None:
        self.save(calibration, self.settings)
        with suppress(BridgeError):
            self.discard()

    def discard(self) -> None:
        for path in filter(os.path.lexists, self._paths()):
            remove(path)

    def _paths(self) -> list[Path]:
        return list(dict.fromkeys([self.path, service_file(self.settings, _NAME)]))
