import threading
import time
from contextlib import closing
from queue import Empty, SimpleQueue

import pytest

from firmware_bridge.daemon import publisher as publisher_module
from firmware_bridge.daemon import writer
from firmware_bridge.daemon.lifetime import start_thread
from firmware_bridge.daemon.publisher import Condition, Draft, Publisher
from firmware_bridge.daemon.scanner import Report
from firmware_bridge.store.errors import DiskError
from firmware_bridge.store.store import Store
from firmware_bridge.table.view import Picture, View
from tests.demo_process import PATIENCE
from tests.store.saved_states import played


class Disk(Store):
    """A store that the test can hold up or break."""

    def __init__(self, directory):
        super().__init__(directory)
        self.answering = threading.Event()
        self.answering.set()
        self.full = False

    def flush(self):
        self.answering.wait(PATIENCE)
        if self.full:
            raise DiskError("database or disk is full")
        super().flush()


class Phones:
    def __init__(self, directory):
        self.disk = Disk(directory)
        self.publisher = Publisher(self.disk)
        self.heard = SimpleQueue()
        self.unsubscribe = self.publisher.subscribe(self.heard.put)
        self.threads = [
            start_thread("writer", lambda: self.publisher.writer.run(time.monotonic)),
            start_thread("publisher", lambda: self.publisher.run(time.monotonic)),
        ]

    def publish(self, moves, **rest):
        view = View({"moves": moves, "events": []}, Picture(), played(moves))
        self.disk.stage(view.saved_state)
        self.publisher.publish(Draft(Report(view, **rest), Condition(), "run"))

    def hear(self, seconds=PATIENCE):
        state = self.heard.get(timeout=seconds)
        return state["moves"], " ".join(state["warnings"])

    def close(self):
        self.disk.answering.set()
        self.publisher.stop()
        self.publisher.writer.stop()
        for thread in self.threads:
            thread.join(PATIENCE)


@pytest.fixture
def phones(tmp_path, monkeypatch):
    monkeypatch.setattr(publisher_module, "DISK_PATIENCE", PATIENCE)
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0.02)
    with closing(Phones(tmp_path)) as phones:
        yield phones


def test_a_turn_is_on_the_disk_before_phones_hear_of_it(phones):
    phones.disk.answering.clear()
    phones.publish("red@a1")
    with pytest.raises(Empty):
        phones.hear(0.2)
    phones.disk.answering.set()
    assert phones.hear() == ("red@a1", "")


def test_a_disk_that_hangs_holds_up_one_release_and_then_none(phones, monkeypatch):
    phones.disk.answering.clear()
    with monkeypatch.context() as patch:
        patch.setattr(publisher_module, "DISK_PATIENCE", 0.05)
        phones.publish("red@a1")
        assert "the disk is slow" in phones.hear()[1]
    phones.publish("red@a1 blue@e5")
    assert "the disk is slow" in phones.hear(PATIENCE / 2)[1]
    phones.disk.answering.set()
    assert phones.hear() == ("red@a1 blue@e5", "")


def test_a_full_disk_gives_a_warning_until_saving_has_caught_up(phones, tmp_path):
    phones.disk.full = True
    phones.publish("red@a1")
    assert "not being saved: database or disk is full" in phones.hear()[1]
    phones.disk.full = False
    assert phones.hear() == ("red@a1", "")
    phones.close()
    with closing(Store(tmp_path)) as store:
        assert store.saved_state == played("red@a1")


def test_a_state_that_has_not_changed_is_not_sent_again(phones):
    for warning in (None, None, "The LEDs have stopped."):
        phones.publish("red@a1", led_warning=warning)
        phones.publisher.caught_up().result(PATIENCE)
    assert [phones.hear(), phones.hear()] == [("red@a1", ""), ("red@a1", "The LEDs have stopped.")]


def test_a_listener_can_leave(phones):
    phones.unsubscribe()
    phones.publish("red@a1")
    assert phones.publisher.caught_up().result(PATIENCE).state["moves"] == "red@a1"
    assert phones.heard.empty()
