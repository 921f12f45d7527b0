"""Finding and opening the Pico's serial port."""

import errno
import termios

import serial
from serial.tools import list_ports

from firmware_bridge.message import translatable, with_full_stop
from hw.errors import HardwareError
from hw.pi import STOP_THE_SERVICE, join_group

MICROPYTHON_PICO = (0x2E8A, 0x0005)
"""USB vendor and product."""
PORT_ERRORS = (OSError, termios.error)
"""pyserial's own errors are OSErrors, but it lets termios's through."""


def find_port(named: str | None) -> str:
    """Looked up afresh each time, since a Pico that is plugged in again may get another name."""
    if named:
        return named
    try:
        found = sorted(
            port.device for port in list_ports.comports() if (port.vid, port.pid) == MICROPYTHON_PICO
        )
    except (OSError, TypeError, ValueError):  # A device went while pyserial was reading about it.
        found = []
    if not found:
        raise HardwareError(
            translatable(
                "No Pico is plugged in. Connect it with a USB cable that carries data. "
                "A new Pico needs MicroPython first, and then the firmware."
            )
        )
    if len(found) > 1:
        raise HardwareError(
            translatable(
                "Several Picos are plugged in ({ports}). "
                "Set sensors.port to the board's name under /dev/serial/by-id."
            ).format(ports=", ".join(found))
        )
    return found[0]


def open_port(named: str | None) -> serial.Serial:
    device = find_port(named)
    try:
        # USB ignores the speed, except that 1200 would start the Pico's boot loader.
        return serial.Serial(device, 115200, timeout=0, write_timeout=0, exclusive=True)
    except PORT_ERRORS as error:
        raise HardwareError(with_full_stop(_explain(error, device))) from None


def _explain(error: Exception, device: str) -> str:
    code = error.args[0] if error.args else None
    if code == errno.EACCES:
        return join_group(device, "dialout")
    if code == errno.ENOENT:
        text = translatable("There is no Pico at {device}. Plug it in, or correct sensors.port")
    elif code in (errno.EAGAIN, errno.EBUSY):
        text = translatable("Another program is using {device}. {remedy}")
    else:
        text = translatable(
            "The device {device} is no serial port ({error}). Replug the Pico, or correct sensors.port"
        )
    return text.format(device=device, error=error, remedy=STOP_THE_SERVICE)
