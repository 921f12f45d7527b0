"""The supply, drift, noise and broken wires: none of them plays a turn, and none is blamed on the players."""

from pathlib import Path

import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Platform
from firmware_bridge.simulation.magnets import KIT, STRONG
from firmware_bridge.trace.replay import replay
from tests.tabletop import Tabletop

OPENING = "red@b3 gold@c3 red@a1 blue@e5"
FULL = "red@a1 blue@b1 white@c1 green@d1 red@a2 blue@b2 white@c2 green@d2 red@a3 blue@b3 white@c3"
MOSTLY_ONE_POLE = "gold@a1 gold@b1 gold@c1 blue@a2 gold@b2 gold@c2 red@a3 blue@b3"
CELLS = Platform().cells
FIELD = Path(__file__).parents[1] / "samples" / "field"


def keys(table, *kinds):
    return [event["message"]["key"] for event in table.events if not kinds or event["event"] in kinds]


def shift(table, counts, *cells):
    table.board.shift(table.now, [counts * (cell in cells or not cells) for cell in table.cells])
    return table


def stick(table, value, *cells, seconds=float("inf")):
    for cell in cells:
        table.break_wire(cell, value, seconds)
    return table


def replayed(name):
    return replay((FIELD / f"{name}.jsonl").read_text()).state


@pytest.mark.parametrize("counts", [-80, -60, 25, 50, 80])
@pytest.mark.parametrize("magnets", [KIT, STRONG], ids=["kit", "strong"])
def test_a_step_of_all_readings_changes_nothing(counts, magnets):
    table = shift(Tabletop("linear", OPENING, seed=1, magnets=magnets), counts).wait(60)
    assert table.events == []
    shift(table.play("a1-b1 green@d4"), -counts).wait(1).play("white@a5")
    assert (table.moves, keys(table, "fault", "notice")) == (f"{OPENING} a1-b1 green@d4 white@a5", [])


def test_a_shift_that_opens_the_gate_on_a_few_cells_is_learnt_from_all():
    table = Tabletop("linear", "")
    table.board.sensors.set_noise(0)
    before = shift(table, 0).wait(1).table.checkpoint().profile.zero
    table.board.shift(table.now, [12] * 5 + [5] * 20)
    zeros = table.wait(0.05).table.checkpoint().profile.zero
    assert min(zeros[cell] - before[cell] for cell in CELLS) >= 4


@pytest.mark.parametrize("counts", [-110, 101])
@pytest.mark.parametrize("watched", [True, False])
def test_readings_that_move_too_far_are_owned_up_to_and_play_nothing(counts, watched):
    table = Tabletop("linear", OPENING, seed=1)
    shift(table, counts) if watched else shift(table.unplug(), counts).wait(1).plug_in()
    table.wait(1).put("white", "d1").wait(10)
    assert (table.phase, table.state["prompt_message"]["key"]) == ("offline", "sensors.moved")
    assert table.table.checkpoint().profile.zero["d4"] == pytest.approx(table.board.zeros[18], abs=8)
    assert (shift(table, -counts).wait(5).phase, table.moves) == ("asking", OPENING)


def test_a_shift_of_one_multiplexers_cells_is_owned_up_to():
    table = Tabletop("linear", OPENING, seed=1)
    shift(table, 80, *CELLS[:16]).wait(10)
    assert (table.state["prompt_message"]["key"], table.moves) == ("sensors.moved", OPENING)


@pytest.mark.parametrize("share", [0.88, 1.12])
@pytest.mark.parametrize(("moves", "platform"), [(OPENING, "5x5"), (FULL, "4x3")])
def test_a_supply_that_scales_every_reading_changes_nothing_even_on_a_full_platform(share, moves, platform):
    table = Tabletop("linear", moves, platform=platform)
    table.board.sensors.set_supply(share)
    assert table.wait(30).events == []
    assert table.play("blue@d3" if moves == FULL else "white@d1").phase != "fixing"
    assert len(table.state["moves"]) == len(moves.split()) + 1


def test_a_supply_that_sags_slowly_during_a_step_changes_nothing():
    table = Tabletop("linear", OPENING).lift("a1")
    table.board.put(table.cells.index("b1"), "red", table.now + 0.1)
    for _ in range(30):
        shift(table, -2).wait(0.01)
    assert (table.wait(5).last_move, keys(table, "fault", "question")) == ("a1-b1", [])


