"""The lifts and puts that make the platform match the game again, and where each missing stone is."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from firmware_bridge.reconcile.acts import Act, Landing, Lift
from firmware_bridge.reconcile.reading import Reading
from firmware_bridge.rules import Cell, Platform, Stone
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


def sources(reading: Reading) -> dict[Cell, str | None]:
    """Where each stone off is thought to be."""
    sunk: dict[Cell, str | None] = {off.cell: CHAMBER if off.state == "sunk" else None for off in reading.off}
    return sunk | {stray.origin: stray.cell for stray in reading.strays if stray.origin}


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
