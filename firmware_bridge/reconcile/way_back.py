"""The lifts and puts that make the platform match the game again, worked out from where the stones are."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Press
from firmware_bridge.reconcile.hypothesis import Hypothesis
from firmware_bridge.rules import Cell, Platform, Position, Side, Stone
from firmware_bridge.rules.platform import coordinates

Standing = Mapping[Cell, Stone | None]
"""The stones on the platform. None is one whose kind is not known."""
CHAMBER, RESERVE = "chamber", "reserve"


class Fix(NamedTuple):
    do: Literal["lift", "put"]
    cell: Cell
    stone: Stone | None
    source: str | None = None
    """Where the stone to put is, if that is known: `chamber`, `reserve`, or the cell that it stands on."""
    sink: bool = False
    """Whether the stone to lift belongs in the chamber."""

    def is_done_by(self, act: Act) -> bool:
        if isinstance(act, Landing):
            return (self.do, self.cell) == ("put", act.cell) and not act.tapped
        return isinstance(act, Lift) and (self.do, self.cell) == ("lift", act.cell)


def way_back(standing: Standing, wanted: Standing, sources: Mapping[Cell, str | None]) -> tuple[Fix, ...]:
    """Lifts come first, since a wrong stone may stand where a missing one belongs."""
    lifts = [
        Fix("lift", cell, standing[cell]) for cell in sorted(standing) if not _agree(standing, wanted, cell)
    ]
    missing = [cell for cell in sorted(wanted) if not _agree(standing, wanted, cell)]
    astray = {lift.cell for lift in lifts}
    pairs = [(cell, at) for cell in missing for at in sorted(astray) if standing[at] in (None, wanted[cell])]
    found = {cell: source for cell, source in sources.items() if source == CHAMBER or (cell, source) in pairs}
    for cell, at in sorted(pairs, key=lambda pair: math.dist(*map(coordinates, pair))):
        if cell not in found and at not in found.values():
            found[cell] = at
    return (*lifts, *(Fix("put", cell, wanted[cell], found.get(cell)) for cell in missing))


def sources(hypothesis: Hypothesis) -> dict[Cell, str | None]:
    """Where each stone off is thought to be."""
    sunk: dict[Cell, str | None] = {
        off.cell: CHAMBER if off.state == "sunk" else None for off in hypothesis.off
    }
    return sunk | {stray.origin: stray.cell for stray in hypothesis.strays if stray.origin}


def is_turned(platform: Platform, standing: Standing, wanted: Standing) -> bool:
    """Whether the platform would match if it were turned round. One stone alone may simply have moved."""
    if len(wanted) < 2 or len(standing) != len(wanted) or _match(standing, wanted):
        return False
    if None in standing.values():
        # Presence sensors: what was believed of a stone that came back to an occupied cell no longer holds.
        standing = dict.fromkeys(standing)
    return any(_match(standing, turned) for turned in _turns(platform, wanted))


def _match(standing: Standing, wanted: Standing) -> bool:
    return all(_agree(standing, wanted, cell) for cell in {*standing, *wanted})


def _agree(standing: Standing, wanted: Standing, cell: Cell) -> bool:
    stones = (standing.get(cell, ""), wanted.get(cell, ""))
    return all(stone != "" for stone in stones) and (None in stones or stones[0] == stones[1])


def _turns(platform: Platform, stones: Standing) -> Iterator[Standing]:
    right, top = platform.columns - 1, platform.rows - 1
    places = {coordinates(cell): stone for cell, stone in stones.items()}
    yield {platform.find(right - x, top - y) or "": stone for (x, y), stone in places.items()}
    if right == top:
        yield {platform.find(y, right - x) or "": stone for (x, y), stone in places.items()}
        yield {platform.find(top - y, x) or "": stone for (x, y), stone in places.items()}


class Restoration:
    """No sensor sees a stone leave the chamber, so the players are taken to do as they were asked."""

    def __init__(
        self,
        position: Position,
        standing: Standing,
        chamber: Mapping[Stone, int] | None,
        loose: Iterable[Cell] = (),
    ) -> None:
        """`chamber` is None if nobody knows what it holds. `loose` are cells whose stones are in a hand."""
        self.position, self.wanted, self.standing = position, position.board(), dict(standing)
        self.landings: dict[Cell, Landing] = {}  # How each stone came that was not there at first.
        self.presses: dict[Side, Press] = {}
        self.loose = {cell for cell in loose if cell in self.wanted and cell not in standing}
        self._at_first, self._chamber = self._counts(), chamber

    @property
    def chamber(self) -> dict[Stone, int] | None:
        """What it holds by now."""
        if self._chamber is None:
            return None
        counts, chamber = self._counts(), {}
        for stone, wanted in self.position.sunk().items():
            at_first = self._chamber.get(stone, 0)
            left = at_first - (counts[stone] - self._at_first[stone])
            chamber[stone] = sorted((at_first, left, wanted))[1]
        return chamber

    @property
    def is_turned(self) -> bool:
        return is_turned(self.position.setup.platform, self.standing, self.wanted)

    def take(self, act: Act) -> None:
        if isinstance(act, Lift) and act.cell in self.standing:
            self.loose |= {fix.cell for fix in self.fixes() if fix.source == act.cell}
            self.landings.pop(act.cell, None)
            if self.standing.pop(act.cell) == self.wanted.get(act.cell, ""):
                self.loose.add(act.cell)
        elif isinstance(act, Landing) and not act.tapped:
            wanted, self.landings[act.cell] = self.wanted.get(act.cell), act
            stone = wanted if wanted and act.misfit(wanted) < costs.UNLIKE else act.stone
            self.standing[act.cell] = stone
            alike = [cell for cell in sorted(self.loose) if stone in (None, self.wanted[cell])]
            self.loose -= {act.cell} if act.cell in alike else {*alike[:1]}
        elif isinstance(act, Press):
            self.presses[act.side] = act

    def may_be(self, cell: Cell, stone: Stone) -> bool:
        """Whether the stone that stands on the cell can be of this kind."""
        landing = self.landings.get(cell)
        if landing and landing.misfits:
            return landing.misfit(stone) < costs.UNLIKE
        return self.standing[cell] in (None, stone)

    def fixes(self, unless: Collection[Cell] = ()) -> tuple[Fix, ...]:
        return tuple(fix for fix in self._plan()[0] if fix.cell not in unless)

    def spare(self) -> dict[Stone, int]:
        """The stones that must go from the chamber to their reserves, or the other way if negative."""
        return {stone: count for stone, count in self._plan()[1].items() if count}

    def _plan(self) -> tuple[list[Fix], Counter[Stone]]:
        fixes, chamber, spare = [*way_back(self.standing, self.wanted, {})], self.chamber, Counter[Stone]()
        if chamber is None:
            return fixes, spare
        spare.update(chamber)
        spare.subtract(self.position.sunk())
        moved = {fix.source for fix in fixes}
        for index, fix in enumerate(fixes):
            stone = fix.stone or ""
            if fix.do == "lift" and fix.cell not in moved and spare[stone] < 0:
                fixes[index] = fix._replace(sink=True)
                spare[stone] += 1
            elif fix.do == "put" and not (fix.source or fix.cell in self.loose):
                fixes[index] = fix._replace(source=CHAMBER if spare[stone] > 0 else RESERVE)
                spare[stone] -= spare[stone] > 0
        return fixes, spare

    def _counts(self) -> Counter[Stone | None]:
        return Counter([*self.standing.values(), *(self.wanted[cell] for cell in self.loose)])
