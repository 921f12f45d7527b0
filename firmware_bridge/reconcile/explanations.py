"""The ways in which a reading can explain one more act. There is always one, so no reading is ever stuck."""

from collections.abc import Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Look, Press, Pulse
from firmware_bridge.reconcile.burdens import (
    burden_of,
    coding_moves,
    held,
    is_lost,
    may_be_moved_on,
    second_claims,
)
from firmware_bridge.reconcile.expectation import BACK, Known
from firmware_bridge.reconcile.reading import Off, Reading, Turn
from firmware_bridge.reconcile.second_thoughts import moved_on, renamed
from firmware_bridge.reconcile.turns import onward
from firmware_bridge.rules import GOLD, other


def explanations(reading: Reading, act: Act, known: Known) -> Iterator[Reading]:
    if reading.owed and act.t - reading.owed[0].lifted > costs.PULSE_WITHIN:
        reading = reading.without(owed=reading.owed[0]).pay(costs.PULSE_OWED, "", costs.PULSE_WITHIN)
    match act:
        case Lift():
            return _lift(reading, act, known)
        case Landing():
            return _tap(reading, act, known) if act.tapped else _landing(reading, act, known)
        case Pulse():
            return _pulse(reading, act)
        case Press():
            return _press(reading, act, known)
        case Look():
            return _look(reading, act, known)


def _lift(reading: Reading, lift: Lift, known: Known) -> Iterator[Reading]:
    stone = reading.last.after.stone_at(lift.cell)
    if stray := next((stray for stray in reading.strays if stray.cell == lift.cell), None):
        yield _withdrawn(reading.without(strays=stray), stray, lift.t, known)
    elif not stone or reading.off_from(lift.cell):
        yield reading._replace(stuck=tuple(cell for cell in reading.stuck if cell != lift.cell))
    else:
        lifted = Off(lift.cell, stone, lift.t, "unseen" if lift.unseen else "held", lift.shaky)
        others = () if lift.unseen else (*reading.off, *reading.last.removed)
        company = [off for off in others if off.cell in lift.company]
        known_upset = any(off.state == "knocked" for off in company)
        if not known_upset:
            usual = not company or _one_turn_lifts(reading, [lifted, *company])
            yield (reading if usual else reading.pay(costs.COINCIDENCE)).adding(off=lifted)
        if company:
            upset = (reading if known_upset else reading.pay(costs.UPSET)).reopened().adding(off=lifted)
            cells = lift.cell, *lift.company
            knocked = [off._replace(state="knocked") if off.cell in cells else off for off in upset.off]
            yield upset._replace(off=tuple(knocked))


def _withdrawn(reading: Reading, stray: Landing, t: float, known: Known) -> Reading:
    beside = reading.last.after.setup.platform.beside(stray.cell)
    if off := reading.off_from(stray.origin):
        reading = reading.without(off=off).adding(off=off._replace(lifted=t))
    elif any(off.cell in beside and stray.t - off.lifted < costs.THROWN for off in reading.last.removed):
        reading = reading.pay(costs.BESIDE, stray.cell)
    if stray.key in known.accepted:
        return reading.pay(costs.TAKEN_BACK, stray.cell, t - stray.t)
    if t - stray.t > costs.SECOND_THOUGHTS_FOR:  # Its name is spent with it.
        reading = reading._replace(presses=tuple(press for press in reading.presses if press.t > stray.t))
    return reading.pay(costs.WITHDRAWN, stray.cell, t - stray.t)


def _one_turn_lifts(reading: Reading, stones: list[Off]) -> bool:
    last, cells = reading.last, {off.cell for off in stones}
    coding = [(last.move, last.claim)] if last.due else coding_moves(last.after)
    turns = [(move.origin, claim) for move, claim in coding]
    if any(may_be_moved_on(off, last) for off in stones):
        turns += [(last.move.target, claim) for claim in (last.claim, *second_claims(last))]
    return any(len(gone := cells - {own}) <= claim.due and gone <= {*claim.removable} for own, claim in turns)


