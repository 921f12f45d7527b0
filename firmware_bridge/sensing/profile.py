"""What is known about a board's sensors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from firmware_bridge.rules import Cell, Stone

# Shares of a kind's signature
SPREAD = 0.32  # How far from it a seated stone may read.
_ASIDE, _STRONGEST = 0.3, 1.7  # How far any stone on the cell may.
_EMPTY_SHARE, _BLUR = 0.45, 0.1  # Of the weakest kind's: the edge of empty, and an empty cell's deviation.
_STRONGER, _WEAKER, _WEAKER_IF_WIDEST = 0.09, 0.155, 0.11
"""The deviation of a level's logarithm. Off centre a stone reads weaker, the widest magnet least so."""

# Prices, in the unit of `reconcile/costs.py`
_TOO_CLOSE_TO_CALL, _TYPICAL, _NO_STONE, _IN_THE_AIR, IMPOSSIBLE = 3, 27, 140, 150, 200


@dataclass(frozen=True)
class SensorProfile:
    """Presence sensors need none of the figures. For linear ones all are in converter counts."""

    kind: Literal["linear", "presence"] = "presence"
    zero: Mapping[Cell, float] = field(default_factory=dict)
    """Each cell's empty reading."""
    signature: Mapping[Stone, float] = field(default_factory=dict)
    """Each kind's usual distance from zero, on a cell with a gain of 1."""
    gain: Mapping[Cell, float] = field(default_factory=dict)
    """A cell reads `zero + gain * signature`. 1 where none is given; negative for a sensor upside down."""
    noise: float = 8
    """The most that the reading of a resting stone wanders, from lowest to highest."""

    @property
    def linear(self) -> bool:
        return self.kind == "linear"

    @cached_property
    def edge_of_empty(self) -> float:
        """A cell whose field is weaker than this holds no stone."""
        return _EMPTY_SHARE * self.weakest if self.linear else 0.5

    @cached_property
    def weakest(self) -> float:
        return min(map(abs, self.signature.values()))

    @cached_property
    def _strongest(self) -> float:
        return max(map(abs, self.signature.values()))

    def price(self, level: float, stone: Stone | None) -> float:
        """The one likelihood: ten times the logarithm of how seldom this kind reads so, or an empty cell."""
        if stone is None:
            return 5 * (level / (_BLUR * self.weakest)) ** 2
        usual = self.signature[stone]
        if not 0 < (share := level / usual) < _STRONGEST:
            return math.inf
        weaker = _WEAKER_IF_WIDEST if abs(usual) == self._strongest else _WEAKER
        deviation = math.hypot(_STRONGER if share > 1 else weaker, self.noise / 2 / usual)
        return 5 * (math.log(share) / deviation) ** 2

    def misfits(self, level: float) -> dict[Stone, int] | None:
        """How much dearer each kind is than the likeliest. None if no kind fits."""
        prices = {stone: self.price(level, stone) for stone in self.signature}
        if (best := min(prices.values(), default=math.inf)) > _NO_STONE:
            return None
        return {
            stone: IMPOSSIBLE if price == math.inf else min(round(price - best), _IN_THE_AIR)
            for stone, price in prices.items()
        }

    def classify(self, level: float) -> Stone | None:
        """The kind of a seated stone, or None if no kind fits well or two do."""
        misfits = self.misfits(level) or {}
        fitting = [stone for stone, misfit in misfits.items() if misfit <= _TOO_CLOSE_TO_CALL]
        return fitting[0] if len(fitting) == 1 else None

    def is_typical(self, level: float) -> bool:
        """Whether this is close to some kind's signature, as a stone in the air seldom is."""
        return any(self.price(level, stone) <= _TYPICAL for stone in self.signature)

    def is_strongest(self, level: float) -> bool:
        """Whether no stone reads so strongly from the air."""
        return all(not 0 < level / usual < 1 - _WEAKER_IF_WIDEST for usual in self.signature.values())

    def is_faint(self, level: float) -> bool:
        """Whether this is weaker than any seated stone should read."""
        return abs(level) < (1 - SPREAD) * self.weakest - self.noise

    def may_be(self, level: float, stone: Stone) -> bool:
        """Whether a stone of this kind can read so, if it stands off centre."""
        return stone in self.signature and _ASIDE <= level / self.signature[stone] <= _STRONGEST
