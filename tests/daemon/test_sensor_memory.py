"""What the table has learnt about its sensors outlasts a restart, and does not wear the card."""

from dataclasses import replace
from unittest.mock import Mock

from firmware_bridge.daemon.sensor_memory import SensorMemory
from firmware_bridge.rules import Setup
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.magnets import STRONG
from firmware_bridge.store.store import Store
from tests.daemon.rig import Rig
from tests.tabletop import Tabletop

PLATFORM = Setup().platform
_, CALIBRATED = simulated_board(Setup(), "linear", magnets=STRONG)


def drifting_evening(store, counts, hours=3):
    """a1 drifts under a stone, and b1 the other way."""
    table, memory = Tabletop("linear", "red@a1"), SensorMemory(store, CALIBRATED, PLATFORM)
    for _ in range(60 * hours):
        table.board.shift(table.now, [counts / 60 / hours, -counts / 60 / hours] + [0] * 23)
        memory.note(table.now, table.wait(60).table)


def reopened(store, folder):
    store.flush()
    store.close()
    return Store(folder)


def test_drifted_zeros_are_remembered_until_the_next_calibration(tmp_path):
    store = Store(tmp_path)
    drifting_evening(store, 90)
    store = reopened(store, tmp_path)
    zeros = SensorMemory(store, CALIBRATED, PLATFORM).profile.zero
    assert 70 < zeros["a1"] - CALIBRATED.zero["a1"] < 95
    assert 70 < CALIBRATED.zero["b1"] - zeros["b1"] < 95
    anew = replace(CALIBRATED, zero={**CALIBRATED.zero, "a1": 600})
    assert SensorMemory(store, anew, PLATFORM).profile == anew
    store.close()


def test_zeros_are_written_at_most_every_ten_minutes_and_not_at_all_while_they_hold():
    for counts, writes in ((0, range(1)), (300, range(10, 19))):
        store = Mock(**{"recall.return_value": None})
        drifting_evening(store, counts)
        assert store.keep.call_count in writes


def test_a_stuck_sensor_that_was_ignored_plays_no_turn_at_the_next_start(tmp_path):
    def started(store):
        rig = Rig(store=store)
        rig.simulation.hardware.force(12, rig.simulation.hardware.zeros[12] + 101)
        return rig

    store = Store(tmp_path)
    started(store).command("ignore", cell="c3")
    store = reopened(store, tmp_path)
    state = started(store).wait(10).state
    assert (state["moves"], state["ignored"]) == ([], ["c3"])
    store.close()
