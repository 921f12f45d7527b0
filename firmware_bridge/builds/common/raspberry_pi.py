"""What the builds share that are wired to the Pi's own pins."""

import os
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from msgspec import Meta

from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.builds.common.build import Build, Conflict, Finding, Keys, Needs, library_check
from firmware_bridge.message import Message, verbatim
from hw import pi
from hw.errors import HardwareError
from hw.leds import SPI_PIN, longest_spi_chain

if TYPE_CHECKING:
    from hw.gpio import GpioSensors

BOOT_CONFIG = Path("/boot/firmware/config.txt")
AUDIO_MODULE = Path("/sys/module/snd_bcm2835")
SPI_PINS = range(7, 12)

_LED_PINS = (SPI_PIN, 12, 18, 21)
_PULLED_UP = (2, 3)
_MODELS_WITH_PIO = ("Raspberry Pi 5", "Raspberry Pi Compute Module 5")
_SPI_CLOCK_LINES = {
    "Raspberry Pi 3": "core_freq=250",
    "Raspberry Pi Zero 2": "core_freq=250",
    "Raspberry Pi 4": "core_freq_min=500",
}

GpioChip = Annotated[
    Annotated[int, Meta(ge=0, le=99)] | Literal["auto"],
    Meta(description='The N of the /dev/gpiochipN that holds the header\'s pins, or "auto"'),
]


class PiBuild(Build[Keys]):
    computer = "Pi"
    pin_numbering = "GPIO (BCM) numbers, not places on the header"
    offered_pins = range(2, 28)
    sensors_use_spi: ClassVar[bool] = False

    @abstractmethod
    def open_sensors(self, channels: tuple[int, ...]) -> "GpioSensors": ...

    def open(self, channels: tuple[int, ...]) -> Hardware:
        sensors, strip = self.open_sensors(channels), self.strip()
        hardware = Hardware(sensors, None)
        if strip:
            from hw.neopixels import open_neopixels

            hardware = Hardware(sensors, *open_neopixels(strip))
        if (pin := self.buzzer_pin()) is None:
            return hardware
        try:
            return replace(hardware, buzzer=sensors.open_buzzer(pin))
        except HardwareError as error:
            return replace(hardware, buzzer_problem=str(error))

    def open_to_probe(self, channels: tuple[int, ...]) -> Hardware:
        return Hardware(self.open_sensors(channels), None)  # The LEDs' driver would cost a process each time.

    def spi_pins(self) -> Sequence[int]:
        return SPI_PINS if self.sensors_use_spi or self.settings.leds.pin == SPI_PIN else ()

    def keys_pulled_down(self) -> set[str]:
        return {"chamber.pin"} if self.settings.chamber.active == "high" else set()

    def conflicts(self) -> Iterator[Conflict]:
        leds = self.settings.leds
        if leds.pin != "none" and leds.pin not in _LED_PINS:
            choice = "21, 18 or 12" if self.sensors_use_spi else "10, or as root 21, 18 or 12"
            yield ("leds.pin",), f"leds.pin is {leds.pin}, which cannot drive NeoPixels on a Pi: use {choice}"
        if leds.pin == SPI_PIN and leds.count > (most := longest_spi_chain(leds.order)):
            cause = f"leds.count is over the {most} pixels of one SPI transfer: use leds.pin = 21"
            yield ("leds.count",), cause
        for key, pin in self.pins_in_use():
            if pin in _PULLED_UP and key in self.keys_pulled_down():
                cause = f"{key} has GPIO {pin}, whose fixed pull-up always reads high: {self.pin_remedy()}"
                yield (key,), cause

    def needs(self, model: str | None) -> Needs:
        if self.settings.leds.pin in ("none", SPI_PIN):
            return Needs("pi")
        return Needs("pi5") if (model or "").startswith(_MODELS_WITH_PIO) else Needs("pi", root=True)

    def checks(self) -> Iterator[Finding]:
        model, led_pin = pi.model(), self.settings.leds.pin
        yield self._libraries()
        if model is None:
            yield Finding("computer", Message("finding.no_pi"), ok=False)
            return
        yield Finding("computer", verbatim(f"{model}."))
        yield _finding("gpio", pi.gpio_problem())
        if self.spi_pins():
            yield _finding("spi", pi.spi_problem())
        if led_pin == SPI_PIN:
            yield _finding("led_timing", _spi_clock_problem(model))
        elif led_pin != "none":
            yield _finding("led_access", _led_access_problem(led_pin))

    def _libraries(self) -> Finding:
        needed, led_pin = ["gpiozero", "lgpio", "gpiod"], self.settings.leds.pin
        if led_pin == SPI_PIN:
            needed += ["board", "neopixel_spi"]
        elif led_pin != "none" and pi.is_pi_5():
            needed += ["board", "neopixel", "adafruit_raspberry_pi5_neopixel_write"]
            return library_check(needed, pi.INSTALL_PI5_EXTRA)
        elif led_pin != "none":
            needed += ["board", "neopixel", "_rpi_ws281x"]
        return library_check(needed, pi.INSTALL_PI_EXTRA)


def _finding(subject: str, problem: Message | str | None) -> Finding:
    message = verbatim(problem) if isinstance(problem, str) else problem
    return Finding(subject, message or Message(f"finding.{subject}"), ok=not problem)


def _spi_clock_problem(model: str) -> Message | None:
    wanted = next((line for name, line in _SPI_CLOCK_LINES.items() if model.startswith(name)), None)
    with suppress(OSError):
        if wanted in BOOT_CONFIG.read_text(errors="replace").replace(" ", "").splitlines():
            return None
    return Message("finding.spi_clock", line=wanted, path=str(BOOT_CONFIG)) if wanted else None


def _led_access_problem(pin: int) -> Message | str | None:
    if pi.is_pi_5():
        return pi.pio_problem()
    if os.geteuid() != 0:
        return Message("finding.needs_root", pin=pin)
    if problem := pi.pwm_problem(pin):
        return problem
    if pin != 21 and AUDIO_MODULE.exists():
        return Message("finding.audio", pin=pin, path=str(BOOT_CONFIG))
    return None
