"""Talks the players along the way back, one stone at a time."""

from collections.abc import Collection, Sequence

from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.way_back import Fix, Restoration
from firmware_bridge.rules import GOLD, SIDES, Cell, Position
from firmware_bridge.table.words import reserve_told


def next_step(fixes: Sequence[Fix]) -> Message | None:
    """What to do first, and how much is left after it."""
    if not fixes:
        return None
    first, *rest = _steps(fixes)
    return together(first, Message("fix.left", n=len(rest)) if rest else None)


def errands(way: Restoration, ignored: Collection[Cell], start: Position) -> Message | None:
    """The part of a way back from `start` that no sensor sees: on ignored cells, and off the platform."""
    parts = _steps([fix for fix in way.fixes() if fix.cell in ignored or fix.source in ignored])
    for stone, count in way.spare().items():
        key, side = "fix.to_reserve" if count > 0 else "fix.to_chamber", way.position.setup.owner(stone)
        parts.append(Message(key, n=abs(count), stone=stone, side=side))
    # The steps do not say whose reserve a gold stone belongs to.
    if all(start.reserve(side)[GOLD] != way.position.reserve(side)[GOLD] for side in SIDES):
        parts += [reserve_told(way.position, side) for side in SIDES]
    return together(*parts) if parts else None


class Guide:
    """Remembers what was last asked for, so that each step is said once."""

    def __init__(self) -> None:
        self._told: Message | None = None
        self._errand: Message | None = None

    def begin(self, fixes: Sequence[Fix], errand: Message | None = None) -> Message | None:
        """The first step of a way back, and the `errand` that no sensor will see done."""
        self._told, self._errand = next_step(fixes), errand
        return together(self._told, errand) if self._told or errand else None

    def follow(self, fixes: Sequence[Fix]) -> Message | None:
        """The next step, if it is a new one."""
        step, told = next_step(fixes), self._told
        self._told = step or told
        return step if step != told else None

    def end(self) -> Message | None:
        """Says that all is right, if anything had been asked for."""
        told, errand = self._told, self._errand
        self._told = self._errand = None
        return together(Message("fix.all_right"), errand) if told else None


def _steps(fixes: Sequence[Fix]) -> list[Message]:
    """A lift and the put of the same stone are one step, as soon as its cell is free."""
    lifts = {fix.cell: fix for fix in fixes if fix.do == "lift"}
    puts = [fix for fix in fixes if fix.do == "put"]
    bound_for = {fix.source: fix for fix in puts if fix.source in lifts}
    steps = []
    while lifts:
        unblocked = (cell for cell in lifts if cell not in bound_for or bound_for[cell].cell not in lifts)
        lift = lifts.pop(next(unblocked, next(iter(lifts))))
        if (put := bound_for.get(lift.cell)) and put.cell not in lifts:
            puts.remove(put)
            steps.append(Message("fix.move", stone=put.stone, origin=lift.cell, cell=put.cell))
        else:
            steps.append(Message("fix.sink" if lift.sink else "fix.lift", stone=lift.stone, cell=lift.cell))
    keys = {"chamber": "fix.from_chamber", "reserve": "fix.from_reserve"}
    return steps + [
        Message(keys.get(put.source or "", "fix.put"), stone=put.stone, cell=put.cell) for put in puts
    ]
