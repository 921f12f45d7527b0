"""Raw readings to what hands do on each cell.

The model of a linear sensor, in counts of its converter:

    reading = zero + shift + gain * level + noise

| Term    | Is                                   | Moves                       | Found in     |
|---------|--------------------------------------|-----------------------------|--------------|
| `level` | What the magnets add                 | Suddenly, on a few cells    | `levels.py`  |
| `shift` | What all cells share                 | At any pace, on all at once | `levels.py`  |
| `zero`  | The cell's own reading with no stone | Slowly, as a random walk    | `sensor.py`  |
| `noise` | The band in which a reading wanders  | To and fro, in every scan   | `sensor.py`  |
| `gain`  | The sensor's sensitivity             | Never: it is calibrated     | `profile.py` |

So what most cells do together is the shift, what one does slowly is its zero, and the rest is a hand.
A switch is the same model with nothing but the level, which is 0 or 1.

A scan passes one gate, `Cells.news`. `wires.py` holds back readings that no magnet can give, `levels.py`
turns the others into levels, and `watcher.py` turns each cell's levels into `changes.py`. One likelihood,
`SensorProfile.price`, says which stone a level is.
"""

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
