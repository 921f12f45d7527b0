"""What an empty platform reads, and what is wrong with the sensors that look odd on one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean, median
from typing import Any, Literal, get_args

from firmware_bridge.builds.common.build import Build
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell
from hw.multiplexers import FULL_SCALE, RAIL

MOST_NOISE = 20
"""Counts from lowest to highest."""
_MOST_OFFSET = 70
"""Sensors of one kind rest closer together than this."""
_SAME_SENSOR = 1.5
"""Two averages of one sensor's readings differ by less than this."""
_ENOUGH_PAIRS = 6

Fault = Literal["grounded", "at_supply", "noisy", "offset", "closed"]


@dataclass(frozen=True)
class RestingLevels:
    """By channel."""

    level: tuple[float, ...]
    noise: tuple[int, ...]
    linear: bool

    @classmethod
    def of(cls, scans: Sequence[Sequence[int]], *, linear: bool) -> "RestingLevels":
        channels = list(zip(*scans, strict=True))
        return cls(tuple(map(fmean, channels)), tuple(max(seen) - min(seen) for seen in channels), linear)

    def faults(self) -> dict[int, Fault]:
        if not self.linear:
            return {channel: "closed" for channel, level in enumerate(self.level) if level}
        between = [level for level in self.level if RAIL < level < FULL_SCALE - RAIL]
        usual = median(between) if between else 0
        faults: dict[int, Fault] = {}
        for channel, (level, noise) in enumerate(zip(self.level, self.noise, strict=True)):
            if level not in between:
                faults[channel] = "grounded" if level <= RAIL else "at_supply"
            elif noise > MOST_NOISE:
                faults[channel] = "noisy"
            elif abs(level - usual) > _MOST_OFFSET:
                faults[channel] = "offset"
        return faults

    def open_address_line(self, build: Build[Any]) -> Message | None:
        """With a select wire open, every two channels that only it tells apart read the same sensor."""
        lines = build.address_lines()
        twinned = [line for bit, line in enumerate(lines) if self._are_twins(1 << bit)]
        # Sensors that all read alike say nothing about any wire.
        return Message("rest.open_select", wires=twinned) if 0 < len(twinned) < len(lines) else None

    def _are_twins(self, mask: int) -> bool:
        pairs = [(level, self.level[n | mask]) for n, level in enumerate(self.level) if not n & mask]
        live = [pair for pair in pairs if any(RAIL < level < FULL_SCALE - RAIL for level in pair)]
        return len(live) >= _ENOUGH_PAIRS and all(abs(one - other) < _SAME_SENSOR for one, other in live)


def problems_at_rest(build: Build[Any], rest: RestingLevels, cells: Mapping[int, Cell]) -> list[Message]:
    """`cells` has the channels that are known to serve one."""
    if open_line := rest.open_address_line(build):
        return [open_line]
    faults, needed = rest.faults(), len(build.settings.setup.platform.cells)
    known = {channel: fault for channel, fault in faults.items() if channel in cells}
    if known or len(cells) >= needed:
        return list(_explained(build, known, cells))
    sound = [channel for channel in range(len(rest.level)) if channel not in faults]
    if len(sound) >= needed:
        return []  # As far as can be told, the odd ones are unused inputs.
    # An input that is not wired yet is no fault of its own.
    odd = {channel: fault for channel, fault in faults.items() if fault != "grounded"}
    if len(sound) + len(odd) >= needed > len(odd) * 2:
        return list(_explained(build, odd, {}))
    count = Message("rest.so_far", n=len(sound), needed=needed, inputs=_runs(build, sound))
    return [
        count if sound else Message("rest.none"),
        *_dead_multiplexers(build, faults),
        *_explained(build, odd, {}),
    ]


def _dead_multiplexers(build: Build[Any], faults: Mapping[int, Fault]) -> Iterator[Message]:
    size = 1 << len(build.address_lines())
    for first in range(0, build.settings.sensors.channels, size) if size > 1 else ():
        if all(faults.get(channel) == "grounded" for channel in range(first, first + size)):
            yield Message("rest.dead_multiplexer", number=first // size + 1)


def _explained(
    build: Build[Any], faults: Mapping[int, Fault], cells: Mapping[int, Cell]
) -> Iterator[Message]:
    dead = list(_dead_multiplexers(build, faults))
    yield from dead
    for fault in (fault for fault in get_args(Fault) if fault in faults.values()):
        channels = [channel for channel in faults if faults[channel] == fault]
        named = [f"{cells[n]} ({build.channel_name(n)})" for n in channels if n in cells]
        if not (dead and fault == "grounded"):
            yield Message(f"rest.{fault}", inputs=named or _runs(build, channels))


def _runs(build: Build[Any], channels: Iterable[int]) -> list[str]:
    """Such as M1.C0-M1.C4, so that a list of many stays short."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(channels), lambda pair: pair[1] - pair[0])]
    return ["\u2013".join(dict.fromkeys(build.channel_name(n) for n in (run[0], run[-1]))) for run in runs]
