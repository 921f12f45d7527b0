"""The way to a position, while the platform is not the game's. It is worked out from where the stones are."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Press
from firmware_bridge.reconcile.way_back import CHAMBER, RESERVE, Fix, Standing, is_turned, way_back
from firmware_bridge.rules import Cell, Position, Side, Stone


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
