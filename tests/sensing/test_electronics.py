"""The zeros stay true through the supply's steps, drift, noise and nudges."""

import math

import pytest

from firmware_bridge.sensing import Landed, Lifted
from tests.sensing.resting_stones import CELLS, SIGNATURE, STONES, ZEROS, Sensors


@pytest.mark.parametrize("supply", [0.88, 1.12])
def test_stones_that_stand_or_land_keep_their_kinds_through_a_step_of_the_supply(supply):
    sensors = Sensors().step(supply=supply).move(e5=400, e1=-227).wait(2)
    assert (sensors.cells.seated(), sensors.told(Lifted)) == (STONES | {"e5": "gold", "e1": "green"}, [])


@pytest.mark.parametrize(("before", "after"), [(0.88, 0.88), (0.88, 1), (1, 0.88)])
def test_the_stones_are_all_there_after_a_restart_whatever_the_supply(before, after):
    profile = Sensors().step(supply=before).cells.profile()
    sensors = Sensors(supply=after, profile=profile).wait(3)
    assert (sensors.cells.seated(), sensors.changes) == (STONES, [])


def test_a_shift_that_takes_only_some_cells_out_of_the_noise_is_followed_on_all():
    sensors = Sensors(noise=20, hiss=2.6).wait(2)
    sensors.shift = 19
    errors = [zero - ZEROS[cell] - 19 for cell, zero in sensors.wait(0.02).cells.profile().zero.items()]
    assert max(map(abs, errors)) < 8


def test_hours_of_steps_and_noise_leave_the_zeros_under_stones_alone():
    sensors = Sensors(dict.fromkeys(CELLS[:6], "red") | dict.fromkeys(CELLS[6:12], "blue"), hiss=2.6)
    for supply in (0.88, 1, 1.12, 1) * 150:
        sensors.supply = supply
        sensors.wait(30, scan=30)
    assert max(abs(zero - ZEROS[cell]) for cell, zero in sensors.cells.profile().zero.items()) < 20


@pytest.mark.parametrize("nudged", [84, 78, 72])
def test_a_nudge_of_about_the_noise_is_no_drift(nudged):
    sensors = Sensors(noise=15).wait(5).move(b1=227).move(a1=nudged).wait(120, scan=0.5)
    sensors.move(a1=0).wait(1)
    assert sensors.told(Lifted) == ["a1"]
    assert sensors.cells.profile().zero["a1"] == pytest.approx(ZEROS["a1"], abs=5)


def test_the_weakest_stone_nudged_4_mm_among_strong_neighbours_is_not_lifted():
    sensors = Sensors({}).move(a1=84).wait(5).move(a1=0.47 * 84 - 15).wait(10)
    assert (sensors.told(Lifted), sensors.move(a1=0).wait(1).told(Lifted)) == ([], ["a1"])


def test_a_nudged_stone_comes_back_with_the_platform():
    sensors = Sensors().wait(5).move(a1=42).wait(5).move(a1=0).wait(5).move(a1=42).wait(5)
    assert sensors.told(Landed) == ["a1"]


def test_a_faint_stone_lands_though_noise_changes_its_reading_in_every_scan():
    sensors = Sensors({}, hiss=1).move(a1=55).wait(1.8)
    assert sensors.told(Landed) == ["a1"]
    assert math.isinf(sensors.cells.deadline)


def test_a_stone_lands_soon_though_the_noise_is_half_as_much_again_as_was_thought():
    for cell in CELLS[:8]:
        assert Sensors({}, noise=10, hiss=2.8, seed=cell).move(**{cell: 227}).wait(2).told(Landed) == [cell]


def test_a_trembling_hand_is_no_noise():
    sensors = Sensors({}, hiss=1).move(a1=250)
    for scan in range(500):
        sensors.move(0.01, a1=250 + 56 * math.sin(0.07 * scan) + 24 * math.sin(0.55 * scan))
    assert sensors.move(a1=0).wait(1).cells.news({"a1": sensors.cells.values()["a1"] + 9})


def test_a_stone_that_was_nudged_until_it_reads_like_a_weaker_kind_stays_over_a_restart():
    sensors = Sensors().move(b2=0.47 * 227, c3=0.55 * 445, a1=227).wait(5)
    sensors.changes.clear()
    sensors.cells.resume(sensors.now, sensors.cells.values(), STONES)
    assert sensors.wait(5).told(Lifted) == ["a1"]