@pytest.mark.parametrize("counts", [-80, -50, 25, 50, 80])
@pytest.mark.parametrize("moves", ["", OPENING])
@pytest.mark.parametrize("magnets", [KIT, STRONG], ids=["kit", "strong"])
def test_a_shift_that_is_there_at_the_start_is_no_stones(counts, moves, magnets):
    table = (
        shift(Tabletop("linear", moves, seed=1, magnets=magnets).unplug(), counts).wait(1).plug_in().wait(5)
    )
    assert (table.phase, table.play("white@d1").last_move, keys(table, "fault")) == (
        "playing",
        "white@d1",
        [],
    )


@pytest.mark.parametrize("counts", [-60, 0, 60])
def test_stones_that_were_packed_away_while_the_board_was_off_are_no_shift(counts):
    crowded = " ".join(map("@".join, zip(["red", "blue"] * 6 + ["white", "green"] * 5, CELLS, strict=False)))
    table = shift(Tabletop("linear", crowded, stones={}).unplug(), counts).wait(1).plug_in()
    assert table.wait(5).state["standing"] == {}


@pytest.mark.parametrize(("moves", "platform"), [(FULL, "4x3"), (MOSTLY_ONE_POLE, "3x3")])
def test_a_platform_that_is_lifted_is_no_shift(moves, platform):
    table = Tabletop("linear", moves, platform=platform)
    stones = table.stones
    assert table.lift(*stones).wait(30).state["standing"] == {}
    for cell, stone in stones.items():
        table.put(stone, cell, wait=0)
    assert (table.wait(5).phase, table.state["standing"]) == ("playing", stones)


@pytest.mark.parametrize("counts", [-80, -50, 50, 80])
@pytest.mark.parametrize("magnets", [KIT, STRONG], ids=["kit", "strong"])
def test_the_zero_follows_drift_under_a_standing_stone(counts, magnets):
    table = Tabletop("linear", OPENING, magnets=magnets)
    for _ in range(100):
        shift(table, counts / 100, "a1").wait(6)
    assert (table.play("a1-b1").last_move, keys(table, "fault", "question")) == ("a1-b1", [])


def saturated_gold():
    table = Tabletop("linear", OPENING)
    for value in (560, 640, 790, 950, 1023):
        stick(table, value, "d4").wait(0.01)
    return table.wait(5)


@pytest.mark.parametrize("counts", [-60, 60])
def test_a_zero_that_has_drifted_under_saturating_gold_is_found_as_it_leaves(counts):
    table = saturated_gold().wait(3600)
    for level in (400, 250, 120, 50, 20, 5, 0):
        table.force("d4", counts + level).wait(0.02)
    assert (table.put("gold", "d5").wait(5).last_move, keys(table, "fault", "notice")) == ("d4-d5", [])


def test_a_step_of_the_supply_does_not_lift_saturating_gold():
    table = saturated_gold()
    table.board.sensors.set_supply(1.12)
    assert (table.wait(0.2).lit("legal"), keys(table.wait(10), "fault", "notice")) == (set(), [])


def test_the_zero_follows_drift_under_gold_that_saturates_whenever_the_supply_is_high():
    table = Tabletop("linear", OPENING, seed=1)
    for share in (1.12, 1) * 60:
        table.board.sensors.set_supply(share)
        shift(table, -0.4, "c3").wait(30)
    zero = table.table.checkpoint().profile.zero["c3"]
    assert zero == pytest.approx(table.board.zeros[CELLS.index("c3")] - 48, abs=10)


def test_a_stone_that_is_nudged_again_and_again_does_not_move_the_zero():
    table = Tabletop("linear", OPENING)
    for level in (70, 101) * 10:
        table.force("a1", level).wait(120)
    assert table.table.checkpoint().profile.zero["a1"] == pytest.approx(table.board.zeros[0], abs=8)


def test_noise_that_has_risen_is_learnt():
    state = replayed("noise-has-risen")
    assert (state["moves"][2:], state["doubtful"]) == (["red@a1", "blue@e5", "a1-a2"], [])


