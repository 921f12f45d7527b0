"""The calls that differ between KiCad 6, which Debian 12 has, and KiCad 9, which Debian 13 has."""

from typing import Any

import pcbnew

from hw.kit.measures import KitError

_MAJOR = pcbnew.Version().partition(".")[0]
if _MAJOR not in ("6", "9"):
    raise KitError(f"this needs KiCad 6 or 9, as in Debian 12 and 13, and found {pcbnew.Version()}")
_SIX = _MAJOR == "6"

point = pcbnew.wxPoint if _SIX else pcbnew.VECTOR2I
size = pcbnew.wxSize if _SIX else pcbnew.VECTOR2I
LEFT_TO_RIGHT = True if _SIX else pcbnew.FLIP_DIRECTION_LEFT_RIGHT
MILLIMETRES = pcbnew.EDA_UNITS_MILLIMETRES if _SIX else pcbnew.EDA_UNITS_MM


def angle(degrees: float) -> Any:
    return 10 * degrees if _SIX else pcbnew.EDA_ANGLE(degrees, pcbnew.DEGREES_T)


def set_width(via: Any, width: int) -> None:
    via.SetWidth(*(() if _SIX else (pcbnew.F_Cu,)), width)


def plot_nothing_but_the_layer(options: Any) -> None:
    if _SIX:
        options.SetExcludeEdgeLayer(True)
    options.SetDrillMarksType(options.NO_DRILL_SHAPE if _SIX else pcbnew.DRILL_MARKS_NO_DRILL_SHAPE)
