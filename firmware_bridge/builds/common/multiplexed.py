"""What the builds share whose linear sensors sit behind multiplexers."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Annotated, TypeVar

from msgspec import Meta

from firmware_bridge.builds.common.build import Build, Conflict, slow_scan
from firmware_bridge.rules import Platform
from firmware_bridge.settings.schema import Pin, SensorKeys, Settling
from hw.multiplexers import CHANNELS_EACH, Multiplexers

Select = Annotated[
    tuple[Pin, Pin, Pin, Pin],
    Meta(description="The four GPIO numbers wired to S0 to S3 of every multiplexer"),
]


class MultiplexerKeys(SensorKeys, frozen=True):
    inputs: tuple[int, ...]
    select: Select
    settle_us: Settling = 10

    @property
    def channels(self) -> int:
        return CHANNELS_EACH * len(self.inputs)


Keys = TypeVar("Keys", bound=MultiplexerKeys)


class MultiplexedBuild(Build[Keys]):
    sensor_kind = "linear"

    def channel_name(self, channel: int) -> str:
        multiplexer, address = divmod(channel, CHANNELS_EACH)
        return f"M{multiplexer + 1}.C{address}"

    def address_lines(self) -> Sequence[str]:
        return [f"S{bit} (GPIO{pin})" for bit, pin in enumerate(self.keys.select)]

    def multiplexers(self, channels: tuple[int, ...]) -> Multiplexers:
        return Multiplexers(self.keys.select, self.keys.inputs, channels, self.keys.settle_us)

    def conflicts(self) -> Iterator[Conflict]:
        yield from slow_scan(CHANNELS_EACH, self.keys.settle_us)


def multiplexers_for(platform: Platform) -> int:
    return ceil(len(platform.cells) / CHANNELS_EACH)
