"""The ways in which a hypothesis can explain one more act. There is always one, so none is ever stuck."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Look, Press, Pulse
from firmware_bridge.reconcile.expectation import BACK, Known
from firmware_bridge.reconcile.hypothesis import Hypothesis, Off, Turn
from firmware_bridge.reconcile.running_costs import (
    coding_moves,
    held,
    is_lost,
    may_be_moved_on,
    running_cost_of,
    second_claims,
)
from firmware_bridge.reconcile.second_thoughts import moved_on, renamed
from firmware_bridge.reconcile.turns import onward
from firmware_bridge.rules import GOLD, other


def explanations(hypothesis: Hypothesis, act: Act, known: Known) -> Iterator[Hypothesis]:
    if hypothesis.owed and act.t - hypothesis.owed[0].lifted > costs.PULSE_WITHIN:
        hypothesis = hypothesis.without(owed=hypothesis.owed[0]).pay(costs.PULSE_OWED, "", costs.PULSE_WITHIN)
    match act:
        case Lift():
            return _lift(hypothesis, act, known)
        case Landing():
            return _tap(hypothesis, act, known) if act.tapped else _landing(hypothesis, act, known)
        case Pulse():
            return _pulse(hypothesis, act)
        case Press():
            return _press(hypothesis, act, known)
        case Look():
            return _look(hypothesis, act, known)


def _lift(hypothesis: Hypothesis, lift: Lift, known: Known) -> Iterator[Hypothesis]:
    stone = hypothesis.last.after.stone_at(lift.cell)
    if stray := next((stray for stray in hypothesis.strays if stray.cell == lift.cell), None):
        yield _withdrawn(hypothesis.without(strays=stray), stray, lift.t, known)
    elif not stone or hypothesis.off_from(lift.cell):
        yield hypothesis._replace(stuck=tuple(cell for cell in hypothesis.stuck if cell != lift.cell))
    else:
        lifted = Off(lift.cell, stone, lift.t, "unseen" if lift.unseen else "held", lift.shaky)
        others = () if lift.unseen else (*hypothesis.off, *hypothesis.last.removed)
        company = [off for off in others if off.cell in lift.company]
        known_upset = any(off.state == "knocked" for off in company)
        if not known_upset:
            usual = not company or _one_turn_lifts(hypothesis, [lifted, *company])
            yield (hypothesis if usual else hypothesis.pay(costs.COINCIDENCE)).adding(off=lifted)
        if company:
            upset = (hypothesis if known_upset else hypothesis.pay(costs.UPSET)).reopened().adding(off=lifted)
            cells = lift.cell, *lift.company
            knocked = [off._replace(state="knocked") if off.cell in cells else off for off in upset.off]
            yield upset._replace(off=tuple(knocked))


def _withdrawn(hypothesis: Hypothesis, stray: Landing, t: float, known: Known) -> Hypothesis:
    beside = hypothesis.last.after.setup.platform.beside(stray.cell)
    if off := hypothesis.off_from(stray.origin):
        hypothesis = hypothesis.without(off=off).adding(off=off._replace(lifted=t))
    elif any(off.cell in beside and stray.t - off.lifted < costs.THROWN for off in hypothesis.last.removed):
        hypothesis = hypothesis.pay(costs.BESIDE, stray.cell)
    if stray.key in known.accepted:
        return hypothesis.pay(costs.TAKEN_BACK, stray.cell, t - stray.t)
    if t - stray.t > costs.SECOND_THOUGHTS_FOR:  # Its name is spent with it.
        hypothesis = hypothesis._replace(
            presses=tuple(press for press in hypothesis.presses if press.t > stray.t)
        )
    return hypothesis.pay(costs.WITHDRAWN, stray.cell, t - stray.t)


def _one_turn_lifts(hypothesis: Hypothesis, stones: list[Off]) -> bool:
    last, cells = hypothesis.last, {off.cell for off in stones}
    coding = [(last.move, last.claim)] if last.due else coding_moves(last.after)
    turns = [(move.origin, claim) for move, claim in coding]
    if any(may_be_moved_on(off, last) for off in stones):
        turns += [(last.move.target, claim) for claim in (last.claim, *second_claims(last))]
    return any(len(gone := cells - {own}) <= claim.due and gone <= {*claim.removable} for own, claim in turns)


def _landing(hypothesis: Hypothesis, landing: Landing, known: Known) -> Iterator[Hypothesis]:
    """It is a stone that was off, or one from the reserve. Whether that makes a turn is seen afterwards."""
    cell, position = landing.cell, hypothesis.last.after
    astray = any(stray.cell == cell for stray in hypothesis.strays)
    if astray or (position.stone_at(cell) and not hypothesis.off_from(cell)):
        yield from _found_standing(hypothesis, landing, known)
        return
    yield from moved_on(hypothesis, landing, known)
    away = *hypothesis.removed(), *hypothesis.off
    alike = [off for off in away if landing.misfit(off.stone) < costs.ANOTHER_STONE]
    for off in alike:
        if off.cell == cell and known.permits(landing.key, BACK):
            yield _returned(hypothesis, off, landing).pay(costs.wrong_kind(landing.misfit(off.stone)), cell)
            if off in hypothesis.off and landing.stone in (None, off.stone):
                return  # No turn could have put another stone there.
    for off in alike:
        # Of the stones from further off, the last one lifted stands for all.
        near = off.cell in position.setup.reach[cell] or (
            off is alike[-1] and not is_lost(off, hypothesis.last)
        )
        if near and _may_come_down(hypothesis, off, landing):
            moved = _not_removed(hypothesis, off, landing).adding(strays=landing._replace(origin=off.cell))
            press = hypothesis.press_by(position.turn)
            yield moved.without(presses=press).pay(costs.WASTED_PRESS) if press else moved
    yield hypothesis.adding(strays=landing)


def _found_standing(hypothesis: Hypothesis, landing: Landing, known: Known) -> Iterator[Hypothesis]:
    """The hypothesis has a stone there already. If it is another kind, it was exchanged unseen."""
    stone = hypothesis.standing()[landing.cell]
    if not stone or landing.misfit(stone) < costs.UNLIKE:
        yield hypothesis
    else:
        lift = Lift(landing.t, landing.cell)
        yield from _landing(next(_lift(hypothesis, lift, known)), landing, known)


def _may_come_down(hypothesis: Hypothesis, off: Off, landing: Landing) -> bool:
    in_time = off.lifted <= landing.t + (costs.TOGETHER if landing.misfits else costs.OVERLAP)
    in_hand = off in hypothesis.in_hand() if off in hypothesis.off else off.state == "held"
    return in_time and in_hand and off.cell != landing.cell


def _tap(hypothesis: Hypothesis, tap: Landing, known: Known) -> Iterator[Hypothesis]:
    """Nearly always a stone passing by. But a quick reply may have lifted it as soon as it was played."""
    yield hypothesis
    knocked = any(off.cell == tap.cell and off.state == "knocked" for off in hypothesis.off)
    for landed in _landing(hypothesis.pay(costs.SNATCHED, tap.cell, tap.tapped - tap.t), tap, known):
        if (
            knocked and not landed.off
        ):  # Or it was the last stone to be put back, and the turn is played with it.
            yield from _lift(landed, Lift(tap.tapped, tap.cell), known)
        for played in onward(landed, tap.t, known):
            if played.last.landing.key == tap.key and tap.cell not in played.unnamed():
                yield from _lift(played, Lift(tap.tapped, tap.cell), known)


def _not_removed(hypothesis: Hypothesis, off: Off, landing: Landing) -> Hypothesis:
    """The hypothesis in which this stone is merely off, even if the last turn seemed to remove it."""
    if off in hypothesis.off:
        return hypothesis
    later = [it.lifted - off.lifted for it in hypothesis.off if off.lifted < it.lifted < landing.t]
    return (
        hypothesis.reopened().pay(costs.BOTH_HANDS, off.cell, min(later)) if later else hypothesis.reopened()
    )


def _returned(hypothesis: Hypothesis, off: Off, landing: Landing) -> Hypothesis:
    back, cell = _not_removed(hypothesis, off, landing), off.cell
    strays = tuple(stray._replace(origin=None) if stray.origin == cell else stray for stray in back.strays)
    back = back.without(off=back.off_from(cell))._replace(strays=strays)
    back = back.pay(costs.OUT_OF_THE_CHAMBER, cell) if off.state == "sunk" else back
    away = 0 if landing.unseen else landing.t - off.lifted
    if off not in hypothesis.off:
        theirs = hypothesis.press_by(other(hypothesis.last.position.turn))
        back = back.pay(costs.WASTED_PRESS) if theirs and theirs.t > off.lifted else back
        return back.pay(costs.CHANGE_OF_MIND, cell, away)
    running_cost = running_cost_of(off, hypothesis)
    if landing.t - running_cost.since >= running_cost.fault_after:
        return back.pay(running_cost.cost, cell, landing.t - running_cost.since)
    return back.pay(costs.RETURNED, cell, away)


def _pulse(hypothesis: Hypothesis, pulse: Pulse) -> Iterator[Hypothesis]:
    def falling(off: Off) -> bool:
        return -costs.AT_ONCE < pulse.t - off.lifted < costs.SINKING_TAKES

    if hypothesis.owed:
        off = next(filter(falling, hypothesis.owed), hypothesis.owed[-1])
        late = 0 if off in hypothesis.last.removed else pulse.t - off.lifted
        doubt = next(
            (it for it in hypothesis.doubts if (it.why, it.cell) == (costs.UNSURE_REMOVAL, off.cell)), None
        )
        sure = hypothesis.without(doubts=doubt) if falling(off) and not off.shaky else hypothesis
        yield sure.without(owed=off).pay(costs.LATE_PULSE, "", late)
    else:
        yield hypothesis._replace(stray_pulse=pulse.t).pay(costs.STRAY_PULSE)
    for off in filter(falling, hypothesis.in_hand()):
        # Nobody sinks the stone that they are thinking with, but the last player may have, for no code.
        ended = max([hypothesis.last.landing.t, *(gone.lifted for gone in hypothesis.last.removed)])
        just_after = len(hypothesis.off) == 1 and off.lifted - ended < costs.SINKING_TAKES * (
            1 + bool(hypothesis.last.removed)
        )
        if off.state == "held" and (off is not held(hypothesis) or (off.stone != GOLD and just_after)):
            sunk = hypothesis.without(off=off).adding(off=off._replace(state="sunk"))
            yield sunk.pay(costs.SUNK_UNEARNED, off.cell)


def _press(hypothesis: Hypothesis, press: Press, known: Known) -> Iterator[Hypothesis]:
    """It names the side's next stone, or one that has landed."""
    last, earlier = hypothesis.last, hypothesis.press_by(press.side)
    waiting = hypothesis.without(presses=earlier).adding(presses=press)
    yield waiting.pay(costs.PRESSED_AGAIN) if earlier else waiting
    for stray in () if known.expected.linear or press.side != last.after.turn else hypothesis.strays[:1]:
        if not stray.origin and _may_be_stuck(last, stray, press):
            stuck = () if stray.cell in known.expected.ignored else (stray.cell,)
            no_stone = waiting.without(strays=stray)._replace(stuck=(*hypothesis.stuck, *stuck))
            yield no_stone.pay(costs.STUCK, stray.cell)
    doubt = next((doubt for doubt in hypothesis.doubts if doubt.turn.position.turn == press.side), None)
    if not doubt:
        yield from renamed(hypothesis, press, known)
    elif doubt.turn.move.stone == press.stone and doubt.why in (
        *costs.NAMELESS,
        costs.UNSURE,
        costs.UNSURE_SIDE,
    ):
        named = hypothesis.without(doubts=doubt)
        waited = press.t - doubt.turn.landing.t
        if doubt.turn.number == last.number:
            named = named._replace(last=last._replace(press=press))
            long = _may_be_stuck(last.before, last.landing, press)
            yield named.pay(costs.NAMED_LATE, doubt.cell, waited if long else 0)
        else:  # The other side has played since, so it may as well be for the next stone.
            yield named.pay(costs.NAMED_LATE, doubt.cell, waited)


def _may_be_stuck(before: Turn | None, landing: Landing, press: Press) -> bool:
    """A switch that has just let a removed stone go is not."""
    emptied = before.move.removals if before else ()
    return (
        press.t - landing.t > costs.UNNAMED_FOR_LONG and not landing.misfits and landing.cell not in emptied
    )


def _look(hypothesis: Hypothesis, look: Look, known: Known) -> Iterator[Hypothesis]:
    if look.resumed:  # Nothing counts as having stayed away while nobody was looking.
        hypothesis = hypothesis.reopened()
        hypothesis = hypothesis._replace(off=tuple(off._replace(lifted=look.t) for off in hypothesis.off))
    ignored = known.expected.ignored
    # A stone whose turn was announced stood there before the sensor failed.
    seen = [stray for stray in hypothesis.strays if stray.key in known.accepted]
    strays = tuple(stray for stray in hypothesis.strays if stray.cell not in ignored or stray in seen)
    off = tuple(off for off in hypothesis.off if off.cell not in ignored)
    yield hypothesis._replace(
        off=off, strays=strays, stuck=tuple(it for it in hypothesis.stuck if it not in ignored)
    )
