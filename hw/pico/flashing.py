"""Puts the firmware on a Pico, with MicroPython's own tool."""

import subprocess
import sys
import time
from contextlib import suppress
from importlib.resources import as_file, files
from importlib.util import find_spec

from serial import Serial

from firmware_bridge.message import translatable
from hw.errors import HardwareError
from hw.pi import INSTALL_PICO_EXTRA
from hw.pico.ports import find_port, open_port

OLDEST_MICROPYTHON = "1.25"
"""The oldest that the firmware is tested on."""
_SECONDS = 60
_INTERRUPTS, _SECONDS_TO_STOP = 4, 1.0
# The old main.py stays until the new one is whole, so a pulled cable leaves a Pico that works.
_REPLACE = "import os; os.rename('main.new', 'main.py')"


def put_firmware(name: str | None) -> str:
    """Gives the port that it used, which nothing else may have open. The Pico then restarts."""
    if find_spec("mpremote") is None:
        raise HardwareError(translatable("mpremote is missing. {remedy}.").format(remedy=INSTALL_PICO_EXTRA))
    device = find_port(name)
    with open_port(device) as port:  # mpremote would not say why a port cannot be opened.
        _reach_the_prompt(port)
    with as_file(files("hw.firmware") / "main.py") as firmware:
        steps = ["fs", "cp", str(firmware), ":main.new", "+", "exec", _REPLACE, "+", "reset"]
        command = [sys.executable, "-m", "mpremote", "connect", f"port:{device}", "resume", *steps]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise HardwareError(
                translatable("The Pico does not answer. Plug it in again, and try once more.")
            ) from None
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise HardwareError(
            translatable(
                "The firmware was not copied ({said}). Check that the Pico has MicroPython {oldest} or newer."
            ).format(said=said[:160], oldest=OLDEST_MICROPYTHON)
        )
    return device


def _reach_the_prompt(port: Serial) -> None:
    """mpremote interrupts only once, and firmware that is reading a line can swallow what it sends next."""
    heard = b""
    with suppress(OSError):  # mpremote will meet the same trouble, and name it.
        for _ in range(_INTERRUPTS):
            port.write(b"\x03")
            give_up = time.monotonic() + _SECONDS_TO_STOP
            while time.monotonic() < give_up:
                heard += port.read(port.in_waiting)
                if heard.endswith(b">>> "):
                    return
                time.sleep(0.02)
