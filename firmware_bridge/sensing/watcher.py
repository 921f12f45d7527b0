"""One cell's level to what hands do there. `TRANSITIONS` is the whole state machine.

A level is `gone` if no stone can be there, `back` if it is where the seated stone last rested, and otherwise
`astir`. Every other event is a timer. An event that a state does not list changes nothing.
"""

import math
from collections.abc import Mapping
from typing import Literal

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.changes import (
    Change,
    Glimpsed,
    Landed,
    Lifted,
    Passed,
    Shifted,
    Stirred,
    Touched,
)
from firmware_bridge.sensing.health import Health
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.sensing.stillness import DEBOUNCE, NUDGE, Stillness

State = Literal[
    "empty", "nearing", "touched", "paused", "hovering", "fading", "seated", "stirring", "moving", "leaving"
]
Event = Literal["gone", "back", "astir", "debounced", "stirred", "paused", "moved", "rested", "overdue"]

TRANSITIONS: Mapping[State, Mapping[Event, State]] = {
    "empty": {"astir": "nearing"},
    "nearing": {"gone": "empty", "debounced": "touched"},
    "touched": {"gone": "fading", "rested": "seated", "paused": "paused", "overdue": "hovering"},
    "paused": {"gone": "fading", "rested": "seated", "moved": "touched"},
    "hovering": {"gone": "fading", "rested": "seated"},
    "fading": {"astir": "touched", "debounced": "empty"},
    "seated": {"gone": "stirring", "astir": "stirring"},
    "stirring": {"back": "seated", "stirred": "moving"},
    "moving": {"gone": "leaving", "rested": "seated"},
    "leaving": {"back": "moving", "astir": "moving", "debounced": "empty"},
}
_WITH_A_STONE: tuple[State, ...] = "seated", "stirring", "moving", "leaving"

# Seconds
STIR = 0.03  # A stone that has moved for so long gets the lights for its steps, though it may be a glitch.
REST = 0.34  # Longer than a stone that passes by.
_REST_IF_HOVERING = 0.48  # A hand may be steady by chance, so a stone that may be in one is watched longer.
_REST_IF_FAINT = 1.5  # High above a cell, a hand's tremble changes the field by less than the noise.
_PAUSE, _PAUSE_ON_A_SWITCH = 0.13, 0.2  # A stone that slides across is not still for so long.
_STRAIGHT_DOWN = 0.16
_LONGEST_TOUCH = 8.0  # After this a touch stops holding up the table's timers. The stone may still land.
_TAP_IF_TYPICAL, _TAP_ON_A_SWITCH = 0.03, 0.1  # A stone that left so long after it was nearest was a tap.
_BOUNCE, _TAKING_OFF = 0.008, 0.2
_TRIAL = 2.0  # A stone that trembles so soon after it seemed to rest is still in a hand.

# Shares of a stone's field
_STIR_SHARE = 0.15
_NUDGED_SHARE, _LEFT_SHARE = 0.38, 0.27  # Nudged 4 mm aside it keeps the first. Below the second it has left.
_RETURN_SHARE = 0.7  # A nudged stone that leaves with the whole platform comes back just as faint.
_RELEASE_SHARES = 0.52, 0.8  # Of the edge of empty. The fields of neighbours stay below the first.
_TREMBLE = 1.2  # Times the noise.


