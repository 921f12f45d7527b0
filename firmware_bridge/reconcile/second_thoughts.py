"""Until the other side begins, the last turn can still change: its stone is moved on, or renamed."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Landing, Press
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.hypothesis import Hypothesis
from firmware_bridge.reconcile.running_costs import may_be_moved_on
from firmware_bridge.reconcile.turns import moves, play, start
from firmware_bridge.rules import Move


def moved_on(hypothesis: Hypothesis, landing: Landing, known: Known) -> Iterator[Hypothesis]:
    last = hypothesis.last
    off = hypothesis.off_from(last.move.target)
    if not (off and may_be_moved_on(off, last) and off in hypothesis.in_hand()):
        return
    until = off.lifted - costs.PROMPTLY
    removal_made = any(last.began + costs.OVERLAP < gone.lifted < until for gone in last.removed)
    if removal_made or landing.t > off.lifted + costs.CARRIED_FOR:
        return
    earlier, landing = _rewound(hypothesis.without(off=off)), landing._replace(origin=last.move.origin)
    earlier = (
        earlier.adding(off=off._replace(cell=landing.origin, shaky=known.distrusts(landing.origin)))
        if landing.origin
        else earlier
    )
    if last.press and not earlier.press_by(last.press.side):
        earlier = earlier.adding(presses=last.press)
    for move in moves(earlier, landing, known):
        # The first field was weaker if the stone was still in the air, but it was never stronger.
        if last.landing.misfit(move.stone or off.stone) < costs.IMPOSSIBLE:
            for played in play(earlier, move, landing, landing.t, known):
                if _undisturbed(played, last.began, until):
                    played = played._replace(last=played.last._replace(began=last.began))
                    yield played.pay(costs.MOVED_ON, off.cell, off.lifted - last.began)


def renamed(hypothesis: Hypothesis, press: Press, known: Known) -> Iterator[Hypothesis]:
    """A press renames the stone if it is in time, or else when it is made twice."""
    last, earlier = hypothesis.last, hypothesis.press_by(press.side)
    named = max(last.landing.t, last.press.t if last.press else 0)
    if press.t - named <= costs.RENAME_FOR or (earlier and earlier.stone == press.stone):
        yield from _renaming(hypothesis, press, known)


def is_too_late(hypothesis: Hypothesis, press: Press, known: Known) -> bool:
    """Whether the press would have given the stone another name, had it come sooner."""
    differs = press.stone != hypothesis.last.move.stone and not hypothesis.doubts
    return differs and any(_renaming(hypothesis, press, known)) and not any(renamed(hypothesis, press, known))


def _renaming(hypothesis: Hypothesis, press: Press, known: Known) -> Iterator[Hypothesis]:
    last, move = hypothesis.last, Move(press.stone, None, hypothesis.last.move.target)
    placed = last.move.stone if last.position.turn == press.side else None
    for_the_next = last.after.turn == press.side and not last.due  # The other side has passed.
    if not placed or for_the_next or (last.landing.misfits and placed != press.stone):
        return
    earlier = _rewound(hypothesis.without(presses=hypothesis.press_by(press.side)))
    if earlier.last.after.reserve(press.side)[press.stone]:
        for played in start(earlier, move, last.landing, press, known):
            if _undisturbed(played, last.landing.t, press.t):
                yield played if move == last.move.removing() else played.pay(costs.PRESSED_AGAIN)


def _rewound(hypothesis: Hypothesis) -> Hypothesis:
    assert hypothesis.last.before
    doubts = tuple(doubt for doubt in hypothesis.doubts if doubt.turn.number < hypothesis.last.number)
    return hypothesis.reopened()._replace(last=hypothesis.last.before, doubts=doubts)


def _undisturbed(hypothesis: Hypothesis, since: float, until: float) -> bool:
    """Whether nothing was done between those times that the turn leaves unexplained."""
    acts = [stray.t for stray in hypothesis.strays] + [press.t for press in hypothesis.presses]
    acts += [off.lifted for off in hypothesis.off]
    return not any(since + costs.OVERLAP < t < until for t in acts)
