"""Until the other side begins, the last turn can still change: its stone is moved on, or renamed."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Landing, Press
from firmware_bridge.reconcile.burdens import may_be_moved_on
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.reading import Reading
from firmware_bridge.reconcile.turns import moves, play, start
from firmware_bridge.rules import Move


def moved_on(reading: Reading, landing: Landing, known: Known) -> Iterator[Reading]:
    last = reading.last
    off = reading.off_from(last.move.target)
    if not (off and may_be_moved_on(off, last) and off in reading.in_hand()):
        return
    until = off.lifted - costs.PROMPTLY
    removal_made = any(last.began + costs.OVERLAP < gone.lifted < until for gone in last.removed)
    if removal_made or landing.t > off.lifted + costs.CARRIED_FOR:
        return
    earlier, landing = _rewound(reading.without(off=off)), landing._replace(origin=last.move.origin)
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


def renamed(reading: Reading, press: Press, known: Known) -> Iterator[Reading]:
    """A press renames the stone if it is in time, or else when it is made twice."""
    last, earlier = reading.last, reading.press_by(press.side)
    named = max(last.landing.t, last.press.t if last.press else 0)
    if press.t - named <= costs.RENAME_FOR or (earlier and earlier.stone == press.stone):
        yield from _renaming(reading, press, known)


def is_too_late(reading: Reading, press: Press, known: Known) -> bool:
    """Whether the press would have given the stone another name, had it come sooner."""
    differs = press.stone != reading.last.move.stone and not reading.doubts
    return differs and any(_renaming(reading, press, known)) and not any(renamed(reading, press, known))


def _renaming(reading: Reading, press: Press, known: Known) -> Iterator[Reading]:
    last, move = reading.last, Move(press.stone, None, reading.last.move.target)
    placed = last.move.stone if last.position.turn == press.side else None
    for_the_next = last.after.turn == press.side and not last.due  # The other side has passed.
    if not placed or for_the_next or (last.landing.misfits and placed != press.stone):
        return
    earlier = _rewound(reading.without(presses=reading.press_by(press.side)))
    if earlier.last.after.reserve(press.side)[press.stone]:
        for played in start(earlier, move, last.landing, press, known):
            if _undisturbed(played, last.landing.t, press.t):
                yield played if move == last.move.removing() else played.pay(costs.PRESSED_AGAIN)


def _rewound(reading: Reading) -> Reading:
    assert reading.last.before
    doubts = tuple(doubt for doubt in reading.doubts if doubt.turn.number < reading.last.number)
    return reading.reopened()._replace(last=reading.last.before, doubts=doubts)


def _undisturbed(reading: Reading, since: float, until: float) -> bool:
    """Whether nothing was done between those times that the turn leaves unexplained."""
    acts = [stray.t for stray in reading.strays] + [press.t for press in reading.presses]
    acts += [off.lifted for off in reading.off]
    return not any(since + costs.OVERLAP < t < until for t in acts)
