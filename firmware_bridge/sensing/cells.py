"""All the sensors of a platform."""

import math
from collections.abc import Collection, Iterable, Mapping

from firmware_bridge.rules import GOLD, Cell, Stone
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
        self._wires = self._levels.wires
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
        return self._wires.broken

    @property
    def maybe_gold(self) -> frozenset[Cell]:
        """Broken cells that may hold gold instead. Only the players can tell."""
        return frozenset(self._wires.maybe_gold)

    @property
    def lost(self) -> bool:
        """Whether the readings have moved in a way that is not followed, so that no change can be trusted."""
        return self._levels.lost

    def gate(self) -> dict[Cell, tuple[float, float]]:
        """For each cell, the lowest and the highest reading that is only noise while it rests."""
        noise = self._levels.noise
        return {cell: (raw - noise[cell], raw + noise[cell]) for cell, raw in self._levels.raw.items()}

    def news(self, scan: Mapping[Cell, float]) -> dict[Cell, float]:
        """The one gate. What does not pass it need be neither read nor recorded.

        Cells that are moving always pass. If one that rests has left its noise, the whole scan does.
        """
        raw, noise, restless = self._levels.raw, self._levels.noise, self._restless
        changed = {cell: value for cell, value in scan.items() if value != raw[cell]}
        if any(abs(changed[cell] - raw[cell]) > noise[cell] for cell in changed if cell not in restless):
            return changed
        return {cell: value for cell, value in changed.items() if cell in restless}

    def resume(self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]) -> None:
        """The first readings, or the first after a gap. A cell without one is taken to be as believed."""
        levels = self._levels.resume(t, values, believed)
        edge = self._profile.edge_of_empty
        come = sum(abs(level) > edge for cell, level in levels.items() if cell not in believed)
        gone = sum(abs(level) < edge / 2 for cell, level in levels.items() if cell in believed)
        # With more changed than an ordinary turn changes, these may be another game's stones.
        same = come <= 1 and gone <= 2
        for cell in self._watchers:
            self._watcher(cell).resume(
                t, levels.get(cell), occupied=cell in believed, stone=believed.get(cell), same_stones=same
            )
        self._review(t, self._watchers.values())

    def pause(self) -> None:
        """There are no readings, so nothing can be said to have rested."""
        self._restless.clear()
        self.deadline = math.inf

    def read(self, t: float, values: Mapping[Cell, float]) -> None:
        self._feed(t, self._levels.read(t, values, self._restless))

    def vouch(self, now: float, cell: Cell) -> None:
        """The players say that gold stands on one of `maybe_gold`. It is then seated, with no change told."""
        self._wires.vouch(now, cell)
        level = self._levels.read(now, {cell: self._levels.raw[cell]}, self._restless)[cell]
        self._watcher(cell).resume(now, level, occupied=True, stone=GOLD)
        self._settle(now, [self._watchers[cell]])

    def expire(self, now: float) -> list[Change]:
        if self._wires.deadline <= now:
            withheld = self._wires.withheld
            self._wires.expire(now)
            self.read(now, {cell: self._levels.raw[cell] for cell in sorted(withheld - self._wires.withheld)})
        due = [watcher for watcher in self._restless.values() if watcher.deadline <= now]
        changes = [change for watcher in due for change in watcher.expire(now)]
        self._settle(now, due)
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
        self._settle(now, still)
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

    def _watcher(self, cell: Cell) -> Watcher:
        """With what is known of its sensor by now."""
        watcher, gain = self._watchers[cell], abs(self._profile.gain.get(cell, 1.0))
        watcher.noise, watcher.doubt = self._levels.noise[cell] / gain, self._levels.doubt(cell) / gain
        return watcher

    def _feed(self, t: float, levels: Mapping[Cell, float]) -> None:
        for cell, level in levels.items():
            self._watcher(cell).read(t, level)
        self._review(t, [self._watchers[cell] for cell in levels])

    def _settle(self, now: float, watchers: Collection[Watcher]) -> None:
        for watcher in watchers:
            self._feed(now, self._levels.settle(watcher.cell, has_stone=watcher.has_stone))
        self._review(now, watchers)
        if watchers and self.resting:
            self._levels.count_the_stones()

    def _review(self, now: float, watchers: Iterable[Watcher]) -> None:
        for watcher in watchers:
            if watcher.deadline < math.inf:
                self._restless[watcher.cell] = watcher
            else:
                self._restless.pop(watcher.cell, None)
            if watcher.health.doubtful_until > now or watcher.unreadable:
                self._suspect[watcher.cell] = watcher
        self.deadline = min(
            [self._wires.deadline, *(watcher.deadline for watcher in self._restless.values())]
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
