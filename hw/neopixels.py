"""NeoPixels on a Pi: keeps their driver going, and says what to do while it does not go."""

import threading
import time
from contextlib import closing

from firmware_bridge.message import translatable
from hw import pi
from hw.errors import HardwareError
from hw.interfaces import Leds
from hw.led_driver import ChainProcess, DriverError
from hw.leds import SPI_PIN, ShadedLeds, Strip

_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 300.0
"""The wait doubles up to this, since each start of the driver costs a small Pi some seconds."""
_OPEN_SECONDS = 20.0
_CLOSE_SECONDS = 0.5


def open_neopixels(strip: Strip) -> tuple[Leds, str | None]:
    """The LEDs, and what is wrong with them just now. They light up once that has passed."""
    writer = _Writer(strip)
    writer.tried.wait(_OPEN_SECONDS)
    return ShadedLeds(strip, writer), writer.problem


def device_problem(strip: Strip) -> str | None:
    """At boot the device may appear after we do, and get its group later still."""
    if strip.pin == SPI_PIN:
        problem = pi.spi_problem() if pi.model() else None
    else:
        problem = pi.pio_problem() if pi.is_pi_5() else None
    return problem and translatable("The LEDs do not work. {problem}.").format(problem=problem)


def _explain(error: DriverError, strip: Strip) -> str:
    if error.kind in ("ImportError", "ModuleNotFoundError") or "pip install" in str(error):
        remedy: str = pi.INSTALL_PI5_EXTRA if pi.is_pi_5() and strip.pin != SPI_PIN else pi.INSTALL_PI_EXTRA
    elif error.kind in ("NotImplementedError", "AttributeError"):
        remedy = translatable(
            "This is no Raspberry Pi that Blinka knows: upgrade adafruit-blinka, or use the pico build"
        )
    elif strip.pin == SPI_PIN:
        remedy = pi.spi_problem() or translatable("Check that nothing else uses the SPI bus")
    elif "not supported" in str(error) and not pi.is_pi_5():
        remedy = translatable("rpi_ws281x does not know this Pi: upgrade it, or use the pico build")
    else:
        problem = pi.pio_problem() if pi.is_pi_5() else pi.pwm_problem(strip.pin)
        remedy = problem or translatable("Check that nothing else uses the pin")
    # The libraries' own words may ask for sudo or pip.
    text = translatable("The LEDs do not work. {problem}.", advice="The driver said: {said}.")
    return text.format(problem=remedy, said=str(error).rstrip(".!"))


class _Writer:
    """Writes the newest frame from a thread of its own, since the libraries sleep while it goes out."""

    def __init__(self, strip: Strip) -> None:
        self.problem: str | None = translatable("The LEDs' driver is slow to start.")
        self.tried = threading.Event()
        self._strip = strip
        self._pixels = strip.dark
        self._closing = threading.Event()
        self._news = threading.Event()
        self._thread = threading.Thread(target=self._run, name="leds", daemon=True)
        self._thread.start()

    def send(self, pixels: bytes) -> None:
        self._pixels = pixels
        self._news.set()

    def check(self) -> None:
        if problem := self.problem:
            raise HardwareError(problem)

    def close(self) -> None:
        self._closing.set()
        self._news.set()
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        pause = _RETRY_SECONDS
        while not self._closing.is_set():
            if problem := device_problem(self._strip):
                self._report(problem)
                self._closing.wait(_RETRY_SECONDS)
                continue
            began = time.monotonic()
            with closing(ChainProcess(self._strip)) as chain:
                self._drive(chain)
            if time.monotonic() - began > _LONGEST_RETRY_SECONDS:
                pause = _RETRY_SECONDS
            self._closing.wait(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)

    def _drive(self, chain: ChainProcess) -> None:
        """Until the chain fails, or is no longer wanted."""
        written = None
        while True:
            self._news.clear()
            last, pixels = self._closing.is_set(), self._pixels
            try:
                if pixels != written:
                    chain.write(pixels)
            except DriverError as error:
                stopped = translatable("The LEDs have stopped ({error}). Set-up can check them.")
                self._report(stopped.format(error=error) if written else _explain(error, self._strip))
                return
            written = pixels
            self._report(None)
            if last:
                return
            self._news.wait()

    def _report(self, problem: str | None) -> None:
        self.problem = problem
        self.tried.set()
