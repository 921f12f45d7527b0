"""Only a person undoes a turn or starts a new game: not a shorted wire, and not a daemon that stalls."""

from dataclasses import replace
from itertools import cycle

import pytest

from firmware_bridge.rules import read_record
from firmware_bridge.table.saved_state import SavedState
from tests.calibration.test_whole_games import Players

every_build = pytest.mark.parametrize("build", ["matrix", "hall", "pico"])
MOVES = ["red@a1", "blue@e5"]


def two_turns_in(rig):
    rig.save_true_calibration()
    rig.put("red", "a1")
    rig.put("blue", "e5")
    for _ in range(50):
        rig.tick()
    first = SavedState.first(rig.settings.setup)
    players = Players(rig, replace(first, current=replace(first.current, game=read_record(" ".join(MOVES)))))
    players.wait(1)
    return players


def moves(players):
    return list(players.state["moves"])


def warned_of(players):
    return [warning.message.params["button"] for warning in players.scanner.report.hardware_warnings]


def stall(rig, seconds):
    """The electronics go on without the daemon, and a restless sensor fills the port with lines."""
    for _, wobble in zip(range(round(seconds * 100)), cycle([-4, 4]), strict=False):
        if rig.linear:
            rig.stuck["c3"] = round(rig.magnets.zeros[rig.place["c3"]]) + wobble
        rig.tick()
    rig.stuck.clear()


@every_build
def test_undo_that_is_down_from_the_start_is_named_and_works_once_it_is_mended(make_rig, build):
    rig = make_rig(build)
    rig.electronics.button("undo", down=True)
    players = two_turns_in(rig)
    players.wait(2)
    assert moves(players) == MOVES
    assert [button.key for button in warned_of(players)] == ["electronics.button.undo"]
    rig.electronics.button("undo", down=False)
    players.wait(0.7)
    assert (moves(players), warned_of(players)) == (MOVES, [])
    rig.press("undo")
    players.wait(0.5)
    assert moves(players) == MOVES[:1]


def test_a_sides_stuck_button_is_named_and_leaves_the_others_working(make_rig):
    rig = make_rig("pico")
    rig.electronics.button("west-gold", down=True)
    players = two_turns_in(rig)
    assert [(button.key, button.params) for button in warned_of(players)] == [
        ("electronics.button.gold", {"side": "west"})
    ]
    rig.press("undo")
    players.wait(0.5)
    assert moves(players) == MOVES[:1]


@pytest.mark.parametrize(("build", "seconds"), [("matrix", 2.5), ("pico", 2.5), ("pico", 8)])
def test_a_tap_across_a_stall_is_an_undo_and_no_new_game(make_rig, build, seconds):
    rig = make_rig(build)
    players = two_turns_in(rig)
    rig.electronics.button("undo", down=True)
    players.wait(0.06)
    stall(rig, 0.8)
    rig.electronics.button("undo", down=False)
    stall(rig, seconds)
    players.wait(1)
    assert moves(players) == MOVES[:1]


@pytest.mark.parametrize(("held", "left"), [(1.9, MOVES[:1]), (2.2, [])])
def test_a_press_within_a_stall_lasts_as_long_as_the_pico_says(make_rig, held, left):
    rig = make_rig("pico")
    players = two_turns_in(rig)
    for down, seconds in [(True, held), (False, 0.2)]:
        rig.electronics.button("undo", down)
        for _ in range(round(seconds * 100)):
            rig.tick()
    players.wait(0.5)
    assert moves(players) == left


@every_build
def test_a_real_hold_starts_a_new_game(make_rig, build):
    rig = make_rig(build)
    players = two_turns_in(rig)
    rig.electronics.button("undo", down=True)
    players.wait(2.2)
    assert moves(players) == []
