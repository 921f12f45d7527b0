"""Keeps what the table has learnt about its sensors across restarts: drifted zeros, and ignored cells."""

from dataclasses import replace
from typing import Annotated

import msgspec

from firmware_bridge.rules import Cell, Platform
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.store.store import Store
from firmware_bridge.table import Table

_SECONDS_BETWEEN_WRITES = 600.0
_WORTH_A_WRITE = 5
"""Counts by which some zero must have moved."""


class _Zeros(msgspec.Struct):
    calibrated: dict[Cell, float]
    """The calibration from which they have drifted. A new one makes them void."""
    drifted: dict[Cell, Annotated[float, msgspec.Meta(ge=0, le=1023)]]


class SensorMemory:
    def __init__(self, store: Store, calibrated: SensorProfile, platform: Platform) -> None:
        self._store, self._calibrated = store, dict(calibrated.zero)
        zeros = store.recall("zeros", _Zeros)
        fits = (
            zeros and zeros.calibrated == self._calibrated and zeros.drifted.keys() == calibrated.zero.keys()
        )
        self.profile = replace(calibrated, zero=zeros.drifted) if zeros and fits else calibrated
        self.ignored = [cell for cell in store.recall("ignored", list[Cell]) or () if cell in platform]
        self._due: float | None = None

    def note(self, now: float, table: Table) -> None:
        """Cheap enough for every scan in which something happened."""
        if (ignored := table.view().state["ignored"]) != self.ignored:
            self.ignored = ignored
            self._store.keep("ignored", ignored)
        if self._due is None:
            self._due = now + _SECONDS_BETWEEN_WRITES
        elif now >= self._due and table.sensors_resting:
            self._due = now + _SECONDS_BETWEEN_WRITES
            self._keep_zeros(table)

    def _keep_zeros(self, table: Table) -> None:
        zeros = table.checkpoint().profile.zero
        if any(abs(zero - self.profile.zero[cell]) >= _WORTH_A_WRITE for cell, zero in zeros.items()):
            drifted = {cell: round(zero, 1) for cell, zero in zeros.items()}
            self.profile = replace(self.profile, zero=drifted)
            self._store.keep("zeros", _Zeros(self._calibrated, drifted))