def _landing(reading: Reading, landing: Landing, known: Known) -> Iterator[Reading]:
    """It is a stone that was off, or one from the reserve. Whether that makes a turn is seen afterwards."""
    cell, position = landing.cell, reading.last.after
    astray = any(stray.cell == cell for stray in reading.strays)
    if astray or (position.stone_at(cell) and not reading.off_from(cell)):
        yield from _found_standing(reading, landing, known)
        return
    yield from moved_on(reading, landing, known)
    away = *reading.removed(), *reading.off
    alike = [off for off in away if landing.misfit(off.stone) < costs.ANOTHER_STONE]
    for off in alike:
        if off.cell == cell and known.permits(landing.key, BACK):
            yield _returned(reading, off, landing).pay(costs.wrong_kind(landing.misfit(off.stone)), cell)
            if off in reading.off and landing.stone in (None, off.stone):
                return  # No turn could have put another stone there.
    for off in alike:
        # Of the stones from further off, the last one lifted stands for all.
        near = off.cell in position.setup.reach[cell] or (off is alike[-1] and not is_lost(off, reading.last))
        if near and _may_come_down(reading, off, landing):
            moved = _not_removed(reading, off, landing).adding(strays=landing._replace(origin=off.cell))
            press = reading.press_by(position.turn)
            yield moved.without(presses=press).pay(costs.WASTED_PRESS) if press else moved
    yield reading.adding(strays=landing)


def _found_standing(reading: Reading, landing: Landing, known: Known) -> Iterator[Reading]:
    """The reading has a stone there already. If it is another kind, it was exchanged unseen."""
    stone = reading.standing()[landing.cell]
    if not stone or landing.misfit(stone) < costs.UNLIKE:
        yield reading
    else:
        lift = Lift(landing.t, landing.cell)
        yield from _landing(next(_lift(reading, lift, known)), landing, known)


def _may_come_down(reading: Reading, off: Off, landing: Landing) -> bool:
    in_time = off.lifted <= landing.t + (costs.TOGETHER if landing.misfits else costs.OVERLAP)
    in_hand = off in reading.in_hand() if off in reading.off else off.state == "held"
    return in_time and in_hand and off.cell != landing.cell


def _tap(reading: Reading, tap: Landing, known: Known) -> Iterator[Reading]:
    """Nearly always a stone passing by. But a quick reply may have lifted it as soon as it was played."""
    yield reading
    knocked = any(off.cell == tap.cell and off.state == "knocked" for off in reading.off)
    for landed in _landing(reading.pay(costs.SNATCHED, tap.cell, tap.tapped - tap.t), tap, known):
        if (
            knocked and not landed.off
        ):  # Or it was the last stone to be put back, and the turn is played with it.
            yield from _lift(landed, Lift(tap.tapped, tap.cell), known)
        for played in onward(landed, tap.t, known):
            if played.last.landing.key == tap.key and tap.cell not in played.unnamed():
                yield from _lift(played, Lift(tap.tapped, tap.cell), known)


def _not_removed(reading: Reading, off: Off, landing: Landing) -> Reading:
    """The reading in which this stone is merely off, even if the last turn seemed to remove it."""
    if off in reading.off:
        return reading
    later = [it.lifted - off.lifted for it in reading.off if off.lifted < it.lifted < landing.t]
    return reading.reopened().pay(costs.BOTH_HANDS, off.cell, min(later)) if later else reading.reopened()


