"""At the start nobody has seen the readings shift, and a crowded platform has few empty cells to show it."""

from itertools import count
from random import Random

import pytest

from firmware_bridge.sensing import Landed, Lifted, SensorProfile
from firmware_bridge.sensing.levels import LinearLevels
from tests.sensing.resting_stones import CELLS, SIGNATURE, ZEROS, Sensors


def crowded(seed, empty):
    """The stones, and their fields. Late in a game many have been nudged off centre."""
    chance = Random(seed)
    kinds = chance.sample([*SIGNATURE] * 6, len(CELLS) - empty)
    stones = dict(zip(chance.sample(CELLS, len(kinds)), kinds, strict=True))
    return stones, {cell: SIGNATURE[stone] * chance.uniform(0.55, 1.1) for cell, stone in stones.items()}


def cleared(seed, shift):
    """A full platform that nobody expected, once its stones have been lifted one by one."""
    sensors = Sensors({}, fields=crowded(seed, 0)[1], shift=shift).wait(3, scan=0.1)
    for cell in CELLS:
        sensors.move(**{cell: 0}).wait(2, scan=0.1)
    return sensors


@pytest.mark.parametrize("shift", [-25, 0, 25])
@pytest.mark.parametrize("empty", [0, 2, 5])
def test_a_crowded_game_is_all_there_after_a_restart(shift, empty):
    for seed in range(20):
        stones, fields = crowded(seed, empty)
        sensors = Sensors(stones, fields=fields, shift=shift).wait(3, scan=0.1)
        assert (seed, sensors.cells.seated().keys(), sensors.told(Lifted)) == (seed, stones.keys(), [])


@pytest.mark.parametrize("shift", [-20, 0, 20])
def test_a_full_platform_that_nobody_expected_is_empty_once_it_is_cleared(shift):
    for seed in range(10):
        sensors = cleared(seed, shift)
        assert (seed, sensors.cells.seated(), sensors.cells.lost) == (seed, {}, False)
        assert sensors.move(c3=-101).wait(1).cells.seated() == {"c3": "white"}


@pytest.mark.parametrize("shift", [-60, 60])
def test_a_great_shift_that_a_full_platform_hid_is_owned_up_to(shift):
    assert all(cleared(seed, shift).cells.lost for seed in range(5))


def test_six_weak_stones_and_a_stronger_one_off_centre_are_not_the_empty_cells():
    kinds = ["white"] * 6 + ["green"] + ["blue"] * 6 + ["gold"] * 6
    stones = dict(zip(CELLS, kinds, strict=False))
    off_centre = {cell: 0.75 * SIGNATURE[stones[cell]] for cell in CELLS[7:19]}
    sensors = Sensors(stones, fields=off_centre).move(**{CELLS[6]: -118}).wait(3)
    assert (sensors.told(Lifted), sensors.told(Landed)) == ([], [])


def test_a_stone_whose_kind_the_table_does_not_know_is_reported_with_its_kind():
    sensors = Sensors({"b3": None}, fields={"b3": SIGNATURE["red"]}).wait(2)
    assert (sensors.told(Landed), sensors.cells.seated()) == (["b3"], {"b3": "red"})


@pytest.mark.parametrize("way", [-1, 1])
def test_shifts_that_the_zeros_take_back_never_add_up_and_hide_no_real_one(way):
    """Clearing the platform can pass for a small shift, and a board may run for hundreds of games."""
    levels, clock = LinearLevels(CELLS, SensorProfile("linear", ZEROS, SIGNATURE)), count(0, 60)
    levels.resume(next(clock), ZEROS, {})
    for _ in range(40):
        levels.read(next(clock), {cell: ZEROS[cell] + 4 * way for cell in CELLS}, ())
        for cell in CELLS:
            for _ in range(3):
                levels.read(next(clock), {cell: ZEROS[cell]}, ())
        assert not levels.lost
    levels.read(next(clock), {cell: ZEROS[cell] - 110 * way for cell in CELLS}, ())
    assert levels.lost
