"""Hands the sensors' readings to the table, by cell."""

from collections.abc import Iterable

from firmware_bridge.builds.common.board import Board
from firmware_bridge.trace import RecordedTable
from hw.interfaces import ButtonChange, ChamberPulse, Levels, Measurement, Offline


class SensorFeed:
    def __init__(self, board: Board, table: RecordedTable) -> None:
        self._table = table
        self._channels = board.wiring.channel
        self._gate: list[tuple[int, float, float]] = []
        """The table's gate, by channel, for as long as it has had no other reading."""

    def is_noise(self, readings: Iterable[Measurement]) -> bool:
        """For a board at rest. Caches are cold after a sleep, and a bare loop touches least."""
        for reading in readings:
            if type(reading) is not Levels or not (gate := self._gate or self._fetch_gate()):
                return False
            values = reading[1]
            for channel, lowest, highest in gate:
                if not lowest <= values[channel] <= highest:
                    return False
        return True

    def take(self, readings: Iterable[Measurement]) -> None:
        table = self._table
        for reading in readings:
            if table.sensors_resting and self.is_noise((reading,)):
                continue
            self._gate = []
            # A reading may be stamped before the last scan, but the table's time never goes back.
            t = max(reading.t, table.now)
            if isinstance(reading, Levels):
                table.read(t, {cell: reading.values[channel] for cell, channel in self._channels.items()})
            elif isinstance(reading, ChamberPulse):
                table.pulse(t)
            elif isinstance(reading, ButtonChange):
                table.button(t, reading.name, reading.down)
            elif isinstance(reading, Offline):
                table.go_offline(t, reading.reason)

    def _fetch_gate(self) -> list[tuple[int, float, float]]:
        self._gate = [(self._channels[cell], *band) for cell, band in self._table.gate().items()]
        return self._gate
