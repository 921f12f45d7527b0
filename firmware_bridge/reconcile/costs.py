"""What each assumption about the players costs, and how long the board waits.

The board never decides what an act meant when it sees it. It keeps several whole hypotheses, and each pays
for what it has to assume. The cheapest one leads. A price is about ten times the natural logarithm of how
unlikely the assumption is, so a hypothesis that is 23 dearer is ten times less likely. All are set by hand.

Some prices are paid once, when an act is explained. Others are running costs: a hypothesis carries them for
as long as a stone is off, astray or unheard of, and is rid of them when a later act explains that. Prices
that depend on time rise in steps, so nothing need be looked at between two steps. An illegal act has a price
like any other, which is also the ceiling for a far-fetched legal hypothesis.

A hypothesis plays a turn and makes its removals as soon as it can. Its last turn stays open to change: the
stone may be moved on or renamed, and a removed stone may come back.
"""

import math
from collections.abc import Mapping

from firmware_bridge.sensing import profile


class Cost:
    def __init__(self, reason: str, price: int, later: Mapping[float, int] | None = None) -> None:
        """`later` gives the price from so many seconds on."""
        self.reason, self._price, self._later = reason, price, sorted((later or {}).items())

    def at(self, seconds: float) -> int:
        price = self._price
        for start, later in self._later:
            if seconds >= start - 1e-6:
                price = later
        return price

    def next_step(self, seconds: float) -> float:
        return next((start for start, _ in self._later if seconds < start - 1e-6), math.inf)


CLOSE = (
    25  # Hypotheses within this of the leader are its rivals. A turn is announced when all of them have it.
)
RATHER_THAN_A_FAULT = 5  # This lead is enough to correct a turn, if a fault would be called otherwise.
DECISIVE = 100  # A hypothesis with a fault of its own must lead by this to take back an announced turn.
WIDTH, MARGIN = 24, 140  # At most so many hypotheses are kept, within so much of the leader.
PAID_MARGIN = (
    100  # One that has paid this much more than the leader costs is dropped: only running costs are shed.
)
DEPTH = 8  # So many turns back, an announced turn can still be corrected.

# Seconds
AT_ONCE, TOGETHER, SLID, PROMPTLY = 0.05, 0.15, 0.2, 0.5
OVERLAP = 0.3  # A stone that is slid may reach its new cell this long before it leaves the old one.
LONGEST_WAIT = 0.48  # For a stone that is settling, before the acts after it are read.
THROWN = 1.0  # A stone that lands this soon after an upset was knocked there.
FAULT_AFTER, VICTIM_FIRST_FOR = 1.8, 6.3
SECOND_THOUGHTS_FOR, CARRIED_FOR = 3.1, 10.0  # The stone is lifted so soon, and comes down again so soon.
GOLD_AWAY, SINKING_AWAY = 2.2, 4.5  # After this a removal is announced, with no word from the chamber.
RENAME_FOR, PRESSED_EARLY_BY = 4.0, 2.0
UNNAMED_FOR_LONG = 10.0  # After this, a press is rather for the stone that follows it.
LAST_TURN_FOR = 15.0  # So long after a result, the turn that gave it can be corrected.
ONE_PULSE, SINKING_TAKES, PULSE_WITHIN = 0.25, 4.0, 12.0
ASK_NAME_AFTER, ASK_AFTER, ASK_BY = 3.7, 5.0, 12.0  # Questions wait for quiet, since acts often answer them.

# Paid for a turn. The time is how long before the landing the other thing happened.
TURN = Cost("a turn", 3)
QUICK_REPLY = Cost("the reply landed very soon", 30, {0.4: 10, 1.2: 0})
MOVED_ON = Cost("the stone rested, and was moved on", 5, {0.8: 8})
STEPPED_UNNAMED = Cost("the other side stepped a stone that had no name yet", 35, {SECOND_THOUGHTS_FOR: 10})
SHOVED = Cost("the other side pushed on a stone that had just landed", 50, {0.7: 0})
PAST_A_FAULT = Cost("a turn while a stone was astray", 25)
RETAKE = Cost("a like stone on the cell just emptied", 70, {0.7: 40, 1.2: 10})
BESIDE = Cost("a like stone beside the cell just emptied", 50, {3: 0})
VICTIM_FIRST = Cost("the removed stone was lifted first", 5, {0.6: 15, VICTIM_FIRST_FOR: 45})
MOVER_SECOND = Cost("the removed stone was lifted before the one that stepped", 10)
LIKE_NEIGHBOUR = Cost("that one could have stepped there instead", 25)
LIKE_STONE_OFF = Cost("a stone was placed while a like one was off", 25, {TOGETHER: 80})
LIKE_STONE_NEAR = Cost("a stone was placed while a like one beside it was off", 25, {TOGETHER: 45, 0.35: 80})
OTHER_STONE_OFF = Cost("a turn while another stone was off", 25, {0.5: 35})
JUST_PLAYED_IN_HAND = Cost("that was the stone just played", 30)
SNATCHED = Cost("a stone was lifted again before it had rested", 55, {0.1: 45, 0.3: 25, 0.6: 10})
IN_AN_UPSET = Cost("a turn amid knocked or missing stones", 80)
OUT_OF_ORDER = Cost("the reply landed first", 50, {0.5: 90, 2: 130})
LATE = Cost("the stone stood before its turn had come", 55)
UNSEEN_ORIGIN = Cost("a step from a cell that is not read", 10)

