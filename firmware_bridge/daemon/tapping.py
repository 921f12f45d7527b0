"""Follows a stone that is tapped on cells, and stops the table from watching while that goes on.

    watching --the first right tap, or any tap after it--> paused
    paused --the taps stop, a stone is left standing, or something else is touched--> watching

Nothing is held back. While paused the table gets no levels, and afterwards it asks about any difference.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from firmware_bridge.builds.common.board import Board
from firmware_bridge.rules import Cell
from firmware_bridge.sensing.stillness import DEBOUNCE
from hw.interfaces import Levels, Measurement, Offline
from web.pairing import PAUSED

Status = Literal["waiting", "paired", "wrong", "expired", "interrupted"]

TAP = 0.2
"""Seconds on a cell that make a tap. A stone that passes over is gone sooner, and a landing takes longer."""
STANDING = 3.0
"""After this a stone may be a turn, so the table watches again."""
PLAYED = 10.0
"""After this it is no tap, however slow the hand."""
QUIET = 8.0
"""The taps have stopped when none has come for this long."""
_MOMENT = 0.5
_SLIPS = 2


@dataclass
class Try:
    """One phone's cells, and how far it has got."""

    phone: str
    ticket: str
    cells: tuple[Cell, ...]
    expires: float
    status: Status = "waiting"
    done: int = 0
    slips: list[Cell] = field(default_factory=list)

    def count(self, cell: Cell) -> None:
        if cell in self.cells[self.done : self.done + 1]:
            self.done += 1
        elif cell not in self.cells[: self.done][-1:]:
            self.slips.append(cell)
            if len(self.slips) > _SLIPS:
                self.status = "wrong"


class Snapshot:
    """The levels at one moment, to tell which cells have changed since."""

    def __init__(self, board: Board, levels: Sequence[int], unread: set[Cell]) -> None:
        edge, gain = board.profile.edge_of_empty, board.profile.gain
        self._sensors = [
            (cell, channel, levels[channel], edge * abs(gain.get(cell, 1)))
            for cell, channel in board.wiring.channel.items()
            if cell not in unread
        ]

    def changed(self, levels: Sequence[int]) -> list[Cell]:
        return [cell for cell, channel, then, edge in self._sensors if abs(levels[channel] - then) > edge]


class Tapping:
    """Lasts from a request until no try is waiting and the taps have stopped, or until somebody plays."""

    def __init__(self, board: Board, levels: Sequence[int], empty: set[Cell], unread: set[Cell]) -> None:
        self.empty = empty
        self.waiting: list[Try] = []
        self.down: dict[Cell, float] = {}
        """The cells that differ from the start, and since when."""
        self._gone: dict[Cell, float] = {}
        """Those of them that no longer do. It may be a switch that chatters."""
        self.begun = self.paused = self.over = self.paired = False
        self._start = Snapshot(board, levels, unread)
        self._levels = tuple(levels)
        self._tap: Cell | None = None
        """The cell of the tap whose stone is still down."""
        self._late: set[Cell] = set()
        """The first cells of tries that have just failed, to which a hand may be on its way."""
        self._playing = False
        """Whether more than one stone has moved since the platform was last as at the start."""
        self._lifts = 0
        self._paused_at = self._lifted_at = self._waited_until = 0.0

    @property
    def false_alarm(self) -> bool:
        """Whether it stopped the table for what seems to have been a turn. A turn has at most one tap."""
        return self.begun and not self.paired and self._lifts < 2

    @property
    def outdated(self) -> bool:
        """Whether stones have been played since the start, so that no new tap could be told from them."""
        return bool(self.down) and (self._playing or bool(self._tap and not self.paused))

    def admit(self, tries: list[Try]) -> None:
        self.waiting, self._late = tries, set()

    def end(self, status: Status, tries: Iterable[Try]) -> None:
        for attempt in tries:
            attempt.status = status
            if status != "interrupted":
                self._late.add(attempt.cells[0])
        self.waiting = [attempt for attempt in self.waiting if attempt.status == "waiting"]

    def expire(self, attempt: Try, t: float) -> None:
        self.end("expired", [attempt])
        self._waited_until = max(self._waited_until, t)

    def sift(self, now: float, readings: Iterable[Measurement]) -> list[Measurement]:
        """What the table is to have."""
        passed: list[Measurement] = []
        for reading in readings:
            passed += self._judge(reading.t)
            if self.over:
                passed.append(reading)
            elif isinstance(reading, Levels):
                passed += self._read(reading)
            else:  # A button, the chamber or a lost link.
                passed += [*self._stop(reading.t), reading]
        return passed + self._judge(now)

    def _read(self, levels: Levels) -> list[Measurement]:
        t = levels.t
        changed = self._start.changed(levels.values)
        self._gone = {cell: self._gone.get(cell, t) for cell in self.down if cell not in changed}
        self.down = dict.fromkeys(changed, t) | self.down
        # The table starts from how it stood a moment ago, so that this change is one that it watches.
        passed = self._watch(max(t - _MOMENT, self._paused_at)) if self._is_play(changed) else []
        self._levels = levels.values
        return passed if self.paused else [*passed, levels]

    def _is_play(self, cells: Collection[Cell]) -> bool:
        return len(cells) > 1 or not self.empty.issuperset(cells)

    def _judge(self, now: float) -> list[Measurement]:
        if self.over:
            return []
        self._note_lifts(now)
        if self.paired:
            return self._stop(now)
        if self.waiting:
            self._waited_until = now
        elif not (self.begun or self._late):
            return self._stop(now)
        if not self.down:
            self._playing = False
            if now - max(self._lifted_at, self._waited_until) >= QUIET:
                return self._stop(now)
            return self._watch(now) if now - self._lifted_at >= QUIET else []
        longest = now - min(self.down.values())
        if longest >= (PLAYED if self.begun else STANDING):
            return self._stop(now)
        held = [cell for cell, since in self.down.items() if self._gone.get(cell, now) - since >= TAP]
        if self._playing or self._is_play(held):
            self._playing = True
            self.end("interrupted", self.waiting)
        elif held and held[0] != self._tap:
            return self._count(held[0], now)
        return self._watch(now) if longest >= STANDING else []

    def _note_lifts(self, now: float) -> None:
        for cell in [cell for cell, since in self._gone.items() if now - since >= DEBOUNCE]:
            del self.down[cell], self._gone[cell]
            if cell == self._tap:
                self._tap, self._lifted_at = None, now
                self._lifts += self.begun
                finished = [attempt for attempt in self.waiting if attempt.done == len(attempt.cells)]
                self.end("paired", finished)
                self.paired = bool(finished)

    def _count(self, cell: Cell, now: float) -> list[Measurement]:
        self._tap = cell
        self.begun |= cell in self._late
        # The first right tap shows whose try this is.
        if mine := [attempt for attempt in self.waiting if attempt.done or attempt.cells[0] == cell]:
            self.begun = True
            self.end("interrupted", [attempt for attempt in self.waiting if attempt is not mine[0]])
        for attempt in self.waiting:
            attempt.count(cell)
        self.end("wrong", [attempt for attempt in self.waiting if attempt.status == "wrong"])
        if self.paused or not self.begun:
            return []
        self.paused, self._paused_at = True, now
        return [Offline(now, PAUSED)]

    def _watch(self, now: float) -> list[Measurement]:
        was_paused, self.paused = self.paused, False
        return [Levels(now, self._levels)] if was_paused else []

    def _stop(self, now: float) -> list[Measurement]:
        self.end("interrupted", self.waiting)
        self.over, self.down = True, {}
        return self._watch(now)
