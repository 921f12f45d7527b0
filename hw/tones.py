"""Tunes for a buzzer, which plays one square wave at a time."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

MOST_NOTES = 32
HERTZ = range(100, 10_001)
MILLISECONDS = range(10, 2001)


class Note(NamedTuple):
    hertz: int
    """0 is a rest. A piezo buzzer is loudest near 4,000."""
    milliseconds: int


class Buzzer(Protocol):
    def play(self, tune: Sequence[Note]) -> None:
        """Starts the tune in place of whatever is sounding, and does not wait. An empty one silences."""


def check_tune(tune: Sequence[Note]) -> None:
    if len(tune) > MOST_NOTES:
        raise ValueError(f"a tune has at most {MOST_NOTES} notes, not {len(tune)}")
    for hertz, milliseconds in tune:
        if hertz and hertz not in HERTZ:
            raise ValueError(f"a note has {HERTZ[0]} to {HERTZ[-1]} Hz, or 0 for a rest, not {hertz}")
        if milliseconds not in MILLISECONDS:
            raise ValueError(f"a note lasts {MILLISECONDS[0]} to {MILLISECONDS[-1]} ms, not {milliseconds}")
