"""What a hypothesis has not explained yet: what that costs as time goes by, and when it becomes a fault."""

import math
from functools import lru_cache
from typing import NamedTuple

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.costs import Cost
from firmware_bridge.reconcile.expectation import Known, role_of
from firmware_bridge.reconcile.hypothesis import Hypothesis, Off, Turn
from firmware_bridge.rules import GOLD, Cell, Claim, Position

coding_moves = lru_cache(maxsize=64)(Position.coding_moves)


class RunningCost(NamedTuple):
    cost: Cost
    since: float
    cell: Cell = ""
    fault_after: float = math.inf


def running_costs(hypothesis: Hypothesis, known: Known) -> list[RunningCost]:
    last, strays = hypothesis.last, hypothesis.strays
    # A stone that was lifted first stays in the hand until the turn's own stone is down.
    found = [RunningCost(costs.PULSE_OWED, max(off.lifted, last.landing.t)) for off in hypothesis.owed]
    found += [RunningCost(doubt.why, doubt.turn.landing.t, doubt.cell) for doubt in hypothesis.doubts]
    found += [running_cost_of(off, hypothesis) for off in hypothesis.in_hand()]
    for stray in strays:
        cost = costs.STRAY if known.permits(stray.key, role_of(stray)) else costs.DENIED
        found.append(RunningCost(cost, stray.t, stray.cell, costs.FAULT_AFTER))
    if last.due and not hypothesis.off:
        found.append(RunningCost(costs.REMOVAL_DUE, last.landing.t))
    names = [press for press in hypothesis.presses if strays and press.t < strays[-1].t]
    for press in hypothesis.presses:
        if press not in names[-1:]:
            waiting = costs.PRESS_WAITING if press.side == last.after.turn else costs.PRESSED_EARLY
            in_turn = not last.due and (waiting is costs.PRESS_WAITING or strays)
            found.append(RunningCost(waiting if in_turn else costs.PRESS_OUT_OF_TURN, press.t))
    return found


def running_cost_of(off: Off, hypothesis: Hypothesis) -> RunningCost:
    last, cell = hypothesis.last, off.cell
    since = max(off.lifted, last.landing.t)
    if off.state == "knocked":
        return RunningCost(costs.KNOCKED, off.lifted, cell, costs.FAULT_AFTER)
    if off.lifted < last.landing.t and any(cell in claim.removable for claim in second_claims(last)):
        since += costs.RENAME_FOR - costs.FAULT_AFTER  # The turn may yet earn it.
    if is_lost(off, last):
        return RunningCost(costs.MISSING, since, cell, costs.FAULT_AFTER)
    if off is held(hypothesis):
        if off.state == "sunk":
            return RunningCost(costs.IN_THE_CHAMBER, since, cell, costs.FAULT_AFTER)
        if off.stone == GOLD and off.lifted < last.landing.t:
            return RunningCost(costs.HELD_OR_TAKEN, since, cell, costs.VICTIM_FIRST_FOR)
        return RunningCost(
            costs.TAKEN_ITSELF if cell == last.move.target and _may_be_a_step(last) else costs.HELD,
            since,
            cell,
        )
    cost = costs.JUST_PLAYED_OFF if may_be_moved_on(off, last) else costs.MISSING
    if not last.due and any(cell in claim.removable for _, claim in coding_moves(last.after)):
        cost = costs.VICTIM_HELD
    return RunningCost(cost, since, cell, cost.next_step(0))


def held(hypothesis: Hypothesis) -> Off | None:
    """The one stone that the mover may be thinking with: their own before gold, which may be a victim."""
    last = hypothesis.last
    own = () if last.due else last.after.setup.code(last.after.turn)
    theirs = [off for off in hypothesis.in_hand() if off.stone in own and off.state in ("held", "sunk")]
    since = hypothesis.strays[-1].t - costs.FAULT_AFTER if hypothesis.strays else -math.inf
    return min((off for off in theirs if off.lifted > since), key=lambda off: off.stone == GOLD, default=None)


def _may_be_a_step(turn: Turn) -> bool:
    """Placing gold, and taking gold beside it that was lifted first, looks just like a step."""
    beside = turn.after.setup.reach[turn.move.target] if turn.move.stone == GOLD and not turn.press else ()
    return any(
        off.stone == GOLD and off.cell in beside and off.lifted < turn.landing.t for off in turn.removed
    )


def is_lost(off: Off, turn: Turn | None) -> bool:
    """Whether it stayed away over that turn, which had nothing to do with it."""
    return turn is not None and off.state != "knocked" and off.lifted < turn.landing.t - costs.FAULT_AFTER


def second_claims(turn: Turn) -> list[Claim]:
    """The codes that a turn without one would make, if its stone were renamed or moved on."""
    free, named = turn.after.setup.touch == "free", turn.press and not turn.landing.misfits
    return [
        claim
        for move, claim in (() if turn.claim.due else coding_moves(turn.position))
        if (free and move.piece == turn.move.piece) or (named and move.cells == turn.move.removing().cells)
    ]


def may_be_moved_on(off: Off, turn: Turn) -> bool:
    in_time = off.cell == turn.move.target and off.lifted - turn.began <= costs.SECOND_THOUGHTS_FOR
    return in_time and off.state == "held" and turn.after.setup.touch == "free"
