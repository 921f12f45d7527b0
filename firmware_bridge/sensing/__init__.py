"""Raw readings to settled changes on cells: debounce, signatures and drift."""

from firmware_bridge.sensing.cells import Cells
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
from firmware_bridge.sensing.profile import SensorProfile

__all__ = [
    "Cells",
    "Change",
    "Glimpsed",
    "Landed",
    "Lifted",
    "Passed",
    "SensorProfile",
    "Shifted",
    "Stirred",
    "Touched",
]
