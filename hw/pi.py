"""What a Raspberry Pi must offer, and the remedy where it does not."""

import fcntl
import os
import re
import struct
from pathlib import Path

from firmware_bridge.message import translatable

DEVICES = Path("/dev")
MODEL = Path("/proc/device-tree/model")

_INSTALL = translatable(
    "Whoever looks after the board must run the installer again",
    advice="Without the installer, run `pip install '.[{extra}]'` in the project's checkout.",
)
INSTALL_PI_EXTRA = _INSTALL.format(extra="pi")
INSTALL_PI5_EXTRA = _INSTALL.format(extra="pi5")
INSTALL_PICO_EXTRA = _INSTALL.format(extra="pico")
STOP_THE_SERVICE = translatable(
    "Stop the other program, or switch the board off and on again",
    advice="If the service is running, stop it with `sudo systemctl stop maya-bridge`.",
)

_CHIP_INFO = struct.Struct("32s32sI")
"""Name, label and number of lines, as linux/gpio.h has them."""
_GET_CHIP_INFO = 0x8044B401


def model() -> str | None:
    """Such as `Raspberry Pi 4 Model B Rev 1.4`, or None on another computer."""
    try:
        name = MODEL.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return name if name.startswith("Raspberry Pi") else None


def gpio_problem() -> str | None:
    chips = sorted(DEVICES.glob("gpiochip*"))
    if not chips:
        return translatable(
            "This computer has no GPIO pins, and this build needs a Raspberry Pi",
            advice="There is no /dev/gpiochip device. `maya-bridge demo` needs no hardware.",
        )
    return None if any(map(_usable, chips)) else join_group(chips[0], "gpio")


def header_chip() -> int | None:
    """The N of the /dev/gpiochipN with the header's pins. Kernels change the number, but not the label."""
    for device in sorted(DEVICES.glob("gpiochip*")):
        number = device.resolve().name.removeprefix("gpiochip")  # Some systems add links under old numbers.
        if number.isdigit() and _chip_label(device).startswith(b"pinctrl-"):
            return int(number)
    return None


def spi_problem() -> str | None:
    device = DEVICES / "spidev0.0"
    if not device.exists():
        return translatable(
            "The Pi's SPI port is switched off. Whoever looks after the board must switch it on",
            advice="There is no {device}. Run `sudo raspi-config nonint do_spi 0`, and restart.",
        ).format(device=device)
    return None if _usable(device) else join_group(device, "spi")


def pio_problem() -> str | None:
    """A Pi 5 drives LEDs through this device, and needs no root."""
    device = DEVICES / "pio0"
    if not device.exists():
        return translatable(
            "The Pi's system lacks the LEDs' device. Whoever looks after the board must update it",
            advice="There is no {device}. "
            "Run `sudo apt full-upgrade` and `sudo rpi-eeprom-update -a`, and restart.",
        ).format(device=device)
    if _usable(device):
        return None
    return translatable(
        "The board is not allowed to open {device}. Whoever looks after it must run the installer again",
        advice="The installer adds the udev rule for it. A user also needs `sudo usermod -aG gpio $USER`.",
    ).format(device=device)


def pwm_problem(pin: int) -> str | None:
    """Up to a Pi 4, the LEDs' driver maps memory that it gets from the firmware."""
    if os.geteuid() != 0:
        return translatable(
            "The board is not allowed to drive GPIO{pin}. "
            "Whoever looks after it must run the installer again",
            advice="That pin needs root, which the installer gives the service. In a terminal, use sudo.",
        ).format(pin=pin)
    for device in (DEVICES / "vcio", DEVICES / "mem"):
        if not device.exists():
            return translatable(
                "There is no {device}, which LEDs on GPIO{pin} need. Use Raspberry Pi OS, whose kernel has it"
            ).format(device=device, pin=pin)
    return None


def is_pi_5() -> bool:
    return bool(re.match(r"Raspberry Pi (Compute Module )?5", model() or ""))


def join_group(device: Path | str, group: str) -> str:
    return translatable(
        "The board is not allowed to open {device}. "
        "If switching it off and on does not help, whoever looks after it must allow that",
        advice="Run `sudo usermod -aG {group} $USER`, and log in again. For the service, run the installer.",
    ).format(device=device, group=group)


def _chip_label(device: Path) -> bytes:
    try:
        with device.open("rb", buffering=0) as chip:
            label: bytes = _CHIP_INFO.unpack(fcntl.ioctl(chip, _GET_CHIP_INFO, bytes(_CHIP_INFO.size)))[1]
    except OSError:
        return b""
    return label


def _usable(device: Path) -> bool:
    return os.access(device, os.R_OK | os.W_OK)
