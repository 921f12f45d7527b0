"""Owns the turns that are still in doubt. Feed it what the hands do, and call `decide` until it says nothing.

changes -> inbox -> acts in order -> beam of readings -> leader and rivals -> a verdict, and the status
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from firmware_bridge.reconcile import costs, questions
from firmware_bridge.reconcile.acts import Act, Key, Landing, Lift, Look, Press
from firmware_bridge.reconcile.announcer import Announcer, removals_final
from firmware_bridge.reconcile.beam import Beam, Weighed
from firmware_bridge.reconcile.expectation import REMOVED, Expectation, Known, Ruling
from firmware_bridge.reconcile.faults import standing_fault, trouble_since
from firmware_bridge.reconcile.inbox import Inbox
from firmware_bridge.reconcile.questions import Option, Question, role
from firmware_bridge.reconcile.reading import Reading, Turn
from firmware_bridge.reconcile.restoration import Restoration
from firmware_bridge.reconcile.second_thoughts import is_too_late
from firmware_bridge.reconcile.status import status_of
from firmware_bridge.reconcile.turns import start
from firmware_bridge.reconcile.verdicts import Finished, Status, TooLate, Verdict
from firmware_bridge.reconcile.way_back import Fix, Standing, sources
from firmware_bridge.rules import Cell, Move, Side
from firmware_bridge.sensing import Change, Landed, Lifted, Shifted

_SETTLED_AFTER = 10.0


class Reconciler:
    def __init__(self, expected: Expectation, unfinished: Move | None = None) -> None:
        self.inbox = Inbox()
        self.status, self.deadline = Status(), math.inf
        self.shuffled = False  # Several stones were off at once, and presence sensors cannot see a swap.
        self.errands: tuple[Fix, ...] = ()  # The part of the last way back that lies on ignored cells.
        self._restoration: Restoration | None = None
        self._clock = self._paused_at = self._acted_at = 0.0
        self._news: list[Verdict] = []
        self._begin(expected, unfinished)

    @property
    def restoring(self) -> bool:
        return self._restoration is not None

    @property
    def standing(self) -> Standing:
        return self._restoration.standing if self._restoration else self.leader.standing()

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
        self, expected: Expectation, standing: Standing | None = None, undone: Sequence[Move] = ()
    ) -> None:
        """Drops what is in doubt, and reads no turn until the platform matches."""
        self._beam.work()
        leader, ignored = self._announcer.rivals(self.readings())[0].reading.reopened(), expected.ignored
        seen, known = leader.standing(), sources(leader)
        if earlier := self._restoration:
            seen = earlier.standing
            known = {fix.cell: fix.source for fix in earlier.fixes(ignored) if fix.do == "put"}
        undone = [*undone, *(turn.move for turn in leader.last.since(self._announcer.told.number))]
        way = Restoration(expected.position, seen if standing is None else standing, undone, known)
        self.errands = tuple(fix for fix in way.fixes() if fix.cell in ignored or fix.source in ignored)
        self._restoration, self.shuffled = way, False
        self._begin(expected)

    def pause(self, t: float) -> None:
        """Readings stop, and timers with them."""
        self._paused_at, self._stale = min(self._paused_at, t), True

    def resume(self, t: float) -> None:
        """Readings begin. What differs now happened unseen, in no known order."""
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

        if self._restoration:
            self._restoration.take(landing)
        elif not self._beam.amend(better) and stone and landing.misfit(stone) >= costs.IMPOSSIBLE:
            self.inbox.add(landing)  # It was exchanged, with no gap that the sensor saw.

    def read_again(self, t: float, cell: Cell, seen: Change | None) -> None:
        """What an ignored cell shows now is news only to the readings that have it otherwise."""
        self._known.sightings.add((t, cell))
        self._stale = True
        # With no readings it is taken to be as the game has it, and the first ones correct that.
        occupied = self._known.expected.position.stone_at(cell)
        self.inbox.observe(seen or (Landed(t, cell, {}) if occupied else Lifted(t, cell)), sighted=True)

    def forget_press(self, side: Side) -> None:
        """The side's last press was not meant to name a stone."""
        if self._restoration:
            self._restoration.presses.pop(side, None)
        self._beam.amend(lambda act: Look(act.t) if isinstance(act, Press) and act.side == side else None)
        self._stale = True

    def answer(self, question: Question, option: Option) -> None:
        known, settled = self._known, self._announcer.settled
        if option.removal:
            known.rule(option.removal, Ruling(REMOVED))
        self._rule(question.key, option.ruling)
        self._beam.work()
        # Reading the acts again may have revived what an earlier answer had ruled out.
        for key in [key for key in reversed(known.rulings) if key[0] > settled.landing.t]:
            self._beam.keep(partial(_obeys, known, key, settled.number))
        self.status = self.status._replace(question=None)

    def catch_up(self) -> bool:
        """Reads at once the acts that would take further scans. True if there were any."""
        return bool(self._beam.unread) and self._beam.work()

    def decide(self, now: float) -> Verdict | None:
        while self._beam.work(now) and not self._news:
            self._see_if_restored()
            if not (act := self.inbox.next(now)):
                self.deadline = self._decide_at_rest(now)
                return self._news.pop(0) if self._news else None
            self._take(act)
        self.deadline = self._beam.deadline
        return self._news.pop(0) if self._news else None

    def _decide_at_rest(self, now: float) -> float:
        """Every act has been read. Gives the next deadline."""
        settling = self.inbox.settling_since(self._known.expected.unreliable, self.leader.strays)
        stopped = min(settling, self._paused_at)
        self._clock = max(self._clock, min(now, stopped))
        if not self.restoring and (self._stale or self._clock >= self._next_look):
            self._look()
        return min(
            self.inbox.deadline,
            self._beam.deadline,
            self._next_look if self._next_look <= stopped else math.inf,
        )

    def _begin(self, expected: Expectation, unfinished: Move | None = None) -> None:
        root, self._known = Turn(expected.position), Known(expected)
        leader = Reading(root)
        if unfinished:
            long_ago = Landing(-_SETTLED_AFTER, unfinished.target)
            leader = next(start(leader, unfinished, long_ago, None, self._known))
        self.leader, self._beam = leader, Beam(leader, self._known)
        self._announcer = Announcer(root, leader.last if unfinished else None)
        self.status, self._stale, self._next_look = Status(), True, math.inf

    def _take(self, act: Act) -> None:
        leader, known = self.leader, self._known
        self._acted_at, self._stale = max(self._acted_at, act.t), True
        if self._restoration:
            self._restoration.take(act)
            return
        if any(fix.is_done_by(act) for fix in self.status.fixes):
            self._narrow(self._announcer.fits_way_back(leader))
        if leader.last.due or not leader.strays:
            known.forget_denials(leader.last)
        if isinstance(act, Lift | Landing):  # It may be read again when the sensor is better, or worse.
            act = act._replace(shaky=known.distrusts(act.cell))
        self._beam.unread.append(act)
        if isinstance(act, Landing) and not act.tapped and leader.off_from(act.cell):
            self.shuffled |= len(leader.off) > 1 and not known.expected.linear
        elif isinstance(act, Press) and is_too_late(leader, act, known):
            self._news.append(TooLate(act, leader.last.move.target))

    def _narrow(self, wanted: Callable[[Weighed], bool]) -> None:
        """Players who put a fault right bear the leader out, but not a turn in it that no sensor saw."""
        if self.leader.assumed_turn() == math.inf:
            self._beam.keep(wanted)

    def _see_if_restored(self) -> None:
        if (way := self._restoration) and self._stale:
            self.status, self._stale = Status(restoring=way.fixes(self._known.expected.ignored)), False
            if not self.status.restoring:
                self._restoration = None
                self._begin(self._known.expected)
                self._beam.unread.extend(way.presses.values())

    def _look(self) -> None:
        """Finds the next verdict, or else brings the status up to date."""
        announcer, before, ranked = self._announcer, self.status, self.readings()
        rivals = announcer.rivals(ranked)
        leader, readings = rivals[0], [rival.reading for rival in rivals]
        self.leader = leader.reading
        dispute = next(questions.disputes(readings, announcer.told.number, self._known), None)
        if not dispute:  # Rivals hold a turn up only if an answer could part them.
            readings = readings[:1]
        question, due = dispute, math.inf
        if dispute and not (before.question and before.question.key == dispute.key):
            due = questions.due(dispute, readings, self._acted_at)
            question = dispute if self._clock >= due else None
        fault = standing_fault(leader, self._known, before.fault, question.cells if question else ())
        trouble = trouble_since(self.leader, fault)
        if verdict := announcer.correction(self.leader) or announcer.progress(readings, self._clock, trouble):
            self._say(verdict)
            return
        status = status_of(self.leader, announcer.coded, self.inbox.leaving, self._known)
        self.status, announcer.correcting = status._replace(question=question, fault=fault), False
        if question and question != before.question:
            self._news.append(question)
        if fault and not (before.fault and fault.t == before.fault.t):
            self._news.append(fault)
        elif before.fault and not fault:
            self._narrow(lambda it: not it.overdue)
        moments = due, removals_final(self.leader), *(it.next_change for it in (ranked[0], *rivals))
        self._stale, self._next_look = False, min((t for t in moments if t > self._clock), default=math.inf)

    def _say(self, verdict: Verdict) -> None:
        told, self._stale = self._announcer.told, True
        self._news.append(verdict)
        self._known.accepted.add((self._announcer.coded or told).landing.key)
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
