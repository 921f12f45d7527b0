"""Owns the turns that are still in doubt. Feed it what the hands do, and call `decide` until it says nothing.

The inbox puts the acts in order. While the platform is the game's they go to the `Reader`. Otherwise they go
to `Unwatched`, until that says where a new reader is to start.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from firmware_bridge.message import Message
from firmware_bridge.reconcile import costs, questions
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Look, Press
from firmware_bridge.reconcile.beam import Weighed
from firmware_bridge.reconcile.expectation import BACK, REMOVED, STRAY, Expectation, Ruling
from firmware_bridge.reconcile.faults import CROWD, difference
from firmware_bridge.reconcile.inbox import Inbox
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.reconcile.reader import LONG_AGO, Account, Reader
from firmware_bridge.reconcile.running_costs import may_be_moved_on
from firmware_bridge.reconcile.unwatched import Unwatched
from firmware_bridge.reconcile.verdicts import Finished, Status, TidiedAway, Verdict
from firmware_bridge.reconcile.way_back import Restoration, Standing
from firmware_bridge.rules import Cell, Move, Position, Side, Stone
from firmware_bridge.sensing import Change, Landed, Shifted

_ERRAND_TAKES = 5.0
"""Seconds. An undo that comes sooner finds the chamber as the one before did."""


class Snapshot(NamedTuple):
    """All that the table needs to know of the turns that are not announced yet."""

    status: Status
    standing: Standing
    likeliest: Position
    """The game's position, with those turns."""
    named: Mapping[Side, Stone]
    unfinished: Move | None
    """The place or step whose removal is due."""
    in_doubt: bool
    """A stone has landed whose turn is not announced yet."""
    restoring: bool
    """The platform is not the game's, so no act is a turn."""
    pending: Restoration | None
    """The way back, if it would hold after a restart even though one turn explained the difference."""
    last_turn_open: bool
    """The game has just ended, and its last turn can still be corrected."""
    shuffled: bool
    """Several stones were off at once, and presence sensors cannot see a swap."""


