"""What is wrong when the leader has to assume a stray or a missing stone, and which rule that breaks."""

import math
from collections.abc import Collection
from typing import NamedTuple

from firmware_bridge.message import Message
from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Landing
from firmware_bridge.reconcile.beam import Weighed
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.hypothesis import Hypothesis
from firmware_bridge.reconcile.running_costs import held, is_lost
from firmware_bridge.reconcile.way_back import Fix, Restoration, is_turned, sources, way_back
from firmware_bridge.rules import Cell, Move, other
from firmware_bridge.rules.objections import demand, landing_objection, removal_objection

CROWD = 3
"""So many stones that leave or come at once are the platform itself."""
_GAME_OVER = Message("fault.rule", why=Message("rule.game_over"))


class Fault(NamedTuple):
    t: float
    cause: Message
    fixes: tuple[Fix, ...]
    whole_platform: bool  # The cause says what to do: the fixes are not to be done one by one.
    cells: frozenset[Cell]  # It stands until these are right.


def standing_fault(leader: Weighed, known: Known, old: Fault | None, asked: Collection[Cell]) -> Fault | None:
    """The fault that stands, with its way back brought up to date, unless something new is wrong."""
    hypothesis, position = leader.hypothesis, leader.hypothesis.last.after
    overdue = {running_cost.cell for running_cost in leader.overdue}.difference(asked)
    wrong = {off.cell for off in hypothesis.off} | {stray.cell for stray in hypothesis.strays}
    if not (overdue or (old and old.cells & wrong)):
        return None
    standing, wanted = hypothesis.standing(), position.board()
    # With no other fix the right kind stands there, but it came as a turn that was none.
    fixes = way_back(standing, wanted, sources(hypothesis)) or tuple(
        Fix("lift", it.cell, it.stone) for it in hypothesis.strays
    )
    whole = None
    if is_turned(position.setup.platform, standing, wanted):
        whole = Message("fault.platform_turned")
    elif standing.keys() <= known.expected.ignored and len(hypothesis.off) >= CROWD:
        whole = Message("fault.platform_off")
    in_hand = costs.HELD, costs.HELD_OR_TAKEN
    innocent = {
        running_cost.cell for running_cost in leader.running_costs if running_cost.cost in in_hand
    } - overdue
    innocent |= {*asked, *(stray.origin or "" for stray in hypothesis.strays if stray.cell in asked)}
    new = Fault(
        leader.now, whole or _cause(hypothesis, known), fixes, bool(whole), frozenset(wrong - innocent)
    )
    if old is None or (whole != old.cause if whole else overdue - old.cells):
        return new
    return new._replace(
        t=old.t, cells=old.cells & wrong, cause=new.cause if old.whole_platform else old.cause
    )


def difference(
    now: float, way: Restoration, ignored: frozenset[Cell], if_empty: Message, old: Fault | None
) -> Fault:
    """The fault of a platform that is not the game's. It keeps the cause that the reader had found."""
    seen = old and not old.whole_platform and old.cause != if_empty
    fixes, empty = way.fixes(ignored), way.standing.keys() <= ignored
    cause = if_empty if empty else old.cause if old and seen else Message("fault.differs")
    if way.is_turned:
        cause = Message("fault.platform_turned")
    whole = cause.key in ("fault.platform_turned", "fault.platform_off")
    t = now if old is None or (whole and cause != old.cause) else old.t
    return Fault(t, cause, fixes, whole, frozenset(fix.cell for fix in fixes))


def trouble_since(hypothesis: Hypothesis, fault: Fault | None) -> float:
    """From then on no turn counts, until the platform is right. An upset holds up earlier turns too."""
    if any(off.state == "knocked" for off in hypothesis.off):
        return -math.inf
    amiss = [off.lifted for off in hypothesis.off] + [stray.t for stray in hypothesis.strays]
    return min(amiss) - costs.TOGETHER if fault else math.inf


def _cause(hypothesis: Hypothesis, known: Known) -> Message:
    states = {off.state for off in hypothesis.off}
    if "knocked" in states:
        return Message("fault.knocked")
    if "unseen" in states or any(len(stray.company) > 1 for stray in hypothesis.strays):
        return Message("fault.differs")
    for stray in hypothesis.strays:
        if off := hypothesis.off_from(stray.cell):
            return Message("fault.wrong_kind", cell=stray.cell, stone=off.stone)
    if hypothesis.last.due:
        return _while_taking(hypothesis)
    return (
        _about_stray(hypothesis, hypothesis.strays[0], known)
        if hypothesis.strays
        else _about_missing(hypothesis)
    )


def _while_taking(hypothesis: Hypothesis) -> Message:
    turn = hypothesis.last
    cell = next((off.cell for off in hypothesis.off if off.cell not in turn.claim.removable), None)
    if hypothesis.strays and cell == turn.move.target:
        return Message("fault.already_played", cell=cell)
    if hypothesis.strays or cell is None:
        key = "fault.removal_first" if hypothesis.strays else "fault.too_many_off"
        return Message(key, side=turn.position.turn, demand=demand(turn.claim))
    if reason := removal_objection(turn.position, turn.move.removing(), cell):
        return Message("fault.rule", why=reason)
    return Message("fault.computer_removes", cells=turn.claim.removable)


def _about_stray(hypothesis: Hypothesis, stray: Landing, known: Known) -> Message:
    last, position, side = hypothesis.last, hypothesis.last.after, hypothesis.last.after.turn
    if (permitted := known.permitted_after(last)) is not None:
        return Message("fault.not_computers_move" if permitted else "fault.computer_thinking")
    if (stray.origin, stray.cell) == (last.move.target, last.move.origin):
        return Message("fault.already_played", cell=stray.origin)
    if position.defeated():
        won_with = stray.origin == last.move.target
        return Message("fault.already_played", cell=stray.origin) if won_with else _GAME_OVER
    press = hypothesis.press_by(side) or hypothesis.press_by(other(side))
    stone = None if stray.origin else stray.stone or (press and press.stone)
    if stone and press and press.side != side and not stray.stone:
        return Message("fault.named_out_of_turn", side=side, other_side=press.side)
    if (stone or stray.origin) and (
        reason := landing_objection(position, Move(stone, stray.origin, stray.cell))
    ):
        return Message("fault.rule", why=reason)
    if not (stray.origin or any(position.reserve(side).values())):
        return Message("fault.rule", why=Message("rule.reserve_empty", side=side))
    if len(hypothesis.strays) > 1:
        return Message("fault.two_stones")
    return Message("fault.stone_missing" if hypothesis.in_hand() else "fault.differs")


def _about_missing(hypothesis: Hypothesis) -> Message:
    last, position, in_hand = hypothesis.last, hypothesis.last.after, held(hypothesis)
    off = min(
        hypothesis.off, key=lambda off: (off.state == "held" and not is_lost(off, last), off is in_hand)
    )
    if off.state != "held" or off is in_hand or is_lost(off, last):
        return Message("fault.unearned_removal", stone=off.stone, cell=off.cell)
    if off.cell == last.move.target:
        return Message("fault.already_played", cell=off.cell)
    if off.stone in position.setup.code(position.turn):
        return Message("fault.two_steps")
    return Message("fault.opposing_lifted", stone=off.stone, cell=off.cell, side=position.turn)