def test_noise_that_falls_again_is_forgotten():
    table = Tabletop("linear", OPENING)
    table.board.sensors.hissing = True
    table.board.sensors.set_noise(3)
    assert table.wait(10).table.checkpoint().profile.noise > 12
    assert table.put("white", "d1", wait=1).last_move == "white@d1"
    table.board.sensors.hissing = False
    for counts in (10, -10) * 20:
        shift(table, 5 * counts).wait(31)
    assert table.table.checkpoint().profile.noise == 8


def test_a_sensor_at_its_rail_plays_no_gold_and_is_named():
    state = replayed("sensor-at-its-rail")
    assert (state["moves"][2:], state["ignored"]) == (["red@a1", "blue@e5"], ["e1"])
    assert [event["message"]["key"] for event in state["events"] if event["event"] != "move"] == [
        "sensors.broken"
    ]


@pytest.mark.parametrize("rail", [0, 1023])
@pytest.mark.parametrize("cell", ["d4", "a1", "e5", "c3"])
def test_a_broken_wire_is_set_aside_lit_and_read_again_once_it_works(rail, cell):
    table = stick(Tabletop("linear", OPENING, seed=1), rail, cell, seconds=60).wait(10)
    assert (table.state["ignored"], table.lit("unread"), keys(table)) == ([cell], {cell}, ["sensors.broken"])
    with pytest.raises(BridgeError):
        table.phone("ignore", cell=cell, on=False)
    assert table.wait(60).state["ignored"] == []
    assert (keys(table), table.moves) == (["sensors.broken", "notice.sensor_well"], OPENING)


def test_a_wire_that_is_caught_on_its_way_to_the_rail_plays_nothing():
    table = stick(Tabletop("linear", OPENING), 620, "d4").wait(0.01)
    assert keys(stick(table, 1023, "d4").wait(10)) == ["sensors.broken"]


def test_a_wire_with_a_loose_contact_is_named_once():
    table = Tabletop("linear", OPENING)
    for _ in range(20):
        stick(table, 1023, "d4", seconds=0.5).wait(3)
    assert (keys(table), table.moves) == (["sensors.broken"], OPENING)


def at_the_end_of_the_range(*cells):
    """Gold that was put down while the board was off, or broken wires."""
    return stick(Tabletop("linear", OPENING).unplug(), 1023, *cells).plug_in().wait(10)


def test_a_wire_that_is_broken_at_the_start_is_asked_about_and_plays_nothing():
    table = at_the_end_of_the_range("d4")
    assert (table.moves, table.lit("ask"), keys(table)[1:]) == (OPENING, {"d4"}, ["sensors.gold_or_wire"])
    table.answer("option.no_stone").wait(10)
    assert (table.moves, table.state["ignored"], table.phase) == (OPENING, ["d4"], "playing")
    assert keys(table)[-1] == "sensors.broken"


def test_playing_on_does_not_make_a_broken_wire_gold():
    table = at_the_end_of_the_range("d4").play("white@d1 green@a5")
    assert (table.moves, table.state["ignored"]) == (f"{OPENING} white@d1 green@a5", ["d4"])
    assert (table.phase, keys(table, "notice")[1:]) == ("playing", ["sensors.broken"])


def test_gold_at_the_end_of_the_range_is_a_turn_once_the_players_say_so():
    table = at_the_end_of_the_range("d4").answer("sensors.gold_stands").wait(5)
    assert (table.moves, table.state["ignored"], table.phase) == (OPENING, [], "asking")
    table.play("green@a5")
    assert (table.moves, table.phase) == (f"{OPENING} gold@d4 green@a5", "playing")
    assert replay("".join(table.table.recording())).state["moves"] == table.state["moves"]


@pytest.mark.parametrize("asked", [True, False])
def test_the_game_is_carried_on_with_several_golds_at_the_end_of_the_range(asked):
    golds = ("a5", "c5", "e1", "e3")
    table = at_the_end_of_the_range(*golds)
    board = table.stones | dict.fromkeys(golds, "gold")
    for _ in golds if asked else ():
        table.answer("sensors.gold_stands").wait(1)
    table.phone("carry-on", turn="east", **({} if asked else {"board": board})).wait(10)
    assert (table.state["board"], table.state["ignored"], table.phase) == (board, [], "playing")
    assert table.force("a5", 0).wait(0.3).put("gold", "a4").wait(3).last_move == "a5-a4"


