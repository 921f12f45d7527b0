"""The manager on the simulated board, in one thread, with a clock that the test advances."""

from dataclasses import replace
from pathlib import Path

from firmware_bridge.daemon.address import Listening
from firmware_bridge.daemon.live_table import LiveTable
from firmware_bridge.daemon.manager import Manager
from firmware_bridge.daemon.publisher import Publisher
from firmware_bridge.daemon.sources import LoadedSettings
from firmware_bridge.rules import Setup
from firmware_bridge.simulation.demo import Demo, Simulation

DARK = (0, 0, 0)


class Memory:
    """As much of a store as play needs."""

    directory, notice = Path(), None

    def __init__(self, saved_state):
        self.saved_state = saved_state

    def stage(self, saved_state):
        self.saved_state = saved_state

    def recall(self, name, kind):
        return None

    def keep(self, name, value):
        pass


class _Watched(Publisher):
    def __init__(self, store, reports):
        super().__init__(store)
        self._reports = reports

    def publish(self, draft):
        self._reports.append(draft.report)
        super().publish(draft)


class Rig:
    def __init__(
        self, saved_state=None, kind="linear", autoplay_seed=None, house=None, store=None, **board_changes
    ):
        self.house, self.store = house or Setup(), store or Memory(saved_state)

        def simulate():
            self.simulation = Simulation(self.house, kind, autoplay_seed)
            self.simulation.board = replace(self.simulation.board, **board_changes)
            return self.simulation

        loaded = LoadedSettings(Path(), Listening("127.0.0.1", 0), self.house)
        self.source, self.reports = Demo(loaded, simulate), []
        self.publisher = _Watched(self.store, self.reports)
        self.manager = Manager(self.source, loaded, self.store, self.publisher, on_moved=lambda: None)
        self.background = [self.manager.worker, self.publisher.writer, self.publisher]
        self.pairing = self.manager.pairing
        self.page = LiveTable(self.manager, self.publisher, self.store, self._wait_for)
        self.source.extend(self.page)
        self.manager.start()
        self.scans = 0
        self.wait(1)

    @property
    def scans(self):
        return self._scans

    @scans.setter
    def scans(self, scans):
        self._scans, self.manager.now = scans, scans / 100

    @property
    def state(self):
        """The table's, without what the daemon adds."""
        return self.reports[-1].view.state

    def wait(self, seconds):
        for _ in range(round(seconds * 100)):
            self.manager.scan(self.scans / 100)
            for work in self.background:
                if work.woken.is_set():
                    work.woken.clear()
                    work.step(self.manager.now)
            self.scans += 1
        return self

    def until(self, condition, seconds=10):
        for _ in range(round(seconds * 100)):
            if condition():
                return self
            self.wait(0.01)
        raise AssertionError(f"waited in vain: {self.state}")

    def command(self, name, /, **body):
        answer = self.page.send(name, body)
        self.until(answer.done)
        answer.result()
        return self

    def put(self, stone, cell):
        return self.command("sim", put=stone, cell=cell).wait(1)

    def colour(self, cell):
        return self.simulation.hardware.frame[self.house.platform.cells.index(cell)]

    def _wait_for(self, answer, seconds):
        for _ in range(round(seconds * 100)):
            if answer.done():
                return True
            self.wait(0.01)
        return False
