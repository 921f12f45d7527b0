"""Linear sensors behind CD74HC4067 multiplexers that share their four select lines."""

from dataclasses import dataclass
from operator import sub

from firmware_bridge.message import translatable

CHANNELS_EACH = 16
FULL_SCALE = 1023
RAIL = 30
"""No working sensor reads this near 0 or the full scale, however strong the magnet."""
NO_POWER = translatable("Every sensor reads 0: the platform is unplugged, or has no power.")
DEADBAND = 2
"""Counts that every channel may wander without a new reading being reported."""


@dataclass(frozen=True)
class Multiplexers:
    select: tuple[int, ...]
    """The pins wired to S0 to S3."""
    inputs: tuple[int, ...]
    """The converter input of each multiplexer."""
    channels: tuple[int, ...]
    """Those to read. Channel 17 is C1 of the second multiplexer."""
    settle_us: int
    enable: tuple[int, ...] = ()
    """If the last input serves two multiplexers, the pins wired to their EN."""


def has_moved(old: tuple[int, ...], new: tuple[int, ...], deadband: int) -> bool:
    """Whether a scan is worth reporting. The first one, after none, always is."""
    return not old or max(map(abs, map(sub, new, old))) > deadband
