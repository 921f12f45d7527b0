"""Adafruit's NeoPixel libraries, in a process of their own.

They call C code that crashes once it has failed to start, and they never let go of their pin. A process that
ends takes neither the game nor the page with it. It reads frames, and answers each with a line: an empty one,
or its last words.
"""

import os
import select
import signal
import subprocess
import sys
from typing import Any

from hw.leds import SPI_PIN, Strip

_START_SECONDS = 120.0
_FRAME_SECONDS = 10.0
_END_SECONDS = 0.3


class DriverError(Exception):
    """`kind` is the name of the libraries' own exception, if there was one."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(" ".join(text.split())[:160] or kind)
        self.kind = kind


class Chain:
    """The libraries themselves: SPI on GPIO10, and otherwise PWM, PCM or PIO."""

    def __init__(self, strip: Strip) -> None:
        self._strip = strip
        self._pixels: Any = None

    def write(self, frame: bytes) -> None:
        """Starts the driver with the first frame. Raises DriverError, and must not be used after that."""
        width = len(self._strip.order)
        try:
            if self._pixels is None:
                self._pixels = self._open()
            self._pixels[:] = [tuple(frame[at : at + width]) for at in range(0, len(frame), width)]
            self._pixels.show()
        except Exception as error:  # The libraries raise all sorts, plain Exception too.
            raise DriverError(type(error).__name__, str(error)) from error

    def _open(self) -> Any:
        os.environ.setdefault("BLINKA_SKIP_DEPENDENCY_CHECK", "1")  # Or `import board` may stop to ask.
        import board

        strip = self._strip
        options = {"bpp": len(strip.order), "pixel_order": strip.order.upper(), "auto_write": False}
        if strip.pin == SPI_PIN:
            import neopixel_spi

            return neopixel_spi.NeoPixel_SPI(board.SPI(), strip.count, **options)
        import neopixel

        return neopixel.NeoPixel(getattr(board, f"D{strip.pin}"), strip.count, **options)


class ChainProcess:
    """A `Chain` in a process that begins with the first frame."""

    def __init__(self, strip: Strip) -> None:
        self._arguments = [str(strip.pin), str(strip.count), strip.order]
        self._process: Any = None

    def write(self, frame: bytes) -> None:
        patience = _FRAME_SECONDS if self._process else _START_SECONDS
        try:
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *self._arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
            )
            self._process.stdin.write(frame)
        except BrokenPipeError:
            pass  # It has ended, as the answer will show.
        except OSError as error:
            raise DriverError("", str(error)) from error
        process: Any = self._process
        if not select.select([process.stdout], [], [], patience)[0]:
            raise DriverError("", "timeout")
        if not (answer := process.stdout.readline().decode(errors="replace")):
            status = process.wait()
            raise DriverError("", (status < 0 and signal.strsignal(-status)) or f"exit status {status}")
        if answer != "\n":
            raise DriverError(*answer.split(" ", 1))

    def close(self) -> None:
        if process := self._process:
            with process:
                process.stdin.close()
                try:
                    process.wait(_END_SECONDS)
                except subprocess.TimeoutExpired:
                    process.kill()


def _serve(strip: Strip) -> None:
    # These go to the daemon too, which may have a last frame to send.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    answers = os.dup(1)
    os.dup2(2, 1)  # For whatever the libraries print.
    chain, last = Chain(strip), strip.dark
    try:
        while len(frame := sys.stdin.buffer.read(len(last))) == len(last):
            chain.write(last := frame)
            os.write(answers, b"\n")
        if any(last):  # The daemon was killed.
            chain.write(strip.dark)
    except DriverError as error:
        os.write(answers, f"{error.kind} {error}\n".encode(errors="replace"))
        os._exit(1)  # Blinka's own tidying up would crash.


if __name__ == "__main__":
    _serve(Strip(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
