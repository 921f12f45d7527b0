"""Whoever can touch the board may have its key: the other side of `web.protocol.Pairing`.

Anyone may ask, so asking costs the players nothing, and one phone's failures cost another nothing.
"""

import hmac
import math
import secrets
import threading
import time
from collections.abc import Callable, Sequence

from firmware_bridge.builds.common.board import Board
from firmware_bridge.daemon.tapping import Snapshot, Tapping, Try
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell
from firmware_bridge.wording import sentence
from hw.interfaces import Levels, Measurement
from web.protocol import Json, RefusedError

TAPS = 4
SECONDS = 60
PHONES = 4
"""So many may wait at once, each with a first cell of its own."""
REST, LONGEST_REST = 60, 960
"""Seconds for which the stones must lie still after a try has stopped a turn. It doubles each time."""
_FORGIVEN_AFTER = 3 * 3600
_SECONDS_TO_FETCH = 30


class TablePairing:
    """`watch` and `sift` are for the thread that scans, and the rest for any."""

    def __init__(self, snapshot: Callable[[], Json], clock: Callable[[], float] = time.monotonic) -> None:
        self._snapshot = snapshot
        self._clock = clock
        self._lock = threading.Lock()
        self._board: Board | None = None
        self._levels: Sequence[int] = ()
        self._tapping: Tapping | None = None
        self._tries: list[Try] = []
        self._rest = 0
        self._alarmed_at = self._touched_at = -math.inf
        self._still: Snapshot | None = None
        """The platform since it was last touched, while a rest is asked for."""

    @property
    def pausing(self) -> bool:
        """Whether the table is offline because cells are being tapped."""
        tapping = self._tapping
        return bool(tapping and tapping.paused)

    def watch(self, board: Board) -> None:
        with self._lock:
            if self._tapping:
                self._tapping.end("interrupted", self._tapping.waiting)
            self._board, self._levels, self._tapping, self._still = board, (), None, None

    def sift(self, now: float, readings: Sequence[Measurement]) -> Sequence[Measurement]:
        """What the table is to have. The same object only while nobody is pairing, so that scans may idle."""
        for reading in readings:
            if type(reading) is Levels:
                self._levels = reading.values
        if self._rest:
            self._note_touches()
        if not self._tapping:
            return readings
        with self._lock:
            tapping, clock = self._tapping, self._clock()
            for attempt in tapping.waiting:
                if clock >= attempt.expires:  # Perhaps long ago, since an idle board is not sifted.
                    tapping.expire(attempt, now - (clock - attempt.expires))
            passed = tapping.sift(now, readings)
            if tapping.over:
                self._finish(tapping)
            return passed

    def begin(self, phone: str) -> Json:
        """A phone has one try at a time: its new one replaces its last."""
        state = self._snapshot()
        with self._lock:
            now = self._clock()
            if self._tapping and self._tapping.outdated:
                if self._tapping.paused:
                    raise _refusal(409, "pairing.offline")
                self._finish(self._tapping)
            self._check_rest(now)
            tapping = self._tapping or self._new_tapping(state)
            others = [
                attempt for attempt in tapping.waiting if attempt.phone != phone and now < attempt.expires
            ]
            if len(others) >= PHONES or any(attempt.done for attempt in others):
                raise _refusal(429, "pairing.busy")
            cells = _drawn(tapping.empty - tapping.down.keys(), {attempt.cells[0] for attempt in others})
            attempt = Try(phone, secrets.token_urlsafe(16), cells, now + SECONDS)
            tapping.admit([*others, attempt])
            self._tapping = tapping
            recent = (old for old in self._tries if now < old.expires + _SECONDS_TO_FETCH)
            self._tries = [*(old for old in recent if old.phone != phone or old.status == "paired"), attempt]
            return self._progress(attempt)

    def progress(self, ticket: str) -> Json | None:
        offered = ticket.encode(errors="replace")
        with self._lock:
            for attempt in self._tries:
                in_time = self._clock() < attempt.expires + _SECONDS_TO_FETCH
                if in_time and hmac.compare_digest(offered, attempt.ticket.encode()):
                    return self._progress(attempt)
        return None

    def _finish(self, tapping: Tapping) -> None:
        tapping.end("interrupted", tapping.waiting)
        self._tapping = None
        if tapping.false_alarm:
            self._rest = min(2 * self._rest or REST, LONGEST_REST)
            self._alarmed_at = self._touched_at = self._clock()

    def _new_tapping(self, state: Json) -> Tapping:
        if not self._board or not self._levels or state["phase"] == "offline":
            raise _refusal(409, "pairing.offline")
        unread = {*state["ignored"], *state["doubtful"]}
        empty = set(self._board.wiring.channel) - unread - set(state["standing"])
        return Tapping(self._board, self._levels, empty, unread)

    def _note_touches(self) -> None:
        now = self._clock()
        if now - self._alarmed_at > _FORGIVEN_AFTER:
            self._rest, self._still = 0, None
        elif self._board and self._levels and (not self._still or self._still.changed(self._levels)):
            self._touched_at = now if self._still else self._touched_at
            state = self._snapshot()
            self._still = Snapshot(self._board, self._levels, {*state["ignored"], *state["doubtful"]})

    def _check_rest(self, now: float) -> None:
        """Or a stranger could ask all evening, and stop every turn that is played on the first cell."""
        # Somebody who is tapping may always try again.
        if now < self._touched_at + self._rest and not (self._tapping and self._tapping.begun):
            raise _refusal(429, "pairing.needs_rest", n=math.ceil(self._rest / 60))

    def _progress(self, attempt: Try) -> Json:
        too_late = attempt.status == "waiting" and self._clock() >= attempt.expires
        return {
            "ticket": attempt.ticket,
            "status": "expired" if too_late else attempt.status,
            "cells": list(attempt.cells),
            "done": attempt.done,
            "slips": list(attempt.slips),
            "down": sorted(self._tapping.down) if self._tapping else [],
        }


def _drawn(empty: set[Cell], taken_as_first: set[Cell]) -> tuple[Cell, ...]:
    if len(empty) < TAPS:
        raise _refusal(409, "pairing.crowded", n=TAPS)
    if not empty - taken_as_first:
        raise _refusal(429, "pairing.busy")
    first = secrets.choice(sorted(empty - taken_as_first))
    return first, *secrets.SystemRandom().sample(sorted(empty - {first}), TAPS - 1)


def _refusal(status: int, key: str, **params: int) -> RefusedError:
    return RefusedError(sentence(Message(key, **params)), status)
