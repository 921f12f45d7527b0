"""The flight recorder: a table that keeps its recent inputs as a trace."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from firmware_bridge.learning import new_coach
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Move, Setup
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.table import SavedState, Table
from firmware_bridge.table.situation import Event
from firmware_bridge.trace.header import to_fields
from firmware_bridge.trace.recorded_answers import meaning
from firmware_bridge.wording import ENGLISH

REEL_BYTES = 256 * 1024
REELS = 4
_PAGE_BYTES = 4096
"""A reel grows by pages. As one block that is moved whenever it grows, it would leave holes in the heap."""
_OVERRUN = 3
"""A reel ends when the table is at rest. If it never is, then at this many times its size."""


class RecordedTable(Table):
    """The trace is kept on reels, each with a header of its own, so that the oldest can be dropped."""

    def __init__(
        self,
        saved_state: SavedState,
        profile: SensorProfile,
        house: Setup,
        reel_bytes: int = REEL_BYTES,
        listener: Callable[[Event], None] | None = None,
        ignored: Iterable[Cell] = (),
    ) -> None:
        super().__init__(saved_state, profile, house, new_coach=new_coach, ignored=ignored, listener=listener)
        self._reel_bytes = reel_bytes
        self._reels: deque[tuple[bytes, list[bytearray]]] = deque(maxlen=REELS)
        self._change_reel()

    def recording(self) -> Iterator[str]:
        """A copy, so that any thread may read it."""
        pages = (bytes(page) for _, reel in self._reels for page in reel)
        parts = [self._reels[0][0], *pages, _encoded({"t": self.now})]
        return (line.decode() for part in parts for line in part.splitlines(keepends=True))

    def read(self, t: float, cells: Mapping[Cell, float]) -> None:
        t = self._reach(t)
        if news := self.news(cells):
            self._record(t, cells=news)
            super().read(t, news)

    def pulse(self, t: float) -> None:
        t = self._reach(t)
        self._record(t, chamber=1)
        self._record(t, chamber=0)
        super().pulse(t)

    def button(self, t: float, name: str, down: bool) -> None:
        t = self._reach(t)
        if name == "undo" and down:
            self._record(t, hold=name)
        elif name == "undo" or down:
            self._record(t, button=name)
        super().button(t, name, down)

    def hold(self, name: str) -> None:
        self._record(self.now, held=name)
        super().hold(name)

    def go_offline(self, t: float, reason: Message | str) -> None:
        t = self._reach(t)
        self._record(t, offline=ENGLISH.say(reason) if isinstance(reason, Message) else str(reason))
        super().go_offline(t, reason)

    def command(self, t: float, name: str, body: Mapping[str, Any]) -> None:
        t = self._reach(t)
        question = self.reconciler.snapshot.status.question
        super().command(t, name, body)
        # A replay may begin after some questions were asked, and then numbers them differently.
        line = {"command": name, "body": {key: value for key, value in body.items() if key != "question"}}
        if name == "answer" and question:
            line["chose"] = meaning(question.options[body["option"]])
        self._record(t, **line)

    def found(self, t: float, number: int, move: Move | None) -> None:
        t = self._reach(t)
        if (search := self.view().search) and search.number == number:
            self._record(t, found=move and str(move))
            super().found(t, number, move)

    def _reach(self, t: float) -> float:
        """Brings the table to a time that can be written exactly, and changes the reel if that is due."""
        t = max(round(t, 3), self.now)
        self.advance(t)
        if self._used > self._reel_bytes and (self._used > _OVERRUN * self._reel_bytes or self.at_rest()):
            self._change_reel()
        return t

    def _change_reel(self) -> None:
        checkpoint = self.checkpoint()
        opening = _encoded(to_fields(checkpoint))
        if checkpoint.readings:
            # A moment earlier, or what moves next would seem to have come before the first readings.
            opening += _encoded(
                {"t": round(max(0, self.now - 0.5 * self.sensors_resting), 3), "cells": checkpoint.readings}
            )
        self._reels.append((opening, [bytearray()]))
        self._used = 0

    def _record(self, t: float, **what: object) -> None:
        line, pages = _encoded({"t": t, **what}), self._reels[-1][1]
        if len(pages[-1]) > _PAGE_BYTES:
            pages.append(bytearray())
        pages[-1].extend(line)
        self._used += len(line)


def _encoded(fields: Mapping[str, object]) -> bytes:
    return msgspec.json.encode(fields) + b"\n"
