"""What the scan thread runs. There is always a table, with a board or without, so the page has a state."""

import threading
import time
from collections.abc import Callable, Sequence

from firmware_bridge.config.board import Board, Wiring
from firmware_bridge.daemon.pairing import TablePairing
from firmware_bridge.daemon.publisher import Condition, Publisher
from firmware_bridge.daemon.scanner import Report, Scanner
from firmware_bridge.daemon.sensor_memory import SensorMemory
from firmware_bridge.daemon.simulation import Simulation
from firmware_bridge.rules import Setup
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.store.store import Store
from firmware_bridge.table.sitting import Sitting
from firmware_bridge.trace import RecordedTable
from hw.interfaces import Concerns, Measurement


class _NoSensors:
    concerns = Concerns()

    def poll(self, now: float) -> Sequence[Measurement]:
        return ()

    def close(self) -> None:
        pass


NO_BOARD = Board(_NoSensors(), None, Wiring({}, {}, 0), SensorProfile())


class Station:
    scanner: Scanner
    """There is one from the first `seat` on."""

    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store = store
        self._publisher = publisher
        self._condition = Condition()
        self._seated: tuple[Setup | None, Board] | None = None
        self.pairing = TablePairing(lambda: publisher.latest().state)
        self.lock = threading.RLock()
        """Held during each scan."""
        self.started = time.monotonic()
        self.also_scan: Callable[[float], None] | None = None
        """Set-up's work, while it has the hardware."""

    def sitting(self, house: Setup | None) -> Sitting:
        sitting = self._store.sitting or Sitting.first(house or Setup())
        return sitting.fitted_to(house) if house else sitting

    def seat(
        self, house: Setup | None, board: Board, condition: Condition, simulation: Simulation | None
    ) -> None:
        """Makes a new table for the saved game, unless this house and board have one already."""
        with self.lock:
            old_condition, self._condition = self._condition, condition
            if self._seated == (house, board):
                if condition != old_condition:
                    self._publish(self.scanner.report)
                return
            old = self.scanner if self._seated else None
            sitting = self._store.sitting or self.sitting(house)
            # With no settings, the game's own rules stand in for the house's, so that it is not set aside.
            rules = house or sitting.current.game.setup
            memory = SensorMemory(self._store, board.profile, rules.platform)
            table = RecordedTable(sitting, memory.profile, rules, ignored=memory.ignored)
            self.pairing.watch(board)
            self.scanner = Scanner(board, table, self._publish, simulation, memory, self.pairing.sift)
            self._seated = house, board
            self._publisher.begin_run()
            self.scanner.scan(time.monotonic() - self.started)
        if old:
            old.close()

    def scan(self) -> float:
        """Gives the time at which it began."""
        self.lock.acquire()  # `with` costs more, in every scan of the day.
        try:
            now = time.monotonic() - self.started
            if self._seated is not None:
                self.scanner.scan(now)
            if self.also_scan is not None:
                self.also_scan(now)
        finally:
            self.lock.release()
        return now

    def close(self) -> None:
        """No table runs until the next `seat`."""
        # A scan that hangs must not keep the lights on.
        locked = self.lock.acquire(timeout=0.5)
        seated, self._seated = self._seated, None
        if locked:
            self.lock.release()
        if seated:
            self.scanner.close()

    def _publish(self, report: Report) -> None:
        self._publisher.publish(report, self._condition)
