"""Owns the turns that are still in doubt. Feed it what the hands do, and call `decide` until it says nothing.

changes -> inbox -> acts in order -> beam of readings -> leader and rivals -> a verdict, and the status

That is while the platform is the game's. Otherwise the acts go to `Unwatched`, which says when it is again.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from firmware_bridge.message import Message
from firmware_bridge.reconcile import costs, questions
from firmware_bridge.reconcile.acts import Act, Key, Landing, Lift, Look, Press
from firmware_bridge.reconcile.announcer import Announcer, removals_final
from firmware_bridge.reconcile.beam import Beam, Weighed
from firmware_bridge.reconcile.expectation import BACK, REMOVED, STRAY, Expectation, Known, Ruling
from firmware_bridge.reconcile.faults import CROWD, Fault, difference, standing_fault, trouble_since
from firmware_bridge.reconcile.inbox import Inbox
from firmware_bridge.reconcile.questions import Option, Question, role
from firmware_bridge.reconcile.reading import Reading, Turn
from firmware_bridge.reconcile.restoration import Restoration
from firmware_bridge.reconcile.second_thoughts import is_too_late
from firmware_bridge.reconcile.status import status_of
from firmware_bridge.reconcile.turns import start
from firmware_bridge.reconcile.unwatched import Unwatched
from firmware_bridge.reconcile.verdicts import Finished, Reread, Status, Stuck, TidiedAway, TooLate, Verdict
from firmware_bridge.reconcile.way_back import Standing
from firmware_bridge.rules import Cell, Move, Position, Side, Stone
from firmware_bridge.sensing import Change, Landed, Shifted

_SETTLED_AFTER = 10.0
_ERRAND_TAKES = 5.0
"""Seconds. An undo that comes sooner finds the chamber as the one before did."""


class Account(NamedTuple):
    """How a live reading gets from the announced game to a position."""

    taken_back: int
    turns: tuple[Move, ...]
    position: Position


class Reconciler:
    def __init__(self, expected: Expectation, unfinished: Move | None = None) -> None:
        self.inbox = Inbox()
        self.status, self.deadline = Status(), math.inf
        self.shuffled = False  # Several stones were off at once, and presence sensors cannot see a swap.
        self.hurried = (
            False  # A command is waiting, so what is down is read now and no removal is waited for.
        )
        self._unwatched: Unwatched | None = None
        self._cause: Message | None = None  # Why the platform is not the game's, unless the table said so.
        self._errand: tuple[float, Mapping[Stone, int] | None] = -math.inf, None
        self._clock = self._paused_at = self._acted_at = 0.0
        self._news: list[Verdict] = []
        self._begin(expected, unfinished)

    @property
    def way(self) -> Restoration | None:
        """While there is one, no turn is read."""
        return self._unwatched.way if self._unwatched else None

    @property
    def restoring(self) -> bool:
        return self._unwatched is not None

    @property
    def way_is_pending(self) -> bool:
        """Whether the platform would still be wrong after a restart, even if one turn explained it."""
        return self._unwatched is not None and self._cause is None

    @property
    def last_turn_open(self) -> bool:
        """The game has just ended, and its last turn can still be corrected."""
        return self._open_until < math.inf

    @property
    def standing(self) -> Standing:
        return self.way.standing if self.way else self.leader.standing()

    @property
    def unfinished(self) -> Move | None:
        """The place or step whose removal is due."""
        return self._announcer.coded and self._announcer.coded.move.removing()

    @property
    def in_doubt(self) -> bool:
        """Whether a stone has landed whose turn is not announced yet."""
        return self.leader.last.number > self._announcer.told.number or self.status.question is not None

    def readings(self) -> list[Weighed]:
        """All that are alive, cheapest first."""
        return self._beam.ranked(self._clock)

    def accounts(self) -> Iterator[Account]:
        """Each whole sequence of turns that is still thought possible, the likeliest first."""
        if unwatched := self._unwatched:
            position = unwatched.position
            yield Account(0, (), position)
            for turn in unwatched.suspicion.turns if unwatched.suspicion else ():
                if len(turn.removals) == position.claim(turn.removing()).due:
                    yield Account(0, (turn,), position.after(turn))
            return
        for reading in (self.leader, *(it.reading for it in self.readings())):
            if not reading.last.due:
                shared = self._announcer.parting(reading).number
                turns = tuple(turn.move for turn in reading.last.since(shared))
                yield Account(self._announcer.told.number - shared, turns, reading.last.after)

    def disputes(self, margin: int, turns_back: int) -> list[Question]:
        """What could be asked, if readings this far behind the leader and announced turns counted too."""
        self._beam.work()
        ranked, told = self.readings(), self._announcer.told.number
        near = [it for it in ranked if it.cost <= ranked[0].cost + margin]
        rivals = [it.reading for it in (near if turns_back else self._announcer.rivals(ranked, margin))]
        return list(questions.disputes(rivals, told - turns_back, self._known))

    def is_idle(self, now: float) -> bool:
        """Whether nothing that has happened is likely to change how the next act is read."""
        leader, quiet = self.leader, _SETTLED_AFTER if self.leader.last.removed else costs.RENAME_FOR
        busy = self.restoring or self.in_doubt or leader.off or leader.strays or leader.presses
        reading = self._beam.unread or self.inbox.settling_since() < math.inf
        if busy or reading or now <= self._acted_at + quiet:
            return False
        return all(it.strays or it.off or it.last.key == leader.last.key for _, it, *_ in self.readings())

    def expect(self, expected: Expectation) -> None:
        known, told = self._known, self._announcer.told
        before, assumed = known.expected, known.permitted_after(told)
        known.expected, known.permitted[told.key], self._stale = expected, expected.permitted, True
        if assumed != expected.permitted and (self.leader.strays or self.in_doubt):
            self._beam.again(told.landing.t)
        if expected.ignored - before.ignored:
            self.inbox.disregard(expected.ignored)
            self._beam.unread.append(Look(self._clock))

    def restore(
        self,
        expected: Expectation,
        standing: Standing | None = None,
        chamber: Mapping[Stone, int] | None = None,
        unfinished: Move | None = None,
    ) -> Restoration:
        """Drops what is in doubt, and reads no turn until the platform matches.

        With `standing` the table says what is where. Otherwise it is as the reader last saw it.
        """
        loose: list[Cell] = []
        if standing is None:
            standing, chamber, loose = self._whereabouts()
        position = expected.position.after(unfinished) if unfinished else expected.position
        way = Restoration(position, standing, chamber, loose)
        self._begin(expected, unfinished)
        self._unwatched, self._cause = Unwatched(way, expected.position, unfinished, self._clock), None
        self.shuffled = False
        return way

    def wonder(self) -> None:
        """What differs from the game may be a turn, though no witness saw it as one."""
        if not self._unwatched:
            self._stop_watching(Message("fault.unfinished_game"))
        assert self._unwatched
        self._unwatched.wonder()

    def keep_last_turn_open(self, now: float) -> None:
        self._open_until, self._only_lifts = now + costs.LAST_TURN_FOR, not self.leader.strays

    def is_done_with_last_turn(self, now: float) -> bool:
        """Its time is up, or the stones are being tidied away."""
        if not self.last_turn_open:
            return False
        told = self._announcer.told
        gone = told.after.board().keys() - self.leader.standing().keys()
        return now >= self._open_until or len(gone) > max(1, told.claim.due)

    def pause(self, t: float) -> None:
        """Readings stop, and timers with them."""
        self._paused_at, self._stale = min(self._paused_at, t), True

    def resume(self, t: float) -> None:
        """Readings begin. What differs now happened unwatched."""
        self.inbox.resume(t)
        self._paused_at = math.inf

    def observe(self, change: Change) -> None:
        self._stale = True
        if not isinstance(change, Shifted):
            self.inbox.observe(change)
            return
        cell, misfits, since = change.cell, costs.misfits(change.shares), self._announcer.settled.landing.t
        landing, stone = Landing(change.t, cell, misfits), self.leader.standing().get(cell)

        def better(act: Act) -> Act | None:
            recent = isinstance(act, Landing) and act.cell == cell and act.t >= since
            return act._replace(misfits=misfits) if isinstance(act, Landing) and recent else None

        if self.way:
            self.way.take(self.way.landings.get(cell, landing)._replace(misfits=misfits))
        elif not self._beam.amend(better) and stone and landing.misfit(stone) >= costs.IMPOSSIBLE:
            self.inbox.add(landing)  # It was exchanged, with no gap that the sensor saw.

    def read_again(self, seen: Change) -> None:
        """A cell that was ignored shows this. That is news only if the reader has it otherwise."""
        standing, cell = self.standing, seen.cell
        landing = Landing(seen.t, cell, costs.misfits(seen.shares)) if isinstance(seen, Landed) else None
        stone = standing.get(cell)
        same = bool(landing) == (cell in standing) and not (
            landing and stone and landing.misfit(stone) >= costs.UNLIKE
        )
        if not same:
            self.inbox.observe(seen, unseen=True)
            self._stale = True

    def forget_press(self, side: Side) -> None:
        """The side's last press was not meant to name a stone."""
        if self._unwatched:
            self._unwatched.way.presses.pop(side, None)
            self._unwatched.take(Look(self._clock), self._known.expected)
        self._beam.amend(lambda act: Look(act.t) if isinstance(act, Press) and act.side == side else None)
        self._stale = True

    def answer(self, question: Question, option: Option) -> None:
        self.status, self._stale = self.status._replace(question=None), True
        if unwatched := self._unwatched:
            if isinstance(turn := option.ruling.only, Move):
                self._confirm(unwatched, turn)
            else:
                unwatched.deny()
                self._cause = None
            return
        known, settled = self._known, self._announcer.settled
        if option.removal:
            known.rule(option.removal, Ruling(REMOVED))
        self._rule(question.key, option.ruling)
        self._beam.work()
        # Reading the acts again may have revived what an earlier answer had ruled out.
        for key in [key for key in reversed(known.rulings) if key[0] > settled.landing.t]:
            self._beam.keep(partial(_obeys, known, key, settled.number))

    def catch_up(self) -> bool:
        """Reads at once the acts that would take further scans. True if there were any."""
        return bool(self._beam.unread) and self._beam.work()

    def decide(self, now: float) -> Verdict | None:
        while self._beam.work(None if self.hurried else now) and not self._news:
            self._see_if_restored(now)
            if self._beam.unread:
                continue
            if act := self.inbox.next(math.inf if self.hurried else now):
                self._take(act)
                continue
            self.deadline = self._decide_at_rest(now)
            if not self._beam.unread:
                return self._news.pop(0) if self._news else None
        self.deadline = self._beam.deadline
        return self._news.pop(0) if self._news else None

    def _decide_at_rest(self, now: float) -> float:
        """Every act has been read. Gives the next deadline."""
        settling = self.inbox.settling_since(self._known.expected.unreliable, self.leader.strays)
        stopped = min(settling, self._paused_at)
        self._clock = max(self._clock, min(now, stopped))
        if self._stale or self.hurried or self._clock >= self._next_look:
            if self._unwatched:
                self._compare(self._unwatched, settled=stopped == math.inf)
            else:
                self._look()
        return min(
            self.inbox.deadline,
            self._beam.deadline,
            self._open_until,
            self._next_look if self._next_look <= stopped else math.inf,
        )

    def _begin(self, expected: Expectation, unfinished: Move | None = None) -> None:
        root, self._known = Turn(expected.position), Known(expected)
        leader = Reading(root)
        if unfinished:
            long_ago = Landing(-_SETTLED_AFTER, unfinished.target, unread=expected.ignored)
            leader = next(start(leader, unfinished, long_ago, None, self._known))
        self.leader, self._beam = leader, Beam(leader, self._known)
        self._announcer = Announcer(root, leader.last if unfinished else None)
        self.status, self._stale, self._next_look = Status(), True, math.inf
        self._unwatched, self._open_until, self._only_lifts = None, math.inf, False

    def _whereabouts(self) -> tuple[Standing, Mapping[Stone, int] | None, list[Cell]]:
        """What stands on the platform, what lies in the chamber, and whose stones are in a hand."""
        if way := self.way:
            return way.standing, way.chamber, [*way.loose]
        self._beam.work()
        leader = self._announcer.rivals(self.readings())[0].reading
        leader = leader.reopened() if leader.last.number > self._announcer.told.number else leader
        until, chamber = self._errand
        if self._clock >= until:
            chamber = Counter(leader.last.after.sunk()) + Counter(
                it.stone for it in leader.off if it.state == "sunk"
            )
        return leader.standing(), chamber, [off.cell for off in leader.in_hand() if off.state != "sunk"]

    def _stop_watching(self, cause: Message) -> None:
        """`cause` is what to say while the platform is empty."""
        fault, game_over, presses = self.status.fault, self.last_turn_open, self.leader.presses
        self.restore(self._known.expected, unfinished=self.unfinished)
        for press in presses:
            self._take(press)
        if not game_over:
            self._cause, self.status = cause, Status(fault=fault)

    def _take(self, act: Act) -> None:
        came = isinstance(act, Landing) and not act.tapped
        self._acted_at, self._stale = max(self._acted_at, act.t), True
        if not self._unwatched and isinstance(act, Lift | Landing):
            if act.unseen:
                self.wonder()
            elif came and not act.company and self._is_emptied():
                self._stop_watching(Message("fault.platform_off"))
        leader, known = self.leader, self._known
        if isinstance(act, Lift | Landing):  # It may be read again when the sensors are better, or worse.
            act = act._replace(shaky=known.distrusts(act.cell))
            act = act._replace(unread=known.expected.ignored) if isinstance(act, Landing) else act
        if unwatched := self._unwatched:
            unwatched.take(act, known.expected)
            if unwatched.played_on():
                self._confirm(unwatched, None)
            return
        if any(fix.is_done_by(act) for fix in self.status.fixes):  # Putting it right bears the leader out.
            self._beam.keep(self._announcer.fits_way_back(leader))
        self._beam.unread.append(act)
        self._only_lifts &= not (came or isinstance(act, Press))
        if isinstance(act, Landing) and came and leader.off_from(act.cell):
            self.shuffled |= len(leader.off) > 1 and not known.expected.linear
        elif isinstance(act, Press) and is_too_late(leader, act, known):
            self._news.append(TooLate(act, leader.last.move.target))

    def _is_emptied(self) -> bool:
        """Whether every stone is off, and that is more than any turn explains."""
        off = len(self.leader.off)
        many = off >= CROWD or (off and self.status.fault)
        return bool(many) and self.leader.standing().keys() <= self._known.expected.ignored

    def _see_if_restored(self, now: float) -> None:
        unwatched, expected = self._unwatched, self._known.expected
        if unwatched and self._stale and not (way := unwatched.way).fixes(expected.ignored):
            if (
                self._cause
                and self.inbox.settling_since(expected.unreliable) <= self._acted_at + costs.TOGETHER
            ):
                return  # A stone that came at the same moment may not have rested yet.
            self._errand = (
                (now + _ERRAND_TAKES if way.wanted and way.spare() and not unwatched.touched else -math.inf),
                way.chamber,
            )
            self.shuffled = bool(self._cause) and len(way.landings) > 1 and not expected.linear
            self._begin(expected, unwatched.unfinished)
            self._beam.unread.extend(way.presses.values())

    def _confirm(self, unwatched: Unwatched, turn: Move | None) -> None:
        """Has the beam read a suspected turn. With None, it is left to ask which one it was."""
        assert unwatched.suspicion
        t, turns = unwatched.suspicion[:2]
        turn = turn or (turns[0] if len(turns) == 1 else None)
        self._begin(self._known.expected, unwatched.unfinished)
        self._known.rule(
            (t, turns[0].target), Ruling(turn.removing()) if turn else Ruling(never=(BACK, STRAY))
        )
        for cell in turn.removals if turn else ():
            self._known.rule((self.leader.last.landing.t if self.unfinished else t, cell), Ruling(REMOVED))
        self._beam.unread.extend(unwatched.as_acts(turn or turns[0]))

    def _compare(self, unwatched: Unwatched, *, settled: bool) -> None:
        """Sees whether the players have confirmed a turn or begun a game, or else says what differs."""
        expected, before = self._known.expected, self.status
        (named_at, named), (opened_at, opening) = unwatched.named(), unwatched.opening(expected.opening)
        if expected.opening and self._clock >= opened_at:
            self._begin(expected._replace(position=expected.opening, permitted=None))
            self._beam.unread.extend(opening)
            self._news.append(TidiedAway(opened_at))
            return
        if self._clock >= named_at:
            self._confirm(unwatched, named)
            return
        self._stale, self._next_look = False, min(named_at, opened_at)
        fixes = unwatched.way.fixes(expected.ignored)
        if before.question and not settled:
            return
        if suspicion := unwatched.suspect(expected) if settled else None:
            question = questions.about_unwatched(unwatched.position, suspicion.turns, suspicion.t)
            self._report(Status(question=question))
        elif not self._cause:
            self._report(Status(restoring=fixes))
        elif fixes and (settled or before.fault):
            self._report(
                Status(fault=difference(self._clock, unwatched.way, fixes, self._cause, before.fault))
            )

    def _look(self) -> None:
        """Finds the next verdict, or else brings the status up to date."""
        announcer, before, ranked = self._announcer, self.status, self.readings()
        rivals = announcer.rivals(ranked)
        leader, readings = rivals[0], [rival.reading for rival in rivals]
        self.leader = leader.reading
        if self._only_lifts or self.is_done_with_last_turn(self._clock):
            self.status, self._stale, self._next_look = Status(), False, math.inf
            return
        dispute = next(questions.disputes(readings, announcer.told.number, self._known), None)
        if not dispute:  # Rivals hold a turn up only if an answer could part them.
            readings = readings[:1]
        question, due = dispute, math.inf
        asked = before.question and dispute and before.question.key == dispute.key
        if dispute and (not asked or any(reading.stuck for reading in readings)):
            due = questions.due(dispute, readings, self._acted_at)
            question = dispute if self._clock >= due else None
        fault: Fault | None = None
        if self.leader.strays or not self.last_turn_open:
            fault = standing_fault(leader, self._known, before.fault, question.cells if question else ())
        trouble, now = trouble_since(self.leader, fault), math.inf if self.hurried else self._clock
        if verdict := announcer.correction(self.leader) or announcer.progress(readings, now, trouble):
            self._say(verdict)
            return
        status = status_of(self.leader, announcer.coded, self.inbox.leaving, self._known)
        announcer.correcting = False
        self._report(status._replace(question=question, fault=fault))
        if before.fault and not fault:  # Players who put a fault right bear the leader out.
            self._beam.keep(lambda it: not it.overdue)
        moments = due, removals_final(self.leader), *(it.next_change for it in (ranked[0], *rivals))
        self._stale, self._next_look = False, min((t for t in moments if t > self._clock), default=math.inf)
        if fault and not self.in_doubt and self._is_emptied():
            self._stop_watching(Message("fault.platform_off"))
            self._next_look = self._clock

    def _report(self, status: Status) -> None:
        before, self.status = self.status, status
        if status.question and status.question != before.question:
            self._news.append(status.question)
        if status.fault and not (before.fault and status.fault.t == before.fault.t):
            self._news.append(status.fault)

    def _say(self, verdict: Verdict) -> None:
        told, self._stale, self._errand = self._announcer.told, True, (-math.inf, None)
        self._news.append(verdict)
        self._known.accepted.add((self._announcer.coded or told).landing.key)
        if isinstance(verdict, Reread):
            self._open_until = math.inf
        elif stuck := self.leader.stuck:
            self._news.append(Stuck(stuck))
        if isinstance(verdict, Finished):
            self.shuffled = False
            self._beam.keep(self._announcer.is_worth_keeping)
            # There may have been no room for all their readings, unless an answer has just made it.
            key, move = told.landing.key, told.move.removing()
            if len(self.leader.doubts) > 1 and not self._known.vouches(key, move):
                self._rule(key, Ruling(move))

    def _rule(self, key: Key, ruling: Ruling) -> None:
        self._known.rule(key, ruling)
        self._beam.again(key[0])
        self._stale = True


def _obeys(known: Known, key: Key, since: int, alive: Weighed) -> bool:
    return known.permits(key, role(alive.reading, key, since))
