"""Reads the turns that the board watches, from one position on.

acts in order -> beam of hypotheses -> leader and rivals -> a verdict, and the status
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from firmware_bridge.reconcile import costs, questions
from firmware_bridge.reconcile.acts import Act, Key, Landing, Look, Press
from firmware_bridge.reconcile.announcer import Announcer, removals_final
from firmware_bridge.reconcile.beam import Beam, Weighed
from firmware_bridge.reconcile.expectation import REMOVED, Expectation, Known, Ruling
from firmware_bridge.reconcile.faults import Fault, standing_fault, trouble_since
from firmware_bridge.reconcile.hypothesis import Hypothesis, Turn
from firmware_bridge.reconcile.inbox import Inbox
from firmware_bridge.reconcile.questions import Option, Question, role
from firmware_bridge.reconcile.second_thoughts import is_too_late
from firmware_bridge.reconcile.turns import start
from firmware_bridge.reconcile.verdicts import (
    Finished,
    Reread,
    Status,
    Stuck,
    TooLate,
    Verdict,
    foreseen,
    status_of,
)
from firmware_bridge.rules import Entry, Move, Position

LONG_AGO = -10.0
"""When the stone of a turn that was unfinished at the start landed."""


class Account(NamedTuple):
    """How a live hypothesis gets from the announced game to a position."""

    taken_back: int
    turns: tuple[Entry, ...]
    position: Position


class Reader:
    def __init__(self, expected: Expectation, unfinished: Move | None = None) -> None:
        root, self.known = Turn(expected.position), Known(expected)
        self.leader = Hypothesis(root)
        if unfinished:
            landing = Landing(LONG_AGO, unfinished.target, unread=expected.ignored)
            self.leader = next(start(self.leader, unfinished, landing, None, self.known))
        self.beam = Beam(self.leader, self.known)
        self._announcer = Announcer(root, self.leader.last if unfinished else None)
        self.next_look = math.inf
        """When the leader or the status may change, though no hand moves."""
        self.open_until = math.inf
        """The game has ended, and until then its last turn can still be corrected."""
        self._only_lifts = False

    @property
    def unfinished(self) -> Move | None:
        """The place or step whose removal is due."""
        return self._announcer.coded and self._announcer.coded.move.removing()

    @property
    def ahead(self) -> bool:
        """Whether a stone has landed whose turn is not announced yet."""
        return self.leader.last.number > self._announcer.told.number

    def as_seen(self, now: float) -> Hypothesis:
        """The leader once every act is read. The stones that an unannounced turn removes are merely off."""
        self.beam.work()
        leader = self._announcer.rivals(self.beam.ranked(now))[0].hypothesis
        return leader.reopened() if leader.last.number > self._announcer.told.number else leader

    def accounts(self, now: float) -> Iterator[Account]:
        for hypothesis in (self.leader, *(it.hypothesis for it in self.beam.ranked(now))):
            if not hypothesis.last.due:
                shared = self._announcer.parting(hypothesis).number
                turns = tuple(turn.move for turn in hypothesis.last.since(shared))
                yield Account(self._announcer.told.number - shared, turns, hypothesis.last.after)

    def disputes(self, now: float, margin: int, turns_back: int) -> list[Question]:
        """What could be asked, if hypotheses this far behind the leader and announced turns counted too."""
        self.beam.work()
        ranked, told = self.beam.ranked(now), self._announcer.told.number
        near = [it for it in ranked if it.cost <= ranked[0].cost + margin]
        rivals = [it.hypothesis for it in (near if turns_back else self._announcer.rivals(ranked, margin))]
        return list(questions.disputes(rivals, told - turns_back, self.known))

    def is_settled(self, now: float, quiet_for: float) -> bool:
        """Whether nothing that has happened is likely to change how the next act is read."""
        leader = self.leader
        if self.ahead or self.beam.unread or leader.off or leader.strays or leader.presses:
            return False
        if quiet_for <= (-LONG_AGO if leader.last.removed else costs.RENAME_FOR):
            return False
        others = (it.hypothesis for it in self.beam.ranked(now))
        return all(it.strays or it.off or it.last.key == leader.last.key for it in others)

    def keep_last_turn_open(self, now: float) -> None:
        self.open_until, self._only_lifts = now + costs.LAST_TURN_FOR, not self.leader.strays

    def is_done_with_last_turn(self, now: float) -> bool:
        """Its time is up, or the stones are being tidied away."""
        if self.open_until == math.inf:
            return False
        told = self._announcer.told
        gone = told.after.board().keys() - self.leader.standing().keys()
        return now >= self.open_until or len(gone) > max(1, told.claim.due)

    def expect(self, expected: Expectation, now: float, *, asking: bool) -> None:
        known, told = self.known, self._announcer.told
        before, assumed = known.expected, known.permitted_after(told)
        known.expected, known.permitted[told.key] = expected, expected.permitted
        if assumed != expected.permitted and (self.leader.strays or self.ahead or asking):
            self.beam.again(told.landing.t)
        if expected.ignored - before.ignored:
            self.beam.unread.append(Look(now))

    def take(self, act: Act, status: Status) -> Verdict | None:
        if any(fix.is_done_by(act) for fix in status.fixes):  # Putting it right bears the leader out.
            self.beam.keep(self._announcer.fits_way_back(self.leader))
        self.beam.unread.append(act)
        self._only_lifts &= not (isinstance(act, Press) or (isinstance(act, Landing) and not act.tapped))
        if isinstance(act, Press) and is_too_late(self.leader, act, self.known):
            return TooLate(act, self.leader.last.move.target)
        return None

    def correct_field(self, better: Landing) -> bool:
        """Gives the cell's latest landing this field. False if that is too long ago to be read again."""
        since = self._announcer.settled.landing.t

        def amended(act: Act) -> Act | None:
            recent = isinstance(act, Landing) and act.cell == better.cell and act.t >= since
            return act._replace(misfits=better.misfits) if isinstance(act, Landing) and recent else None

        return self.beam.amend(amended)

    def answer(self, question: Question, option: Option) -> None:
        known, settled = self.known, self._announcer.settled
        if option.removal:
            known.rule(option.removal, Ruling(REMOVED))
        self._rule(question.key, option.ruling)
        self.beam.work()
        # Reading the acts again may have revived what an earlier answer had ruled out.
        for key in [key for key in reversed(known.rulings) if key[0] > settled.landing.t]:
            self.beam.keep(partial(_obeys, known, key, settled.number))

    def look(
        self, now: float, acted_at: float, before: Status, inbox: Inbox, *, hurried: bool
    ) -> list[Verdict] | Status:
        """The next verdicts, or else the status. If `hurried`, no removed stone gets time to come back."""
        announcer, ranked = self._announcer, self.beam.ranked(now)
        rivals = announcer.rivals(ranked)
        leader, hypotheses = rivals[0], [rival.hypothesis for rival in rivals]
        self.leader, self.next_look = leader.hypothesis, math.inf
        if self._only_lifts or self.is_done_with_last_turn(now):
            return Status()
        dispute = next(questions.disputes(hypotheses, announcer.told.number, self.known), None)
        if not dispute:  # Rivals hold a turn up only if an answer could part them.
            hypotheses = hypotheses[:1]
        question, due = dispute, math.inf
        asked = before.question and dispute and before.question.key == dispute.key
        if dispute and (not asked or any(hypothesis.stuck for hypothesis in hypotheses)):
            due = questions.due(dispute, hypotheses, acted_at)
            question = dispute if now >= due else None
        fault: Fault | None = None
        if self.leader.strays or self.open_until == math.inf:
            fault = standing_fault(leader, self.known, before.fault, question.cells if question else ())
        trouble, until = trouble_since(self.leader, fault), math.inf if hurried else now
        if verdict := announcer.correction(self.leader) or announcer.progress(hypotheses, until, trouble):
            return self._said(verdict)
        announcer.correcting = False
        if before.fault and not fault:  # Players who put a fault right bear the leader out.
            self.beam.keep(lambda it: not it.overdue)
        moments = due, removals_final(self.leader), *(it.next_change for it in (ranked[0], *rivals))
        self.next_look = min((t for t in moments if t > now), default=math.inf)
        stuck = tuple(cell for cell in self.leader.stuck if cell not in self.known.expected.ignored)
        if stuck and self.next_look == math.inf and not (dispute or fault or self.ahead):
            return [Stuck(stuck)]  # Or else the platform would pass for right, with a stone too many.
        status = status_of(self.leader, announcer.coded, inbox.leaving, self.known)
        if not (status.claim or question or fault):
            return status._replace(foreseen=foreseen(self.leader, inbox.ahead(), announcer.told, self.known))
        return status._replace(question=question, fault=fault)

    def _said(self, verdict: Verdict) -> list[Verdict]:
        told = self._announcer.told
        self.known.accepted.add((self._announcer.coded or told).landing.key)
        if isinstance(verdict, Reread):
            self.open_until = math.inf
            return [verdict]
        if isinstance(verdict, Finished):
            self.beam.keep(self._announcer.is_worth_keeping)
            # There may have been no room for all their hypotheses, unless an answer has just made it.
            key, move = told.landing.key, told.move.removing()
            if len(self.leader.doubts) > 1 and not self.known.vouches(key, move):
                self._rule(key, Ruling(move))
        return [verdict, Stuck(self.leader.stuck)] if self.leader.stuck else [verdict]

    def _rule(self, key: Key, ruling: Ruling) -> None:
        self.known.rule(key, ruling)
        self.beam.again(key[0])


def _obeys(known: Known, key: Key, since: int, alive: Weighed) -> bool:
    return known.permits(key, role(alive.hypothesis, key, since))
