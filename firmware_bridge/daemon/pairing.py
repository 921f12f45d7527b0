"""Whoever can touch the board may have its key: the other side of `web.protocol.Pairing`."""

import hmac
import math
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from firmware_bridge.config.board import Board
from firmware_bridge.daemon.tapping import Tapping
from firmware_bridge.message import Message
from firmware_bridge.wording import sentence
from hw.interfaces import Levels, Measurement
from web.protocol import Json, RefusedError

TAPS = 4
SECONDS = 60
TRIES, TRIES_SECONDS = 5, 600
"""So many tries may fail in so long."""
_SECONDS_TO_FETCH = 30


class _Request(NamedTuple):
    ticket: str
    tapping: Tapping
    expires: float


class TablePairing:
    """`watch` and `sift` are for the thread that scans, and the rest for any."""

    def __init__(self, snapshot: Callable[[], Json], clock: Callable[[], float] = time.monotonic) -> None:
        self._snapshot = snapshot
        self._clock = clock
        self._lock = threading.Lock()
        self._board: Board | None = None
        self._levels: Sequence[int] = ()
        self._requests: list[_Request] = []
        self._open: _Request | None = None

    def watch(self, board: Board) -> None:
        with self._lock:
            if self._open:
                self._open.tapping.end("interrupted")
            self._board, self._levels, self._open = board, (), None

    def sift(self, now: float, readings: Sequence[Measurement]) -> Sequence[Measurement]:
        """Those that the table is to have. The same object only if none is held back, so scans may idle."""
        for reading in readings:
            if type(reading) is Levels:
                self._levels = reading.values
        if not self._open:
            return readings
        with self._lock:
            tapping = self._up_to_date(self._open)
            passed = tapping.sift(now, readings)
            if tapping.over:
                self._open = None
            return passed

    def begin(self) -> Json:
        state = self._snapshot()
        with self._lock:
            now = self._clock()
            self._check_tries(now)
            if not self._board or not self._levels or state["phase"] == "offline":
                raise _refusal(409, "pairing.offline")
            unread = {*state["ignored"], *state["doubtful"]}
            empty = set(self._board.wiring.channel) - unread - set(state["standing"])
            if len(empty) < TAPS:
                raise _refusal(409, "pairing.crowded", n=TAPS)
            cells = secrets.SystemRandom().sample(sorted(empty), TAPS)
            tapping = Tapping(cells, self._board, self._levels, empty, unread)
            self._open = _Request(secrets.token_urlsafe(16), tapping, now + SECONDS)
            self._requests.append(self._open)
            return self._progress(self._open)

    def progress(self, ticket: str) -> Json | None:
        offered = ticket.encode(errors="replace")
        with self._lock:
            for request in self._requests:
                in_time = self._clock() < request.expires + _SECONDS_TO_FETCH
                if in_time and hmac.compare_digest(offered, request.ticket.encode()):
                    return self._progress(request)
        return None

    def _check_tries(self, now: float) -> None:
        if self._open and not self._up_to_date(self._open).over:
            raise _refusal(429, "pairing.busy")
        self._requests = [request for request in self._requests if now < _forgotten(request)]
        failed = [request for request in self._requests if request.tapping.status != "paired"]
        if len(failed) >= TRIES:
            raise _refusal(429, "pairing.too_often", n=math.ceil((_forgotten(failed[0]) - now) / 60))

    def _up_to_date(self, request: _Request) -> Tapping:
        if self._clock() >= request.expires:
            request.tapping.end("expired")
        return request.tapping

    def _progress(self, request: _Request) -> Json:
        tapping = self._up_to_date(request)
        return {
            "ticket": request.ticket,
            "status": tapping.status,
            "cells": list(tapping.cells),
            "done": tapping.done,
            "slips": list(tapping.slips),
            "down": sorted(tapping.down),
        }


def _forgotten(request: _Request) -> float:
    return request.expires - SECONDS + TRIES_SECONDS


def _refusal(status: int, key: str, **params: int) -> RefusedError:
    return RefusedError(sentence(Message(key, **params)), status)
