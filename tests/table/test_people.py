"""A name is a person: points and results belong to whoever played, wherever they sit."""

import pytest

from firmware_bridge.lights.animation import Animation
from firmware_bridge.trace.replay import replay
from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN, answer_search, refusal
from tests.tabletop import Tabletop
from tests.wording.messages import last_told

OPENING = "gold@b3 gold@e5"


def scores(state):
    return [(player["name"], player["points"]) for player in state["players"].values()]


def to_come(table):
    return scores(table.state["next_game"])


def named(moves=OPENING):
    return Tabletop("linear", moves).phone("players", east="Anna", west="Ben")


def another_game(table, loser):
    """It is worth one point."""
    return table.lift(*table.stones).wait(1).play("gold@a1").phone("resign", side=loser)


@pytest.fixture
def over():
    """Ben, as West, has won two points."""
    return named().phone("resign", side="east")


def test_a_name_typed_over_the_winners_seats_another_person_and_he_keeps_his_points(over):
    over.phone("players", west="Carla")
    assert scores(over.state) == [("Anna", 0), ("Ben", 2)]
    assert over.state["prompt"].startswith("Ben wins")
    assert to_come(over) == [("Anna", 0), ("Carla", 0)]
    over = another_game(over, "east").restarted()
    assert to_come(over.phone("players", east="Ben")) == [("Ben", 2), ("Carla", 1)]


@pytest.mark.parametrize("names", [{"east": "Ben", "west": "Anna"}, {"east": "Ben"}])
def test_names_typed_the_other_way_round_take_their_points_along(over, names):
    assert to_come(over.phone("players", **names)) == [("Ben", 2), ("Anna", 0)]
    assert scores(over.state) == [("Anna", 0), ("Ben", 2)]


@pytest.mark.parametrize(
    "spelling", ["ZOË O'NEIL", "Zoe\u0308 O\u2019Neil", " zoë  o\u02bcneil", "ZoëO'Neil"]
)
def test_another_spelling_is_the_same_person(spelling):
    table = Tabletop("linear", OPENING).phone("players", west="Zoë O'Neil").phone("resign", side="east")
    assert to_come(table.phone("players", west=spelling))[1] == (spelling.strip(), 2)
    assert refusal(table, "players", east="Zoë O'Neil", west=spelling) == "refused.one_person"


@pytest.mark.parametrize(
    ("name", "retyped"),
    [
        ("Ben", "\ufeffBen\u200b"),
        ("Ben", "\uff22\uff45\uff4e"),
        ("Hannelore", "Hanne\u00adlore"),
        ("Mia \u2764\ufe0f", "Mia \u2764"),
        ("\u0130pek", "ipek"),
        ("I\u015f\u0131k", "I\u015eIK"),
    ],
)
def test_what_another_keyboard_makes_of_a_name_is_the_same_person(name, retyped):
    table = Tabletop("linear", OPENING).phone("players", west=name).phone("resign", side="east")
    assert to_come(table.phone("players", west=retyped))[1][1] == 2


def test_a_name_that_cannot_be_seen_is_a_guests(over):
    assert to_come(over.phone("players", west="\u200b")) == [("Anna", 0), ("", 0)]


def test_two_guests_who_sit_down_together_are_two_people(over):
    another_game(over.phone("players", east="", west=""), "east").phone("players", west="Carla")
    assert scores(over.state) == to_come(over) == [("", 0), ("Carla", 1)]


def test_the_first_name_for_an_unnamed_seat_claims_its_games_and_the_second_does_not():
    table = Tabletop("linear", OPENING).phone("resign", side="east").phone("swap")
    table.phone("players", east="Ben").phone("players", east="Carla")
    assert (scores(table.state), to_come(table)) == ([("", 0), ("Ben", 2)], [("Carla", 0), ("", 0)])


def test_somebody_who_comes_back_does_not_claim_a_guests_games(over):
    another_game(over.phone("players", west=""), "east").phone("players", west="Ben")
    assert (scores(over.state), to_come(over)) == ([("Anna", 0), ("", 1)], [("Anna", 0), ("Ben", 2)])


def test_a_reopened_game_is_still_theirs_and_the_newcomer_waits(over):
    assert scores(over.phone("players", west="Carla").phone("swap").phone("undo").state) == [
        ("Anna", 0),
        ("Ben", 0),
    ]
    again = over.restarted().phone("new-game")
    assert (scores(again.state), to_come(again)) == ([("Anna", 0), ("Ben", 2)], [("Carla", 0), ("Anna", 0)])
    assert replay("".join(again.table.recording())).state["next_game"] == again.state["next_game"]


