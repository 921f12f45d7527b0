"""Linear sensors behind multiplexers, read by a Pico that talks to the computer over USB."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta

from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.builds.common.build import Conflict, Finding, Needs, library_check, slow_scan
from firmware_bridge.builds.common.multiplexed import (
    MultiplexedBuild,
    MultiplexerKeys,
    Select,
    multiplexers_for,
)
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import Platform
from firmware_bridge.settings.schema import AsTyped, Pin, Settling
from hw.leds import PICO_QUICK_BYTES
from hw.multiplexers import CHANNELS_EACH, Multiplexers
from hw.pi import INSTALL_PICO_EXTRA

_ANALOGUE_PINS: tuple[Literal[26, 27, 28], ...] = (26, 27, 28)
_USUAL_ENABLE = (13, 14)
_MOST_MULTIPLEXERS = len(_ANALOGUE_PINS) + 1


class PicoKeys(MultiplexerKeys, frozen=True):
    inputs: Annotated[
        tuple[Literal[26, 27, 28], ...],
        Meta(min_length=1, description="The Pico's analogue pin for each multiplexer in brackets, 26 to 28"),
    ]
    enable: Annotated[
        tuple[Pin, ...],
        Meta(
            description="If two multiplexers share the last of those, the two pins wired to their EN; else []"
        ),
    ] = ()
    select: Select = (2, 3, 4, 5)
    settle_us: Settling = 10
    port: Annotated[
        AsTyped, Meta(description='"auto", or a path under /dev/serial/by-id if there are several Picos')
    ] = "auto"

    @property
    def channels(self) -> int:
        return CHANNELS_EACH * (len(self.inputs) + bool(self.enable))


class PicoBuild(MultiplexedBuild[PicoKeys]):
    computer = "Pico"
    pin_numbering = "the Pico's GP numbers"
    offered_pins = (*range(23), *_ANALOGUE_PINS)
    usual_led_pin = 16
    has_firmware = True

    @classmethod
    def usual_wiring(cls, platform: Platform) -> tuple[PicoKeys, tuple[int, ...]]:
        if (count := multiplexers_for(platform)) > _MOST_MULTIPLEXERS:
            raise BridgeError(
                f"the pico build serves up to {_MOST_MULTIPLEXERS * CHANNELS_EACH} cells, "
                f"and this platform has {len(platform.cells)}: choose the hall or the matrix build"
            )
        enable = _USUAL_ENABLE if count > len(_ANALOGUE_PINS) else ()
        return PicoKeys(_ANALOGUE_PINS[:count], enable=enable), (6, 7, 8, 9, 10, 11, 12)

    @property
    def port(self) -> str | None:
        return None if self.keys.port == "auto" else self.keys.port

    def sensor_pins(self) -> Mapping[str, Sequence[int]]:
        return {"select": self.keys.select, "inputs": self.keys.inputs, "enable": self.keys.enable}

    def multiplexers(self, channels: tuple[int, ...]) -> Multiplexers:
        return replace(super().multiplexers(channels), enable=self.keys.enable)

    def conflicts(self) -> Iterator[Conflict]:
        if len(self.keys.enable) not in (0, 2):
            yield ("sensors.enable",), "sensors.enable takes the pins of two multiplexers, or [] for none"
        yield from slow_scan(CHANNELS_EACH * (2 if self.keys.enable else 1), self.keys.settle_us)

    def open(self, channels: tuple[int, ...]) -> Hardware:
        from hw.pico.link import open_pico

        pico = open_pico(
            self.port, self.multiplexers(channels), self.switches(), self.strip(), self.buzzer_pin()
        )
        return Hardware(pico.sensors, pico.leds, buzzer=pico.buzzer)

    def flash(self) -> str:
        from hw.pico.flashing import put_firmware

        return put_firmware(self.port)

    def needs(self, model: str | None) -> Needs:
        return Needs("pico")

    def checks(self) -> Iterator[Finding]:
        yield library_check(["serial"], INSTALL_PICO_EXTRA)
        leds = self.settings.leds
        if leds.pin != "none" and leds.count > (most := PICO_QUICK_BYTES // len(leds.order)):
            yield Finding("leds", Message("finding.long_chain", pixels=leds.count, most=most), ok=False)


BUILD = PicoBuild
