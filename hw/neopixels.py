"""NeoPixels on a Pi, through Adafruit's libraries: SPI on GPIO10, and otherwise PWM, PCM or PIO."""

import os
import threading
from typing import Any

from hw import pi
from hw.errors import HardwareError, translatable
from hw.interfaces import Leds
from hw.leds import SPI_PIN, ShadedLeds, Strip

_RETRY_SECONDS = 1.0
_CLOSE_SECONDS = 0.5


def open_neopixels(strip: Strip) -> Leds:
    """While `device_problem` has something to say, the LEDs say so too, and wait for their device."""
    problem = device_problem(strip)
    return ShadedLeds(strip, _Writer(None if problem else _start_chain(strip), strip, problem))


def device_problem(strip: Strip) -> str | None:
    """At boot the device may appear after we do, and get its group later still."""
    if strip.pin == SPI_PIN:
        problem = pi.spi_problem() if pi.model() else None
    else:
        problem = pi.pio_problem() if pi.is_pi_5() else None
    return problem and translatable("The LEDs do not work. {problem}.").format(problem=problem)


def _start_chain(strip: Strip) -> Any:
    os.environ.setdefault("BLINKA_SKIP_DEPENDENCY_CHECK", "1")  # Or `import board` may stop to ask.
    try:
        chain = _open_chain(strip)
        # Some drivers start at the first frame. One that has failed to is never used again: it may crash.
        chain.show()
    except Exception as error:  # The libraries raise all sorts, plain Exception too.
        raise HardwareError(_explain(error, strip)) from error
    return chain


def _open_chain(strip: Strip) -> Any:
    import board

    options = {"bpp": len(strip.order), "pixel_order": strip.order.upper(), "auto_write": False}
    if strip.pin == SPI_PIN:
        import neopixel_spi

        return neopixel_spi.NeoPixel_SPI(board.SPI(), strip.count, **options)
    import neopixel

    return neopixel.NeoPixel(getattr(board, f"D{strip.pin}"), strip.count, **options)


def _explain(error: Exception, strip: Strip) -> str:
    said = " ".join(str(error).split())[:160] or type(error).__name__
    if isinstance(error, ImportError) or "pip install" in str(error):
        remedy = pi.INSTALL_PI5_EXTRA if pi.is_pi_5() and strip.pin != SPI_PIN else pi.INSTALL_PI_EXTRA
    elif isinstance(error, NotImplementedError | AttributeError):
        remedy = translatable(
            "This is no Raspberry Pi that Blinka knows: upgrade adafruit-blinka, or use the pico build"
        )
    elif strip.pin == SPI_PIN:
        remedy = pi.spi_problem() or translatable("Check that nothing else uses the SPI bus")
    elif pi.is_pi_5():
        remedy = pi.pio_problem() or translatable("Check that nothing else uses the pin")
    elif "not supported" in said:
        remedy = translatable("rpi_ws281x does not know this Pi: upgrade it, or use the pico build")
    else:
        remedy = translatable(
            "GPIO{pin} needs root: run the installer again, so that the service has it"
        ).format(pin=strip.pin)
    return translatable("The LEDs do not work ({said}). {remedy}.").format(said=said, remedy=remedy)


class _Writer:
    """Writes the newest frame from a thread of its own, since the libraries sleep while it goes out."""

    def __init__(self, chain: Any, strip: Strip, problem: str | None) -> None:
        self._chain = chain
        self._strip = strip
        self._pixels = strip.dark
        self._problem = problem
        self._closing = False
        self._news = threading.Event()
        self._thread = threading.Thread(target=self._run, name="leds", daemon=True)
        self._thread.start()

    def send(self, pixels: bytes) -> None:
        self._pixels = pixels
        self._news.set()

    def check(self) -> None:
        if problem := self._problem:
            raise HardwareError(problem)

    def close(self) -> None:
        self._closing = True
        self._news.set()
        self._thread.join(_CLOSE_SECONDS)

    def _await_device(self) -> None:
        while not self._closing and (problem := device_problem(self._strip)):
            self._problem = problem
            self._news.wait(_RETRY_SECONDS)
            self._news.clear()
        if not self._closing:
            try:
                self._chain = _start_chain(self._strip)
            except HardwareError as error:
                self._problem = str(error)

    def _run(self) -> None:
        if self._chain is None:
            self._await_device()
        if self._chain is None:
            return
        written, closing, width = self._strip.dark, False, len(self._strip.order)
        while not closing:
            self._news.wait(_RETRY_SECONDS if self._problem else None)
            self._news.clear()
            closing, pixels = self._closing, self._pixels
            if pixels == written and not self._problem:
                continue
            try:
                self._chain[:] = [tuple(pixels[at : at + width]) for at in range(0, len(pixels), width)]
                self._chain.show()
            except Exception as error:
                self._problem = translatable(
                    "The LEDs have stopped ({error}). Set-up can check them."
                ).format(error=error)
            else:
                written, self._problem = pixels, None
