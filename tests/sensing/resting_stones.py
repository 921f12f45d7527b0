"""Linear sensors whose fields, supply and noise a test sets directly."""

from random import Random

from firmware_bridge.rules import Platform
from firmware_bridge.sensing import Cells, SensorProfile

CELLS = Platform().cells
SIGNATURE = {"gold": 445, "red": 101, "white": -101, "blue": 227, "green": -227}
ZEROS = {cell: 492 + 13 * n % 41 for n, cell in enumerate(CELLS)}
STONES = {"a1": "red", "b2": "blue", "c3": "gold", "d4": "green"}


class Sensors:
    """Scans as the daemon does: only news is read."""

    def __init__(
        self, stones=STONES, *, fields=None, noise=8, hiss=0, supply=1, shift=0, profile=None, seed=0
    ):
        """`stones` are believed to stand. They do, unless other `fields` are given."""
        self.cells = Cells(CELLS, profile or SensorProfile("linear", ZEROS, SIGNATURE, noise=noise))
        self.fields = {cell: SIGNATURE.get(stones.get(cell), 0) for cell in CELLS} | (fields or {})
        self.supply, self.shift, self.hiss = supply, shift, hiss
        self.now, self.changes, self._chance = 0, [], Random(seed)
        self.cells.resume(0, self._readings(), stones)

    def _readings(self):
        return {
            cell: min(
                1023, round(self._chance.gauss(self.supply * (ZEROS[cell] + self.shift + field), self.hiss))
            )
            for cell, field in self.fields.items()
        }

    def wait(self, seconds, scan=0.01):
        for _ in range(round(seconds / scan)):
            self.now += scan
            while self.cells.deadline <= self.now:
                self.changes += self.cells.expire(self.cells.deadline)
            if news := self.cells.news(self._readings()):
                self.cells.read(self.now, news)
        return self

    def move(self, seconds=0.1, **fields):
        before, scans = dict(self.fields), round(seconds / 0.01)
        for scan in range(1, scans + 1):
            for cell, field in fields.items():
                self.fields[cell] = before[cell] + (field - before[cell]) * scan / scans
            self.wait(0.01)
        return self

    def step(self, supply=None, shift=None):
        self.supply, self.shift = supply or self.supply, self.shift if shift is None else shift
        return self.wait(5, scan=0.1)

    def told(self, kind):
        return [change.cell for change in self.changes if isinstance(change, kind)]
