"""What a build declares. A build is one way of wiring a board, and each is one module in `builds/`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar, cast

from msgspec.structs import asdict, astuple

from firmware_bridge import builds
from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.rules import Cell, Platform, Setup
from firmware_bridge.settings.schema import ButtonKeys, ChamberKeys, LedKeys, SensorKeys, Settings, WebKeys
from hw.interfaces import BUTTONS
from hw.leds import Strip
from hw.switches import Switches

Keys = TypeVar("Keys", bound=SensorKeys)

Conflict = tuple[tuple[str, ...], str]
"""The keys that may be at fault, likeliest first, and the cause with its remedy."""


class Finding(NamedTuple):
    """One line of `doctor`'s report."""

    subject: str
    """The end of a `finding.subject` message's key."""
    message: Message
    """For a problem, with its remedy."""
    ok: bool = True


class Needs(NamedTuple):
    """What the installer must arrange."""

    extra: str
    """The package's extra that holds the drivers."""
    root: bool = False


class Build(ABC, Generic[Keys]):
    """One board's settings, with all that depends on its build. A subclass is named by its module."""

    sensor_kind: ClassVar[Literal["linear", "presence"]]
    computer: ClassVar[str]
    """Whose pins the settings name."""
    pin_numbering: ClassVar[str]
    offered_pins: ClassVar[Sequence[int]]
    usual_led_pin: ClassVar[int]
    has_firmware: ClassVar[bool] = False
    """Whether a microcontroller reads the sensors, and `flash` has something to do."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.keys = cast(Keys, settings.sensors)

    @classmethod
    @abstractmethod
    def usual_wiring(cls, platform: Platform) -> tuple[Keys, tuple[int, ...]]:
        """The defaults of the [sensors] table, and the buttons' pins."""

    @abstractmethod
    def sensor_pins(self) -> Mapping[str, Sequence[int]]:
        """The keys of [sensors] that name pins."""

    @abstractmethod
    def conflicts(self) -> Iterator[Conflict]:
        """Those that `conflicts.py` does not find for every build."""

    @abstractmethod
    def open(self, channels: tuple[int, ...]) -> Hardware:
        """`Levels.values` will hold these channels, in this order. Import the back end only here."""

    def open_to_probe(self, channels: tuple[int, ...]) -> Hardware:
        """Only to see that the sensors are there. An uncalibrated board is asked every few seconds."""
        return self.open(channels)

    @abstractmethod
    def channel_name(self, channel: int) -> str:
        """Where to look for it on the wiring."""

    @abstractmethod
    def needs(self, model: str | None) -> Needs:
        """On this model of Raspberry Pi."""

    @abstractmethod
    def checks(self) -> Iterator[Finding]:
        """What `doctor` asks of the computer before it opens the board."""

    @property
    def linear(self) -> bool:
        return self.sensor_kind == "linear"

    @property
    def channels_across(self) -> int:
        """How many channels make a row, in a picture of the inputs."""
        return 8

    def spi_pins(self) -> Sequence[int]:
        """Those that an SPI bus takes for itself."""
        return ()

    def address_lines(self) -> Sequence[str]:
        """The names of the wires that carry the low bits of a channel's number, lowest first."""
        return ()

    def usual_channels(self) -> Mapping[Cell, int] | None:
        """Each cell's channel, for a build that can be played without a calibration."""
        return None

    def flash(self) -> str:
        """Puts the firmware on the microcontroller, and gives its port."""
        raise BridgeError(f"the {self.settings.build} build has no Pico", file=str(self.settings.path))

    def pins_in_use(self) -> list[tuple[str, int]]:
        """Each key that names a GPIO pin, with that pin."""
        settings = self.settings
        named = [(f"sensors.{key}", pin) for key, pins in self.sensor_pins().items() for pin in pins]
        singles = {"leds.pin": settings.leds.pin, "chamber.pin": settings.chamber.pin}
        singles |= {f"buttons.{key}": pin for key, pin in asdict(settings.buttons).items()}
        singles["sound.buzzer"] = settings.sound.buzzer
        return named + [(key, pin) for key, pin in singles.items() if pin != "none"]

    def pin_remedy(self) -> str:
        taken = {*self.spi_pins(), *(pin for _, pin in self.pins_in_use())}
        free = ", ".join(str(pin) for pin in self.offered_pins if pin not in taken)
        return f"use a free pin ({free})" if free else 'no pin is free, so set a button to "none"'

    def switches(self) -> Switches:
        chamber, pins = self.settings.chamber, astuple(self.settings.buttons)
        buttons = {name: pin for name, pin in zip(BUTTONS, pins, strict=True) if pin != "none"}
        return Switches(None if chamber.pin == "none" else chamber.pin, chamber.active == "high", buttons)

    def buzzer_pin(self) -> int | None:
        pin = self.settings.sound.buzzer
        return None if pin == "none" else pin

    def strip(self) -> Strip | None:
        leds = self.settings.leds
        if leds.pin == "none":
            return None
        return Strip(leds.pin, leds.count, leds.order, leds.brightness, leds.gamma, leds.max_milliamps)


def build_names() -> list[str]:
    return sorted(module.name for module in iter_modules(builds.__path__) if not module.ispkg)


def build_named(name: str) -> type[Build[Any]]:
    """The name is one of `build_names()`."""
    build: type[Build[Any]] = import_module(f"{builds.__name__}.{name}").BUILD
    return build


def build_of(settings: Settings) -> Build[Any]:
    return build_named(settings.build)(settings)


def library_check(needed: Sequence[str], remedy: str) -> Finding:
    if missing := [name for name in needed if find_spec(name) is None]:
        return Finding(
            "libraries", Message("finding.missing", names=missing, remedy=verbatim(remedy)), ok=False
        )
    return Finding("libraries", verbatim(f"{', '.join(needed)}."))


def slow_scan(steps: int, settle_us: int) -> Iterator[Conflict]:
    """For a scan that waits `settle_us` this many times."""
    most = 5000 // steps
    if settle_us > most:
        yield ("sensors.settle_us",), f"sensors.settle_us makes a scan too slow: give {most} or less"


def default_settings(path: Path, build: str, setup: Setup) -> Settings:
    declared = build_named(build)
    sensors, buttons = declared.usual_wiring(setup.platform)
    leds = LedKeys(declared.usual_led_pin, len(setup.platform.cells))
    return Settings(path, build, setup, sensors, leds, ChamberKeys(), ButtonKeys(*buttons), WebKeys())
