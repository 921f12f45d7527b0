"""Runs a trace through a table, on the trace's own clock."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import UNSET

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.learning import new_coach
from firmware_bridge.rules import Game, Move
from firmware_bridge.table import Table
from firmware_bridge.table.buttons import HOLDS
from firmware_bridge.table.commands import Answer, parse_command
from firmware_bridge.table.situation import Event
from firmware_bridge.trace.explain import EXPLAINED, explain
from firmware_bridge.trace.header import Header, require_cells, to_checkpoint
from firmware_bridge.trace.lines import CutShortError, Line, decode
from firmware_bridge.trace.recorded_answers import likeliest_answer, unread_turn
from hw.interfaces import BUTTONS

MAX_TRACE_BYTES = 32 * 1024 * 1024
_MOST_WARNINGS = 20
_LINE_END = re.compile(r"\n|(?<=\})[\x85\u2028\u2029]+|\Z")
"""JSON allows the rarer line ends inside a string, so they count only after an object."""


@dataclass(frozen=True)
class Replay:
    game: Game
    state: dict[str, Any]
    """The live state at the end, with every event."""
    warnings: list[str]


def replay(text: str, *, explained: bool = False) -> Replay:
    """If `explained`, events carry the `readings` that led to them."""
    lines = _lines(text)
    player: _Player | None = None
    unknown: set[str] = set()
    warnings: list[str] = []
    for number, line in lines:
        try:
            if player is None:
                player = _Player(decode(line, Header, unknown), explained)
            elif refusal := player.play(decode(line, Line, unknown)):
                warnings.append(f"line {number}: {refusal}")
        except BridgeError as error:
            if not (isinstance(error, CutShortError) and player and next(lines, None) is None):
                error.line = number
                raise
            warnings.insert(0, f"line {number} is cut short, so the replay ends before it")
    if player is None:
        raise BridgeError("the trace is empty", line=1)
    if unknown:
        warnings.insert(0, f"unknown keys were skipped: {', '.join(map(quoted, sorted(unknown)[:10]))}")
    player.table.catch_up()
    view = player.table.view()
    return Replay(
        view.saved_state.on_show.game, {**view.state, "events": player.events}, warnings[:_MOST_WARNINGS]
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """One at a time, with their numbers. A list of the longest trace's lines would not fit on a Pi."""
    start = 0
    for number, end in enumerate(_LINE_END.finditer(text), start=1):
        line, start = text[start : end.start()], end.end()
        if line.strip() and not line.startswith(("#", "```")):
            yield number, line


class _Player:
    def __init__(self, header: Header, explained: bool) -> None:
        start = to_checkpoint(header)
        self.events: list[Event] = []
        self._explained = False
        self.table = Table(
            start.saved_state,
            start.profile,
            start.house,
            new_coach=new_coach,
            ignored=start.ignored,
            listener=self._hear,
        )
        self._setup = start.house
        self._linear = start.profile.linear
        self._readings: dict[str, float] = {}
        self._offline = False
        self._chamber = 0
        self._explained = explained
        self._answers_any_question = header.before_touch

    def _hear(self, event: Event) -> None:
        if self._explained and event["event"] in EXPLAINED:
            event = {**event, "readings": explain(self.table.hypotheses())}
        self.events.append(event)

    def play(self, line: Line) -> str | None:
        """Gives the reason if the table refuses a command in it."""
        table, t = self.table, line.t
        if t < table.now:
            raise BridgeError(f"time goes back, from {table.now} to {t}")
        table.advance(t)
        if line.cells is not None:
            self._read(t, line.cells)
        if line.chamber is not None:
            if line.chamber > self._chamber:
                table.pulse(t)
            self._chamber = line.chamber
        if line.hold:
            table.button(t, line.hold, down=True)
        if line.button is not None:
            if _button(line.button, BUTTONS) != "undo":
                table.button(t, line.button, down=True)
            table.button(t, line.button, down=False)
        if line.held is not None:
            table.hold(_button(line.held, HOLDS))
        if line.offline is not None:
            table.go_offline(t, line.offline)
            self._offline = True
        if line.found is not UNSET and (search := table.view().search):
            table.found(t, search.number, Move.parse(line.found) if line.found else None)
        return None if line.command is None else self._command(line, line.command)

    def _command(self, line: Line, command: str) -> str | None:
        body = line.body or {}
        try:
            answer = parse_command(command, body)
            if isinstance(answer, Answer) and (line.chose or self._answers_any_question):
                choose = partial(likeliest_answer, place=answer.option, chose=line.chose)
                if self.table.answer_as_recorded(line.t, choose):
                    return None
                ignored = self.table.view().state["ignored"]
                if not (turn := unread_turn(self.table.reconciler, line.chose, ignored)):
                    return "the answer fits no question"
                command, body = "move", {"move": str(turn)}
            self.table.command(line.t, command, body)
        except BridgeError as refusal:
            return f"the command was refused: {refusal}"
        return None

    def _read(self, t: float, cells: dict[str, float]) -> None:
        require_cells(self._setup, cells)
        if not self._linear and (odd := [cell for cell, value in cells.items() if value not in (0, 1)]):
            raise BridgeError(f"presence sensors read 0 or 1, but {odd[0]} reads {cells[odd[0]]:g}")
        # A reading holds until the next one, across a gap too.
        self._readings |= cells
        self.table.read(t, self._readings if self._offline else cells)
        self._offline = False


def _button(name: str, names: Sequence[str]) -> str:
    if name not in names:
        raise BridgeError(f"there is no button {quoted(name)}: they are {', '.join(names)}")
    return name
