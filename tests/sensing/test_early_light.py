"""The lights show a code as its stone lands, ahead of the verdict."""

import pytest

from firmware_bridge.simulation.magnets import Leg
from tests.tabletop import Tabletop

BEFORE = "red@a1 blue@e5 gold@b1 green@e3"
CODE = {"a1", "b1", "c1"}
LANDING = 0.1


def about_to_land(sensors):
    table = Tabletop(sensors, BEFORE)
    if sensors == "presence":
        table.phone("name", side="east", stone="white")
    return table


def lit_in_each_scan(table, seconds):
    return [table.wait(0.01).lit("code") for _ in range(round(100 * seconds))]


def test_a_code_lights_before_it_is_announced_and_stays_lit(sensors):
    table = about_to_land(sensors).put("white", "c1", wait=LANDING + 0.18)
    assert (table.lit("code"), table.said("code"), table.phase) == (CODE, [], "playing")
    assert all(lit == CODE for lit in lit_in_each_scan(table, 1))
    assert table.phase == "taking"


def test_the_light_goes_out_with_a_stone_that_does_not_stay(sensors):
    table = about_to_land(sensors).put("white", "c1", wait=LANDING + 0.18).lift("c1", wait=0.3)
    assert (table.lit("code"), table.said("code")) == (set(), [])


@pytest.mark.parametrize(("sensors", "seconds"), [("linear", 0.6), ("linear", 2), ("presence", 0.6)])
def test_a_stone_that_is_slid_across_lights_nothing(sensors, seconds):
    table = about_to_land(sensors)
    start, end = (table.board.centres[table.cells.index(cell)] for cell in ("c2", "c1"))
    start, end = start._replace(y=start.y - 10), end._replace(y=end.y - 40)
    table.board.move(table.board.magnet("white", start), Leg(table.now, table.now + seconds, start, end))
    assert not any(lit_in_each_scan(table, seconds + 1))


def test_a_stone_with_no_name_lights_nothing():
    assert not any(lit_in_each_scan(Tabletop("presence", BEFORE).put("white", "c1", wait=0), 2))
