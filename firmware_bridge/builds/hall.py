"""Linear sensors behind multiplexers, read by an MCP3008 on the Pi's SPI bus."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from firmware_bridge.builds.common.build import Conflict
from firmware_bridge.builds.common.multiplexed import (
    MultiplexedBuild,
    MultiplexerKeys,
    Select,
    multiplexers_for,
)
from firmware_bridge.builds.common.raspberry_pi import SPI_PINS, GpioChip, PiBuild
from firmware_bridge.rules import Platform
from firmware_bridge.settings.schema import Settling

if TYPE_CHECKING:
    from hw.gpio import GpioSensors


class HallKeys(MultiplexerKeys, frozen=True):
    inputs: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=7)], ...],
        Meta(min_length=1, description="The MCP3008 input of each multiplexer in brackets, 0 to 7"),
    ]
    select: Select = (22, 23, 24, 25)
    settle_us: Settling = 10
    gpio_chip: GpioChip = "auto"


class HallBuild(MultiplexedBuild[HallKeys], PiBuild[HallKeys]):
    usual_led_pin = 21
    sensors_use_spi = True

    @classmethod
    def usual_wiring(cls, platform: Platform) -> tuple[HallKeys, tuple[int, ...]]:
        return HallKeys(tuple(range(multiplexers_for(platform)))), (5, 6, 13, 19, 26, 16, 20)

    def sensor_pins(self) -> Mapping[str, Sequence[int]]:
        return {"select": self.keys.select}

    def conflicts(self) -> Iterator[Conflict]:
        if self.settings.leds.pin in SPI_PINS:
            cause = "leds.pin puts the LEDs on the MCP3008's SPI bus, which they cannot share: use 21"
            yield ("leds.pin",), cause
        if len(set(self.keys.inputs)) < len(self.keys.inputs):
            yield ("sensors.inputs",), "sensors.inputs has an input twice: give each multiplexer its own"
        yield from PiBuild.conflicts(self)
        yield from MultiplexedBuild.conflicts(self)

    def open_sensors(self, channels: tuple[int, ...]) -> "GpioSensors":
        from hw.gpio import GpioSensors
        from hw.hall import Hall

        chip = None if self.keys.gpio_chip == "auto" else self.keys.gpio_chip
        return GpioSensors(Hall(self.multiplexers(channels)), self.switches(), chip)


BUILD = HallBuild
