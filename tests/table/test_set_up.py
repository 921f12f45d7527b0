"""Undo takes back turns, and never what the players chose. Redo plays the turns again."""

import pytest

from firmware_bridge.store.store import Store
from firmware_bridge.table import OtherGameError
from firmware_bridge.trace.replay import replay
from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN, ONE_BEFORE_A_PASS, answer_search, refusal
from tests.tabletop import Tabletop

OPENING = "gold@b3 blue@e5"


@pytest.fixture
def over():
    """Tom, as West, has won a point."""
    return Tabletop("linear", OPENING).phone("players", east="Ann", west="Tom").phone("resign", side="east")


def players(state):
    return [(player["name"], player["points"]) for player in state["players"].values()]


def test_a_game_played_without_names_gains_them():
    table = Tabletop("linear", OPENING).phone("draw").phone("swap").phone("players", east="Tom")
    assert table.table.view().saved_state.previous.names == {"east": "", "west": "Tom"}


def test_sides_colours_and_a_new_series_wait_for_the_reopened_game_to_end(over):
    over.phone("swap").phone("colours", east=["red", "blue"], west=["white", "green"]).phone("new-series")
    chosen = over.state["next_game"]
    reopened = over.phone("undo").state
    assert (players(reopened), reopened["setup"]["east"]) == ([("Ann", 0), ("Tom", 0)], ["red", "white"])
    assert over.restarted().phone("resign", side="west").state["next_game"] == chosen
    over.phone("draw").lift(*over.stones).wait(1).play("gold@a1").phone("resign", side="west")
    assert players(over.state["next_game"]) == [("Tom", 1), ("Ann", 0)], "it is all done only once"


def test_undo_after_a_swap_gives_each_their_old_side():
    table = (
        Tabletop("linear", OPENING).phone("computer", side="west").phone("resign", side="east").phone("swap")
    )
    assert table.state["computer"]["side"] == "east"
    assert table.phone("undo").state["computer"]["side"] == "west"
    assert table.phone("draw").state["computer"]["side"] == "east"


def test_the_computer_has_its_own_name_and_points(over):
    over.phone("computer", side="west", level="strong").lift(*over.stones).wait(1).play("gold@a1")
    answer_search(over, "gold@e5").play("gold@e5")
    assert "Tom" not in over.events[-1]["text"]
    west = over.phone("resign", side="east").state["players"]["west"]
    assert (west["points"], west["computer"]) == (2, "strong")
    assert players(over.phone("computer", side=None).state["next_game"]) == [("Ann", 0), ("Tom", 1)]
    assert over.phone("computer", side="east").state["next_game"]["players"]["east"]["points"] == 2


def test_the_set_up_is_stored_and_recorded(over, tmp_path):
    over.phone("computer", side="west").phone("swap").phone(
        "colours", east=["red", "blue"], west=["white", "green"]
    )
    saved_state = over.table.view().saved_state
    store = Store(tmp_path)
    store.stage(saved_state)
    store.flush()
    store.close()
    store = Store(tmp_path)
    assert store.saved_state == saved_state
    store.close()
    again = over.restarted().phone("undo").phone("draw")
    assert replay("".join(again.table.recording())).state["next_game"] == again.state["next_game"]


def test_redo_plays_the_turns_again_and_leads_the_stones_there(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5 b3-b4").press("undo").press("undo").obey_all()
    assert (table.phone("redo").moves, table.lit("missing")) == ("red@b3 blue@e5", {"e5"})
    assert table.phone("redo").obey_all().stones == {"b4": "red", "e5": "blue"}
    assert (table.phase, table.state["can_redo"]) == ("playing", False)
    assert refusal(table, "redo") == "refused.nothing_to_redo"


def test_redo_straight_after_a_mistaken_undo_needs_no_hand(sensors):
    table = Tabletop(sensors, OPENING).press("undo").phone("redo")
    assert (table.moves, table.phase) == (OPENING, "playing")


def test_a_new_turn_ends_the_offer():
    assert not Tabletop("linear", OPENING).press("undo").obey_all().play("green@a1").state["can_redo"]


@pytest.mark.parametrize(
    "ended",
    [
        lambda: Tabletop("linear", ALL_BUT_THE_LAST).play(LAST_TURN),
        lambda: Tabletop("linear", OPENING).phone("resign", side="west"),
        lambda: Tabletop("linear", OPENING).phone("new-game"),
        lambda: Tabletop("linear", ONE_BEFORE_A_PASS, platform="4x3", steps="orthogonal").play("d1-c1"),
    ],
    ids=["won", "resigned", "set aside", "passed"],
)
def test_redo_restores_whatever_undo_took(ended):
    table = ended().wait(16)
    before = table.table.view().saved_state
    assert table.phone("undo").phone("redo").table.view().saved_state == before


def test_a_command_for_another_game_is_refused(over):
    over.phone("players", west="Tim", game=1).lift(*over.stones).wait(1).play("red@a1")
    with pytest.raises(OtherGameError):
        over.phone("resign", side="east", game=1)
    assert over.phone("resign", side="east", game=2).state["result"]["winner"] == "west"
    assert [event["game"] for event in over.events] == [1, 2, 2]


def test_a_name_is_kept_without_its_direction_overrides():
    table = Tabletop("linear").phone("players", east="\u202eAnn\u2067")
    assert table.state["players"]["east"]["name"] == "Ann"
