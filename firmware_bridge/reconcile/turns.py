"""The turns and removals that a hypothesis can make of its strays and its stones off. The rules say which."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Landing, Press
from firmware_bridge.reconcile.assumptions import assumptions, doubt_about, is_plainly_theirs
from firmware_bridge.reconcile.expectation import REMOVED, Known
from firmware_bridge.reconcile.hypothesis import Doubt, Hypothesis, Off, Turn
from firmware_bridge.reconcile.running_costs import is_lost
from firmware_bridge.rules import GOLD, Move, other
from firmware_bridge.rules.objections import landing_objection


def onward(hypothesis: Hypothesis, now: float, known: Known) -> Iterator[Hypothesis]:
    """Each next turn."""
    if not (hypothesis.last.due or hypothesis.last.after.defeated()):
        for landing in _playable(hypothesis, now, known):
            for move in moves(hypothesis, landing, known):
                yield from play(hypothesis, move, landing, now, known)


def _playable(hypothesis: Hypothesis, now: float, known: Known) -> Iterator[Landing]:
    last = hypothesis.last
    for stray in hypothesis.strays:
        # Several new stones at once were played in no known order, if they were played at all.
        crowd = len(stray.company) >= 2 and not all(map(last.after.stone_at, stray.company))
        # A turn that was accepted had its chance as it landed. Playing it later would only dodge a price.
        if not crowd and (stray.t >= now or stray.t < last.landing.t or stray.key not in known.accepted):
            yield stray


def moves(hypothesis: Hypothesis, landing: Landing, known: Known) -> list[Move]:
    """Each place or step that ends in this landing, and that the rules and the players' answers allow."""
    position, cell = hypothesis.last.after, landing.cell
    found = [Move(None, landing.origin, cell)]
    if not landing.origin:
        found = [Move(stone, None, cell) for stone in position.setup.code(position.turn)]
        if landing in hypothesis.strays:
            found += [Move(None, at, cell) for at in sorted(landing.unread)]

    def fits(move: Move) -> bool:
        alike = landing.misfit(move.stone or position.stone_at(move.origin or "") or "") < costs.ANOTHER_STONE
        # An answer may name a stone against its field. One that vouches for a step says nothing of its kind.
        named = move.stone is not None and known.vouches(landing.key, move)
        return named or (alike and known.permits(landing.key, move))

    return [move for move in found if not landing_objection(position, move) and fits(move)]


def play(
    hypothesis: Hypothesis, move: Move, landing: Landing, now: float, known: Known
) -> Iterator[Hypothesis]:
    """The hypothesis with that turn, and its price. What the players have vouched for is free."""
    side, vouched = hypothesis.last.after.turn, known.vouches(landing.key, move)
    press, theirs = hypothesis.press_by(side), hypothesis.press_by(other(side))
    if press and theirs and press.t > landing.t + costs.TOGETHER and landing in hypothesis.strays:
        press = None  # It is for a later stone.
    if press and move.stone not in (None, press.stone) and not (landing.misfits or vouched):
        return
    for played in start(hypothesis, move, landing, press, known):
        if theirs and theirs.t < landing.t - costs.PRESSED_EARLY_BY:
            played = played.without(presses=theirs).pay(costs.PRESS_OUT_OF_TURN)
        for cost, seconds in () if vouched else assumptions(hypothesis, played.last, now):
            played = played.pay(cost, landing.cell, seconds)
        doubt = None if vouched else doubt_about(hypothesis, played.last, known)
        if is_plainly_theirs(played.last):  # So the gold before it was played in turn too.
            played = played._replace(
                doubts=tuple(it for it in played.doubts if it.why is not costs.UNSURE_SIDE)
            )
        yield played.adding(doubts=doubt) if doubt else played


def start(
    was: Hypothesis, move: Move, landing: Landing, press: Press | None, known: Known
) -> Iterator[Hypothesis]:
    """The hypothesis with that turn and its removals, unless it is the computer's turn and not its move."""
    last, claim = was.last, was.last.after.claim(move)
    if (permitted := known.permitted_after(last)) is not None:
        if not (chosen := next((turn for turn in permitted if turn.removing() == move), None)):
            return
        claim = claim._replace(removable=chosen.removals)
    turn = Turn(last.after, last, last.number + 1, 0, move, claim, landing, landing.t, press).removing()
    rest = was.without(off=was.off_from(move.origin), strays=landing, presses=press)
    yield with_removals(rest._replace(last=turn), known)


def with_removals(hypothesis: Hypothesis, known: Known) -> Hypothesis:
    """The first stones lifted are the ones removed. If one of them comes down again, the turn is reopened."""
    turn, in_hand = hypothesis.last, hypothesis.in_hand() if hypothesis.last.due else []
    for off in sorted(in_hand, key=lambda off: (off.state != "sunk", off.lifted)):
        knocked = off.state == "knocked" and off.lifted > turn.landing.t - costs.THROWN
        fits = off.cell in turn.claim.removable and not (knocked or is_lost(off, turn.before))
        if fits and hypothesis.last.due and known.permits((turn.landing.t, off.cell), REMOVED):
            hypothesis = _remove(hypothesis, off, known)
    return hypothesis


def _remove(hypothesis: Hypothesis, off: Off, known: Known) -> Hypothesis:
    turn = hypothesis.last.removing(*hypothesis.last.removed, off)
    after = hypothesis.without(off=off)._replace(last=turn)
    if off.stone != GOLD and off.state == "held":
        after = after.adding(owed=off)
    # The stone that was really removed may have stood on a cell that is not read, and this one be in a hand.
    hidden = off.state != "sunk" and not turn.landing.unread.isdisjoint(turn.claim.removable)
    if (off.shaky or hidden) and not known.vouches((turn.landing.t, off.cell), REMOVED):
        after = after.adding(doubts=Doubt(costs.UNSURE_REMOVAL, turn, off.cell))
    return after
