"""At the start nobody has seen the supply move, and a crowded platform has few empty cells to show it."""

from random import Random

import pytest

from firmware_bridge.sensing import Landed, Lifted
from tests.sensing.resting_stones import CELLS, SIGNATURE, Sensors

SUPPLIES = 0.88, 1, 1.12


def crowded(seed, empty):
    """The stones, and their fields. Late in a game many have been nudged off centre."""
    chance = Random(seed)
    kinds = chance.sample([*SIGNATURE] * 6, len(CELLS) - empty)
    stones = dict(zip(chance.sample(CELLS, len(kinds)), kinds, strict=True))
    return stones, {cell: SIGNATURE[stone] * chance.uniform(0.55, 1.1) for cell, stone in stones.items()}


@pytest.mark.parametrize("supply", SUPPLIES)
@pytest.mark.parametrize("empty", [0, 2, 5])
def test_a_crowded_game_is_all_there_after_a_restart(supply, empty):
    for seed in range(20):
        stones, fields = crowded(seed, empty)
        sensors = Sensors(stones, fields=fields, supply=supply).wait(3, scan=0.1)
        assert (seed, sensors.cells.seated().keys(), sensors.told(Lifted)) == (seed, stones.keys(), [])


@pytest.mark.parametrize("supply", SUPPLIES)
def test_a_full_platform_that_nobody_expected_is_empty_once_it_is_cleared(supply):
    for seed in range(20):
        _, fields = crowded(seed, 0)
        sensors = Sensors({}, fields=fields, supply=supply).wait(3, scan=0.1)
        for cell in CELLS:
            sensors.move(**{cell: 0}).wait(2, scan=0.1)
        assert (seed, sensors.cells.seated()) == (seed, {})
        assert sensors.move(c3=-101).wait(1).cells.seated() == {"c3": "white"}


def test_six_weak_stones_and_a_stronger_one_off_centre_are_not_the_empty_cells():
    kinds = ["white"] * 6 + ["green"] + ["blue"] * 6 + ["gold"] * 6
    stones = dict(zip(CELLS, kinds, strict=False))
    off_centre = {cell: 0.75 * SIGNATURE[stones[cell]] for cell in CELLS[7:19]}
    sensors = Sensors(stones, fields=off_centre).move(**{CELLS[6]: -118}).wait(3)
    assert (sensors.told(Lifted), sensors.told(Landed)) == ([], [])
