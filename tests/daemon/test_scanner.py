import json
from dataclasses import replace
from unittest.mock import Mock, call

import pytest

from firmware_bridge.builds.common.board import Board, Wiring
from firmware_bridge.daemon import searches
from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.rules import Move, Setup
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.simulation.magnet_board import SIGNATURES
from firmware_bridge.table import SavedState
from firmware_bridge.trace import RecordedTable
from hw.errors import HardwareError
from hw.interfaces import ButtonChange, ChamberPulse, Concerns, Levels, Offline
from tests.daemon.rig import DARK, Rig
from tests.store.saved_states import played


def fed(kind, *scans):
    """What a table records, if scan N at N hundredths of a second brings these readings."""
    setup = Setup.parse("3x3")
    zero = dict.fromkeys(setup.platform.cells, 500)
    profile = SensorProfile(kind, zero, dict(zip(setup.kinds, SIGNATURES, strict=True)), noise=8)
    table = RecordedTable(SavedState.first(setup), profile, setup)
    channels = {cell: n for n, cell in enumerate(zero)} | {"a1": 1, "b1": 0}
    feed = SensorFeed(Board(Mock(), None, Wiring(channels, {}, 0), profile), table)
    for n, readings in enumerate(scans):
        rest = (500 * profile.linear,) * 7
        feed.take([it._replace(values=it.values + rest) if type(it) is Levels else it for it in readings])
        table.advance(n / 100)
    return [json.loads(line) for line in table.recording()][1:-1]


def cells_in(*levels):
    return [line["cells"] for line in fed("linear", *([Levels(n / 100, it)] for n, it in enumerate(levels)))]


def test_while_all_cells_rest_only_a_move_beyond_the_noise_passes_and_then_the_whole_scan():
    assert cells_in((500, 500), (508, 503), (492, 497), (509, 502))[1:] == [{"a1": 502, "b1": 509}]


def test_a_cell_that_moves_passes_at_any_change_without_the_noise_of_the_others():
    assert cells_in((500, 500), (570, 500), (571, 503), (571, 497))[1:] == [{"b1": 570}, {"b1": 571}]


def test_presence_cells_are_passed_on_at_any_change_and_all_of_them_after_being_offline():
    scans = [Levels(0, (0, 0))], [Levels(0.01, (1, 0))], [Offline(0.02, "unplugged")], [Levels(0.03, (1, 0))]
    empty = dict.fromkeys(Setup.parse("3x3").platform.cells, 0)
    assert fed("presence", *scans) == [
        {"t": 0, "cells": empty},
        {"t": 0.01, "cells": {"b1": 1}},
        {"t": 0.02, "offline": "unplugged"},
        {"t": 0.03, "cells": empty | {"b1": 1}},
    ]


def test_a_late_reading_does_not_turn_the_tables_time_back():
    late = [ChamberPulse(0.005), ButtonChange(0.015, "undo", down=True)]
    assert [line["t"] for line in fed("presence", [], [], late)] == [0.01, 0.01, 0.015]


def test_the_leds_show_a_lift_in_the_scan_that_notices_it():
    rig = Rig(played("red@b3 blue@e5"))
    assert rig.colour("b4") == DARK
    rig.command("sim", lift="b3").until(lambda: rig.state["lights"].get("b4") == "legal")
    assert rig.colour("b4") != DARK


def test_a_quiet_table_sends_no_frame_and_publishes_nothing():
    leds = Mock()
    rig = Rig(played("red@b3"), leds=leds).wait(5)
    before = leds.show.call_count, len(rig.reports)
    assert min(before) > 0
    rig.wait(60)
    assert (leds.show.call_count, len(rig.reports)) == before


@pytest.mark.parametrize("failure", [HardwareError("The LEDs have stopped."), RuntimeError("ws2811 stopped")])
def test_the_game_goes_on_with_a_warning_while_the_leds_fail(failure):
    leds = Mock()
    rig = Rig(leds=leds)
    leds.show.side_effect = leds.close.side_effect = failure
    rig.put("red", "b3").put("gold", "c3").wait(5)
    assert rig.state["moves"] == ["red@b3", "gold@c3"]
    assert "stopped" in rig.reports[-1].led_warning
    leds.show.side_effect = None
    assert rig.wait(1.1).reports[-1].led_warning is None
    rig.manager.close()


def test_a_board_without_leds_says_why():
    rig = Rig(leds=None, led_problem="The LEDs need root.").put("red", "b3")
    assert (rig.state["moves"], rig.reports[-1].led_warning) == (["red@b3"], "The LEDs need root.")


def test_closing_goes_dark_before_it_lets_go_of_the_sensors():
    hardware = Mock(**{"sensors.poll.return_value": [], "sensors.concerns": Concerns()})
    Rig(leds=hardware.leds, sensors=hardware.sensors).manager.close()
    assert hardware.mock_calls[-2:] == [call.leds.close(), call.sensors.close()]


@pytest.fixture
def thinker(monkeypatch):
    thinker = Mock(**{"poll.return_value": None})
    monkeypatch.setattr(searches, "_new_thinker", lambda: thinker)
    return thinker


def test_a_search_is_started_once_and_its_answer_reaches_the_table(thinker):
    rig = Rig().command("hint").wait(1)
    (search,) = thinker.start.call_args_list
    thinker.poll.side_effect = [(search.args[0], Move.parse("gold@c3"))]
    assert rig.wait(0.05).state["hint"] == "gold@c3"


def test_a_search_that_is_no_longer_wanted_is_cancelled(thinker):
    saved_state = played("red@b3")
    rig = Rig(replace(saved_state, preferences=replace(saved_state.preferences, computer="west")))
    assert (thinker.start.call_count, thinker.cancel.call_count) == (1, 0)
    rig.command("undo").wait(1)
    assert (thinker.start.call_count, thinker.cancel.call_count) == (1, 1)
