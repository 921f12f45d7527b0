"""Which hypothesis leads, and what of it can be said: a code, a finished turn, or a correction."""

import math
from collections.abc import Callable, Sequence

from firmware_bridge.message import Message
from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.beam import Weighed
from firmware_bridge.reconcile.hypothesis import Hypothesis, Turn
from firmware_bridge.reconcile.verdicts import Coded, Finished, Reread
from firmware_bridge.rules import GOLD


class Announcer:
    def __init__(self, told: Turn, coded: Turn | None = None) -> None:
        self.told = told  # The last turn that was announced.
        self.coded = coded  # The turn after it, if its code has been announced.
        self.correcting = False  # The next turn takes the place of one that was announced.

    @property
    def settled(self) -> Turn:
        """The last turn that can no longer be corrected."""
        return self.told.back_to(self.told.number - costs.DEPTH)

    def is_loyal(self, hypothesis: Hypothesis) -> bool:
        """Whether it agrees with all that has been announced."""
        if self.coded:
            return _begins_alike(hypothesis.last.back_to(self.coded.number), self.coded)
        return hypothesis.last.back_to(self.told.number).key == self.told.key

    def is_worth_keeping(self, alive: Weighed) -> bool:
        """Not if it doubts an announced turn, or parts from them too far back to correct them."""
        if any(
            self.told.back_to(doubt.turn.number).key == doubt.turn.key for doubt in alive.hypothesis.doubts
        ):
            return False
        settled = self.settled
        return alive.hypothesis.last.back_to(settled.number).key == settled.key

    def fits_way_back(self, leader: Hypothesis) -> Callable[[Weighed], bool]:
        """Players who follow it agree where the stones belong. How they got there is left to later play."""
        board = leader.last.after.board()

        def fits(alive: Weighed) -> bool:
            behind = self.is_loyal(alive.hypothesis) or alive.hypothesis.paid >= leader.paid
            return behind and alive.hypothesis.last.after.board() == board

        return fits

    def rivals(self, ranked: Sequence[Weighed], margin: int = costs.CLOSE) -> list[Weighed]:
        """The leader first, and then the hypotheses that are close to it."""
        loyal = next((weighed for weighed in ranked if self.is_loyal(weighed.hypothesis)), ranked[0])
        leader = next((weighed for weighed in ranked if _overtakes(weighed, loyal)), loyal)
        close = [other for other in ranked if other is not leader and other.cost <= leader.cost + margin]
        return [
            leader,
            *(other for other in close if self._disagrees(other.hypothesis, leader.hypothesis.last)),
        ]

    def _disagrees(self, other: Hypothesis, leading: Turn) -> bool:
        # Announced gold that is stepped may be a second thought. That holds nothing up: later acts decide.
        anchor, mine = leading.back_to((self.coded or self.told).number), other.last
        if not _begins_alike(mine.back_to(anchor.number), anchor):
            return False
        # To call a turn a fault, and know no better what it was, is no rival account.
        for turn in leading.since(self.told.number):
            if any(
                it.key == turn.landing.key and it.origin in (None, turn.move.origin) for it in other.strays
            ):
                return False
        if (mine.landing.key, mine.after, mine.due) != (leading.landing.key, leading.after, leading.due):
            return True
        # They lead to the same position, and may differ in what nobody could say, or nobody cares to.
        played_on = mine.number - self.told.number > costs.DEPTH or mine.after.defeated() is not None
        return not played_on and _past(mine) != _past(leading)

    def parting(self, hypothesis: Hypothesis) -> Turn:
        """The last announced turn that the hypothesis has too."""
        told = self.told
        while told.before and hypothesis.last.back_to(told.number).key != told.key:
            told = told.before
        return told

    def correction(self, leader: Hypothesis) -> Reread | None:
        if self.is_loyal(leader):
            return None
        told, self.told = self.told, self.parting(leader)
        wrong = (self.coded or told).back_to(self.told.number + 1)
        self.coded, self.correcting, instead = None, True, leader.last.back_to(wrong.number)
        reason = Message("reread.turn", side=wrong.position.turn)
        for off in wrong.removed if _begins_alike(instead, wrong) else ():
            if off.cell not in instead.move.removals:
                reason = Message("reread.put_back", stone=off.stone, cell=off.cell)
        return Reread(told.number - self.told.number, reason)

    def progress(self, rivals: Sequence[Hypothesis], now: float, trouble: float) -> Coded | Finished | None:
        """The next turn, as far as all rivals agree on it. From `trouble` on, only a win is announced."""
        leader = rivals[0]
        turn, *others = (hypothesis.last.back_to(self.told.number + 1) for hypothesis in rivals)
        ended = max([turn.landing.t, *(off.lifted for off in turn.removed)])
        if turn.number <= self.told.number or (ended >= trouble and not turn.after.defeated()):
            return None
        doubts = {doubt.why for doubt in leader.doubts if doubt.turn.number == turn.number}
        if doubts - {costs.UNSURE_REMOVAL} or not all(_begins_alike(other, turn) for other in others):
            return None
        finished = not (turn.due or doubts) and all(other.key == turn.key for other in others)
        finished = finished and (turn is not leader.last or now >= removals_final(leader))
        if turn.claim.codes and not self.coded and not (finished and self.correcting):
            self.coded = turn
            return Coded(turn.move.removing(), turn.claim)
        if not finished:
            return None
        taken = min((off.lifted for off in turn.removed if off.stone == GOLD), default=math.inf)
        gold_sunk = taken < leader.stray_pulse < ended + costs.SINKING_TAKES
        verdict = Finished(turn.move, self.correcting, gold_sunk)
        self.told, self.coded, self.correcting = turn, None, False
        return verdict


def removals_final(hypothesis: Hypothesis) -> float:
    """Until then a stone that the last turn seems to have removed may well come back."""
    moments = [
        max(off.lifted, hypothesis.last.landing.t)
        + (costs.GOLD_AWAY if off.stone == GOLD else costs.SINKING_AWAY)
        for off in hypothesis.removed()
        if off.state != "sunk"
    ]
    return max(moments, default=-math.inf)


def _overtakes(other: Weighed, loyal: Weighed) -> bool:
    if other.hypothesis.last.number < loyal.hypothesis.last.number and len(loyal.hypothesis.in_hand()) > 1:
        return False  # Stones that are being cleared away take no turn back.
    lead = costs.RATHER_THAN_A_FAULT if loyal.overdue else costs.CLOSE
    return loyal.cost > other.cost + (costs.DECISIVE if other.hypothesis.strays or other.overdue else lead)


def _begins_alike(one: Turn, other: Turn) -> bool:
    """Whether two turns differ at most in their removals."""
    return _past(one) == _past(other) and one.move.removing() == other.move.removing()


def _past(turn: Turn) -> int | None:
    return turn.before and turn.before.key
