"""A board that is ready to be read and lit, whatever it is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from firmware_bridge.rules import Cell
from firmware_bridge.sensing.profile import SensorProfile
from hw.interfaces import Leds, Sensors
from hw.tones import Buzzer

if TYPE_CHECKING:
    from hw.speech import Speaker


@dataclass(frozen=True)
class Hardware:
    """Sensors by channel and LEDs in chain order, before anything is known about cells."""

    sensors: Sensors
    leds: Leds | None
    led_problem: str | None = None
    buzzer: Buzzer | None = None
    """It is closed with the sensors."""
    buzzer_problem: str | None = None

    def close(self) -> None:
        if self.leds:
            self.leds.close()
        self.sensors.close()


@dataclass(frozen=True)
class Wiring:
    channel: Mapping[Cell, int]
    """Each cell's place in `Levels.values`."""
    pixel: Mapping[Cell, int]
    """Each cell's place in the LED chain."""
    pixels: int
    """The chain's length, skipped pixels included."""


@dataclass(frozen=True)
class Board:
    sensors: Sensors
    leds: Leds | None
    wiring: Wiring
    profile: SensorProfile
    led_problem: str | None = None
    """Why there are no LEDs, and the remedy. The game goes on without them."""
    buzzer: Buzzer | None = None
    buzzer_problem: str | None = None
    speaker: "Speaker | None" = None
