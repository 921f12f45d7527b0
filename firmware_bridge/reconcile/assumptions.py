"""What a hypothesis has to assume to play a turn, and what it has to leave in doubt."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.costs import Cost
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.hypothesis import Doubt, Hypothesis, Off, Turn
from firmware_bridge.reconcile.running_costs import is_lost, may_be_moved_on
from firmware_bridge.rules import GOLD, other

Assumed = Iterator[tuple[Cost, float]]
"""Rows of the table of costs, each with the time that sets its price."""


def assumptions(hypothesis: Hypothesis, turn: Turn, now: float) -> Assumed:
    """`hypothesis` is as it was before the turn."""
    if turn.landing in hypothesis.strays:  # Or else it is a second thought.
        yield from _timing(hypothesis, turn, now)
    yield from _stone(hypothesis, turn)
    for off in hypothesis.off:
        if off.cell != turn.move.origin:
            yield from _while_off(off, hypothesis, turn)
    if turn.move.stone:
        yield from _after_removals(hypothesis, turn)
    theirs = hypothesis.press_by(other(turn.position.turn))
    if theirs and 0 < turn.landing.t - theirs.t <= costs.PRESSED_EARLY_BY:
        yield costs.PRESSED_EARLY, 0


def _timing(hypothesis: Hypothesis, turn: Turn, now: float) -> Assumed:
    """How the landing follows the last turn, and the lift of its own stone."""
    last, t, origin = hypothesis.last, turn.landing.t, hypothesis.off_from(turn.move.origin)
    yield costs.TURN, 0
    since = origin.lifted if origin else t
    if any(
        stray.t < t - costs.FAULT_AFTER or since < stray.t < t - costs.PROMPTLY for stray in hypothesis.strays
    ):
        yield costs.PAST_A_FAULT, 0
    if t < last.landing.t:
        yield costs.OUT_OF_ORDER, last.landing.t - t
    elif now > t:
        yield costs.LATE, 0
    elif turn.move.origin != last.move.target:
        yield costs.QUICK_REPLY, t - last.landing.t
    elif turn.move.origin in hypothesis.unnamed():
        yield costs.STEPPED_UNNAMED, t - last.landing.t
    if origin and t - origin.lifted < costs.SLID and may_be_moved_on(origin, last):
        yield costs.SHOVED, t - last.landing.t
    if origin and (origin.state in ("sunk", "knocked") or is_lost(origin, last)):
        yield costs.STRAY_PULSE if origin.state == "sunk" else costs.IN_AN_UPSET, 0


def _stone(hypothesis: Hypothesis, turn: Turn) -> Assumed:
    """How well the sensors and the press bear out the stone that was played."""
    landing, move = turn.landing, turn.move
    yield costs.wrong_kind(landing.misfit(turn.after.stone_at(landing.cell) or "")), 0
    if turn.press and turn.press.stone != move.stone:
        yield costs.WASTED_PRESS, 0
    if move.origin in landing.unread and not hypothesis.off_from(move.origin):
        yield costs.UNSEEN_ORIGIN, 0


def _while_off(off: Off, hypothesis: Hypothesis, turn: Turn) -> Assumed:
    """Another stone was off as this one landed."""
    seconds, near = turn.landing.t - off.lifted, off.cell in turn.after.setup.reach[turn.move.target]
    # With one kind left no name is asked for, so to a switch any stone passes for a new one.
    passes = not (turn.press or turn.landing.misfits or off in turn.removed) and _one_kind_left(turn)
    alike = turn.move.stone and (passes or off.stone == turn.move.stone) and off.state != "sunk"
    if off not in turn.removed and off.state in ("knocked", "unseen"):
        yield costs.IN_AN_UPSET, 0
    elif seconds < costs.AT_ONCE:
        return
    elif off in turn.removed:
        yield costs.VICTIM_FIRST, seconds
        if (origin := hypothesis.off_from(turn.move.origin)) and off.lifted < origin.lifted:
            yield costs.MOVER_SECOND, 0
    else:
        like = costs.LIKE_STONE_NEAR if near else costs.LIKE_STONE_OFF
        yield like if alike else costs.OTHER_STONE_OFF, seconds
        if may_be_moved_on(off, hypothesis.last):
            yield costs.JUST_PLAYED_IN_HAND, 0
    if alike and near and not turn.press:
        yield costs.LIKE_NEIGHBOUR, 0


def _after_removals(hypothesis: Hypothesis, turn: Turn) -> Assumed:
    """A placed stone may be one that the last turn seemed to remove, unless the chamber has that."""
    landing, platform = turn.landing, turn.after.setup.platform
    for gone in hypothesis.removed():
        if gone.state == "held" and (gone.stone == turn.move.stone or not (turn.press or landing.misfits)):
            if gone.cell == landing.cell:
                yield costs.RETAKE, 0 if landing.unseen else landing.t - gone.lifted
            elif gone.cell in platform.beside(landing.cell) and not turn.press:
                yield costs.BESIDE, landing.t - gone.lifted


def doubt_about(hypothesis: Hypothesis, turn: Turn, known: Known) -> Doubt | None:
    if turn.move.stone and not turn.landing.misfits and (why := _doubt_about_name(hypothesis, turn, known)):
        return Doubt(why, turn, turn.landing.cell)
    if turn.landing.shaky:
        return Doubt(costs.UNSURE, turn, turn.landing.cell)
    origin, off = turn.move.origin, hypothesis.off_from(turn.move.origin)
    if origin and (not off or off.shaky):
        return Doubt(costs.UNSURE, turn, origin)
    room = any(not turn.position.stone_at(cell) for cell in turn.landing.unread)
    return Doubt(costs.UNSURE_SIDE, turn, turn.landing.cell) if room and not is_plainly_theirs(turn) else None


def is_plainly_theirs(turn: Turn) -> bool:
    """Whether the turn shows whose it is: by its stone's colour, or by the button that named it."""
    if turn.move.origin or turn.landing.misfits:
        return turn.after.stone_at(turn.move.target) != GOLD
    return turn.press is not None


def _doubt_about_name(hypothesis: Hypothesis, turn: Turn, known: Known) -> Cost | None:
    t, side, expected = turn.landing.t, turn.position.turn, known.expected
    theirs = hypothesis.press_by(other(side))
    if press := turn.press:
        # The other side's press just before the landing is only early, unless a stone may have gone unseen.
        wary = expected.ignored or t - press.t > costs.RENAME_FOR
        return costs.CROSSED if theirs and press.t < theirs.t < t - (0 if wary else costs.PROMPTLY) else None
    needs_no_name = _one_kind_left(turn) and not expected.linear
    if needs_no_name or known.permitted_after(hypothesis.last):
        return None
    if theirs and theirs.t < t:
        return costs.NAMED_BY_OTHER
    in_hand = any(off.state != "sunk" for off in hypothesis.off)
    return costs.UNNAMED_IN_HAND if in_hand else costs.UNNAMED


def _one_kind_left(turn: Turn) -> bool:
    return sum(map(bool, turn.position.reserve(turn.position.turn).values())) == 1
