"""Sensors on the Pi's own pins, through gpiozero: a grid of cells, the chamber and the buttons."""

import errno
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from gpiozero import GPIOPinInUse, InputDevice, OutputDevice, PinUnknownPi

from firmware_bridge.message import translatable, with_full_stop
from hw.buzzer import PinBuzzer
from hw.errors import HardwareError
from hw.interfaces import ChamberPulse, Concerns, Levels, Measurement, Offline
from hw.multiplexers import has_moved
from hw.pi import INSTALL_PI_EXTRA, STOP_THE_SERVICE, gpio_problem, header_chip
from hw.switches import CHAMBER_HOLD_OFF, Presses, Switches

_BUTTON_DEBOUNCE = 0.015
_SHORTEST_SLEEP_US = 200
_UNREADABLE = translatable("The pins cannot be read ({error}).")


class Pins:
    """Claims pins, and lets go of them all at once. Scans use gpiozero's pin objects, its quickest layer."""

    def __init__(self, factory: Any) -> None:
        self.factory = factory
        self.held = ExitStack()
        self.held.callback(factory.close)

    def input(self, number: int, *, pull_up: bool) -> Any:
        return self.held.enter_context(InputDevice(number, pull_up=pull_up, pin_factory=self.factory)).pin

    def output(self, number: int, *, high: bool) -> Any:
        return self.held.enter_context(OutputDevice(number, initial_value=high, pin_factory=self.factory)).pin

    def edges(self, number: int, *, rising: bool) -> Callable[[], bool]:
        """Gives a function that tells whether the pin has had such an edge since it was last asked.

        The kernel keeps the edges meanwhile. lgpio's own watch on a pin wakes a thread every 0.5 ms.
        """
        import gpiod

        line = gpiod.line
        edge, bias = (
            (line.Edge.RISING, line.Bias.PULL_DOWN) if rising else (line.Edge.FALLING, line.Bias.PULL_UP)
        )
        settings = gpiod.LineSettings(direction=line.Direction.INPUT, edge_detection=edge, bias=bias)
        chip = f"/dev/gpiochip{self.factory.chip}"
        request = self.held.enter_context(gpiod.request_lines(chip, {number: settings}, "maya-bridge"))
        return lambda: bool(request.wait_edge_events(0) and request.read_edge_events())


class Grid(Protocol):
    deadband: int
    """A scan is reported when a channel has moved further than this since the last report."""

    def claim(self, pins: Pins) -> None: ...

    def scan(self) -> tuple[int, ...]: ...


def open_factory(chip: int | None) -> Any:
    """Always lgpio. Left to choose, gpiozero would fall back to something else without a word."""
    if problem := gpio_problem():
        raise HardwareError(with_full_stop(problem))
    try:
        with _writable_directory():
            from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory(header_chip() if chip is None else chip)
    except (ImportError, PinUnknownPi) as error:
        raise HardwareError(_explain(error)) from error
    except Exception as error:
        raise HardwareError(
            translatable(
                "The GPIO pins cannot be opened ({error}). This build needs a Raspberry Pi. "
                "On one, whoever looks after the board must correct its settings.",
                advice="Set sensors.gpio_chip to the chip that `gpiodetect` labels pinctrl.",
            ).format(error=error)
        ) from error


def _explain(error: Exception) -> str:
    if isinstance(error, ImportError):
        missing = translatable("The GPIO library is missing ({error}). {remedy}.")
        return missing.format(error=error, remedy=INSTALL_PI_EXTRA)
    if isinstance(error, PinUnknownPi):
        remedy = translatable("This is no Raspberry Pi that gpiozero knows: use one, or the pico build")
    elif _is_busy(error):
        remedy = STOP_THE_SERVICE
    else:
        remedy = translatable("Check the pins and sensors.gpio_chip in the settings")
    return translatable("A GPIO pin cannot be claimed ({error}). {remedy}.").format(
        error=error, remedy=remedy
    )


def _is_busy(error: Exception) -> bool:
    """As gpiozero, lgpio and gpiod each say it."""
    return isinstance(error, GPIOPinInUse) or "GPIO busy" in str(error) or errno.EBUSY in error.args


