"""Hands the sensors' readings to the table, by cell, and only as far as they are news."""

from collections.abc import Iterable, Sequence

from firmware_bridge.config.board import Board
from firmware_bridge.trace import RecordedTable
from hw.interfaces import ButtonChange, ChamberPulse, Levels, Measurement, Offline


class SensorFeed:
    def __init__(self, board: Board, table: RecordedTable) -> None:
        self._table = table
        self._cell = {channel: cell for cell, channel in board.wiring.channel.items()}
        self._noise = int(board.profile.noise) if board.profile.linear else 0
        self._passed: list[int] = []
        """What the table has, by channel. Empty when every cell's next reading is news."""

    def is_noise(self, readings: Iterable[Measurement]) -> bool:
        """For a board at rest. Caches are cold after a sleep, and a bare loop touches least."""
        passed, most = self._passed, self._noise
        for reading in readings:
            if not (type(reading) is Levels and passed):
                return False
            channel, least = 0, -most
            for value in reading[1]:
                if not least <= value - passed[channel] <= most:
                    return False
                channel += 1  # noqa: SIM113
        return True

    def take(self, readings: Iterable[Measurement]) -> None:
        table = self._table
        for reading in readings:
            if type(reading) is Levels:
                if not (table.sensors_resting and self.is_noise((reading,))):
                    self._pass_on(reading.t, reading.values)
                continue
            # A reading may be stamped before the last scan, but the table's time never goes back.
            t = max(reading.t, table.now)
            if isinstance(reading, ChamberPulse):
                table.pulse(t)
            elif isinstance(reading, ButtonChange):
                table.button(t, reading.name, reading.down)
            elif isinstance(reading, Offline):
                self._passed = []
                table.go_offline(t, reading.reason)

    def _pass_on(self, t: float, values: Sequence[int]) -> None:
        table, passed, cells = self._table, self._passed, self._cell
        t = max(round(t, 3), table.now)
        # What is news depends on the timers that are due by now.
        if table.deadline <= t:
            table.advance(t)
        moved = [
            channel
            for channel, value in enumerate(values)
            if not passed
            or (value != passed[channel] and (channel not in cells or table.is_news(cells[channel], value)))
        ]
        self._passed = passed or list(values)
        for channel in moved:
            self._passed[channel] = values[channel]
        if news := {cells[channel]: values[channel] for channel in moved if channel in cells}:
            table.read(t, news)
