"""A board during Set-up: its latest readings, kept up to date one scan at a time, and its lights."""

from collections import deque
from collections.abc import Iterable, Mapping
from itertools import islice

from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.message import Message, verbatim
from firmware_bridge.rules import Cell
from hw.errors import HardwareError
from hw.interfaces import ButtonChange, ChamberPulse, Colour, Levels, Offline

SCANS_KEPT = 200

Scan = tuple[int, ...]
_COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "white": (255, 255, 255)}
_COLOUR_SECONDS = 1.5
_PIXEL_SECONDS = 0.5


class LiveBoard:
    def __init__(self, hardware: Hardware, pixels: int) -> None:
        self.hardware = hardware
        self.pixels = pixels
        self.values: Scan = ()
        self.scans: deque[Scan] = deque(maxlen=SCANS_KEPT)
        """The latest, with no break in them."""
        self.pulses = 0
        self.pressed: set[str] = set()
        self.offline: str | None = None
        self.led_problem = hardware.led_problem
        self.now = 0.0
        self._frame: list[Colour] | None = None

    def scan(self, now: float) -> None:
        self.now = now
        for reading in self.hardware.sensors.poll(now):
            if isinstance(reading, Levels):
                self.values, self.offline = reading.values, None
            elif isinstance(reading, ChamberPulse):
                self.pulses += 1
            elif isinstance(reading, ButtonChange):
                (self.pressed.add if reading.down else self.pressed.discard)(reading.name)
            elif isinstance(reading, Offline):
                self.values, self.offline = (), reading.reason
                self.scans.clear()
        if self.values:
            self.scans.append(self.values)

    def latest(self, scans: int) -> list[Scan]:
        return list(islice(self.scans, max(0, len(self.scans) - scans), None))

    def light(self, pixels: Iterable[int], colour: Colour = (255, 255, 255)) -> None:
        """Lights these pixels, and no others."""
        lit = set(pixels)
        frame = [colour if pixel in lit else (0, 0, 0) for pixel in range(self.pixels)]
        if self.hardware.leds is None or frame == self._frame:
            return
        try:
            self.hardware.leds.show(frame)
        except HardwareError as error:
            self.led_problem = str(error)
        else:
            self._frame, self.led_problem = frame, None


def show_led_test(board: LiveBoard, pixels: Mapping[Cell, int], elapsed: float) -> Message:
    """Gives what should be seen."""
    if board.hardware.leds is None:
        return verbatim(board.led_problem) if board.led_problem else Message("leds.none")
    walk = [(Message("leds.only_cell", cell=cell), pixel) for cell, pixel in pixels.items()]
    walk = walk or [(Message("leds.only_pixel", number=n + 1), n) for n in range(board.pixels)]
    all_lit = len(_COLOURS) * _COLOUR_SECONDS
    elapsed %= all_lit + len(walk) * _PIXEL_SECONDS
    if elapsed < all_lit:
        name = list(_COLOURS)[int(elapsed / _COLOUR_SECONDS)]
        seen = Message("leds.all", stone=name)
        board.light(range(board.pixels), _COLOURS[name])
    else:
        seen, pixel = walk[int((elapsed - all_lit) / _PIXEL_SECONDS)]
        board.light([pixel])
    return verbatim(board.led_problem) if board.led_problem else seen
