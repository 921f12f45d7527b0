"""The chamber's sensor and the buttons: what every build has besides its cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from hw.interfaces import BUTTONS, ButtonChange

CHAMBER_HOLD_OFF = 0.03
"""Seconds in which further edges belong to the same stone: a contact bounces, and a magnet tumbles."""


@dataclass(frozen=True)
class Switches:
    chamber: int | None = None
    chamber_high: bool = False
    """Whether a passing stone drives the pin high."""
    buttons: Mapping[str, int] = field(default_factory=dict)
    """The pin of each button that there is. A press pulls it low."""


LAPSE_SECONDS = 0.5


class Presses:
    """A press begins only from a button that was seen up, and lasts only while it is seen down.

    Holding undo starts a new game. Neither a shorted wire nor a time in which nobody looked may do that.
    """

    def __init__(self) -> None:
        self.stuck: tuple[str, ...] = ()
        """The buttons that have not been up since `begin`."""
        self._down: frozenset[str] = frozenset()
        self._pressed: frozenset[str] = frozenset()
        self._seen_at = -inf

    def begin(self, t: float, down: frozenset[str]) -> list[ButtonChange]:
        """Takes the first look at hardware that has just started."""
        released = self.release(t)
        self._down, self.stuck = down, tuple(name for name in BUTTONS if name in down)
        return released

    def see(self, t: float, down: frozenset[str]) -> list[ButtonChange]:
        self._seen_at = t
        if down == self._down:
            return []
        pressed = (self._pressed & down) | (down - self._down)
        self._down, self.stuck = down, tuple(name for name in self.stuck if name in down)
        return self._change_to(t, pressed)

    def lapse(self, now: float, earliest: float) -> list[ButtonChange]:
        """Ends the presses if the last look is too long ago, at that look or else at `earliest`."""
        if self._pressed and now - self._seen_at > LAPSE_SECONDS:
            return self.release(max(self._seen_at, earliest))
        return []

    def release(self, t: float) -> list[ButtonChange]:
        return self._change_to(t, frozenset())

    def _change_to(self, t: float, pressed: frozenset[str]) -> list[ButtonChange]:
        changed, self._pressed = pressed ^ self._pressed, pressed
        return [ButtonChange(t, name, name in pressed) for name in BUTTONS if name in changed]
