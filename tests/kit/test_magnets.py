"""The guide's and the kit's magnets pass `calibrate` with room to spare, and leave each other alone."""

import re
from itertools import product

import pytest
from magpylib import getFT
from magpylib.magnet import Cylinder

from docs.figures.fields import Trial, field, usual_margins
from docs.figures.magnets import SENSOR, magnet_table, refused, room, spare
from docs.figures.redraw import DOCS
from firmware_bridge.simulation.magnet_board import SIGNATURES
from firmware_bridge.simulation.magnets import GAP, LARGE, MEDIUM, SMALL
from hw.kit.magnets import Disc, stacked, table, touching
from hw.kit.measures import Measures

GUIDE = (DOCS / "building.md").read_text()
ROWS = [line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\| \d+ \| (?:\d x|none).*", GUIDE)]
UNSEEN = 31
"""The table was chosen with another seed."""


def test_a_discs_field_matches_the_formula():
    on_axis = 1350 / 2 * (8 / (8**2 + 3**2) ** 0.5 - 6 / (6**2 + 3**2) ** 0.5)
    assert field(Disc(6, 2), [0], [6])[0] == pytest.approx(on_axis)


def test_the_guides_table_is_current():
    assert magnet_table() in GUIDE


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_a_row_of_the_guide_keeps_the_guides_own_rules_and_is_the_kits_too(row):
    weak, middling, strong = counts = [float(count) for count in row[4].split(",")]
    assert weak >= 70
    assert 1.8 * weak <= middling <= strong / 1.8
    assert not usual_margins(counts).objections()
    assert room(usual_margins(counts)) >= 15
    (kit,) = (magnets for magnets in table() if (magnets.pitch, magnets.gap) == (30, float(row[0])))
    assert list(map(str, kit.discs.values())) == row[1:4]


@pytest.mark.parametrize("magnets", table(), ids=lambda row: f"pitch {row.pitch:g}, gap {row.gap:g}")
@pytest.mark.parametrize("stones", [3, 6])
def test_careless_calibrations_pass_with_room_to_spare(magnets, stones):
    trial, discs = Trial(magnets.gap, magnets.pitch, UNSEEN), list(magnets.discs.values())
    calibrations = list(trial.calibrations(SENSOR, discs, stones))
    assert spare(calibrations) > 3
    assert refused(calibrations) <= 0.02
    assert trial.missed(SENSOR, discs) <= 0.002
    # The last 12 counts are a rail, and the highest zero is 532.
    assert trial.strongest(SENSOR, discs[2]) < 1023 - 12 - 532, "gold could be taken for a broken wire"


def grams_by_magpylib(one, other, aside, above):
    lower, upper = (
        Cylinder(
            polarization=(0, 0, 1.35),
            dimension=(disc.diameter / 1000, disc.height / 1000),
            position=(x / 1000, 0, (z + disc.raised + disc.height / 2) / 1000),
        )
        for disc, x, z in ((one, 0, 0), (other, aside, above))
    )
    return abs(getFT(lower, upper, meshing=200)[0]) / 9.81e-3


@pytest.mark.parametrize(("gap", "stone", "height"), [(6, 20, 10), (6, 12, 4), (9, 20, 10), (10.5, 14, 4)])
def test_the_stated_forces_are_magpylibs(gap, stone, height):
    measures = Measures(gap=gap, stone=stone, stone_height=height)
    pairs = list(product(measures.magnets.discs.values(), repeat=2))
    sideways = max(grams_by_magpylib(*pair, stone, 0)[0] for pair in pairs)
    upright = max(grams_by_magpylib(*pair, 0, height + measures.shoe_height)[2] for pair in pairs)
    assert measures.forces == pytest.approx((sideways, upright), rel=0.03)


def test_the_default_stones_leave_each_other_alone_even_with_strong_magnets():
    sideways, upright = (force * 1.05**2 for force in Measures().forces)
    assert sideways <= 1
    assert upright <= 4.5


def test_the_simulated_board_has_the_default_kits_magnets():
    measures = Measures()
    discs = list(measures.magnets.discs.values())
    assert (measures.gap, discs) == (GAP, [Disc(*disc) for disc in (SMALL, MEDIUM, LARGE)])
    east, west, gold = (round(Trial(GAP, measures.pitch).counts(SENSOR, disc)) for disc in discs)
    assert (east, -east, west, -west, gold) == SIGNATURES


def test_a_gold_magnet_that_is_too_strong_would_be_caught():
    assert touching([Disc(8, 3)], 20) > 5
    assert stacked([Disc(8, 3)], 15) > 20
    assert Trial(6, 30, UNSEEN).strongest(SENSOR, Disc(6, 2)) > 512


def test_magnets_too_much_alike_would_be_caught():
    assert usual_margins([92, 195, 337]).objections()
    alike = [Disc(4, 1.5), Disc(8, 1), Disc(8, 2)]
    assert spare(list(Trial(7, 30, UNSEEN).calibrations("DRV5055A2", alike))) < 0