class Reconciler:
    reader: Reader
    _unwatched: Unwatched | None
    _snapshot: Snapshot | None
    _status: Status

    def __init__(self, expected: Expectation, unfinished: Move | None = None) -> None:
        self.inbox = Inbox()
        self.deadline = math.inf
        self._cause: Message | None = None  # What to say of an empty platform, unless the table set the way.
        self._errand: tuple[float, Mapping[Stone, int] | None] = -math.inf, None
        self._clock = self._paused_at = self._acted_at = 0.0
        self._news: list[Verdict] = []
        self._shuffled = False
        self._begin(expected, unfinished)

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            reader, way = self.reader, self._unwatched.way if self._unwatched else None
            self._snapshot = Snapshot(
                status=self._status,
                standing=dict(way.standing) if way else reader.leader.standing(),
                likeliest=reader.leader.last.after,
                named={press.side: press.stone for press in reader.leader.presses},
                unfinished=reader.unfinished,
                in_doubt=reader.ahead or self._status.question is not None,
                restoring=way is not None,
                pending=None if self._cause else way,
                last_turn_open=reader.open_until < math.inf,
                shuffled=self._shuffled,
            )
        return self._snapshot

    def hypotheses(self) -> list[Weighed]:
        """All that are alive, cheapest first."""
        return self.reader.beam.ranked(self._clock)

    def accounts(self) -> list[Account]:
        """Each whole sequence of turns that is still thought possible, the likeliest first."""
        if not (unwatched := self._unwatched):
            return list(self.reader.accounts(self._clock))
        position = unwatched.position
        return [
            Account(0, (), position),
            *(Account(0, (it,), position.after(it)) for it in unwatched.whole_turns()),
        ]

    def begun_turns(self) -> list[Move]:
        """The places and steps that are thought possible, and would have all their removals still to make."""
        if unfinished := self.reader.unfinished:
            return [unfinished]
        unwatched = self._unwatched
        turns = unwatched.suspicion.turns if unwatched and unwatched.suspicion else ()
        return [it for it in turns if not it.removals and self._expected.position.claim(it).due]

    def disputes(self, margin: int, turns_back: int) -> list[Question]:
        return self.reader.disputes(self._clock, margin, turns_back)

    def is_idle(self, now: float) -> bool:
        busy = self._unwatched or self._status.question or self.inbox.settling_since() < math.inf
        return not busy and self.reader.is_settled(self._clock, now - self._acted_at)

    def expect(self, expected: Expectation) -> None:
        if expected.ignored - self._expected.ignored:
            self.inbox.disregard(expected.ignored)
        self.reader.expect(expected, self._clock, asking=self._status.question is not None)
        self._touch()

    def restore(
        self,
        expected: Expectation,
        standing: Standing | None = None,
        chamber: Mapping[Stone, int] | None = None,
        unfinished: Move | None = None,
    ) -> Restoration:
        """Drops what is in doubt, and reads no turn until the platform matches.

        With `standing` the table says what is where. Otherwise it is as it was last seen.
        """
        loose: list[Cell] = []
        if standing is None:
            standing, chamber, loose = self._whereabouts()
        position = expected.position.after(unfinished) if unfinished else expected.position
        way = Restoration(position, standing, chamber, loose)
        self._begin(expected, unfinished)
        self._unwatched = Unwatched(way, expected, unfinished, self._clock)
        self._cause, self._shuffled = None, False
        return way

    def wonder(self) -> None:
        """What differs from the game may be a turn, though no witness saw it as one."""
        (self._unwatched or self._stop_watching(Message("fault.unfinished_game"))).wonder()

    def keep_last_turn_open(self, now: float) -> None:
        self.reader.keep_last_turn_open(now)
        self._touch()

    def pause(self, t: float) -> None:
        """Readings stop, and timers with them."""
        self._paused_at = min(self._paused_at, t)
        self._touch()

    def resume(self, t: float) -> None:
        """Readings begin. What differs now happened unwatched."""
        self.inbox.resume(t)
        self._paused_at = math.inf

    def observe(self, change: Change) -> None:
        self._touch()
        if not isinstance(change, Shifted):
            self.inbox.observe(change)
            return
        landing = Landing(change.t, change.cell, change.misfits)
        if self._unwatched:
            way = self._unwatched.way
            way.take(way.landings.get(change.cell, landing)._replace(misfits=landing.misfits))
        elif not self.reader.correct_field(landing):
            stone = self.reader.leader.standing().get(change.cell)
            if stone and landing.misfit(stone) >= costs.IMPOSSIBLE:
                self.inbox.add(landing)  # It was exchanged, with no gap that the sensor saw.

    def read_again(self, seen: Change) -> None:
        """A cell that was ignored shows this. That is an unwatched change if the leader has it otherwise."""
        standing, cell = self.snapshot.standing, seen.cell
        landing = Landing(seen.t, cell, seen.misfits) if isinstance(seen, Landed) else None
        other_kind = landing and (stone := standing.get(cell)) and landing.misfit(stone) >= costs.UNLIKE
        if other_kind or bool(landing) != (cell in standing):
            self.inbox.observe(seen, unseen=True)
        elif not self._unwatched:  # A hypothesis that has it otherwise may yet take the lead.
            self.reader.beam.unread.append((landing or Lift(seen.t, cell))._replace(unseen=True))
            self._touch()

    def forget_press(self, side: Side) -> None:
        """The side's last press was not meant to name a stone."""
        if self._unwatched:
            self._unwatched.way.presses.pop(side, None)
            self._unwatched.take(Look(self._clock), self._expected)
        self.reader.beam.amend(
            lambda act: Look(act.t) if isinstance(act, Press) and act.side == side else None
        )
        self._touch()

    def answer(self, question: Question, option: Option) -> None:
        self._status = self._status._replace(question=None)
        if not self._unwatched:
            self.reader.answer(question, option)
        elif isinstance(turn := option.ruling.only, Move):
            self._confirm(self._unwatched, turn)
        else:
            self._unwatched.deny()
            self._cause = None
        self._touch()

    def catch_up(self) -> bool:
        """Reads at once the acts that would take further scans. True if there were any."""
        return bool(self.reader.beam.unread) and self.reader.beam.work()

    def decide(self, now: float, *, hurried: bool = False) -> Verdict | None:
        """If `hurried`, a command is waiting: all that is down is read now, and nothing is waited for."""
        while self.reader.beam.work(None if hurried else now) and not self._news:
            self._see_if_restored(now)
            if self.reader.beam.unread:
                continue
            if act := self.inbox.next(math.inf if hurried else now):
                self._take(act)
                continue
            self.deadline = self._decide_at_rest(now, hurried=hurried)
            if not self.reader.beam.unread:
                return self._news.pop(0) if self._news else None
        self.deadline = self.reader.beam.deadline
        return self._news.pop(0) if self._news else None

    @property
    def _expected(self) -> Expectation:
        return self.reader.known.expected

    def _touch(self) -> None:
        self._stale, self._snapshot = True, None

    def _begin(self, expected: Expectation, unfinished: Move | None = None) -> None:
        self.reader = Reader(expected, unfinished)
        self._unwatched = self._snapshot = None
        self._status, self._stale, self._next_look = Status(), True, math.inf

    def _take(self, act: Act) -> None:
        came = isinstance(act, Landing) and not act.tapped
        self._acted_at = max(self._acted_at, act.t)
        if isinstance(act, Lift | Landing):
            if not self._unwatched and act.unseen:
                self.wonder()
            elif not self._unwatched and came and not act.company and self._is_emptied(act):
                self._stop_watching(Message("fault.platform_off"))
                self._see_if_restored(act.t)  # The game may have no stone either.
            # It may be read again when the sensors are better, or worse.
            act = act._replace(shaky=self.reader.known.distrusts(act.cell))
            act = act._replace(unread=self._expected.ignored) if isinstance(act, Landing) else act
        self._touch()
        if unwatched := self._unwatched:
            unwatched.take(act, self._expected)
            if unwatched.played_on():
                self._confirm(unwatched, None)
            return
        if isinstance(act, Landing) and came and self.reader.leader.off_from(act.cell):
            self._shuffled |= len(self.reader.leader.off) > 1 and not self._expected.linear
        if verdict := self.reader.take(act, self._status):
            self._news.append(verdict)

    def _decide_at_rest(self, now: float, *, hurried: bool) -> float:
        """Every act has been read. Gives the next deadline."""
        settling = self.inbox.settling_since(self._expected.unreliable, self.reader.leader.strays)
        stopped = min(settling, self._paused_at)
        self._clock = max(self._clock, min(now, stopped))
        if self._stale or hurried or self._clock >= self._next_look:
            self._stale, self._snapshot = False, None
            if self._unwatched:
                self._compare(self._unwatched, settled=stopped == math.inf)
            else:
                self._look(hurried=hurried)
        if self.reader.is_done_with_last_turn(now):
            self.restore(self._expected)
            return now
        next_look = self._next_look if self._next_look <= stopped else math.inf
        return min(self.inbox.deadline, self.reader.beam.deadline, self.reader.open_until, next_look)

    def _look(self, *, hurried: bool) -> None:
        reader = self.reader
        found = reader.look(self._clock, self._acted_at, self._status, self.inbox, hurried=hurried)
        self._next_look = reader.next_look
        if not isinstance(found, Status):
            self._news += found
            self._errand, self._stale = (-math.inf, None), True
            self._shuffled &= not isinstance(found[0], Finished)
            return
        self._report(found)
        # After a turn on a cell that is not read, every later one would be misread.
        hidden = reader.leader.strays and self._expected.ignored
        cleared = sum(off.state == "held" for off in reader.leader.in_hand()) > CROWD
        if found.fault and not (reader.ahead or found.question) and (hidden or cleared or self._is_emptied()):
            self._stop_watching(Message("fault.platform_off"))
            self._next_look = self._clock

    def _report(self, status: Status) -> None:
        before, self._status = self._status, status
        if status.question and status.question != before.question:
            self._news.append(status.question)
        if status.fault and not (before.fault and status.fault.t == before.fault.t):
            self._news.append(status.fault)

    def _is_emptied(self, next_act: Act | None = None) -> bool:
        """Whether every stone is off, and no turn explains that.

        One or two may be in the players' hands, until East comes with a stone that is none of them.
        """
        leader, expected = self.reader.leader, self._expected
        if not (leader.off and leader.standing().keys() <= expected.ignored):
            return False
        if len(leader.off) >= CROWD or self._status.fault:
            return True
        if not isinstance(next_act, Landing) or all(may_be_moved_on(off, leader.last) for off in leader.off):
            return False
        press = leader.press_by("east")
        stone = next_act.stone or (press and press.stone)
        return stone in expected.position.setup.code("east") and all(
            next_act.misfit(off.stone) >= costs.UNLIKE if next_act.misfits else off.stone != stone
            for off in leader.off
        )

    # While the platform is not the game's

    def _whereabouts(self) -> tuple[Standing, Mapping[Stone, int] | None, list[Cell]]:
        """What stands on the platform, what lies in the chamber, and whose stones are in a hand."""
        if self._unwatched:
            way = self._unwatched.way
            return way.standing, way.chamber, [*way.loose]
        seen, (until, chamber) = self.reader.as_seen(self._clock), self._errand
        if self._clock >= until:
            chamber = Counter(seen.last.after.sunk()) + Counter(
                it.stone for it in seen.off if it.state == "sunk"
            )
        return seen.standing(), chamber, [off.cell for off in seen.in_hand() if off.state != "sunk"]

    def _stop_watching(self, if_empty: Message) -> Unwatched:
        reader, fault = self.reader, self._status.fault
        self.restore(self._expected, unfinished=reader.unfinished)
        assert self._unwatched
        for press in reader.leader.presses:
            self._unwatched.take(press, self._expected)
        if reader.open_until == math.inf:
            self._cause, self._status = if_empty, Status(fault=fault)
        return self._unwatched

    def _see_if_restored(self, now: float) -> None:
        unwatched, expected = self._unwatched, self._expected
        if not (unwatched and self._stale) or (way := unwatched.way).fixes(expected.ignored):
            return
        if self._cause and self.inbox.settling_since(expected.unreliable) <= self._acted_at + costs.TOGETHER:
            return  # A stone that came at the same moment may not have rested yet.
        undone = way.wanted and way.spare() and not unwatched.touched
        self._errand = now + _ERRAND_TAKES if undone else -math.inf, way.chamber
        self._shuffled = bool(self._cause) and len(way.landings) > 1 and not expected.linear
        self._begin(expected, unwatched.unfinished)
        self.reader.beam.unread.extend(way.presses.values())

    def _confirm(self, unwatched: Unwatched, turn: Move | None) -> None:
        """Has a new reader read a suspected turn. With None, it is left to ask which one it was."""
        assert unwatched.suspicion
        t, turns = unwatched.suspicion.t, unwatched.suspicion.turns
        turn = turn or (turns[0] if len(turns) == 1 else None)
        self._begin(self._expected, unwatched.unfinished)
        known = self.reader.known
        known.rule((t, turns[0].target), Ruling(turn.removing()) if turn else Ruling(never=(BACK, STRAY)))
        for cell in turn.removals if turn else ():
            known.rule((LONG_AGO if unwatched.unfinished else t, cell), Ruling(REMOVED))
        self.reader.beam.unread.extend(unwatched.as_acts(turn or turns[0]))

    def _compare(self, unwatched: Unwatched, *, settled: bool) -> None:
        """Sees whether the players have confirmed a turn or begun a game, or else says what differs."""
        expected, before = self._expected, self._status
        (named_at, named), (opened_at, opening) = unwatched.named(), unwatched.opening(expected.opening)
        self._next_look, fixes = min(named_at, opened_at), unwatched.way.fixes(expected.ignored)
        if expected.opening and self._clock >= opened_at:
            self._begin(expected._replace(position=expected.opening, permitted=None))
            self.reader.beam.unread.extend(opening)
            self._news.append(TidiedAway(opened_at))
        elif self._clock >= named_at:
            self._confirm(unwatched, named)
        elif before.question and not settled:
            return
        elif suspicion := unwatched.suspect(expected) if settled else None:
            self._report(
                Status(question=questions.about_unwatched(unwatched.position, suspicion.turns, suspicion.t))
            )
        elif not self._cause:
            self._report(Status(restoring=fixes))
        elif fixes and (settled or before.fault):
            fault = difference(self._clock, unwatched.way, expected.ignored, self._cause, before.fault)
            # The computer places no stone of a game that has not begun.
            if (
                expected.opening
                and expected.computer != "west"
                and unwatched.is_half_opened(expected.opening)
            ):
                fault = fault._replace(cause=Message("fault.half_opened", side="west"), whole_platform=True)
            self._report(Status(fault=fault))
