"""What the reconciler tells the table."""

from typing import NamedTuple

from firmware_bridge.message import Message
from firmware_bridge.reconcile.acts import Press
from firmware_bridge.reconcile.faults import Fault
from firmware_bridge.reconcile.questions import Question
from firmware_bridge.reconcile.way_back import Fix
from firmware_bridge.rules import Cell, Claim, Move


class Coded(NamedTuple):
    move: Move
    claim: Claim


class Finished(NamedTuple):
    move: Move
    corrected: bool  # It takes the place of a turn that was announced.
    gold_sunk: bool  # Gold that was taken seems to have gone into the chamber.


class Reread(NamedTuple):
    turns: int  # So many finished turns were not what was played, and are taken back.
    reason: Message


class TooLate(NamedTuple):
    press: Press  # It would have renamed the stone, had it come sooner. The same press again does.
    cell: Cell


class Stuck(NamedTuple):
    cells: tuple[Cell, ...]  # Their switches closed with no stone on them.


class TidiedAway(NamedTuple):
    t: float  # By then the platform had been emptied, and the next game had begun on it.


Verdict = Coded | Finished | Reread | TooLate | Stuck | TidiedAway | Question | Fault


class Status(NamedTuple):
    """How the unfinished turn stands, for the lights and the words."""

    claim: Claim | None = None  # The codes whose removals are due.
    removed: tuple[Cell, ...] = ()  # The stones that are off for them, though not yet for good.
    forbidden: tuple[Cell, ...] = ()  # Stones that were lifted for them, and may not be removed.
    steps: tuple[Cell, ...] = ()  # Where the stone in the hand may go.
    unnamed: Cell | None = None  # A stone that has landed, and waits for its name.
    question: Question | None = None
    fault: Fault | None = None
    restoring: tuple[Fix, ...] | None = None  # What is left to do after an undo or between games.
    foreseen: tuple[Cell, ...] = ()  # The code that a stone makes if it stays where it has just stopped.

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return self.fault.fixes if self.fault else self.restoring or ()

    @property
    def due(self) -> int:
        return self.claim.due - len(self.removed) if self.claim else 0
