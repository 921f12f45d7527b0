"""Cells that are not being read, until their sensors are well."""

import math
from collections.abc import Iterable, Mapping

from firmware_bridge.message import Message
from firmware_bridge.reconcile.expectation import Ruling
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.rules import GOLD, Cell, Game, Move, Side, Stone
from firmware_bridge.sensing import Cells

_MOST_TO_PLAY_AROUND = 2
_A_MULTIPLEXERS_WORTH = 8
_PROBATION = 5.0
"""A sensor is well if it agrees with the game this long after a change. If not, it has to change again."""


class IgnoredCells:
    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        self.cells = frozenset(cells)
        self._changed: dict[Cell, float] = {}
        self._broken: frozenset[Cell] = frozenset()
        self.unsure: set[Cell] = set()
        """Cells that may hold gold or have a broken wire, until the players say which, or play on."""
        self._gold: set[Cell] = set()
        self._maybe_gold = self._was_unsure = frozenset[Cell]()
        self._turns = 0

    def outage(self, sensors: Cells, cells: int) -> Message | None:
        """Why there can be no play with the sensors as they are, or None if the table can go on."""
        broken = sorted(sensors.broken - self.unsure - self._gold)
        if len(broken) <= _MOST_TO_PLAY_AROUND:
            return Message("sensors.moved") if sensors.lost else None
        if len(broken) == cells:
            return Message("sensors.all_dead")
        if len(broken) >= _A_MULTIPLEXERS_WORTH:
            return Message("sensors.multiplexer_dead", n=len(broken), cells=broken[:3])
        return Message("sensors.several_broken", cells=broken)

    def follow_doubts(self, maybe_gold: frozenset[Cell], game: Game) -> list[Cell]:
        """Gives the cells that hold gold, by the players' word, once none is left to ask about."""
        self._gold |= {cell for cell in self.unsure if game.position.stone_at(cell) == GOLD}
        if len(game.moves) > self._turns and isinstance(game.moves[-1], Move):
            self.unsure.clear()
        new = maybe_gold - self._maybe_gold - self.cells
        self.unsure = ((self.unsure | new) & maybe_gold) - self._gold
        self._maybe_gold, self._gold, self._turns = maybe_gold, self._gold & maybe_gold, len(game.moves)
        self.add(self.unsure)
        return [] if self.unsure else sorted(self._gold)

    def answer(self, cell: Cell, *, gold: bool) -> None:
        self.unsure.discard(cell)
        if gold:
            self._gold.add(cell)

    def question(self, side: Side) -> Question | None:
        if not self.unsure:
            return None
        cell = min(self.unsure)
        yes = Option(Message("sensors.gold_stands", cell=cell), Ruling(), GOLD)
        no = Option(Message("option.no_stone", cell=cell), Ruling())
        return Question(Message("sensors.gold_or_wire", cell=cell), (yes, no), (cell,), (0.0, cell), side)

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
        denied = self._was_unsure & self._maybe_gold
        new = sorted(broken - self.unsure - self._gold - (self.cells - denied))
        self._broken, self._was_unsure = broken, frozenset(self.unsure)
        self.add(new)
        return Message("sensors.broken", cells=new, n=len(new)) if new else None

    @property
    def on_probation(self) -> bool:
        return bool(self._changed)

    @property
    def needs_watching(self) -> bool:
        """Whether any reading may settle something."""
        return bool(self._changed or self.unsure)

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