def _returned(reading: Reading, off: Off, landing: Landing) -> Reading:
    back, cell = _not_removed(reading, off, landing), off.cell
    strays = tuple(stray._replace(origin=None) if stray.origin == cell else stray for stray in back.strays)
    back = back.without(off=back.off_from(cell))._replace(strays=strays)
    back = back.pay(costs.OUT_OF_THE_CHAMBER, cell) if off.state == "sunk" else back
    away = 0 if landing.unseen else landing.t - off.lifted
    if off not in reading.off:
        theirs = reading.press_by(other(reading.last.position.turn))
        back = back.pay(costs.WASTED_PRESS) if theirs and theirs.t > off.lifted else back
        return back.pay(costs.CHANGE_OF_MIND, cell, away)
    burden = burden_of(off, reading)
    if landing.t - burden.since >= burden.fault_after:
        return back.pay(burden.cost, cell, landing.t - burden.since)
    return back.pay(costs.RETURNED, cell, away)


def _pulse(reading: Reading, pulse: Pulse) -> Iterator[Reading]:
    def falling(off: Off) -> bool:
        return -costs.AT_ONCE < pulse.t - off.lifted < costs.SINKING_TAKES

    if reading.owed:
        off = next(filter(falling, reading.owed), reading.owed[-1])
        late = 0 if off in reading.last.removed else pulse.t - off.lifted
        doubt = next(
            (it for it in reading.doubts if (it.why, it.cell) == (costs.UNSURE_REMOVAL, off.cell)), None
        )
        sure = reading.without(doubts=doubt) if falling(off) and not off.shaky else reading
        yield sure.without(owed=off).pay(costs.LATE_PULSE, "", late)
    else:
        yield reading._replace(stray_pulse=pulse.t).pay(costs.STRAY_PULSE)
    for off in filter(falling, reading.in_hand()):
        # Nobody sinks the stone that they are thinking with, but the last player may have, for no code.
        ended = max([reading.last.landing.t, *(gone.lifted for gone in reading.last.removed)])
        just_after = len(reading.off) == 1 and off.lifted - ended < costs.SINKING_TAKES * (
            1 + bool(reading.last.removed)
        )
        if off.state == "held" and (off is not held(reading) or (off.stone != GOLD and just_after)):
            sunk = reading.without(off=off).adding(off=off._replace(state="sunk"))
            yield sunk.pay(costs.SUNK_UNEARNED, off.cell)


def _press(reading: Reading, press: Press, known: Known) -> Iterator[Reading]:
    """It names the side's next stone, or one that has landed."""
    last, earlier = reading.last, reading.press_by(press.side)
    waiting = reading.without(presses=earlier).adding(presses=press)
    yield waiting.pay(costs.PRESSED_AGAIN) if earlier else waiting
    for stray in () if known.expected.linear or press.side != last.after.turn else reading.strays[:1]:
        if not stray.origin and _may_be_stuck(last, stray, press):
            no_stone = waiting.without(strays=stray)._replace(stuck=(*reading.stuck, stray.cell))
            yield no_stone.pay(costs.STUCK, stray.cell)
    doubt = next((doubt for doubt in reading.doubts if doubt.turn.position.turn == press.side), None)
    if not doubt:
        yield from renamed(reading, press, known)
    elif doubt.turn.move.stone == press.stone and doubt.why in (
        *costs.NAMELESS,
        costs.UNSURE,
        costs.UNSURE_SIDE,
    ):
        named = reading.without(doubts=doubt)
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


def _look(reading: Reading, look: Look, known: Known) -> Iterator[Reading]:
    if look.resumed:  # Nothing counts as having stayed away while nobody was looking.
        reading = reading.reopened()
        reading = reading._replace(off=tuple(off._replace(lifted=look.t) for off in reading.off))
    ignored = known.expected.ignored
    # A stone whose turn was announced stood there before the sensor failed.
    seen = [stray for stray in reading.strays if stray.key in known.accepted]
    strays = tuple(stray for stray in reading.strays if stray.cell not in ignored or stray in seen)
    off = tuple(off for off in reading.off if off.cell not in ignored)
    yield reading._replace(
        off=off, strays=strays, stuck=tuple(it for it in reading.stuck if it not in ignored)
    )
