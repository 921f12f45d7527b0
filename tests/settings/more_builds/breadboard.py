"""A build that the product has never heard of: linear sensors straight on a chain of converters."""

from typing import Annotated

from msgspec import Meta

from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.builds.common.build import Build, Finding, Needs
from firmware_bridge.message import verbatim
from firmware_bridge.settings.schema import Pin, SensorKeys

ELECTRONICS = {}
"""The test puts its `loom` here."""


class BreadboardKeys(SensorKeys, frozen=True):
    converters: Annotated[int, Meta(ge=1, description="How many converters, of four inputs each")]
    clock: Annotated[Pin, Meta(description="The GPIO number of their clock")] = 3

    @property
    def channels(self):
        return 4 * self.converters


class BreadboardBuild(Build):
    sensor_kind = "linear"
    computer = "breadboard"
    pin_numbering = "the holes' numbers"
    offered_pins = range(20)
    usual_led_pin = 9

    @classmethod
    def usual_wiring(cls, platform):
        return BreadboardKeys(len(platform.cells) // 4 + 1), ()

    def sensor_pins(self):
        return {"clock": [self.keys.clock]}

    def conflicts(self):
        if self.keys.clock == 13:
            yield ("sensors.clock",), "hole 13 is worn out"

    def open(self, channels):
        return Hardware(*ELECTRONICS["loom"].open(channels))

    def channel_name(self, channel):
        return f"U{channel // 4}.{channel % 4}"

    def needs(self, model):
        return Needs("pi")

    def checks(self):
        yield Finding("computer", verbatim("The jumpers are in."))


BUILD = BreadboardBuild
