"""What the reconciler tells the table: its verdicts, and how the unfinished turn stands."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from firmware_bridge.message import Message
from firmware_bridge.reconcile.acts import Act, Landing, Press
from firmware_bridge.reconcile.beam import Beam
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.faults import Fault
from firmware_bridge.reconcile.hypothesis import Hypothesis, Turn
from firmware_bridge.reconcile.questions import Question
from firmware_bridge.reconcile.running_costs import held, may_be_moved_on
from firmware_bridge.reconcile.way_back import Fix
from firmware_bridge.rules import Cell, Claim, Move
from firmware_bridge.rules.objections import landing_objection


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


def status_of(hypothesis: Hypothesis, coded: Turn | None, leaving: Collection[Cell], known: Known) -> Status:
    turn = coded and hypothesis.last.back_to(coded.number)
    lifted = [off for off in hypothesis.off if off.state in ("held", "sunk")] if turn and turn.due else []
    return Status(
        turn.claim if turn else None,
        turn.move.removals if turn else (),
        tuple(
            it.cell
            for it in lifted
            if turn and not (it.cell in turn.claim.removable or may_be_moved_on(it, turn))
        ),
        _steps(hypothesis, leaving, known),
        next(iter(hypothesis.unnamed()), None),
    )


def foreseen(hypothesis: Hypothesis, acts: Sequence[Act], told: Turn, known: Known) -> tuple[Cell, ...]:
    """The cells of a code that is not announced yet, and would lead once these acts were read."""
    if landings := [act for act in acts if isinstance(act, Landing) and not act.tapped]:
        if any(landing.unseen or known.distrusts(landing.cell) for landing in landings):
            return ()
        beam = Beam(hypothesis, known)
        beam.unread.extend(acts)
        beam.work()
        hypothesis = beam.ranked(acts[-1].t)[0].hypothesis
    last = hypothesis.last
    new = last.number >= told.number and last.landing.t > told.landing.t
    return (
        last.claim.cells if new and not (hypothesis.doubts or hypothesis.off_from(last.move.target)) else ()
    )


def _steps(hypothesis: Hypothesis, leaving: Collection[Cell], known: Known) -> tuple[Cell, ...]:
    """Where the stone in the hand may go. One that has only begun to move is enough."""
    position, permitted, in_hand = (
        hypothesis.last.after,
        known.permitted_after(hypothesis.last),
        held(hypothesis),
    )
    origin = in_hand.cell if in_hand else next(iter(leaving)) if len(leaving) == 1 else None
    if (
        not origin
        or hypothesis.last.due
        or hypothesis.strays
        or any(off.state == "knocked" for off in hypothesis.off)
    ):
        return ()
    steps = [Move(None, origin, cell) for cell in position.setup.reach[origin]]
    allowed = steps if permitted is None else [move.removing() for move in permitted]
    return tuple(step.target for step in steps if step in allowed and not landing_objection(position, step))