class Watcher:
    def __init__(self, cell: Cell, profile: SensorProfile) -> None:
        self.cell = cell
        self.state: State = "empty"
        self.stone: Stone | None = None
        self.health = Health()
        self.deadline = math.inf
        self.noise = self.doubt = 0.0
        """How far its level wanders at rest, and may be wrong besides. `Cells` keeps them current."""
        self.left_with_others = False
        """Whether its last stone was lifted at the same moment as another. `Cells` says so."""
        self._profile = profile
        self._stillness = Stillness()
        self._timer: Event = "rested"
        """The event that is due at the deadline."""
        self._landed_at = self._seat = self._shown = 0.0
        """The level at which the stone landed, at which it last rested, and which was last reported."""
        self._steady = self._read_at = 0.0
        """The last level that held for a while. It moves with the neighbours, and with errors of the zero."""
        self._edge_of_empty = profile.edge_of_empty
        self._crossed_at = self._changed_at = self._seated_at = self._stirred_at = self._paused_at = -math.inf
        """When the level last crossed the edge of empty, and when it last did so for longer than a glitch."""
        self._nearest = 0.0, 0.0
        """When a passing stone was nearest, and its level then."""
        self._gone, self._replaced = True, False

    @property
    def has_stone(self) -> bool:
        return self.state in _WITH_A_STONE

    @property
    def resting(self) -> bool:
        return self.state in ("empty", "seated")

    @property
    def unreadable(self) -> bool:
        """Whether the cell shows a field that is no stone's, or one that never settles."""
        if self.has_stone and self._profile.linear:
            return not any(self._profile.may_be(self._shown, stone) for stone in self._profile.signature)
        return self.state == "hovering"

    @property
    def misfits(self) -> Mapping[Stone, int] | None:
        return self._profile.misfits(self._shown)

    def is_still(self, now: float) -> bool:
        return now - self._stillness.since >= STIR

    def resume(
        self, t: float, level: float | None, *, occupied: bool, stone: Stone | None, same_stones: bool = True
    ) -> None:
        """Starts from what the table believes, so that only a difference from it is a change."""
        profile = self._profile
        self.state, self.stone, self._gone = "seated" if occupied else "empty", stone, not occupied
        usual = profile.signature.get(stone or "", 1.0) if occupied else 0.0
        level = usual if level is None else level
        nudged = same_stones and profile.linear and occupied and _NUDGED_SHARE <= level / usual < 1
        self._replaced = occupied and not nudged and profile.classify(level) not in (stone, None)
        self._seat = self._steady = level if occupied and abs(level) > profile.edge_of_empty else usual
        self._landed_at = self._shown = usual if nudged else self._seat
        self._read_at = t
        self._stillness.restart(t, level)
        self.read(t, level)

    def read(self, t: float, level: float) -> None:
        stillness = self._stillness
        if t - self._read_at >= REST and self.state == "seated":
            self._steady = stillness.level
        self._read_at, stillness.noise = t, self.noise
        if not self.has_stone and abs(level) > abs(self._nearest[1]) + self.noise:
            self._nearest = t, level
        self._follow(t, level)
        if self.resting:
            stillness.restart(t, level)
        else:
            stillness.add(t, level)
        self._plan()

    def expire(self, now: float) -> list[Change]:
        """Takes the step that `deadline` was set for."""
        was, self.state = self.state, TRANSITIONS[self.state][self._timer]
        changes = self._report(was, now)
        self._follow(now, self._stillness.level)
        self._plan()
        return changes

    def _follow(self, t: float, level: float) -> None:
        """Takes the steps that the level calls for. They report nothing, since it may be a glitch."""
        if (gone := self._is_gone(level)) != self._gone:
            undone = self.state in ("nearing", "fading", "leaving") or (self.state == "stirring" and not gone)
            if (
                undone
                and t - self._crossed_at > _BOUNCE
                and (not self._profile.linear or self._is_back(level))
            ):
                self.health.glitch(t)
            self._gone, self._crossed_at = gone, t
        event: Event = "gone" if gone else "back" if self.has_stone and self._is_back(level) else "astir"
        if self.state == "seated":
            self._stirred_at = t
        self.state = TRANSITIONS[self.state].get(event, self.state)
        if self.state == "empty":
            self._nearest = 0.0, 0.0

    def _plan(self) -> None:
        self.deadline = math.inf
        for event in () if self.resting else TRANSITIONS[self.state]:
            if (due := self._due(event)) < self.deadline:
                self.deadline, self._timer = due, event

    def _due(self, event: Event) -> float:
        stillness, profile = self._stillness, self._profile
        match event:
            case "debounced":
                return self._crossed_at + DEBOUNCE
            case "stirred":
                return self._stirred_at + STIR
            case "paused" if not profile.linear:
                return stillness.since + _PAUSE_ON_A_SWITCH
            case "paused" if profile.is_typical(stillness.level):
                return stillness.since + _PAUSE
            case "moved" if stillness.since > self._paused_at:
                return stillness.since
            case "rested":
                return max(stillness.since + self._rest_needed(), stillness.unbroken_since + DEBOUNCE)
            case "overdue":
                return self._changed_at + _LONGEST_TOUCH
        return math.inf

    def _report(self, was: State, now: float) -> list[Change]:
        cell, level, crossed = self.cell, self._stillness.level, self._crossed_at
        match was, self.state:
            case "nearing", "touched":
                self._note_crossing(now)
                return [Touched(crossed, cell)]
            case "touched", "paused":
                self._paused_at = self._stillness.since
                return [Glimpsed(self._stillness.contact, cell, self._profile.misfits(level))]
            case "touched", "hovering":
                return [Passed(now, cell)]
            case "fading", "empty":
                self._note_crossing(now)
                return [Passed(crossed, cell, self._tap())]
            case "stirring", "moving":
                return [Stirred(self._stirred_at, cell, moving=True)]
            case "moving", "seated":
                return [*self._reseat(now, level), Stirred(now, cell, moving=False)]
            case "leaving", "empty":
                self._changed_at, self._replaced, usual = crossed, False, self._profile.edge_of_empty
                if self._profile.linear:
                    self._edge_of_empty = min(usual, _RETURN_SHARE * max(usual, abs(self._seat)))
                return [Lifted(max(self._stirred_at, crossed - _TAKING_OFF), cell)]
            case _, "seated":
                self._land(now, level)
                return [Landed(self._stillness.contact, cell, self.misfits)]
        return []

    def _note_crossing(self, now: float) -> None:
        if self._crossed_at - self._changed_at < REST:
            self.health.flutter(now)
        self._changed_at = self._crossed_at

    def _tap(self) -> Landed | None:
        (t, level), profile = self._nearest, self._profile
        least = (
            _TAP_ON_A_SWITCH if not profile.linear else _TAP_IF_TYPICAL if profile.is_typical(level) else REST
        )
        return Landed(t, self.cell, profile.misfits(level)) if self._crossed_at - t >= least else None

    def _land(self, now: float, level: float) -> None:
        """A nudged stone that comes back with the platform is still of its kind, however weak it reads."""
        same = self.left_with_others and abs(level - self._steady) <= NUDGE * self.noise
        self._landed_at = self._shown if same and abs(self._shown) > abs(level) else level
        self._seat, self._steady, self.left_with_others = level, level, False
        self._seated_at, self._nearest = now, (0.0, 0.0)
        self._show(self._landed_at)

    def _reseat(self, now: float, level: float) -> list[Change]:
        """Off centre a stone only reads weaker, so a stronger field is the better evidence of its kind."""
        self._seat, best = level, level if level / self._landed_at > 1 + _STIR_SHARE else self._landed_at
        if best == self._shown:
            return []
        self._show(best)
        return [Shifted(now, self.cell, self.misfits)]

    def _show(self, level: float) -> None:
        self._shown, self.stone = level, self._profile.classify(level)

    def _rest_needed(self) -> float:
        stillness, profile = self._stillness, self._profile
        if self.has_stone:
            return DEBOUNCE if self._is_back(stillness.level) else _REST_IF_HOVERING
        if not profile.linear:
            return REST
        if profile.is_faint(stillness.level):
            return _REST_IF_FAINT
        if profile.is_strongest(stillness.level) and not stillness.wavered:
            return REST
        came_straight_down = stillness.since - self._changed_at <= _STRAIGHT_DOWN and not stillness.wavered
        return REST if came_straight_down and profile.is_typical(stillness.level) else _REST_IF_HOVERING

    def _is_back(self, level: float) -> bool:
        """Whether this is the level at which the cell last rested."""
        if not self.has_stone:
            return abs(level) <= NUDGE * self.noise
        if self._read_at - self._seated_at < _TRIAL:
            return abs(level - self._seat) <= _TREMBLE * self.noise
        return abs(level - self._seat) <= max(_STIR_SHARE * abs(self._seat), NUDGE * self.noise)

    def _is_gone(self, level: float) -> bool:
        if not self.has_stone:
            hysteresis = 1 if self.state in ("empty", "nearing") else _RELEASE_SHARES[1]
            return abs(level) <= hysteresis * self._edge_of_empty
        least, most = (share * self._profile.edge_of_empty for share in _RELEASE_SHARES)
        error = max(0.0, abs(self._steady) - abs(self._shown))  # No stone grows stronger as it stands.
        # Noise that has risen must not keep a lifted stone seated.
        hiss = max(0.0, self.noise - self._profile.noise) * (1 if self._gone else 0.3)
        release = min(most, max(least, _LEFT_SHARE * abs(self._shown) + error) + hiss) + self.doubt
        return self._replaced or level * math.copysign(1, self._shown) <= release
