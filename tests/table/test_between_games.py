import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Game, Setup
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.saved_state import SavedState
from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN
from tests.tabletop import Tabletop
from tests.wording.messages import last_told


@pytest.fixture
def won(sensors):
    return Tabletop(sensors, ALL_BUT_THE_LAST).phone("players", west="Moon").play(LAST_TURN)


def clear(table):
    for cell in table.stones:
        table.lift(cell).sink()
    return table.wait(3)


def test_the_winner_is_announced_with_a_finale():
    table = Tabletop("linear", ALL_BUT_THE_LAST).move("b2", "b3")
    for cell in ("d1", "d2", "d3"):
        table.lift(cell).sink(0.3)
    table.wait(2.5)
    assert last_told(table, "game_over") == [
        ("result.defeat", {"side": "west", "other_side": "east", "n": 3, "stones": ["white"]})
    ]
    assert (table.phase, table.table.view().picture.finale) == ("over", "west")
    assert "b3" in table.lit("code")
    assert table.wait(60).state["lights"] == {}


def test_clearing_the_platform_records_nothing_and_starts_the_next_game(won):
    result, events = won.state["result"], len(won.events)
    assert not won.state["next_game"]["ready"]
    clear(won)
    assert (won.phase, won.state["result"], len(won.events)) == ("over", result, events)
    assert won.state["next_game"]["ready"]
    won.place("red", "c3")
    assert (won.moves, won.state["result"], won.state["game"]) == ("red@c3", None, 2)
    assert won.state["players"]["west"] == {"name": "Moon", "points": result["points"]}
    assert won.press("undo").obey_all().state["can_undo"] is False


def test_stones_moved_about_after_the_end_mean_nothing(won):
    events = len(won.events)
    assert (won.move("b3", "e1").put("red", "b3").wait(30).phase, len(won.events)) == ("over", events)


def test_the_platform_lifted_to_empty_the_chamber_and_put_back_full(won):
    stones, moves = won.stones, won.moves
    won.lift(*stones).wait(5)
    for cell, stone in stones.items():
        won.put(stone, cell, wait=0)
    won.wait(3)
    for cell in stones:
        won.lift(cell).wait(5)
    assert (won.moves, won.phase) == (moves, "over")


def test_the_result_is_still_on_show_after_a_restart(won):
    again = won.restarted().wait(5)
    assert (again.phase, again.state["result"], again.events) == ("over", won.state["result"], [])
    assert clear(again).restarted().place("red", "a1").moves == "red@a1"