def test_three_wires_that_are_broken_at_the_start_are_an_outage_once_the_players_say_so():
    table = at_the_end_of_the_range("a5", "c5", "e1")
    for _ in range(3):
        table.answer("option.no_stone")
    assert (table.state["prompt_message"]["key"], table.moves) == ("sensors.several_broken", OPENING)


def test_gold_that_is_lifted_instead_of_answering_ends_the_question():
    table = at_the_end_of_the_range("d4").force("d4", 0).wait(10)
    assert (table.phase, table.state["ignored"], table.moves) == ("playing", [], OPENING)
    assert "sensors.broken" not in keys(table)


def test_gold_that_saturates_its_sensor_is_gold():
    table = saturated_gold()
    assert table.last_move == "gold@d4"
    assert (table.unplug().plug_in().wait(5).phase, table.state["ignored"]) == ("playing", [])


@pytest.mark.parametrize(
    ("count", "value", "cause"),
    [
        (3, 1023, "sensors.several_broken"),
        (16, 0, "sensors.multiplexer_dead"),
        (16, 280, "sensors.multiplexer_dead"),
        (25, 0, "sensors.all_dead"),
    ],
)
def test_more_than_two_broken_sensors_are_an_outage_with_its_cause(count, value, cause):
    table = Tabletop("linear", OPENING, seed=1)
    stick(table, value, *table.cells[:count], seconds=30).wait(10)
    assert (table.phase, table.state["prompt_message"]["key"], keys(table)) == ("offline", cause, [cause])
    assert (table.wait(30).phase, table.state["ignored"]) == ("playing", [])
    assert (table.play("a1-b1").last_move, keys(table, "fault")) == ("a1-b1", [])


def test_an_outage_of_the_sensors_replays():
    table = Tabletop("linear", OPENING, seed=1)
    stick(table, 0, *table.cells[:16], seconds=5).wait(10).play("a1-b1")
    assert replay("".join(table.table.recording())).state["events"] == table.events


@pytest.mark.parametrize("share", [0.88, 1.12])
@pytest.mark.parametrize("cell", ["d4", "a1"])
def test_a_wire_that_breaks_just_after_a_step_of_the_supply_is_no_gold(share, cell):
    table = Tabletop("linear", OPENING).wait(1)
    table.board.sensors.set_supply(share)
    stick(shift(table, 0).wait(0.04), 1023, cell).wait(5)
    assert (table.moves, keys(table)) == (OPENING, ["sensors.broken"])


@pytest.mark.parametrize("readings", [(470, 430), (560, 600, 570)], ids=str)
def test_a_wire_that_breaks_as_a_stone_passes_over_it_plays_no_gold(readings):
    table = Tabletop("linear", OPENING)
    for value in readings:
        stick(table, value, "d4").wait(0.02)
    assert keys(stick(table, 1023, "d4").wait(10)) == ["sensors.broken"]


@pytest.mark.parametrize("lost", [1, 2, 4])
def test_gold_whose_last_scans_were_lost_is_no_broken_wire(lost):
    table = Tabletop("linear", OPENING)
    for value in (530, 550, 590, 640):
        stick(table, value, "d4").wait(0.01)
    assert stick(table.wait(0.01 * lost), 1023, "d4").wait(3).last_move == "gold@d4"


@pytest.mark.parametrize("stone", ["red", "white", "blue", "gold"])
def test_a_stone_that_comes_while_its_wire_is_broken_is_not_taken_for_the_zero(stone):
    table = Tabletop("linear", "red@a1").break_wire("d4", 0, 0.1).cut_the_power().put(stone, "d4").wait(15)
    zero = table.board.zeros[table.cells.index("d4")]
    assert table.force("d4", 0, 0).wait(1).lift("d4", wait=8).state["ignored"] == []
    assert table.table.checkpoint().profile.zero["d4"] == pytest.approx(zero, abs=8)
    assert table.play("blue@d4").moves == "red@a1 blue@d4"
