"""Whether five kinds of stone can be told apart, and which magnet to change if not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from firmware_bridge.calibration.progress import middle
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.profile import SPREAD, SensorProfile

PLACING = 0.25
"""How far from its signature a stone must be free to read when it is put down carelessly."""
EMPTY_WANDER = 25
"""Counts that an empty cell may stray, from warmth and from its neighbours' magnets."""
_SATURATING = 400
"""Near this many counts a sensor is at the end of its range, and a stronger magnet reads no more."""


class Objection(NamedTuple):
    kinds: tuple[Stone, ...]
    message: Message


@dataclass(frozen=True)
class Kind:
    """One kind of stone, or an empty cell, in counts from zero."""

    name: Stone
    signature: float
    low: float
    high: float


@dataclass(frozen=True)
class Margins:
    measured: Mapping[Stone, Mapping[Cell, float]]
    """Each stone's reading, divided by its cell's gain."""
    noise: float
    least_gain: float

    @property
    def signature(self) -> dict[Stone, float]:
        return {kind: middle(seen.values()) for kind, seen in self.measured.items()}

    @property
    def kinds(self) -> list[Kind]:
        """In order of their signatures, with the empty cell among them."""
        wander = EMPTY_WANDER / self.least_gain
        kinds = [Kind("empty", 0, -wander, wander)]
        for name, usual in self.signature.items():
            expected = [*self.measured[name].values(), usual * (1 - PLACING), usual * (1 + PLACING)]
            kinds.append(Kind(name, usual, min(expected) - self.noise / 2, max(expected) + self.noise / 2))
        return sorted(kinds, key=lambda kind: kind.signature)

    def gaps(self) -> Iterator[tuple[Kind, Kind, float]]:
        for below, above in pairwise(self.kinds):
            yield below, above, above.low - below.high

    def rows(self) -> list[dict[str, Any]]:
        """For a table: each kind's range, and the margin between it and the next."""
        gaps = {below: round(gap) for below, _, gap in self.gaps()}
        return [
            {
                "name": kind.name,
                "usual": round(kind.signature),
                "low": round(kind.low),
                "high": round(kind.high),
            }
            | {"margin": gaps.get(kind)}
            for kind in self.kinds
        ]

    def objections(self) -> list[Objection]:
        odd = [
            Objection((kind,), odd_magnet(kind, cell, seen))
            for kind, seen in self.measured.items()
            for cell in unlike_the_rest(seen)
        ]
        return odd or [*self._faint_kinds(), *self._overlaps()]

    def _faint_kinds(self) -> Iterator[Objection]:
        weakest = min(map(abs, self.signature.values()))
        edge_of_empty = SensorProfile("linear", signature=self.signature).edge_of_empty
        needed = max(EMPTY_WANDER, self.noise) / self.least_gain * weakest / edge_of_empty
        for kind, usual in self.signature.items():
            if abs(usual) < needed:
                faint = Message("stones.faint", stone=kind, reads=f"{usual:+.0f}", needs=round(needed))
                yield Objection((kind,), faint)

    def _overlaps(self) -> Iterator[Objection]:
        for below, above, gap in self.gaps():
            if not (below.signature and above.signature):
                continue
            weak, strong = sorted((below, above), key=lambda kind: abs(kind.signature))
            if gap <= 0 or not self._are_told_apart(weak, strong):
                readings = [f"{kind.signature:+.0f}" for kind in (weak, strong)]
                kinds, cure = (weak.name, strong.name), self._cure(weak, strong)
                yield Objection(kinds, Message("stones.overlap", stones=kinds, readings=readings, cure=cure))

    def _are_told_apart(self, weak: Kind, strong: Kind) -> bool:
        """Whether the game would name the two stones of these kinds that are most alike."""
        profile = SensorProfile("linear", signature={kind.name: kind.signature for kind in (weak, strong)})
        return all(
            profile.classify(nearest(self.measured[kind.name].values(), key=abs)) == kind.name
            for kind, nearest in ((weak, max), (strong, min))
        )

    def _cure(self, weak: Kind, strong: Kind) -> Message:
        others = [usual for kind, usual in self.signature.items() if kind not in (weak.name, strong.name)]
        if all(not 0.55 < -strong.signature / usual < 1.8 for usual in others):
            return Message("stones.turn_over", stone=strong.name)
        if abs(strong.signature) > _SATURATING:
            return Message("stones.weaker", stone=weak.name, reads=f"{strong.signature / 2:+.0f}")
        return Message("stones.stronger", stone=strong.name, reads=f"{weak.signature * 2:+.0f}")


def unlike_the_rest(readings: Mapping[Cell, float]) -> list[Cell]:
    """Among stones of one kind."""
    usual = middle(readings.values())
    return [cell for cell, reading in readings.items() if abs(reading / usual - 1) > SPREAD - 0.02]


def odd_magnet(kind: Stone, cell: Cell, readings: Mapping[Cell, float]) -> Message:
    reading, usual = readings[cell], middle(readings.values())
    key = "stones.upside_down" if reading * usual < 0 else "stones.other_magnet"
    return Message(key, stone=kind, cell=cell, reads=f"{reading:+.0f}", usual=f"{usual:+.0f}")
