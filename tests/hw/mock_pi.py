"""A Pi made of gpiozero's mock pins, and the real NeoPixel classes with their bytes caught."""

import importlib
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from gpiozero.pins.mock import MockFactory, MockPin, MockSPIDevice
from msgspec.structs import astuple

from hw.interfaces import BUTTONS
from hw.led_driver import Chain


class _Column(MockPin):
    """Reads what the switches of the selected rows make of it."""

    pi = None

    def _get_state(self):
        return self.pi.column_state(self) if self.pi else self._state


class _Button(MockPin):
    """A closed contact outweighs a pull-up that is switched on later."""

    closed = False

    def _get_state(self):
        return self.pull == "up" and not self.closed


class _Mcp3008(MockSPIDevice):
    """The exchange bit by bit: start, single-ended, three of address, a pause, a null and ten of data."""

    def __init__(self, pi):
        super().__init__(11, 10, 9, 8, pin_factory=pi)
        self.pi = pi

    def on_bit(self):
        bits = [int(bit) for bit in self.rx_buf]
        if 1 in bits and len(request := bits[bits.index(1) + 1 :]) == 4:
            assert request[0] == 1, "differential mode"
            self.tx_word(self.pi.convert(int("".join(map(str, request[1:])), 2)), 12)


class _ByteSpi:
    """The same exchange a byte at a time, which is quick enough for whole games."""

    def __init__(self, pin_factory, **pins):
        self.pi = pin_factory

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    def transfer(self, request):
        assert (request[0], request[1] >> 7) == (1, 1)
        level = self.pi.convert(request[1] >> 4 & 7)
        return [0xFF, 0xF8 | level >> 8, level & 0xFF]  # The line floats until the null bit.


class _Gpiod:
    """What is used of gpiod. As in the kernel, a line's edges wait until they are read."""

    line = SimpleNamespace(
        Direction=SimpleNamespace(INPUT="input"),
        Edge=SimpleNamespace(RISING="rising", FALLING="falling"),
        Bias=SimpleNamespace(PULL_UP="up", PULL_DOWN="down"),
    )
    LineSettings = SimpleNamespace

    def __init__(self, pi):
        self._pi, self._edges = pi, []

    @contextmanager
    def request_lines(self, path, config, consumer):
        [(number, settings)] = config.items()
        pin = self._pi.pin(number)
        pin.function, pin.pull, pin.edges = settings.direction, settings.bias, settings.edge_detection
        pin.when_changed = self._note
        yield self
        pin.when_changed = None

    def _note(self, ticks, state):
        self._edges.append(state)

    def wait_edge_events(self, timeout):
        assert timeout == 0, "a scan must not wait"
        return bool(self._edges)

    def read_edge_events(self):
        assert self._edges, "this would block"
        edges, self._edges = self._edges, []
        return edges


class MockPi(MockFactory):
    """Wired as the settings say. `levels` is what each channel's sensor gives."""

    chip = 0

    def __init__(self, settings, monkeypatch, *, bit_level=False):
        super().__init__()
        self.settings, self.bit_level = settings, bit_level
        keys = settings.sensors
        self.levels = [0] * keys.channels
        for number in set(astuple(settings.buttons)) - {"none"}:
            self.pin(number, pin_class=_Button)
        if settings.build == "matrix":
            self.rows = [self.pin(row) for row in keys.rows]
            self.columns = [self.pin(column, pin_class=_Column) for column in keys.columns]
            for column in self.columns:
                column.pi = self
        else:
            self.select = [self.pin(line) for line in keys.select]
            self.converter = _Mcp3008(self)
        monkeypatch.setattr("hw.gpio.open_factory", lambda chip: self)
        monkeypatch.setattr("gpiozero.Device.pin_factory", self)  # The mock SPI bus looks here.
        monkeypatch.setitem(sys.modules, "gpiod", _Gpiod(self))
        self.wire = catch_neopixels(monkeypatch)

    def close(self):
        """Keeps the pins, so that the board can be opened again."""

    def _get_spi_class(self, shared, hardware):
        return super()._get_spi_class(shared, hardware) if self.bit_level else _ByteSpi

    def column_state(self, column):
        keys, x = self.settings.sensors, self.columns.index(column)
        selected = [y for y, row in enumerate(self.rows) if row.state == (keys.row_active == "high")]
        if any(self.levels[y * len(self.columns) + x] for y in selected):
            return keys.column_active == "high"
        return column.pull == "up"

    def convert(self, converter_input):
        address = sum(line._state << bit for bit, line in enumerate(self.select))
        return self.levels[16 * self.settings.sensors.inputs.index(converter_input) + address]

    def advance(self, now):
        for pin in self.pins.values():
            del pin.states[1:]

    def drop(self):
        """A stone passes the chamber's sensor between two scans, and the contact bounces."""
        pin = self.pin(self.settings.chamber.pin)
        drive = (
            (pin.drive_high, pin.drive_low)
            if self.settings.chamber.active == "high"
            else (pin.drive_low, pin.drive_high)
        )
        for step in drive * 3:
            step()

    def button(self, name, down):
        assert name in BUTTONS
        self.pin(getattr(self.settings.buttons, name.replace("-", "_"))).closed = down

    @property
    def frames(self):
        return self.wire.frames

    def stop(self):
        pass


class Wire:
    """Stands in for an SPI bus, and for the function that sends bytes by PWM. It keeps every frame."""

    def __init__(self):
        self.frames = []
        self.before_write = lambda: None

    def try_lock(self):
        return True

    def unlock(self):
        pass

    def configure(self, baudrate, polarity, phase):
        assert baudrate == 8 * 800_000, "one byte for each bit, at 800 kHz"

    def write(self, data):
        assert len(data) <= 4096, "Linux would split this transfer"
        bits = "".join({0xC0: "0", 0xF0: "1"}[byte] for byte in bytes(data).strip(b"\0"))
        self.pwm_write(None, int(bits, 2).to_bytes(len(bits) // 8))

    def pwm_write(self, pin, data):
        self.before_write()
        self.frames.append(bytes(data))


class _ChainHere(Chain):
    """In this process, where its bytes can be caught."""

    def close(self):
        pass


def catch_neopixels(monkeypatch):
    monkeypatch.setattr("hw.neopixels.ChainProcess", _ChainHere)
    monkeypatch.setenv("BLINKA_SKIP_DEPENDENCY_CHECK", "1")
    monkeypatch.setenv("BLINKA_FORCEBOARD", "OS_AGNOSTIC_BOARD")
    monkeypatch.setenv("BLINKA_FORCECHIP", "OS_AGNOSTIC")
    board, wire = importlib.import_module("board"), Wire()
    monkeypatch.setattr(board, "D21", board.NEOPIXEL, raising=False)
    monkeypatch.setattr(board, "SPI", lambda: wire, raising=False)
    monkeypatch.setattr("neopixel.neopixel_write", wire.pwm_write)
    return wire


def decode(frame, order="grb"):
    """From bytes on the wire to red, green, blue and perhaps white for each pixel."""
    pixels = [frame[at : at + len(order)] for at in range(0, len(frame), len(order))]
    return [tuple(pixel[order.index(colour)] for colour in "rgbw"[: len(order)]) for pixel in pixels]


def milliamps(frame, order="grb"):
    return len(frame) // len(order) + sum(frame) * 20 / 255