def test_among_the_stones_of_another_game_a_weaker_kind_is_no_nudged_stone():
    sensors = Sensors().move(b2=0.47 * 227, e3=227, e5=-101).wait(5)
    sensors.changes.clear()
    sensors.cells.resume(sensors.now, sensors.cells.values(), STONES)
    assert sensors.wait(5).told(Lifted) == ["b2"]


def test_gold_that_a_great_step_of_the_supply_carries_to_the_rail_is_no_broken_wire():
    assert Sensors().step(supply=0.85).step(supply=1.12).cells.broken == set()


def test_a_glitch_under_saturating_gold_leaves_no_trace():
    sensors = Sensors({}).step(supply=1.12).move(c3=490).wait(5)
    sensors.move(0.01, c3=-470).wait(0.03).move(0.01, c3=490).wait(5)
    assert (sensors.told(Lifted), sensors.cells.seated()) == ([], {"c3": "gold"})


def test_a_step_of_the_supply_just_after_saturating_gold_has_left_is_not_taken_for_its_zero():
    sensors = Sensors({}).step(supply=1.12).move(c3=490).wait(3600, scan=60)
    sensors.move(0.3, c3=0).wait(0.2).step(supply=1)
    assert (sensors.told(Landed), sensors.cells.seated()) == (["c3"], {})


def test_gold_that_saturates_only_now_and_then_may_be_lifted_a_little_without_moving_its_zero():
    sensors = Sensors()
    for supply in (1.12, 1) * 100:
        sensors.step(supply=supply).wait(30, scan=30)
    sensors.move(c3=70).move(c3=445).wait(5)
    assert sensors.cells.profile().zero["c3"] == pytest.approx(ZEROS["c3"], abs=5)


def test_rare_readings_that_are_noisier_than_was_thought_leave_the_zeros_under_stones_alone():
    sensors = Sensors(dict.fromkeys(CELLS[:6], "red") | dict.fromkeys(CELLS[6:12], "blue"), hiss=2.6)
    zeros = sensors.wait(20 * 3600, scan=60).cells.profile().zero
    assert max(abs(zero - ZEROS[cell]) for cell, zero in zeros.items()) < 20


def test_a_nudge_during_a_step_of_the_supply_is_no_drift():
    sensors = Sensors(noise=15).wait(5).move(b1=227)
    sensors.fields["b2"] -= 34
    zeros = sensors.step(supply=0.88).wait(120, scan=1).step(supply=1).cells.profile().zero
    assert zeros["b2"] == pytest.approx(ZEROS["b2"], abs=5)


@pytest.mark.parametrize("fields", [(42, 0, 42, 75), (40, 80), (-30, -60, -90), (19, 62)], ids=str)
def test_a_stone_that_lies_beside_an_empty_cell_is_no_drift(fields):
    sensors = Sensors(hiss=1).wait(5)
    for field in fields:
        sensors.move(0.3, e5=field).wait(1200, scan=2)
    landed = sensors.told(Landed)
    sensors.move(e5=0).wait(5)
    assert (sensors.told(Landed), sensors.cells.seated()) == (landed, STONES)


def test_a_stone_that_passes_over_a_weak_field_does_not_make_it_drift():
    sensors = Sensors().wait(5).move(e5=40).wait(5).move(e5=300).move(e5=40).wait(120, scan=1)
    assert sensors.cells.profile().zero["e5"] == pytest.approx(ZEROS["e5"], abs=5)


def test_a_zero_drifts_under_a_weak_field_too():
    sensors = Sensors().wait(5).move(e5=30)
    for drift in range(60):
        sensors.move(0.01, e5=30 + drift).wait(60, scan=5)
    assert sensors.move(e5=60).wait(5).told(Landed) == []
    assert sensors.cells.profile().zero["e5"] == pytest.approx(ZEROS["e5"] + 60, abs=10)


def test_what_is_left_when_a_stone_has_gone_is_an_error_of_the_zero():
    sensors = Sensors().wait(5).move(b2=30).wait(120, scan=1).move(b2=40)
    assert sensors.cells.profile().zero["b2"] == pytest.approx(ZEROS["b2"] + 30, abs=5)


def test_a_weak_field_that_leaves_by_little_more_than_the_noise_is_not_kept_up():
    sensors = Sensors(noise=24).wait(5).move(b1=227).move(0.01, e5=39).wait(9)
    sensors.move(0.01, e5=6).wait(120, scan=1).move(e5=445).wait(5).move(e5=0).wait(1)
    assert sensors.cells.profile().zero["e5"] == pytest.approx(ZEROS["e5"], abs=8)