def test_holding_undo_starts_a_new_game_and_a_press_brings_the_old_one_back(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5").press("undo", seconds=3)
    assert (table.moves, table.phase, table.lit("wrong")) == ("", "fixing", {"b3", "e5"})
    assert table.obey_all().phase == "playing"
    assert table.press("undo").obey_all().moves == "red@b3 blue@e5"


def test_resigning_scores_the_gold_and_can_be_undone():
    table = Tabletop("linear", "gold@b3 gold@e5").phone("resign", side="east")
    assert table.state["result"] == {"winner": "west", "points": 2, "reason": "resigned"}
    assert (table.phone("undo").phase, table.moves) == ("playing", "gold@b3 gold@e5")


def test_a_draw_is_suggested_after_thirty_quiet_turns():
    table = Tabletop("linear", "red@a1 blue@e5 gold@c3" + " e5-e4 a1-a2 e4-e5 a2-a1" * 7)
    assert not table.state["draw_suggested"]
    assert table.play("e5-e4").state["draw_suggested"]
    assert table.phone("draw").state["result"] == {"winner": None, "points": 0, "reason": "agreed"}


def test_scores_follow_the_players_until_a_new_series(won):
    points = won.state["result"]["points"]
    assert won.phone("swap").state["next_game"]["players"]["east"] == {"name": "Moon", "points": points}
    assert won.phone("new-series").state["next_game"]["players"]["east"] == {"name": "Moon", "points": 0}


def test_colours_are_shared_out_anew_and_the_buttons_follow(sensors):
    table = Tabletop(sensors).phone("colours", east=["green", "red"], west=["white", "blue"])
    assert table.press("east-left").put("green", "a1").moves == "green@a1"


@pytest.mark.parametrize(
    ("command", "body", "reason"),
    [
        ("swap", {}, "refused.swap_too_late"),
        ("colours", {"east": ["red", "blue"], "west": ["white", "green"]}, "refused.colours_too_late"),
        ("players", {"east": "x" * 41}, "length <= 40"),
        ("players", {"east": "two\nlines"}, "refused.name"),
        ("players", {"east": "\ud800"}, "surrogate"),
        ("brightness", {"level": 2}, "<= 1"),
        ("brightness", {"level": float("nan")}, "level"),
        ("resign", {"side": "north"}, "side"),
        ("undo", {"turns": 2}, "unknown field"),
        ("name", {"side": "east", "stone": "blue"}, "refused.no_such_stone"),
        ("move", {"move": "red@c3"}, "rule.opposing_colour"),
        ("ignore", {"cell": "z9"}, "refused.no_such_cell"),
        ("dance", {}, "no command"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(command, body, reason):
    table = Tabletop("linear", "red@a1")
    before = table.table.view()
    with pytest.raises(BridgeError) as refused:
        table.phone(command, **body)
    error = refused.value
    assert reason == error.message.key if error.message else reason in error.cause
    assert table.table.view() is before


def test_a_stored_game_keeps_its_house_rule_and_the_next_takes_the_new_one():
    stored = SavedState(SeatedGame(Game.new().play("red@a1")))
    table = Tabletop("linear", saved_state=stored, steps="orthogonal")
    assert table.state["setup"]["steps"] == "any"
    assert table.phone("new-game").state["setup"]["steps"] == "orthogonal"


def test_a_stored_game_of_another_platform_is_left_in_the_history():
    stored = SavedState(SeatedGame(Game.new(Setup.parse("6x6")).play("red@f6"), number=7))
    table = Tabletop("linear", saved_state=stored, stones={})
    assert (table.state["game"], table.moves, table.phase) == (8, "", "playing")


def test_colours_that_the_settings_share_out_anew_hold_from_the_next_game():
    house = Setup.parse(east="blue red", west="white green")
    fresh = Tabletop("linear").table.view().saved_state.fitted_to(house)
    under_way = Tabletop("linear", "red@a1").table.view().saved_state.fitted_to(house).fitted_to(house)
    assert (fresh.current.game.setup, under_way.current.game.setup) == (house, Setup())
    assert under_way.set_aside(house).current.game.setup == house
    own = fresh.with_colours((("red", "white"), ("blue", "green")))
    assert own.fitted_to(house).current.game.setup == Setup()


@pytest.mark.parametrize("change", [{"east": "blue green", "west": "red white"}, {"steps": "orthogonal"}])
def test_new_settings_hold_at_once_when_a_finished_game_has_been_undone_to_its_start(change):
    table = Tabletop("linear", "red@a1").phone("resign", side="west").phone("undo").phone("undo")
    assert table.moves == ""
    house = Setup.parse(**change)
    fitted = table.table.view().saved_state.fitted_to(house)
    assert fitted.current.game == Game.new(house)
    assert fitted.previous.game.result.winner == "east"
    assert fitted.fitted_to(house) is fitted


def test_colours_that_were_saved_and_then_changed_back_do_not_come_with_the_next_game():
    other = Setup.parse(east="blue green", west="red white")
    saved_state = Tabletop("linear", "red@a1").table.view().saved_state.fitted_to(other).undone()
    saved_state = saved_state.fitted_to(Setup()).with_game(Game.new().play("red@b2"), Setup())
    assert saved_state.set_aside(Setup()).current.game.setup == Setup()


def test_a_game_that_begins_by_tidying_away_takes_the_buttons_by_its_own_colours():
    game = Game.new().play_all(["red@a1", "blue@e5", "white@a3", "green@e3"])
    saved_state = SavedState(SeatedGame(game), house_colours=(("red", "white"), ("blue", "green")))
    table = Tabletop("presence", saved_state=saved_state, east="blue green", west="red white")
    table.lift(*table.stones).wait(6)
    table.press("east-left").put("blue", "c1").wait(1).press("west-left").put("red", "c5").wait(5)
    assert (table.state["game"], table.moves) == (2, "blue@c1 red@c5")
