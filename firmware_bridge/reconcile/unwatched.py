"""What may count as play while the platform is not the game's.

A turn needs a witness or a yes. So once anything has changed unwatched, or a way back is pending, no act
reaches the beam. There are three ways out:

- The platform matches the game again.
- One legal turn explains an unwatched change, and the players confirm it: by an answer, by naming its stone,
  or by playing on. That turn, and all that they did since, is then read.
- The platform is emptied, and two stones open a new game.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Press
from firmware_bridge.reconcile.expectation import Expectation
from firmware_bridge.reconcile.faults import CROWD
from firmware_bridge.reconcile.way_back import Restoration
from firmware_bridge.rules import GOLD, PASS, Cell, Move, Position, other

_ONE_AFTER_THE_OTHER = 0.25
"""Seconds. Stones that land closer together came with the platform, put down at a slant."""


class Suspicion(NamedTuple):
    """Any of these turns would explain what changed. They all end on one cell."""

    t: float
    turns: Sequence[Move]
    fixes: frozenset[tuple[str, Cell]]
    """What putting the stones back would take."""
    since: list[Act]


class Unwatched:
    def __init__(self, way: Restoration, expected: Expectation, unfinished: Move | None, now: float) -> None:
        """The way leads to the game's position, and then through the `unfinished` turn."""
        self.way, self.position, self.unfinished = way, expected.position, unfinished
        self.suspicion: Suspicion | None = None
        self.touched = False
        self._may_ask = self._put_right = False
        self._moved_at = now
        self._since_empty: list[Act] | None = [] if way.standing.keys() <= expected.ignored else None

    def take(self, act: Act, expected: Expectation) -> None:
        way, came = self.way, isinstance(act, Landing) and not act.tapped
        moved = came or isinstance(act, Lift)
        if isinstance(act, Lift | Landing) and (act.unseen or (came and len(act.company) >= CROWD - 1)):
            self.wonder()
            self._since_empty = None
        elif moved or isinstance(act, Press):
            self.suspect(expected)
            self._put_right = any(fix.is_done_by(act) for fix in way.fixes())
            self._may_ask &= not self._put_right
        if isinstance(act, Lift) and len(way.landings) > 2:
            self._since_empty = None  # What is left of a crowd is no opening.
        way.take(act)
        if moved:
            self.touched, self._moved_at = True, act.t
        for acts in (self.suspicion and self.suspicion.since, self._since_empty):
            if acts is not None:
                acts.append(act)
        if moved and way.standing.keys() <= expected.ignored:
            self._since_empty = []

    def wonder(self) -> None:
        """Something has changed that no witness saw."""
        self.suspicion, self._may_ask = None, True

    def deny(self) -> None:
        self.suspicion, self._may_ask = None, False

    def suspect(self, expected: Expectation) -> Suspicion | None:
        """For when all that changed is known. It gives nothing while the stones are being put back."""
        if self._may_ask and expected.asks and not self.suspicion and not self.way.is_turned:
            turns = self._turns_from(self.position, self.unfinished)
            press = None if expected.linear else self.way.presses.get(self.position.turn)
            turns = [turn for turn in turns if press and turn.stone == press.stone] or turns
            if turns := [turn for turn in turns if _is_permitted(turn, expected.permitted)]:
                self.suspicion = Suspicion(self._moved_at, turns, self._to_do(), [])
        return self.suspicion if self.suspicion and self.suspicion.fixes <= self._to_do() else None

    def played_on(self) -> bool:
        """Whether the last act made the turn that follows a suspected one."""
        if not self.suspicion or not self.suspicion.since or self._put_right:
            return False
        turns = self.suspicion.turns
        if any(it.origin for it in turns) and any(it.stone not in (None, GOLD) for it in turns):
            return False  # Gold was stepped, or taken for a code. Only the players know which.
        *earlier, act = self.suspicion.since
        if not isinstance(act, Landing) or act.tapped:
            return False
        # A press since the last landing says whose this stone is.
        presses = [it for it in earlier if isinstance(it, Press)]
        if presses and presses[-1].side == self.position.turn and not act.misfits:
            return any(move.origin for move in self._replies())
        return bool(self._replies())

    def named(self) -> tuple[float, Move | None]:
        """The suspected turn whose stone was named, and when that counts: if no stone follows the press."""
        act = self.suspicion.since[-1] if self.suspicion and self.suspicion.since else None
        if self.suspicion and isinstance(act, Press) and act.side == self.position.turn:
            for turn in self.suspicion.turns:
                if turn.stone == act.stone and self.suspicion.fixes == self._to_do():
                    return act.t + costs.RENAME_FOR, turn
        return math.inf, None

    def as_acts(self, turn: Move) -> list[Act]:
        """A suspected turn as if it had been seen, and all that came after it."""
        assert self.suspicion
        t, landing = self.suspicion.t, self.way.landings.get(turn.target)
        acts: list[Act] = [Lift(t, cell, unseen=True) for cell in (turn.origin, *turn.removals) if cell]
        if not self.unfinished:
            acts.append(Landing(t, turn.target, landing and landing.misfits, unseen=True))
        return acts + self.suspicion.since

    def opening(self, start: Position | None) -> tuple[float, list[Act]]:
        """When the stones on the emptied platform count as a new game, and the acts that put them there."""
        way, acts = self.way, self._since_empty or []
        landings = sorted((it for it in way.landings.values() if it in acts), key=lambda it: it.t)
        if not start or len(landings) < 2 or landings[1].t - landings[0].t < _ONE_AFTER_THE_OTHER:
            return math.inf, []
        as_before = 0
        for landing, side in zip(landings, (start.turn, other(start.turn)), strict=False):
            presses = [it for it in acts if isinstance(it, Press) and it.t < landing.t]
            named = (
                presses[-1].stone if presses and presses[-1].side == side and not landing.misfits else None
            )
            if landing.company or all(landing.misfit(it) >= costs.UNLIKE for it in start.setup.code(side)):
                return math.inf, []
            as_before += way.wanted.get(landing.cell, "") == (named or way.standing[landing.cell])
        if as_before == 2:
            return math.inf, []
        # Whoever rebuilds the old position may rest a stone beside its cell.
        counts_at = landings[1].t + (costs.FAULT_AFTER if as_before else costs.PROMPTLY)
        return counts_at, [self._as_meant_for(start, act) for act in acts]

    def is_half_opened(self, start: Position) -> bool:
        """Whether what stands on the emptied platform may yet begin a game, and does not rebuild the old."""
        way = self.way
        landings = [it for it in way.landings.values() if it in (self._since_empty or ())]
        if len(landings) != 1 and self.opening(start)[0] == math.inf:
            return False
        first = landings[0]
        as_before = way.wanted.get(first.cell, "") == way.standing[first.cell]
        return not as_before and any(first.misfit(it) < costs.UNLIKE for it in start.setup.code(start.turn))

    def _as_meant_for(self, start: Position, act: Act) -> Act:
        """The new game may share the colours out anew, and then a button names another stone."""
        if not isinstance(act, Press):
            return act
        place = self.position.setup.code(act.side).index(act.stone)
        return act._replace(stone=start.setup.code(act.side)[place])

    def whole_turns(self) -> list[Move]:
        """The suspected turns that have no removal left to make."""
        turns = self.suspicion.turns if self.suspicion else ()
        return [it for it in turns if len(it.removals) == self.position.claim(it.removing()).due]

    def _to_do(self) -> frozenset[tuple[str, Cell]]:
        return frozenset((fix.do, fix.cell) for fix in self.way.fixes())

    def _replies(self) -> list[Move]:
        """To a suspected turn, whose removals may have been made since."""
        suspected, whole = self.suspicion.turns if self.suspicion else (), self.position.legal_moves()
        positions = [self.position.after(it) for it in whole if any(_begins(turn, it) for turn in suspected)]
        return [
            reply
            for after in positions
            for reply in self._turns_from(after if after.can_move(after.turn) else after.after(PASS))
        ]

    def _turns_from(self, position: Position, unfinished: Move | None = None) -> list[Move]:
        """The turns that would leave the platform as it stands. Some of their removals may be due still."""
        standing, turns = self.way.standing.keys(), []
        new = standing - position.board().keys()
        for move in [unfinished] if unfinished else position.legal_moves(removals=False):
            if new == {move.target} and move.origin not in standing:
                board, claim = position.after(move).board(), position.claim(move)
                gone = board.keys() - standing
                earned = len(gone) <= claim.due and gone <= {*claim.removable} and (gone or not unfinished)
                if earned and all(self.way.may_be(cell, board[cell]) for cell in standing):
                    turns.append(move.removing(*gone))
        return sorted(turns, key=lambda move: bool(move.stone))


def _is_permitted(turn: Move, permitted: Sequence[Move] | None) -> bool:
    return permitted is None or any(_begins(turn, it) for it in permitted)


def _begins(turn: Move, whole: Move) -> bool:
    return turn.removing() == whole.removing() and {*turn.removals} <= {*whole.removals}
