"""One cell's sensor, as a state machine.

empty --Touched--> touched --Landed--> seated --Lifted--> empty
                   touched --Passed--> empty
seated --Stirred, and perhaps Shifted--> seated
"""

import math
from typing import Literal

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.changes import Change, Landed, Lifted, Passed, Shifted, Stirred, Touched
from firmware_bridge.sensing.health import Health
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.sensing.stillness import DEBOUNCE, NUDGE, Stillness

REST = 0.34
"""Longer than a stone that passes by, and short enough to light a code within half a second."""
STIR = 0.03
"""A stone that has been moving for this long gets its lights, though it may be a glitch."""
_REST_IF_HOVERING = 0.48
"""A hand may be steady by chance, so a stone that may be in one has to be still for longer."""
_REST_IF_FAINT = 1.5
"""High above a cell, a hand's tremble changes the field by less than the sensor's noise."""
_STRAIGHT_DOWN = 0.16
_LONGEST_TOUCH = 8.0
"""After this a touch stops holding up the table's timers, though the stone may still land."""
_TAP_IF_TYPICAL, _TAP_ON_A_SWITCH = 0.03, 0.1
"""A stone that left so long after it was nearest may have stood on the cell."""
_BOUNCE = 0.008
_STIR_SHARE = 0.15
_NUDGED_SHARE, _LEFT_SHARE = 0.38, 0.27
"""Of its field. A stone that is nudged 4 mm aside keeps the first, and one below the second has left."""
_RELEASE_SHARES = 0.52, 0.8
"""Of the edge of empty. The fields of neighbours stay below the first."""
_RETURN_SHARE = 0.7
"""Of its last field. A nudged stone that leaves with the whole platform comes back just as faint."""
_TAKING_OFF = 0.2
_TREMBLE, _TRIAL = 1.2, 2.0
"""A stone that moves by so many times the noise, so soon after it seemed to rest, is still in a hand."""