def test_a_game_counts_for_whoever_played_most_of_it():
    table = named(ALL_BUT_THE_LAST).phone("computer", side="east").play(LAST_TURN)
    assert scores(table.state) == [("Anna", 0), ("Ben", 3)]
    assert table.state["next_game"]["players"]["east"]["computer"] == "gentle"
    table = named(ALL_BUT_THE_LAST).phone("players", west="Carla").restarted().play(LAST_TURN)
    assert (scores(table.state), to_come(table)) == ([("Anna", 0), ("Ben", 3)], [("Anna", 0), ("Carla", 0)])
    assert replay("".join(table.table.recording())).state["players"] == table.state["players"]
    table = (
        named().phone("players", east="Carla").play("red@a1 blue@a5 white@e1").phone("resign", side="west")
    )
    assert scores(table.state) == [("Carla", 2), ("Ben", 0)]


def test_somebody_who_changes_sides_in_mid_game_keeps_the_side_that_they_played():
    table = named("gold@a1").phone("players", east="Carla", west="Anna").phone("resign", side="west")
    assert (scores(table.state), to_come(table)) == ([("Anna", 1), ("Ben", 0)], [("Carla", 0), ("Anna", 1)])


def test_a_game_counts_against_the_level_that_played_it():
    table = Tabletop("linear").phone("computer", side="west").play("gold@a1")
    answer_search(table, "gold@e5").play("gold@e5").phone("computer", side="west", level="strong")
    assert table.phone("resign", side="west").state["players"]["west"]["computer"] == "gentle"
    assert table.state["next_game"]["players"]["west"]["computer"] == "strong"


def test_turns_that_were_taken_back_count_for_nobody():
    table = named(f"{OPENING} red@a1 blue@a5").phone("players", east="Carla")
    for _ in range(4):
        table.phone("undo")
    assert scores(table.obey_all().play("gold@c3").phone("resign", side="west").state)[0] == ("Carla", 1)


def test_a_held_button_asks_before_the_computer_takes_over_a_game():
    table = named().press("west-left", seconds=3)
    assert (table.state["computer"], table.state["prompt_message"]["key"]) == (None, "prompt.take_over")
    assert table.lit("ask") == {"a5", "b5", "c5", "d5", "e5"}
    assert not table.wait(15).lit("ask")
    assert not table.press("west-left", seconds=3).state["computer"]
    assert table.press("west-left", seconds=3).state["computer"]["side"] == "west"
    assert replay("".join(table.table.recording())).state["computer"] == table.state["computer"]


def test_the_next_game_is_marked_as_soon_as_the_players_choose_anything(over):
    assert not over.state["next_game"]["chosen"]
    assert over.phone("swap").state["next_game"]["chosen"]
    assert not over.phone("swap").state["next_game"]["chosen"]
    assert over.phone("new-series").state["next_game"]["chosen"]


def test_a_series_ends_at_its_target_and_the_next_begins(over):
    assert refusal(over, "series", target=2) == "refused.target_reached"
    assert over.phone("series", target=3).state["series"] == {"target": 3, "alternate": False, "winner": None}
    another_game(over, "east")
    assert (over.state["series"]["winner"], scores(over.state)) == ("west", [("Anna", 0), ("Ben", 3)])
    assert ("result.series", {"side": "west", "points": 3, "against": 0}) in last_told(over, "game_over")
    assert to_come(over) == [("Anna", 0), ("Ben", 0)]
    assert over.restarted().state["series"]["winner"] == "west"
    over.phone("undo").phone("resign", side="west")
    assert (over.state["series"]["winner"], to_come(over)) == (None, [("Anna", 1), ("Ben", 2)])


def test_a_series_winner_gets_a_finale_of_their_own():
    def colours(target):
        picture = named().phone("series", target=target).phone("resign", side="east").table.view().picture
        animation = Animation({"a1": 0, "a5": 1}, 2)
        animation.show(picture, 0)
        return [animation.frame(tenth / 10)[0] for tenth in range(101)]

    game, series = colours(None), colours(2)
    assert not any(blue > red for red, _, blue in game)
    assert any(blue > red for red, _, blue in series)
    assert (any(game[-1]), any(series[-1])) == (False, True), "even the far row glows on"


def test_players_who_alternate_change_sides_after_each_finished_game():
    table = named().phone("series", alternate=True).phone("resign", side="east")
    assert to_come(table) == [("Ben", 2), ("Anna", 0)]
    assert ("result.change_sides", {}) in last_told(table, "game_over")
    assert to_come(table.phone("undo").phone("resign", side="east")) == [("Ben", 2), ("Anna", 0)]
    assert to_come(another_game(table, "east")) == [("Anna", 1), ("Ben", 2)]
    table.lift(*table.stones).wait(1).play("gold@a1").phone("new-game")
    assert scores(table.state) == [("Anna", 1), ("Ben", 2)]


def test_undo_after_changing_sides_with_the_computer_goes_back_to_the_persons_turn():
    table = (
        Tabletop("linear", ALL_BUT_THE_LAST).phone("series", alternate=True).phone("computer", side="west")
    )
    state = answer_search(table, LAST_TURN).play(LAST_TURN).wait(16).phone("undo").state
    assert (state["turn"], state["computer"]["side"]) == ("east", "west")
