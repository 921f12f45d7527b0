"""How like a platform with stones on it some levels look, for when nobody saw how they came about.

A misfit is twice the logarithm of how unlikely the levels are, so for one cell about a squared deviation.
"""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import median

from firmware_bridge.rules import GOLD_RESERVE, TRIBAL_RESERVE, Cell, Stone

MOST_OF_A_KIND = max(TRIBAL_RESERVE, 2 * GOLD_RESERVE)
_EMPTY = ""
_BLUR = 0.12
"""As a share of the weakest stone's signature: an old zero, the noise, and the neighbours' fields."""
_STRONGER, _WEAKER = 0.09, 0.2
"""The deviations of a stone's level, as shares of its signature. Off centre it only reads weaker."""
_ANY_CELL, _ANY_STONE = 1.8, 2.0
"""On a platform of which nothing is known, two cells in five are empty, and each kind is rarer than that."""
_PLATFORM_CHANGED, _CELL_CHANGED, _WORST_MISFIT = 4.0, 10.0, 14.0


def misfit(
    levels: Mapping[Cell, float], believed: Mapping[Cell, Stone | None], signature: Mapping[Stone, float]
) -> float:
    """The platform is as believed but for a cell or two, or else it may hold anything."""
    blur, usual = _BLUR * min(map(abs, signature.values())), {_EMPTY: 0.0, **signature}
    as_believed, as_anything, counts = 0.0, _PLATFORM_CHANGED, Counter[Stone]()
    for cell, level in levels.items():
        fits = {stone: _fit(level, usual[stone], blur) for stone in usual}
        best, kind = min((fit + _ANY_STONE * (stone != _EMPTY), stone) for stone, fit in fits.items())
        expected = believed.get(cell, _EMPTY)
        as_believed += min(fits[expected], best + _CELL_CHANGED) if expected in fits else best
        as_anything += best + _ANY_CELL
        counts[kind] += 1
    too_many = sum(max(0, counts[stone] - MOST_OF_A_KIND) for stone in signature)
    return min(as_believed, as_anything + _WORST_MISFIT * too_many)


def field_of_the_empty(fields: Iterable[float], within: float) -> float | None:
    """The field on which the most cells agree, if they are more than the stones of one kind."""
    ordered = sorted(fields)
    runs = [(bisect(ordered, low + within) - n, n) for n, low in enumerate(ordered)]
    size, start = max(runs, default=(0, 0))
    return median(ordered[start : start + size]) if size > MOST_OF_A_KIND else None


def _fit(level: float, usual: float, blur: float) -> float:
    deviation = math.hypot(blur, usual * (_WEAKER if abs(level) < abs(usual) else _STRONGER))
    width = math.hypot(blur, usual * (_WEAKER + _STRONGER) / 2) / blur
    return min(_WORST_MISFIT, ((level - usual) / deviation) ** 2 + 2 * math.log(width))