class Watcher:
    def __init__(self, cell: Cell, profile: SensorProfile) -> None:
        self.cell = cell
        self.stone: Stone | None = None
        self.state: Literal["empty", "touched", "seated"] = "empty"
        self.health = Health()
        self.deadline = math.inf
        self.noise = 0.0
        """How far the level of a resting stone wanders, from lowest to highest. `Cells` keeps it current."""
        self.left_with_others = False
        """Whether its last stone was lifted at the same moment as another. `Cells` says so."""
        self._profile = profile
        self._stillness = Stillness()
        self._landed_at = self._seat = self._shown = 0.0
        """The level at which the stone landed, at which it last rested, and which was last reported."""
        self._steady = self._read_at = 0.0
        """The last level that held for a while. It moves with the neighbours, and with errors of the zero."""
        self._edge_of_empty = profile.edge_of_empty
        self._changed_at = self._seated_at = -math.inf
        self._edge: float | None = None
        """Since when the reading has contradicted the state."""
        self._stirred: float | None = None
        """Since when a seated stone has been moving."""
        self._nearest = 0.0, 0.0
        """When a passing stone was nearest, and its level then."""
        self._told_of_stir = self._on_trial = self._overdue = self._replaced = False

    @property
    def resting(self) -> bool:
        return self.state != "touched" and self._edge is None and self._stirred is None

    @property
    def unreadable(self) -> bool:
        """Whether the cell shows a field that is no stone's, or one that never settles."""
        if self.state == "seated" and self._profile.linear:
            return not any(self._profile.may_be(self._shown, stone) for stone in self._profile.signature)
        return self.state == "touched" and self._overdue

    @property
    def shares(self) -> dict[Stone, float]:
        return self._profile.shares(self._shown)

    def is_still(self, now: float) -> bool:
        return now - self._stillness.since >= STIR

    def resume(self, t: float, level: float | None, *, occupied: bool, stone: Stone | None) -> None:
        """Starts from what the table believes, so that only a difference from it is a change."""
        profile = self._profile
        self.state, self.stone = "seated" if occupied else "empty", stone
        self._edge = self._stirred = None
        usual = profile.signature.get(stone or "", 1.0) if occupied else 0.0
        level = usual if level is None else level
        nudged = profile.linear and occupied and _NUDGED_SHARE <= level / usual < 1
        self._replaced = (
            occupied and stone is not None and not nudged and profile.classify(level) not in (stone, None)
        )
        self._read_at = t
        self._seat = self._steady = level if occupied and abs(level) > profile.edge_of_empty else usual
        self._landed_at = self._shown = usual if nudged else self._seat
        self._told_of_stir = False
        self._stillness.restart(t, level)
        self.read(t, level)

    def read(self, t: float, level: float) -> None:
        self._stillness.noise, self._on_trial = self.noise, t - self._seated_at < _TRIAL
        if t - self._read_at >= REST and self.state == "seated" and self.resting:
            self._steady = self._stillness.level
        self._read_at = t
        if self.state != "seated" and abs(level) > abs(self._nearest[1]) + self.noise:
            self._nearest = t, level
        if self._contradicts(level):
            self._edge = t if self._edge is None else self._edge
        elif self._edge is not None:
            if t - self._edge > _BOUNCE and (not self._profile.linear or self._is_back(level)):
                self.health.glitch(t)
            self._edge = None
        if self.state == "empty" and self._edge is None:
            self._nearest = 0.0, 0.0
        if self.state == "seated" and not self._is_back(level):
            self._stirred = t if self._stirred is None else self._stirred
        elif not self._told_of_stir:
            self._stirred = None
        if self.resting:
            self._stillness.restart(t, level)
        else:
            self._stillness.add(t, level)
        self._plan()

    def expire(self, now: float) -> Change | None:
        """Takes the step that `deadline` was set for."""
        change: Change | None
        if self._stirred is not None and not self._told_of_stir:
            self._told_of_stir, change = True, Stirred(self._stirred, self.cell, moving=True)
        elif self._edge is not None:
            change = self._cross(self._edge, now)
        elif self.state == "seated":
            change = self._reseat(now)
        elif now >= self._rested_at():
            change = self._land(now)
        else:
            self._overdue, change = True, Passed(now, self.cell)
        self._plan()
        return change

    def _cross(self, edge: float, now: float) -> Change:
        was, brief, stirred = self.state, edge - self._changed_at < REST, self._stirred
        if was == "seated" and self._profile.linear:
            usual = self._profile.edge_of_empty
            self._edge_of_empty = min(usual, _RETURN_SHARE * max(usual, abs(self._seat)))
        self.state, self._changed_at = "touched" if was == "empty" else "empty", edge
        self._stirred, self._told_of_stir, self._overdue, self._replaced = None, False, False, False
        self._edge = now if self._contradicts(self._stillness.level) else None
        if brief and was != "seated":
            self.health.flutter(now)
        if was == "seated":
            return Lifted(edge if stirred is None else max(stirred, edge - _TAKING_OFF), self.cell)
        if was == "empty":
            return Touched(edge, self.cell)
        (t, level), self._nearest = self._nearest, (0.0, 0.0)
        least = _TAP_IF_TYPICAL if self._profile.is_typical(level) else REST
        tapped = edge - t >= (least if self._profile.linear else _TAP_ON_A_SWITCH)
        return Passed(edge, self.cell, Landed(t, self.cell, self._profile.shares(level)) if tapped else None)

    def _land(self, now: float) -> Change:
        """A nudged stone that comes back with the platform is still of its kind, however weak it reads."""
        level = self._stillness.level
        same = self.left_with_others and abs(level - self._steady) <= NUDGE * self.noise
        self.state, self._seated_at, self._nearest = "seated", now, (0.0, 0.0)
        self._landed_at = self._shown if same and abs(self._shown) > abs(level) else level
        self._seat, self._steady, self.left_with_others = level, level, False
        return Landed(self._stillness.contact, self.cell, self._show(self._landed_at))

    def _reseat(self, now: float) -> Change:
        """Off centre a stone only reads weaker, so a stronger field is the better evidence of its kind."""
        self._seat = self._stillness.level
        best = self._seat if self._seat / self._landed_at > 1 + _STIR_SHARE else self._landed_at
        if best != self._shown:
            return Shifted(now, self.cell, self._show(best))
        self._stirred, self._told_of_stir = None, False
        return Stirred(now, self.cell, moving=False)

    def _show(self, level: float) -> dict[Stone, float]:
        self._shown, self.stone = level, self._profile.classify(level)
        return self.shares

    def _plan(self) -> None:
        if self._stirred is not None and not self._told_of_stir:
            self.deadline = self._stirred + STIR
        elif self._edge is not None:
            self.deadline = self._edge + DEBOUNCE
        elif self.state == "touched":
            overdue = math.inf if self._overdue else self._changed_at + _LONGEST_TOUCH
            self.deadline = min(self._rested_at(), overdue)
        elif self._stirred is not None:
            still = DEBOUNCE if self._is_back(self._stillness.level) else _REST_IF_HOVERING
            self.deadline = max(self._stillness.since + still, self._stillness.unbroken_since + DEBOUNCE)
        else:
            self.deadline = math.inf

    def _rested_at(self) -> float:
        return max(self._stillness.since + self._rest_needed(), self._stillness.unbroken_since + DEBOUNCE)

    def _rest_needed(self) -> float:
        stillness, profile = self._stillness, self._profile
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
        if self.state != "seated":
            return abs(level) <= NUDGE * self.noise
        if self._on_trial:
            return abs(level - self._seat) <= _TREMBLE * self.noise
        return abs(level - self._seat) <= max(_STIR_SHARE * abs(self._seat), NUDGE * self.noise)

    def _contradicts(self, level: float) -> bool:
        if self.state == "empty":
            return abs(level) > self._edge_of_empty
        if self.state == "touched":
            return abs(level) <= _RELEASE_SHARES[1] * self._edge_of_empty
        least, most = (share * self._profile.edge_of_empty for share in _RELEASE_SHARES)
        error = max(0.0, abs(self._steady) - abs(self._shown))  # No stone grows stronger as it stands.
        hiss = max(0.0, self.noise - self._profile.noise) / 3  # Noise must not keep a lifted stone seated.
        release = min(most, max(least, _LEFT_SHARE * abs(self._shown) + error) + hiss)
        return self._replaced or level * math.copysign(1, self._shown) <= release
