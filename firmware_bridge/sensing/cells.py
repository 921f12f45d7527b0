"""All the sensors of a platform."""

import math
from collections.abc import Iterable, Mapping

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.changes import Change, Landed, Lifted
from firmware_bridge.sensing.levels import LinearLevels, SwitchLevels
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.sensing.watcher import Watcher

_TOGETHER = 0.15
_A_MOMENT = 0.5


class Cells:
    """Feed readings in with `read`, and call `expire` at each `deadline` to take changes out."""

    def __init__(self, cells: Iterable[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self._watchers = {cell: Watcher(cell, profile) for cell in cells}
        self._levels = (LinearLevels if profile.linear else SwitchLevels)(self._watchers.keys(), profile)
        self._restless: dict[Cell, Watcher] = {}
        self._suspect: dict[Cell, Watcher] = {}
        self._last_lift: Lifted | None = None
        self.deadline = math.inf
        self.doubtful: frozenset[Cell] = frozenset()
        """Cells that flicker, never settle, or read like no stone."""
        self.unreliable: frozenset[Cell] = frozenset()
        """Doubtful cells whose flicker can pass for a hand."""

    @property
    def resting(self) -> bool:
        return not self._restless

    @property
    def broken(self) -> frozenset[Cell]:
        """Cells whose readings no magnet can give. They report no changes."""
        return self._levels.broken

    def resume(self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]) -> None:
        """The first readings, or the first after a gap. A cell without one is taken to be as believed."""
        levels = self._levels.resume(t, values, believed)
        for cell, watcher in self._watchers.items():
            watcher.noise = self._noise_of(cell)
            watcher.resume(t, levels.get(cell), occupied=cell in believed, stone=believed.get(cell))
            self._levels.settle(cell, empty=cell not in believed)
        self._review(t, self._watchers.values())

    def pause(self) -> None:
        """There are no readings, so nothing can be said to have rested."""
        self._restless.clear()
        self.deadline = math.inf

    def is_news(self, cell: Cell, value: float) -> bool:
        """False for the noise of a cell at rest, which need be neither read nor recorded."""
        return abs(value - self._levels.raw[cell]) > (
            0 if cell in self._restless else self._levels.deadband[cell]
        )

    def read(self, t: float, values: Mapping[Cell, float]) -> None:
        self._feed(t, self._levels.read(t, values, self._restless))

    def expire(self, now: float) -> list[Change]:
        if self._levels.deadline <= now:
            self._feed(now, self._levels.expire(now))
        due = [watcher for watcher in self._restless.values() if watcher.deadline <= now]
        changes = [change for watcher in due for change in watcher.expire(now)]
        for watcher in due:
            self._levels.settle(watcher.cell, empty=not watcher.has_stone)
        self._review(now, due)
        if due and self.resting:
            self._feed(now, self._levels.reconsider())
        for lift in (change for change in changes if isinstance(change, Lifted)):
            if self._last_lift and abs(lift.t - self._last_lift.t) <= _TOGETHER:
                for cell in (lift.cell, self._last_lift.cell):
                    self._watchers[cell].left_with_others = True
            self._last_lift = lift
        return sorted(changes, key=lambda change: (change.t, change.cell))

    def hurry(self, now: float) -> list[Change]:
        """What the stones that lie still would come to within a moment, for a command that cannot wait."""
        changes, still = [], [it for it in self._restless.values() if it.is_still(now)]
        for watcher in still:
            while watcher.deadline <= now + _A_MOMENT:
                changes += watcher.expire(watcher.deadline)
            self._levels.settle(watcher.cell, empty=not watcher.has_stone)
        self._review(now, still)
        return sorted(changes, key=lambda change: (change.t, change.cell))

    def sees(self, cell: Cell, stone: Stone | None) -> bool:
        """Whether the cell's sensor is at rest and agrees that it holds this stone, or none."""
        watcher = self._watchers[cell]
        if cell in self.broken or not watcher.resting or watcher.has_stone != (stone is not None):
            return False
        return stone is None or watcher.stone in (stone, None)

    def seated(self) -> dict[Cell, Stone | None]:
        return {cell: watcher.stone for cell, watcher in self._watchers.items() if watcher.has_stone}

    def sighting(self, t: float, cell: Cell) -> Landed | Lifted:
        """The change that would have left the cell as it is."""
        return Landed(t, cell, self._watchers[cell].misfits) if cell in self.seated() else Lifted(t, cell)

    def values(self) -> dict[Cell, float]:
        return dict(self._levels.raw)

    def profile(self) -> SensorProfile:
        """With the zeros and the noise as they are now."""
        return self._levels.profile()

    def _noise_of(self, cell: Cell) -> float:
        return self._levels.noise[cell] / abs(self._profile.gain.get(cell, 1.0))

    def _feed(self, t: float, levels: Mapping[Cell, float]) -> None:
        watchers = [self._watchers[cell] for cell in levels]
        for watcher in watchers:
            watcher.noise = self._noise_of(watcher.cell)
            watcher.read(t, levels[watcher.cell])
        self._review(t, watchers)

    def _review(self, now: float, watchers: Iterable[Watcher]) -> None:
        for watcher in watchers:
            if watcher.deadline < math.inf:
                self._restless[watcher.cell] = watcher
            else:
                self._restless.pop(watcher.cell, None)
            if watcher.health.doubtful_until > now or watcher.unreadable:
                self._suspect[watcher.cell] = watcher
        self.deadline = min(
            [self._levels.deadline, *(watcher.deadline for watcher in self._restless.values())]
        )
        if self._suspect:
            self._review_health(now)

    def _review_health(self, now: float) -> None:
        self._suspect = {
            cell: watcher
            for cell, watcher in self._suspect.items()
            if watcher.health.doubtful_until > now or watcher.unreadable
        }
        healths = {cell: watcher.health for cell, watcher in self._suspect.items()}
        self.doubtful = frozenset(healths)
        self.unreliable = frozenset(cell for cell, health in healths.items() if health.unreliable_until > now)
        ends = [
            end for health in healths.values() for end in (health.doubtful_until, health.unreliable_until)
        ]
        self.deadline = min([self.deadline, *(end for end in ends if end > now)])