def test_a_bump_that_rocks_saturating_gold_is_no_broken_wire():
    sensors = Sensors({"a1": "red", "b2": "blue", "c3": "gold", "d4": "green"})
    rail = 1023 - ZEROS["c3"]
    sensors.move(c3=rail).wait(5)
    for share in (0.88, 0.8, 0.85, 0.92):
        sensors.move(
            0.01, a1=101 * share**3, b2=227 * share, c3=rail * share, d4=-227 * share, e5=200 * (1 - share)
        )
    assert sensors.move(0.01, c3=rail).wait(1).cells.broken == set()


def test_a_weak_stone_is_lifted_though_its_zero_was_misjudged():
    sensors = Sensors({}).move(a1=90).wait(5).move(a1=101).wait(5)
    assert sensors.move(a1=28).wait(1).told(Lifted) == ["a1"]


def test_a_nudged_stone_that_comes_back_with_the_platform_keeps_its_kind():
    sensors = Sensors().wait(5).move(c3=240).wait(5).move(a1=0, b2=0, c3=0, d4=0).wait(5)
    assert sensors.move(a1=101, b2=227, c3=240, d4=-227).wait(2).cells.seated() == STONES


def test_a_stone_that_was_nudged_before_a_restart_comes_back_with_the_platform_as_its_kind():
    sensors = Sensors(fields={"c3": 240}).wait(5).move(a1=0, b2=0, c3=0, d4=0).wait(5)
    assert sensors.move(a1=101, b2=227, c3=240, d4=-227).wait(2).cells.seated() == STONES


def test_a_weaker_kind_that_takes_the_place_of_a_nudged_stone_is_that_kind():
    sensors = Sensors().wait(5).move(c3=240).wait(5).move(c3=0).wait(5)
    assert sensors.move(c3=240).wait(2).cells.seated()["c3"] == "blue"


def test_a_slight_nudge_that_passes_for_drift_does_not_move_the_zero_at_once():
    sensors = Sensors(noise=20).wait(5).move(a1=86).step(supply=0.88).wait(20, scan=1).step(supply=1)
    assert sensors.cells.profile().zero["a1"] == pytest.approx(ZEROS["a1"], abs=7)


def test_noise_does_not_keep_a_lifted_stone_seated():
    sensors = Sensors(hiss=2.8).wait(20).move(a1=80).wait(1)
    assert sensors.move(a1=27).wait(0.6).told(Lifted) == ["a1"]


def test_a_nudge_that_passed_for_drift_is_found_out_when_a_hand_next_comes_by():
    sensors = Sensors(noise=15).wait(5).move(0.01, a1=80).wait(2).move(b1=227)
    sensors.move(0.01, a1=97).move(0.01, a1=80).wait(2)
    zeros = sensors.step(supply=0.88).wait(300, scan=1).step(supply=1).cells.profile().zero
    assert zeros["a1"] == pytest.approx(ZEROS["a1"], abs=5)


@pytest.mark.parametrize("supply", [0.88, 1.12])
def test_a_step_of_the_supply_as_the_platform_is_set_down_puts_no_stone_on_an_empty_cell(supply):
    stones = dict(zip(CELLS[:12], ["red", "green", "white", "blue"] * 3, strict=True))
    sensors = Sensors(stones).wait(5).move(**dict.fromkeys(stones, 0)).wait(5)
    sensors.move(**{cell: SIGNATURE[stone] for cell, stone in stones.items()})
    assert sensors.step(supply=supply).cells.seated() == stones


def test_a_cell_that_shows_a_shared_step_one_scan_late_was_not_nudged():
    sensors = Sensors(noise=20).wait(5).move(0.01, a1=95).wait(5).move(b1=227)
    sensors.shift = 22
    zeros = (
        sensors.wait(300, scan=0.5).step(supply=0.88).wait(300, scan=1).step(supply=1).cells.profile().zero
    )
    assert zeros["a1"] == pytest.approx(ZEROS["a1"] + 22, abs=9)


@pytest.mark.parametrize("stone", ["red", "white"])
def test_a_stone_off_centre_that_seemed_to_be_lifted_can_be_set_straight_much_later(stone):
    weak = 0.85 * SIGNATURE[stone]
    sensors = Sensors({}).move(a1=weak).wait(5).move(a1=0.2 * weak).wait(0.2).move(a1=0.5 * weak)
    assert sensors.wait(600, scan=1).told(Lifted) == ["a1"]
    assert sensors.move(a1=weak).wait(3).cells.seated() == {"a1": stone}
