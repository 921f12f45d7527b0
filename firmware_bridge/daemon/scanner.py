"""One scan of one board: sensors, table, lights. The caller brings the clock and the thread."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from firmware_bridge.builds.common.board import Board
from firmware_bridge.daemon.lighting import Lighting
from firmware_bridge.daemon.searches import Searches
from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.daemon.sensor_memory import SensorMemory
from firmware_bridge.daemon.sounding import Sounding
from firmware_bridge.message import Message
from firmware_bridge.table.view import View
from firmware_bridge.trace import RecordedTable
from firmware_bridge.wording import sentence
from hw.interfaces import Concerns, Measurement

_LOOK_AT_CONCERNS = 0.5
"""Seconds. To ask in every scan would add much to the cost of idling."""


class Report(NamedTuple):
    """What a scan leaves for the other threads."""

    view: View
    led_warning: str | None = None
    hardware_warnings: tuple[str, ...] = ()
    can_sound: bool = False


class Scanner:
    """Joins a table to a board, for as long as that board is open."""

    def __init__(
        self,
        board: Board,
        table: RecordedTable,
        publish: Callable[[Report], None] = lambda _: None,
        memory: SensorMemory | None = None,
        sift: Callable[[float, Sequence[Measurement]], Sequence[Measurement]] = lambda _, readings: readings,
    ) -> None:
        self._sensors = board.sensors
        self._sift = sift
        self._table = table
        self._publish = publish
        self._feed = SensorFeed(board, table)
        self._memory = memory
        self._lighting = Lighting(board)
        self._sounding = Sounding(board, table.view())
        self._searches = Searches(table)
        self._scanned = False
        self._concerns = Concerns()
        self._work_due = self._quiet_until = -math.inf
        self.report = Report(table.view())

    def scan(self, now: float) -> None:
        """`now` is in seconds since the start, and never decreases."""
        readings = self._sensors.poll(now)
        # Nearly every scan of a day ends here.
        if (now >= self._quiet_until and self._has_work(now)) or not self._feed.is_noise(readings):
            self._attend(now, readings)

    def command(self, now: float, name: str, body: Mapping[str, Any]) -> None:
        """Carries it out and publishes the outcome, or raises BridgeError."""
        self._table.command(now, name, body)
        self._attend(now, ())

    def assumed(self, body: Mapping[str, Any]) -> Mapping[str, Any]:
        return self._table.assumed(body)

    def recording(self) -> Iterable[str]:
        return self._table.recording()

    def close(self) -> None:
        """Goes dark first."""
        self._lighting.close()
        self._sounding.close()
        self._searches.close()
        self._sensors.close()

    def _has_work(self, now: float) -> bool:
        self._quiet_until = min(self._work_due, now + _LOOK_AT_CONCERNS)
        return now >= self._work_due or self._sensors.concerns != self._concerns or self._sounding.has_news

    def _attend(self, now: float, readings: Sequence[Measurement]) -> None:
        sifted = self._sift(now, readings)
        self._feed.take(sifted)
        if (concerns := self._sensors.concerns) != self._concerns:
            self._concerns, self._scanned = concerns, False
        if now >= self._table.deadline:
            self._table.advance(now)
        self._searches.scan(now)
        self._show(now)
        if self._memory:
            self._memory.note(now, self._table)
        busy = self.report.view.search or sifted is not readings
        resting = self._table.sensors_resting and not busy
        self._work_due = min(self._table.deadline, self._lighting.deadline) if resting else now
        self._quiet_until = now

    def _show(self, now: float) -> None:
        view, last = self._table.view(), self.report
        changed = view is not last.view or not self._scanned
        if changed:
            self._lighting.show(view.picture, now)
        self._lighting.scan(now)
        if changed:
            self._sounding.show(view, now)
        if changed or self._lighting.warning != last.led_warning or self._sounding.has_news:
            self._scanned = True
            warnings = _warnings_for(self._concerns) + self._sounding.warnings()
            self.report = Report(view, self._lighting.warning, warnings, self._sounding.can_sound)
            self._publish(self.report)


def _warnings_for(concerns: Concerns) -> tuple[str, ...]:
    messages = [Message("electronics.stuck_button", button=_button(name)) for name in concerns.stuck_buttons]
    if concerns.old_firmware:
        messages.append(Message("electronics.old_firmware"))
    return tuple(map(sentence, messages))


def _button(name: str) -> Message:
    side, _, place = name.rpartition("-")
    return Message(f"electronics.button.{place}", side=side) if side else Message("electronics.button.undo")
