"""Cells that are not being read, until their sensors are well."""

import math
from collections.abc import Collection, Iterable, Mapping

from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing import Cells

_MOST_TO_PLAY_AROUND = 2
_A_MULTIPLEXERS_WORTH = 8
_PROBATION = 5.0
"""A sensor is well if it agrees with the game this long after a change. If not, it has to change again."""


def outage(broken: Collection[Cell], cells: int) -> Message | None:
    """Why there can be no play with these sensors broken, or None if the table can do without them."""
    if len(broken) <= _MOST_TO_PLAY_AROUND:
        return None
    if len(broken) == cells:
        return Message("sensors.all_dead")
    if len(broken) >= _A_MULTIPLEXERS_WORTH:
        return Message("sensors.multiplexer_dead", n=len(broken), cells=sorted(broken)[:3])
    return Message("sensors.several_broken", cells=sorted(broken))


class IgnoredCells:
    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        self.cells = frozenset(cells)
        self._changed: dict[Cell, float] = {}
        self._broken: frozenset[Cell] = frozenset()

    def add(self, cells: Iterable[Cell]) -> None:
        self.cells |= frozenset(cells)

    def discard(self, cell: Cell) -> None:
        self.cells -= {cell}
        self._changed.pop(cell, None)

    def changed(self, t: float, cell: Cell) -> None:
        self._changed[cell] = t

    def set_aside(self, now: float, broken: frozenset[Cell]) -> Message | None:
        """Ignores the cells that are broken now, and gives the news of any that were still being read."""
        for cell in (self._broken - broken) & self.cells:
            self.changed(now, cell)
        for cell in broken:
            self._changed.pop(cell, None)
        self._broken, new = broken, sorted(broken - self.cells)
        self.add(new)
        return Message("sensors.broken", cells=new, n=len(new)) if new else None

    @property
    def on_probation(self) -> bool:
        return bool(self._changed)

    def deadline(self, now: float) -> float:
        return min((t + _PROBATION for t in self._changed.values() if t + _PROBATION > now), default=math.inf)

    def well(self, now: float, sensors: Cells, wanted: Mapping[Cell, Stone]) -> list[Cell]:
        """Ends the probations that are over, and gives the cells that have passed theirs."""
        over = [cell for cell, t in self._changed.items() if now >= t + _PROBATION]
        over = sorted(set(over) - sensors.doubtful)
        for cell in over:
            # A switch that has stuck changed too, and the game will agree with it sooner or later.
            del self._changed[cell]
        return [cell for cell in over if sensors.sees(cell, wanted.get(cell))]
