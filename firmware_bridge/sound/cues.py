"""Chooses a tune for each piece of news, and the sentences to speak."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from firmware_bridge.table.situation import Event

Tune = tuple[tuple[int, int], ...]
"""Each note's hertz, or 0 for a rest, and its milliseconds."""

# One pentatonic scale, so that no tune clashes with the last. A piezo disc is faint below about
# 1,500 Hz, and shrill near 4,000.
_G6, _A6, _C7, _D7, _E7, _G7 = 1568, 1760, 2093, 2349, 2637, 3136

TUNES: Mapping[str, Tune] = {
    "move": ((_C7, 70),),
    "code": ((_C7, 80), (_E7, 80), (_G7, 160)),
    "question": ((_A6, 100), (0, 60), (_A6, 100), (_D7, 180)),
    "fault": ((_A6, 160), (0, 40), (_G6, 280)),
    "game_over": ((_G6, 120), (_C7, 120), (_E7, 120), (_G7, 240), (0, 40), (_E7, 120), (_G7, 400)),
    "muted": ((_G7, 60), (_G6, 60)),
    "unmuted": ((_G6, 60), (_G7, 60)),
}
"""By the kind of event, from the least important to the most. The last two answer the switch."""
_RANK = {name: rank for rank, name in enumerate(TUNES)}


class Cue(NamedTuple):
    tune: Tune = ()
    """To be played in place of the one that is sounding, unless it is empty."""
    hush: bool = False
    """What is being said no longer holds."""
    sentences: Sequence[str] = ()


class Cues:
    """Follows one table. Each event is sounded once, and what happens while muted never is."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self._on: bool = state["sound"]
        self._told = _last_id(state)
        self._said: Event | None = None
        self._playing_until = -math.inf

    def follow(self, state: Mapping[str, Any], now: float) -> Cue:
        told, was_on = self._told, self._on
        self._told, self._on = _last_id(state), state["sound"]
        if not self._on:
            self._said = None
            return Cue(self._tune(["muted"], now), hush=True) if was_on else Cue()
        news = [event for event in state["events"] if event["id"] > told and _holds(event, state)]
        hush = self._said is not None and not _holds(self._said, state)
        if news or hush:
            self._said = news[-1] if news else None
        kinds = [event["event"] for event in news] if was_on else ["unmuted"]
        return Cue(self._tune(kinds, now), hush, [event["text"] for event in news])

    def _tune(self, kinds: Sequence[str], now: float) -> Tune:
        """A turn's tick must not cut short the code or the ending that it comes with."""
        name = max((kind for kind in kinds if kind in TUNES), key=_RANK.__getitem__, default=None)
        if name is None or (name == "move" and now < self._playing_until):
            return ()
        self._playing_until = now + sum(milliseconds for _, milliseconds in TUNES[name]) / 1000
        return TUNES[name]


def _last_id(state: Mapping[str, Any]) -> int:
    return max((event["id"] for event in state["events"]), default=-1)


def _holds(event: Event, state: Mapping[str, Any]) -> bool:
    """Not once a fault is mended, a question answered, or an instruction or a correction overtaken."""
    if event["event"] == "fault":
        return bool(state["phase"] == "fixing" or state["fixes"])
    if event["event"] == "question":
        return bool(state["question"])
    later = [other for other in state["events"] if other["id"] > event["id"]]
    if event["event"] == "undo" and event.get("corrected"):
        return not any(other["event"] == "move" and other.get("corrected") for other in later)
    return not (event.get("passing") and later)
