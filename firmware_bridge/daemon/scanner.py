"""One scan: hands, sensors, commands, table, lights. The caller brings the clock and the thread."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from firmware_bridge.config.board import Board
from firmware_bridge.daemon.concerns import warnings_for
from firmware_bridge.daemon.lighting import Lighting
from firmware_bridge.daemon.searches import Searches
from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.daemon.sensor_memory import SensorMemory
from firmware_bridge.daemon.simulation import Simulation
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.table import UnknownCommandError
from firmware_bridge.table.commands import require_game
from firmware_bridge.table.view import View
from firmware_bridge.trace import RecordedTable
from hw.interfaces import Concerns, Measurement

_LOOK_AT_CONCERNS = 0.5
"""Seconds. To ask in every scan would add much to the cost of idling."""


class Report(NamedTuple):
    """What a scan leaves for the other threads."""

    view: View
    led_warning: str | None = None
    sim: Mapping[str, Any] | None = None
    hardware_warnings: tuple[str, ...] = ()


class _Request(NamedTuple):
    work: Callable[[float], Any]
    answer: Future[Any]


class Scanner:
    """Owns the table. `submit` and `recording` are for any thread, and the rest for the one that scans."""

    def __init__(
        self,
        board: Board,
        table: RecordedTable,
        publish: Callable[[Report], None] = lambda _: None,
        simulation: Simulation | None = None,
        memory: SensorMemory | None = None,
        sift: Callable[[float, Sequence[Measurement]], Sequence[Measurement]] = lambda _, readings: readings,
    ) -> None:
        self._sensors = board.sensors
        self._sift = sift
        self._table = table
        self._publish = publish
        self._simulation = simulation
        self._autoplay = simulation.autoplay if simulation else None
        self._feed = SensorFeed(board, table)
        self._memory = memory
        self._lighting = Lighting(board)
        self._searches = Searches(table)
        self._commands: deque[_Request] = deque()
        self._acts: deque[_Request] = deque()
        self._done: list[tuple[Future[Any], Any]] = []
        self._scanned = False
        self._concerns = Concerns()
        self._work_due = self._quiet_until = -math.inf
        self.now = 0.0
        self.report = Report(table.view())

    def submit(self, name: str, body: Mapping[str, Any]) -> Future[None]:
        """Done once the command's outcome is published. A refusal is a BridgeError."""
        answer: Future[None] = Future()
        if name != "sim":
            self._queue(self._commands, lambda now: self._table.command(now, name, body), answer)
        elif simulation := self._simulation:
            self._queue(self._acts, lambda now: simulation.carry_out(now, self._for_this_game(body)), answer)
        else:
            answer.set_exception(UnknownCommandError("only the demo has a simulated board"))
        return answer

    def recording(self) -> Future[Iterable[str]]:
        answer: Future[Iterable[str]] = Future()
        self._queue(self._commands, lambda _: self._table.recording(), answer)
        return answer

    def scan(self, now: float) -> None:
        """`now` is in seconds since the start, and never decreases."""
        self.now = now
        if due := now >= self._quiet_until and self._has_work(now):
            self._move_hands(now)
        readings = self._sensors.poll(now)
        # Nearly every scan of a day ends here.
        if due or not self._feed.is_noise(readings):
            self._attend(now, readings)

    def close(self) -> None:
        """Goes dark first."""
        self._lighting.close()
        self._searches.close()
        self._sensors.close()
        for request in (*self._commands, *self._acts):
            if request.answer.set_running_or_notify_cancel():
                request.answer.set_exception(BridgeError(Message("hardware.changing")))

    def _queue(self, requests: deque[_Request], work: Callable[[float], Any], answer: Future[Any]) -> None:
        requests.append(_Request(work, answer))
        self._quiet_until = -math.inf

    def _has_work(self, now: float) -> bool:
        self._quiet_until = min(self._work_due, now + _LOOK_AT_CONCERNS)
        # The queues are looked at afterwards, so that a request that has just come is not slept through.
        requested = bool(self._commands or self._acts)
        return requested or now >= self._work_due or self._sensors.concerns != self._concerns

    def _attend(self, now: float, readings: Sequence[Measurement]) -> None:
        sifted = self._sift(now, readings)
        self._feed.take(sifted)
        if (concerns := self._sensors.concerns) != self._concerns:
            self._concerns, self._scanned = concerns, False
        if now >= self._table.deadline:
            self._table.advance(now)
        if self._commands:
            # One in a scan, so that a flood of them cannot keep the sensors waiting.
            self._serve(self._commands.popleft(), now)
        self._searches.scan(now)
        self._show(now)
        if self._memory:
            self._memory.note(now, self._table)
        busy = self._autoplay or self.report.view.search or sifted is not readings
        resting = self._table.sensors_resting and not busy
        self._work_due = min(self._table.deadline, self._lighting.deadline) if resting else now
        self._quiet_until = now
        while self._done:
            answer, result = self._done.pop()
            answer.set_result(result)

    def _for_this_game(self, body: Mapping[str, Any]) -> Mapping[str, Any]:
        require_game(body.get("game"), self.report.view.state["game"])
        return {key: value for key, value in body.items() if key != "game"}

    def _move_hands(self, now: float) -> None:
        if self._acts and self._simulation and now >= self._simulation.free_at:
            self._serve(self._acts.popleft(), now)
        if self._autoplay:
            self._autoplay.act(now, self.report.view.state, self._answer)

    def _answer(self, question: int, option: int) -> None:
        self.submit("answer", {"question": question, "option": option})

    def _serve(self, request: _Request, now: float) -> None:
        if request.answer.set_running_or_notify_cancel():
            try:
                self._done.append((request.answer, request.work(now)))
            except BridgeError as refusal:
                request.answer.set_exception(refusal)

    def _show(self, now: float) -> None:
        view, last = self._table.view(), self.report
        changed = view is not last.view or not self._scanned
        if changed:
            self._lighting.show(view.picture, now)
        self._lighting.scan(now)
        sim = self._simulation.state() if self._simulation else None
        if changed or sim is not last.sim or self._lighting.warning != last.led_warning:
            self._scanned = True
            self.report = Report(view, self._lighting.warning, sim, warnings_for(self._concerns))
            self._publish(self.report)