@contextmanager
def _writable_directory() -> Iterator[None]:
    """On import lgpio opens a pipe in the working directory, after moving to $LG_WD if that is set."""
    with ExitStack() as stack:
        scratch = os.environ.get("LG_WD") or stack.enter_context(tempfile.TemporaryDirectory())
        home = Path.cwd()
        os.chdir(scratch)
        try:
            yield
        finally:
            with suppress(OSError):  # After `sudo -u`, the user may not be allowed back in.
                os.chdir(home)


def settle(microseconds: int) -> None:
    if microseconds >= _SHORTEST_SLEEP_US:
        time.sleep(microseconds / 1e6)
        return
    until = time.perf_counter_ns() + 1000 * microseconds
    while time.perf_counter_ns() < until:
        pass


class GpioSensors:
    def __init__(self, grid: Grid, switches: Switches, chip: int | None = None) -> None:
        self._grid = grid
        self._values: tuple[int, ...] = ()
        self._offline = False
        self._stone_passed: Callable[[], bool] = lambda: False
        self._hold_off_until = float("-inf")
        self._presses = Presses()
        self._polled_at = float("-inf")
        self._down: frozenset[str] = frozenset()
        self._changing_since: dict[str, float] = {}
        self._pins = Pins(open_factory(chip))
        try:
            self._claim(switches)
        except Exception as error:
            self.close()
            if isinstance(error, HardwareError):
                raise
            raise HardwareError(_explain(error)) from error

    @property
    def concerns(self) -> Concerns:
        return Concerns(self._presses.stuck)

    def poll(self, now: float) -> Sequence[Measurement]:
        readings: list[Measurement] = [*self._presses.lapse(now, self._polled_at)]
        self._polled_at = now
        try:
            values = self._grid.scan()
            pressed = self._buttons_down()
            passed = self._stone_passed()
        except Exception as error:  # lgpio's errors have no narrower base.
            reason = str(error) if isinstance(error, HardwareError) else _UNREADABLE.format(error=error)
            if not self._offline:
                readings += [*self._presses.release(now), Offline(now, reason)]
            self._offline, self._values = True, ()
            return readings
        if not self._values:  # The first scan, or the first after a failure.
            self._offline, self._down = False, pressed
            readings += self._presses.begin(now, pressed)
        if values != self._values and has_moved(self._values, values, self._grid.deadband):
            self._values = values
            readings.append(Levels(now, values))
        if passed and now >= self._hold_off_until:
            self._hold_off_until = now + CHAMBER_HOLD_OFF
            readings.append(ChamberPulse(now))
        if pressed != self._down or self._changing_since:
            self._debounce(pressed, now)
        return readings + self._presses.see(now, self._down)

    def open_buzzer(self, number: int) -> PinBuzzer:
        """It is closed with the sensors, before its pin is let go."""
        try:
            buzzer = PinBuzzer(self._pins.output(number, high=False))
        except Exception as error:
            raise HardwareError(str(error)) from error
        self._pins.held.callback(buzzer.close)
        return buzzer

    def close(self) -> None:
        self._pins.held.close()

    def _claim(self, switches: Switches) -> None:
        self._grid.claim(self._pins)
        self._buttons = {name: self._pins.input(pin, pull_up=True) for name, pin in switches.buttons.items()}
        if switches.chamber is not None:
            # A stone passes between two scans, so its edge is caught.
            self._stone_passed = self._pins.edges(switches.chamber, rising=switches.chamber_high)

    def _buttons_down(self) -> frozenset[str]:
        return frozenset(name for name, pin in self._buttons.items() if not pin.state)

    def _debounce(self, pressed: frozenset[str], now: float) -> None:
        self._changing_since = {name: self._changing_since.get(name, now) for name in pressed ^ self._down}
        steady = {name for name, since in self._changing_since.items() if now - since >= _BUTTON_DEBOUNCE}
        self._down ^= steady
        for name in steady:
            del self._changing_since[name]
