import pytest

from firmware_bridge.sensing import (
    Cells,
    Glimpsed,
    Landed,
    Lifted,
    Passed,
    SensorProfile,
    Shifted,
    Stirred,
    Touched,
)

SIGNATURE = {"gold": 445, "red": 101, "white": -101, "blue": 227, "green": -227}
LINEAR = SensorProfile("linear", {"a1": 500}, SIGNATURE)


def changes(profile, *readings):
    """Each change on a1, with the moment at which it was told."""
    cells, told = Cells(["a1"], profile), []
    cells.resume(0, {}, {})
    for t, value in (*readings, (100, None)):
        while cells.deadline <= t:
            now = cells.deadline
            told += [(round(now, 3), change) for change in cells.expire(now)]
        if value is not None:
            cells.read(t, {"a1": value})
    return told


def landings(profile, *readings):
    return [change for _, change in changes(profile, *readings) if isinstance(change, Landed)]


def test_a_stone_lands_and_is_lifted():
    assert changes(SensorProfile(), (1, 1), (5, 0)) == [
        (1.075, Touched(1, "a1")),
        (1.2, Glimpsed(1, "a1", None)),
        (1.34, Landed(1, "a1", None)),
        (5.03, Stirred(5, "a1", moving=True)),
        (5.075, Lifted(5, "a1")),
    ]


def test_a_touch_is_passing_by_and_a_flicker_is_nothing():
    assert [type(change) for _, change in changes(SensorProfile(), (1, 1), (1.19, 0))] == [Touched, Passed]
    assert landings(SensorProfile(), (1, 1), (1.29, 0)) == []
    assert changes(SensorProfile(), (1, 1), (1.069, 0)) == []


def test_a_glitch_after_a_touch_does_not_make_it_a_landing():
    assert landings(SensorProfile(), (1, 1), (1.28, 0), (1.33, 1), (1.39, 0)) == []


@pytest.mark.parametrize(("profile", "on", "off"), [(SensorProfile(), 1, 0), (LINEAR, 727, 100)])
def test_a_glitch_does_not_start_the_rest_again(profile, on, off):
    told, landed = changes(profile, (1, on), (1.15, off), (1.2, on))[-1]
    assert (told <= 1.5, landed.t) == (True, 1)


@pytest.mark.parametrize("stone", SIGNATURE)
@pytest.mark.parametrize("share", [0.7, 1, 1.1])
def test_a_landing_fits_its_own_kind_best(stone, share):
    (landed,) = landings(LINEAR, (1, 500 + share * SIGNATURE[stone]))
    assert (landed.t, landed.misfits[stone], sorted(landed.misfits.values())[1] > 0) == (1, 0, True)


def test_an_empty_cell_may_wander():
    assert changes(LINEAR, (1, 525), (40, 500), (41, 480)) == []


def test_gain_and_a_sensor_upside_down():
    profile = SensorProfile("linear", {"a1": 500}, SIGNATURE, {"a1": -0.5})
    assert landings(profile, (1, 500 - 113))[0].misfits == LINEAR.misfits(226)


def test_gold_in_a_steady_hand_is_not_a_weaker_stone():
    hovering = [(1, 560), (1.1, 620), (1.2, 601), (1.65, 640), (1.7, 945)]
    assert [(landed.t, landed.misfits["gold"]) for landed in landings(LINEAR, *hovering)] == [(1.7, 0)]


@pytest.mark.parametrize("level", [48, -58])
def test_a_field_fainter_than_any_stones_is_in_a_hand_unless_it_stays(level):
    assert landings(LINEAR, (1, 500 + level), (2.4, 500)) == []
    assert len(landings(LINEAR, (1, 500 + level), (2.6, 500))) == 1


def test_a_lift_shows_before_the_field_is_gone():
    told = changes(LINEAR, (1, 945), (5, 930), (5.01, 860), (5.1, 700), (5.2, 560), (5.3, 500))[3:]
    assert told[0] == (5.04, Stirred(5.01, "a1", moving=True))
    assert [type(change) for _, change in told] == [Stirred, Lifted]


def test_a_nudge_is_no_lift_and_only_a_stronger_field_is_news_of_the_kind():
    nudged = [type(change) for _, change in changes(LINEAR, (1, 700), (5, 590))[3:]]
    straightened = [type(change) for _, change in changes(LINEAR, (1, 640), (5, 727))[2:]]
    assert (nudged, straightened) == ([Stirred, Stirred], [Stirred, Shifted, Stirred])
