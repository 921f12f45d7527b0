"""Electrical trouble for the simulated board. docs/sensors.md compares the sizes with those of real parts.

supply   The sensors' supply steps by up to 12%, which is 60 counts on an empty cell, about twice a minute.
drift    Each zero moves by up to 60 counts an hour, at a rate of its own, between 60 above and 60 below
         its calibration. The players take long breaks.
noise    The noise doubles at a random moment.
failure  One sensor fails at a random moment: a linear one goes to a rail, and a switch sticks.

Those are the harsh sizes. The datasheets' are smaller, and a sound board has only its calibrated noise.
"""

from functools import partial
from typing import NamedTuple

from firmware_bridge.simulation.sensor_models import FULL_SCALE, LinearModel

TROUBLES = ("supply", "drift", "noise", "failure")
EARLY_IN_THE_GAME = 120


class Sizes(NamedTuple):
    supplies: tuple[float, float]
    """As shares of the supply at calibration."""
    drift_an_hour: float
    noise: float
    """The deviation before it doubles. With 1.3, readings span the 8 counts of the calibration."""


SIZES = {
    "harsh": Sizes((1 - 60 / 512, 1 + 60 / 512), 60, 1.3),
    "datasheet": Sizes((3.0 / 3.3, 3.63 / 3.3), 10, 0.8),
}


class Electrics:
    def __init__(self, board, cells, chance, troubles, diary, sizes="harsh", *, sound=False):
        """With `sound`, the board is scanned as it would be with these troubles, and has none of them."""
        self._board, self._cells, self._chance, self._diary = board, cells, chance, diary
        self._supplies, drift, noise = SIZES[sizes]
        linear = isinstance(board.sensors, LinearModel)
        self.failed = set()
        self.hissing = linear and bool(troubles)
        if self.hissing:
            board.sensors.hissing = True
            board.sensors.set_noise(noise)
        if sound:
            return
        if linear and "supply" in troubles:
            self._step_the_supply(0, 1)
        if linear and "drift" in troubles:
            self._drift(0, [chance.choice((-1, 1)) * chance.uniform(0.5, 1) * drift / 60 for _ in cells])
        if linear and "noise" in troubles:
            self._some_time("the noise doubles", partial(board.sensors.set_noise, 2 * noise))
        if "failure" in troubles:
            channel, value = chance.randrange(len(cells)), chance.choice((0, FULL_SCALE if linear else 1))
            self._some_time(f"{cells[channel]} sticks at {value}", partial(self._fail, channel, value))

    def _some_time(self, what, action):
        t = self._chance.uniform(1, EARLY_IN_THE_GAME)
        self._diary.note(t, f"ELECTRICS: {what}")
        self._board.schedule(t, action)

    def _fail(self, channel, value):
        self.failed.add(self._cells[channel])
        self._board.force(channel, value)

    def _step_the_supply(self, t, share):
        self._board.sensors.set_supply(share)
        self._diary.note(t, f"ELECTRICS: the supply is at {share:.0%}")
        t += self._chance.expovariate(1 / 30)
        share = self._chance.choice(self._supplies) if share == 1 else 1
        self._board.schedule(t, partial(self._step_the_supply, t, share))

    def _drift(self, t, counts_a_minute):
        way = 1 if (t // 3600 + 1) % 4 < 2 else -1
        self._board.sensors.shift([way * counts for counts in counts_a_minute])
        self._board.schedule(t + 60, partial(self._drift, t + 60, counts_a_minute))
