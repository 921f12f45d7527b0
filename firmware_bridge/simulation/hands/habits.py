"""What people do at a board, and how often. The figures describe people, and none comes from the reader."""

import math
from collections.abc import Mapping
from random import Random

from firmware_bridge.simulation.hands.diary import Diary

HARSH: Mapping[str, float] = {
    # On the way to a cell
    "slide": 0.39,  # A step is slid, and a placed stone is set down beside its cell and pushed home.
    "low": 0.22,  # Carried 6 to 12 mm above the cells.
    "finger": 0.06,  # Rests on one cell for 0.4 to 2.2 s, and then goes to another.
    "drag": 0.03,  # Dragged slowly over another cell.
    "brush": 0.05,  # Tapped on one to three other cells.
    "hover": 0.05,  # Held a few millimetres above a cell.
    # At the cell
    "off-centre": 0.15,  # Up to 3 mm from the centre.
    "rock": 0.1,  # Rocks after landing.
    "drop": 0.03,  # Let go too early, so that it bounces.
    "nudge": 0.07,  # A neighbour is pushed 2 to 4 mm aside, and straightened or not.
    # Removals
    "two-hands": 0.35,  # The stone is lifted from 0.5 s before the landing to 0.2 s after it.
    "victim-first": 0.1,  # It is lifted before the turn's own stone moves.
    "mover-first": 0.15,  # The stepping stone is lifted, then the other, and then the step lands.
    "other-victim": 0.08,  # One stone is lifted and returned, and another is removed.
    "drag-off": 0.05,  # It is slid over an empty cell before it is picked up.
    "chamber": 0.1,  # The chamber's sensor misses it, or pulses twice.
    "gold-sunk": 0.02,  # Taken gold is dropped in the chamber.
    "retake": 0.72,  # The reply is placed on the cell just emptied, with a like stone if there is one.
    # Pace
    "blitz": 0.12,  # The reply starts after about 0.35 s.
    "early": 0.04,  # The reply starts before the turn is over.
    "long-think": 0.01,  # Minutes go by.
    "dinner": 0.001,  # An hour goes by.
    # While thinking
    "ponder": 0.08,  # A stone that may be stepped is held, for up to a minute, and returned.
    "adjust": 0.05,  # Any stone is lifted a little and set straight.
    "peek": 0.01,  # An opposing stone that a legal turn removes is held for seconds, and returned.
    "twirl": 0.02,  # A stone is turned round and round under a finger.
    "wave": 0.02,  # A stone from the reserve wanders low over the platform, and goes back.
    "bump": 0.01,  # The table is bumped, and all stones shift.
    "chatter": 0.03,  # A sensor glitches for up to 60 ms, a few times.
    "stray-pulse": 0.01,  # The chamber's sensor pulses by itself.
    "sag": 0.03,  # All linear readings step together by up to 25 counts.
    # Naming stones, on presence sensors
    "late-button": 0.2,  # Up to 3.5 s after the landing.
    "wrong-button": 0.03,  # Another button first, and the right one before the landing.
    "rename": 0.02,  # The wrong button before the landing, and the right one after it.
    "idle-button": 0.02,  # A stone is named, and the turn is a step after all.
    "no-button": 0.005,  # Forgotten until the board asks. Only players who answer do this.
    # Accidents, and acts against the rules
    "knock": 0.008,  # Two to four stones are knocked off, and one may come to lie on another cell.
    "platform": 0.003,  # The whole platform is lifted off.
    "too-far": 0.006,  # A step of more than one cell.
    "their-stone": 0.006,  # A step with an opposing stone.
    "out-of-turn": 0.006,  # The side that has just played places another stone.
    "steal": 0.004,  # An opposing stone is taken with no code.
    "swap": 0.003,  # Two stones change places.
    "take-back": 0.03,  # A step is reversed by hand.
    "own-victim": 0.01,  # A player removes a stone of their own for a code.
    "no-removal": 0.01,  # The other side places while a removal is due.
    "victim-beside": 0.01,  # A removable stone is put down beside its cell.
    "undo": 0.005,  # The undo button, and then the way back. Only players who heed the board do this.
}
"""The chance of each habit, in a turn that gives the occasion for it."""

TIDY: Mapping[str, float] = {}

_ON_SHOW = (
    *("slide", "low", "finger", "drag", "brush", "hover", "off-centre", "rock", "drop", "nudge"),
    *("two-hands", "victim-first", "mover-first", "other-victim", "drag-off", "chamber"),
    *("ponder", "adjust", "late-button", "wrong-button"),
)
WATCHABLE: Mapping[str, float] = {habit: HARSH[habit] for habit in _ON_SHOW}
"""For the demo: as clumsy as ever, but within the rules."""


class Temperament:
    """Decides what the hands do next, and how long they take."""

    def __init__(self, chance: Random, habits: Mapping[str, float], diary: Diary) -> None:
        self.chance = chance
        self._habits, self._diary = habits, diary

    def chance_of(self, habit: str) -> float:
        return self._habits.get(habit, 0)

    def tempted(self, habit: str) -> bool:
        """Ask only when the habit is possible, since it is noted as done."""
        if self.chance.random() >= self._habits.get(habit, 0):
            return False
        self._diary.habit(habit)
        return True

    def span(self, median: float, sigma: float = 0.35, most: float = math.inf) -> float:
        """Seconds, log-normal as the times of people are. No hand is three times as quick as usual."""
        return min(most, max(median / 3, median * math.exp(self.chance.gauss(0, sigma))))
