"""Wires between a simulated board and its converter, in any order, and what can go wrong with them."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from firmware_bridge.message import translatable
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from hw.errors import HardwareError
from hw.interfaces import Colour, Concerns, Leds, Levels, Measurement, Offline, Sensors

Mishap = Literal["unplugged", "no_firmware", "open_select", "half_soldered"]
MISHAPS: tuple[Mishap, ...] = get_args(Mishap)

_OPEN_LINE = 1 << 1
_SOLDERED = 5
_CUT_OFF = {
    "unplugged": translatable("The simulated Pico is unplugged."),
    "no_firmware": translatable("The simulated Pico does not answer, as it has no firmware."),
}


class Loom:
    """Sensors and LEDs. It outlasts being closed and opened, as wires do."""

    concerns = Concerns()

    def __init__(self, board: SimulatedBoard, places: Mapping[int, int]) -> None:
        """`places` has the board's channel for each input that is used. The others are tied to ground."""
        self.mishap: Mishap | None = None
        self.frame: tuple[Colour, ...] = ()
        self._board = board
        self._places = places
        self._channels: tuple[int, ...] = ()
        self._values: tuple[int, ...] = ()
        self._told: object = None

    def open(self, channels: tuple[int, ...]) -> tuple[Sensors, Leds]:
        if self.mishap in _CUT_OFF:
            raise HardwareError(_CUT_OFF[self.mishap])
        self._channels, self._told = channels, None
        return self, self

    def flash(self) -> str:
        if self.mishap == "unplugged":
            raise HardwareError(_CUT_OFF[self.mishap])
        if self.mishap == "no_firmware":
            self.mishap = None
        return "USB"

    def poll(self, now: float) -> Sequence[Measurement]:
        readings: list[Measurement] = []
        for reading in self._board.poll(now):
            if isinstance(reading, Levels):
                self._values = reading.values
            elif self.mishap not in _CUT_OFF:
                readings.append(reading)
        news = _CUT_OFF.get(self.mishap or "") or tuple(map(self._read, self._channels))
        if news != self._told:
            self._told = news
            readings.append(Offline(now, news) if isinstance(news, str) else Levels(now, news))
        return readings

    def show(self, frame: Sequence[Colour]) -> None:
        self.frame = tuple(frame)

    def close(self) -> None:
        self.frame = ()

    def _read(self, channel: int) -> int:
        if self.mishap == "open_select":
            channel &= ~_OPEN_LINE
        wired = sorted(self._places)[:_SOLDERED] if self.mishap == "half_soldered" else self._places
        return self._values[self._places[channel]] if channel in wired else 0
