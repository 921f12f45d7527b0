"""The end of a game: waves of sunlight roll out from the winner's side, or from both after a draw.

For the winner of a series they come in every colour, and leave the whole platform golden.
"""

import colorsys
import math
from typing import Literal

from firmware_bridge.lights.looks import Colour
from firmware_bridge.rules import Side

FINALE_SECONDS = 9.0
_WAVE_SECONDS = 1.5
_EBB_SECONDS = 1.5
_RAINBOW_SECONDS = 4.0
_AFTERGLOW = 0.5
_SUN = (255, 190, 30)
_MOON = (190, 210, 255)


def finale_light(whose: Side | Literal["draw"], row: int, rows: int, t: float) -> tuple[Colour, float]:
    """The colour and level of a row, counted from East. In the end only the winner's row glows."""
    away = {"east": row, "west": rows - 1 - row, "draw": min(row, rows - 1 - row)}[whose]
    front = t / _WAVE_SECONDS - away / (rows + 1)
    wave = ((1 + math.cos(math.tau * front)) / 2) ** 2 if front > -0.5 else 0.0
    strength = min(1.0, max(0.0, (FINALE_SECONDS - t) / _EBB_SECONDS))
    afterglow = 0.0 if away else _AFTERGLOW
    return _MOON if whose == "draw" else _SUN, max(afterglow, wave * strength)


def series_light(whose: Side | Literal["draw"], row: int, rows: int, t: float) -> tuple[Colour, float]:
    """As `finale_light`, for the game that wins a series."""
    _, level = finale_light(whose, row, rows, t)
    if t >= FINALE_SECONDS - _EBB_SECONDS:
        return _SUN, max(level, _AFTERGLOW)
    red, green, blue = colorsys.hsv_to_rgb((t / _RAINBOW_SECONDS + row / rows) % 1, 1, 255)
    return (round(red), round(green), round(blue)), level
