"""Every key of the settings file. A key's description is its comment in `init` and its remedy in an error."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from firmware_bridge.rules import Cell, Setup

VERSION: Final = 1

Pin = Annotated[int, Meta(ge=0, le=28)]
Level = Literal["low", "high"]
AsTyped = Annotated[str, Meta(max_length=255, pattern=r"^[^\x00-\x1f]*$")]
"""A path, whose letter case matters."""
HostName = Annotated[str, Meta(pattern=r"^[a-z0-9_.:-]{1,253}$")]
Settling = Annotated[
    int, Meta(ge=0, le=1000, description="Microseconds between selecting sensors and reading them, 0 to 1000")
]


class GeneralKeys(Struct, frozen=True):
    build: Annotated[str, Meta(description="How the board is wired")]
    version: Annotated[Literal[1], Meta(description="This release reads version 1 of this file")] = VERSION
    data: Annotated[AsTyped, Meta(description='The directory for saved games, or "" for the usual one')] = ""


class GameKeys(Struct, frozen=True):
    platform: Annotated[
        str, Meta(description='"COLUMNSxROWS", or a map with the far row first, such as "ooo/o.o/ooo"')
    ] = "5x5"
    east: Annotated[str, Meta(description='East\'s left and right colours, such as "red white"')] = (
        "red white"
    )
    west: Annotated[str, Meta(description='West\'s left and right colours, such as "blue green"')] = (
        "blue green"
    )
    steps: Annotated[str, Meta(description='"any", or "orthogonal" to forbid diagonal steps')] = "any"
    touch: Annotated[str, Meta(description='"free", or "strict": a stone that has rested is played')] = "free"


class WebKeys(Struct, frozen=True):
    host: Annotated[HostName, Meta(description='The address to listen on; "0.0.0.0" is every network')] = (
        "0.0.0.0"
    )
    port: Annotated[int, Meta(ge=0, le=65535, description="The page's port, up to 65535")] = 8080
    open_table: Annotated[
        bool, Meta(description="true lets every phone on the network play without the table key; else false")
    ] = False
    host_names: Annotated[
        tuple[HostName, ...],
        Meta(description='Other names that phones reach the Pi by, such as ["maya.lan"]'),
    ] = ()


class SensorKeys(Struct, frozen=True):
    """Each build has keys of its own. Its first are those that decide how many channels there are."""

    @property
    def channels(self) -> int:
        raise NotImplementedError


class LedKeys(Struct, frozen=True):
    pin: Annotated[Pin | Literal["none"], Meta(description='The data line\'s GPIO number, or "none"')]
    count: Annotated[
        int, Meta(ge=1, le=300, description="Pixels in the chain, with those that light no cell, 1 to 300")
    ]
    order: Annotated[
        str,
        Meta(
            pattern=r"^(rgb|rbg|grb|gbr|brg|bgr)w?$",
            description='The order of the colours: "grb" for a WS2812B, "grbw" for an SK6812 with white',
        ),
    ] = "grb"
    brightness: Annotated[float, Meta(ge=0.01, le=1, description="The most brightness, 0.01 to 1")] = 0.5
    gamma: Annotated[float, Meta(ge=1, le=3, description="Evens out fades: 1 (off) to 3")] = 2.2
    max_milliamps: Annotated[
        int, Meta(ge=1, le=20_000, description="The most current that the chain may draw, up to 20000")
    ] = 900


class ChamberKeys(Struct, frozen=True):
    pin: Annotated[Pin | Literal["none"], Meta(description='The sensor\'s GPIO number, or "none"')] = 17
    active: Annotated[Level, Meta(description='The level while a stone passes: "low" or "high"')] = "low"


ButtonPin = Annotated[Pin | Literal["none"], Meta(description='The button\'s GPIO number, or "none"')]


class ButtonKeys(Struct, frozen=True):
    """In the order of `hw.interfaces.BUTTONS`."""

    east_left: ButtonPin = "none"
    east_gold: ButtonPin = "none"
    east_right: ButtonPin = "none"
    west_left: ButtonPin = "none"
    west_gold: ButtonPin = "none"
    west_right: ButtonPin = "none"
    undo: ButtonPin = "none"


class SoundKeys(Struct, frozen=True):
    buzzer: Annotated[
        Pin | Literal["none"],
        Meta(description='The GPIO number of a piezo buzzer with no oscillator, or "none"'),
    ] = "none"
    speech: Annotated[
        str,
        Meta(
            pattern=r"^(none|[a-z]{2,3}(-[a-z0-9]{1,12}){0,4})\Z",
            description='The language to speak on a loudspeaker, such as "en", "en-us" or "de", or "none"',
        ),
    ] = "none"


Index = Annotated[int, Meta(ge=0)]
CellWires = tuple[Index, Index]
"""A cell's channel and pixel."""


@dataclass(frozen=True)
class Settings:
    path: Path
    build: str
    setup: Setup
    sensors: SensorKeys
    leds: LedKeys
    chamber: ChamberKeys
    buttons: ButtonKeys
    web: WebKeys
    data: Path | None = None
    """None stands for the usual directory."""
    wiring: Mapping[Cell, CellWires] = field(default_factory=dict)
    """Only a kit knows this beforehand."""
    sound: SoundKeys = field(default_factory=SoundKeys)
