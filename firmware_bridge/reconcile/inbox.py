"""Puts acts in their true order. A landing is known only once it has rested, so later acts wait."""

import math
from collections.abc import Collection, Iterable
from typing import TypeGuard

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Look, Pulse
from firmware_bridge.rules import Cell
from firmware_bridge.sensing import Change, Glimpsed, Landed, Lifted, Passed, Stirred, Touched

_FIRST_SCANS = 0.08
"""Seconds. A stone that shows so soon after readings begin was there before them."""


class Inbox:
    def __init__(self) -> None:
        self._touches: dict[Cell, float] = {}  # Since when a stone is on or above each, and not at rest.
        self.leaving: dict[Cell, float] = {}  # Since when a stone is moving that is not known to be lifted.
        self._glimpses: dict[Cell, Landing] = {}
        self._resumed = self._pulsed = -math.inf
        self._waiting: list[Act] = []
        self._recent: list[Lift | Landing] = []

    def observe(self, change: Change, *, unseen: bool = False) -> None:
        t, cell = change.t, change.cell
        if isinstance(change, Glimpsed):
            self._glimpses[cell] = Landing(t, cell, change.misfits)
            return
        touched = self._touches.pop(cell, t)
        self._glimpses.pop(cell, None)
        match change:
            case Stirred(moving=True):
                self.leaving[cell] = t
            case Passed(tap=Landed() as tap):
                self.add(Landing(tap.t, cell, tap.misfits, tapped=t))
            case Stirred():
                self.leaving.pop(cell, None)
            case Touched():
                self._touches[cell] = t
            case Lifted():
                self.leaving[cell] = t
                self.add(Lift(t, cell, unseen or t <= self._resumed))
            case Landed(misfits=misfits):
                unseen = unseen or touched <= self._resumed + _FIRST_SCANS
                self.add(Landing(t, cell, misfits, unseen))

    def resume(self, t: float) -> None:
        self._touches, self._glimpses, self.leaving, self._resumed = {}, {}, {}, t
        self.add(Look(t, resumed=True))

    def disregard(self, cells: Collection[Cell]) -> None:
        self._touches = {cell: t for cell, t in self._touches.items() if cell not in cells}
        self.leaving = {cell: t for cell, t in self.leaving.items() if cell not in cells}
        self._waiting = [act for act in self._waiting if getattr(act, "cell", None) not in cells]

    def pulse(self, t: float) -> None:
        if t - self._pulsed > costs.ONE_PULSE:
            self.add(Pulse(t))
            self._pulsed = t

    def add(self, act: Act) -> None:
        self._waiting = sorted([*self._waiting, act], key=_place)

    def ahead(self) -> list[Act]:
        """The acts that are still to be read, if the stones that have stopped stay where they are."""
        glimpses = (landing for cell, landing in self._glimpses.items() if cell in self._touches)
        return sorted([*self._waiting, *glimpses], key=_place)

    def settling_since(self, unreliable: Collection[Cell] = (), strays: Iterable[Landing] = ()) -> float:
        """Timers stand still from here on, since what is settling may explain everything."""
        moments = [t for cell, t in self._touches.items() if cell not in unreliable]
        moments += [self.leaving.get(stray.cell, math.inf) for stray in strays]
        return min([*moments, *(act.t for act in self._waiting)], default=math.inf)

    @property
    def deadline(self) -> float:
        if not self._waiting:
            return math.inf
        act = self._waiting[0]
        if isinstance(act, Pulse) and not any(t <= act.t for t in self._touches.values()):
            # A short chute is quicker than the news of the lift.
            leaving = any(abs(act.t - t) < costs.OVERLAP for t in self.leaving.values())
            return act.t + (costs.OVERLAP if leaving else costs.AT_ONCE)
        held_up = any(t <= _place(act) + costs.TOGETHER for t in self._touches.values())
        return act.t + held_up * costs.LONGEST_WAIT

    def next(self, now: float) -> Act | None:
        act = self._waiting.pop(0) if self._waiting and self.deadline <= now else None
        if isinstance(act, Lift):
            self.leaving.pop(act.cell, None)
        if not _is_move(act):
            return act
        self._recent = [other for other in self._recent if act.t - other.t < 1] + [act]
        alike = [it for it in (*self._recent, *self._waiting) if _is_move(it) and type(it) is type(act)]
        company = {other.cell for other in alike if abs(other.t - act.t) <= costs.TOGETHER} - {act.cell}
        return act._replace(company=tuple(company))


def _place(act: Act) -> float:
    """A stone that is slid may reach its new cell before it leaves the old one, so lifts go first."""
    return act.t - costs.OVERLAP if isinstance(act, Lift) and not act.unseen else act.t


def _is_move(act: Act | None) -> TypeGuard[Lift | Landing]:
    """Whether a stone came or went. Only such acts at the same moment may be an upset."""
    return isinstance(act, Lift) or (isinstance(act, Landing) and not act.tapped)