# Paid for a stone that makes no turn. The time is how long it was away, or how long it stood.
RETURNED = Cost("a stone was lifted and returned", 5, {0.3: 15})
CHANGE_OF_MIND = Cost("a change of mind about the removal", 15, {10: 60})
OUT_OF_THE_CHAMBER = Cost("a stone came back from the chamber", 40)
BOTH_HANDS = Cost("another stone was lifted before this one was down", 30, {1: 60, 1.5: 80})
WITHDRAWN = Cost("a stone was put down and taken away", 15, {0.8: 30})
TAKEN_BACK = Cost("an announced turn was taken back by hand", 70, {SECOND_THOUGHTS_FOR: 100})
UPSET = Cost("stones were knocked", 45)
STUCK = Cost("a switch closed with no stone on it", 35)
COINCIDENCE = Cost("two stones left together by chance", 75)

# Paid for presses and pulses.
WASTED_PRESS = Cost("a press named nothing", 35)
PRESSED_AGAIN = Cost("a press replaced another", 22)
NAMED_LATE = Cost("a stone was named after it had landed", 10, {RENAME_FOR: 45})
LATE_PULSE = Cost("a stone reached the chamber after the reply had landed", 0, {2: 20, 4: 40})
STRAY_PULSE = Cost("the chamber pulsed by itself", 40)
SUNK_UNEARNED = Cost("a stone was sunk that no code had earned yet", 15)

# Running costs. The time is how long they have been carried.
STRAY = Cost("a stone stands where no turn put it", 70)
DENIED = Cost("a stone stands where no turn put it, against what the players said", 170)
HELD = Cost("the mover holds a stone", 5, {8: 15})
HELD_OR_TAKEN = Cost("gold is off that the last player may have taken", 5, {VICTIM_FIRST_FOR: 40})
TAKEN_ITSELF = Cost("gold is off that may have been stepped into a code, and taken for it", 45)
MISSING = Cost("a stone is off that the mover may not step", 20, {FAULT_AFTER: 70})
VICTIM_HELD = Cost("a stone is off that a code could remove", 20, {VICTIM_FIRST_FOR: 70})
JUST_PLAYED_OFF = Cost("the stone just played is off again", 10, {3: 70})
IN_THE_CHAMBER = Cost("the mover's stone is in the chamber", 0, {FAULT_AFTER: 20})
KNOCKED = Cost("a knocked stone is off", 0)
REMOVAL_DUE = Cost("nothing has been removed for the code", 0, {ASK_NAME_AFTER: 20})
PULSE_OWED = Cost("the chamber missed a stone", 0, {SINKING_AWAY: 20})
PRESS_WAITING = Cost("a named stone has not come", 0, {4: 20, 6: 60})
PRESSED_EARLY = Cost("a press while the other side was still playing", 15)
PRESS_OUT_OF_TURN = Cost("a press out of turn", 55)

# Doubts are running costs that keep a turn from being announced.
UNNAMED = Cost("a placed stone has no name", 15, {ASK_NAME_AFTER: 40})
UNNAMED_IN_HAND = Cost("a placed stone has no name, and another was off", 40)
NAMED_BY_OTHER = Cost("only the other side had named a stone", 80)
NAMELESS = UNNAMED, UNNAMED_IN_HAND, NAMED_BY_OTHER
CROSSED = Cost("the other side named a stone before this one landed", 10)
UNSURE = Cost("the turn rests on a sensor that flickers or is not read", 0)
UNSURE_REMOVAL = Cost("so does its removal", 0)
UNSURE_SIDE = Cost("gold was played, and a turn on a cell that is not read may have come first", 0)

# A field that costs so much for a kind does not look like it, or cannot be it.
UNLIKE, ANOTHER_STONE, IMPOSSIBLE = 60, 90, profile.IMPOSSIBLE


def wrong_kind(misfit: int) -> Cost:
    return Cost("the field is odd for this kind", misfit)
