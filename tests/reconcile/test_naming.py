"""On presence sensors a side names the stone that it places."""

import pytest

from tests.reconcile.conftest import ONLY_WHITE_LEFT, played
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told, told


def test_an_unnamed_stone_is_lit_at_once_and_asked_for_when_no_press_comes(presence):
    presence.put("white", "b1")
    assert (presence.lit("ask"), asked(presence)) == (
        {"b1"},
        [("prompt.name_it", {"side": "east", "cell": "b1"})],
    )
    presence.wait(60)
    assert (presence.phase, presence.lit("ask"), played(presence)) == ("asking", {"b1"}, "")
    assert presence.state["standing"]["b1"] == "unknown"
    assert played(presence.answer("option.stone", stone="white")) == "white@b1"


@pytest.mark.parametrize(("seconds", "questions"), [(0, 0), (2.9, 0), (60, 1)])
def test_a_press_after_the_landing_names_it(presence, seconds, questions):
    presence.put("white", "b1").wait(seconds).press("east-right")
    if seconds > 10:  # A stone may yet follow the press.
        assert played(presence) == ""
        presence.wait(6)
    assert played(presence) == "white@b1"
    assert len(presence.said("question")) == questions


def test_the_phone_names_as_a_button_does(presence):
    assert played(presence.phone("name", side="east", stone="gold").put("gold", "b1")) == "gold@b1"


def test_the_last_press_counts_and_is_then_spent(presence):
    presence.press("east-left").press("east-right").put("white", "b1").place("blue", "c5").put("white", "d5")
    assert (played(presence.wait(4)), presence.phase) == ("white@b1 blue@c5", "asking")


def test_one_kind_left_needs_no_press():
    table = Tabletop("presence", ONLY_WHITE_LEFT, platform="7x7")
    assert table.put("white", "g7").last_move == "white@g7"


def test_a_different_press_renames(presence):
    presence.place("red", "b1").wait(3).press("east-right")
    assert played(presence) == "white@b1"
    assert [event["event"] for event in presence.events] == ["move", "undo", "move"]


def test_a_rename_can_make_a_code_or_unmake_it(presence):
    assert presence.place("red", "d3").press("east-right").phase == "taking"
    assert (presence.press("east-gold").phase, played(presence)) == ("playing", "gold@d3")


def test_a_press_too_late_to_rename_says_so_and_the_same_press_again_does(presence):
    assert played(presence.place("red", "b1").wait(4).press("east-right").wait(5)) == "red@b1"
    offer = ("notice.too_late_to_rename", {"side": "east", "cell": "b1", "stone": "white"})
    assert last_told(presence, "notice") == [offer]
    assert played(presence.press("east-right")) == "white@b1"


def test_after_the_other_side_acts_a_press_renames_nothing(presence):
    assert played(presence.place("red", "b1").press("west-left").press("east-right").wait(20)) == "red@b1"
    assert presence.said("notice") == []


def test_a_side_may_name_its_stone_just_before_the_other_sides_lands(presence):
    presence.press("east-left").press("west-right").put("red", "b1").put("green", "c5")
    assert (played(presence.wait(9)), presence.said("question")) == ("red@b1 green@c5", [])


def test_an_older_press_is_forgotten_when_the_other_side_lands(presence):
    presence.press("west-left").wait(3).place("red", "b1").put("green", "c5").wait(4)
    assert (presence.phase, played(presence)) == ("asking", "red@b1")


@pytest.mark.parametrize("thinking", [0, 1, 3])
def test_a_press_for_a_later_stone_never_names_an_earlier_one(presence, thinking):
    presence.put("white", "b1").wait(2).place("blue", "c5").wait(1)
    presence.press("east-left").wait(thinking).put("red", "d5").wait(20)
    assert (played(presence), presence.lit("ask")) == ("", {"b1"})
    assert played(presence.answer("option.stone", stone="white")) == "white@b1 blue@c5 red@d5"


def test_a_press_is_spent_on_a_stone_that_has_to_be_lifted_again(presence):
    presence.place("white", "d3").place("blue", "b1").wait(3).lift("b1").lift("e5").sink().put("green", "c1")
    assert (presence.wait(4).phase, played(presence)) == ("asking", "white@d3xe5")


def test_a_stone_that_follows_the_other_sides_press_is_asked_about(presence):
    """East's stone went to a dead cell, and what the board sees is West's."""
    presence.press("east-right").wait(5).place("green", "d5").wait(2).place("red", "d1").wait(20)
    assert (told(presence, "question"), played(presence)) == (["question.which_stone_or_whose"], "")


def test_a_press_is_forgotten_at_an_undo(presence):
    presence.place("red", "b1").wait(5).press("east-right").press("undo").obey_all().put("red", "b2")
    assert presence.wait(4).phase == "asking"


def test_a_stone_straightened_while_it_is_asked_for_is_still_asked_for(presence):
    assert played(presence.put("white", "b1").wait(5).move("b1", "b1").press("east-right")) == "white@b1"


def test_an_unnamed_stone_may_be_moved_elsewhere(presence):
    assert played(presence.put("white", "b1").move("b1", "c1").press("east-right")) == "white@c1"


def test_turns_played_while_it_asked_all_count(presence):
    presence.put("white", "d3").lift("e5").sink().place("green", "e5").wait(3).move("d3", "d4").move(
        "a5", "b5"
    )
    assert presence.said("fault") == []
    assert played(presence.press("east-right").wait(7)) == "white@d3xe5 green@e5 d3-d4 a5-b5"


def test_players_who_name_nothing_for_many_turns_can_still_answer_for_each():
    table, stones = Tabletop("presence"), ["white", "green", "gold", "green", "red", "gold", "white"]
    cells = ["a1", "e5", "a3", "e3", "a5", "e1", "c1"]
    for stone, cell in zip(stones, cells, strict=True):
        table.put(stone, cell, wait=4)
    for stone in stones:
        table.wait(1).answer("option.stone", stone=stone)
    assert table.state["moves"] == [f"{stone}@{cell}" for stone, cell in zip(stones, cells, strict=True)]


class TestNamedButStepped:
    @pytest.fixture
    def stepped(self, presence):
        return presence.press("east-right").move("a1", "a2")

    def test_it_is_the_step_once_the_stone_stays_away(self, stepped):
        assert (played(stepped.wait(2)), stepped.wait(20).phase) == ("a1-a2", "playing")

    def test_it_is_the_place_if_the_stone_comes_back(self, stepped):
        assert played(stepped.put("red", "a1").wait(5)) == "white@a2"

    def test_a_removal_that_only_the_step_earns_settles_it(self):
        table = Tabletop("presence", "red@b3 gold@c3 white@e3 blue@e5")
        table.press("east-left").move("e3", "d3").lift("e5").sink().wait(1)
        assert table.last_move == "e3-d3xe5"

    def test_its_kind_settles_it(self, linear):
        assert played(linear.press("east-right").move("a1", "a2")) == "a1-a2"


def test_a_stone_that_was_named_by_an_answer_can_be_renamed_too(presence):
    presence.put("white", "b1").wait(6).answer("option.stone", stone="red").wait(5)
    assert played(presence.press("east-right").wait(2)) == "red@b1"
    assert played(presence.press("east-right").wait(1)) == "white@b1"


def test_a_quick_press_for_the_next_stone_does_not_merely_repeat_the_last_ones_name(presence):
    presence.press("east-gold").put("gold", "b1", wait=0.45).lift("e5").put("blue", "e4", wait=0.45)
    assert played(presence.press("east-gold").put("gold", "d1")) == "gold@b1 e5-e4 gold@d1"


def test_an_unnamed_stone_that_comes_very_quickly_is_asked_for_and_is_no_fault(presence):
    presence.place("red", "b1").phone("undo").lift("b1", wait=0.1).put("red", "c1").wait(5)
    assert (told(presence, "question"), presence.said("fault")) == (["question.which_stone"], [])
    presence.press("east-left").wait(5).press("west-left").put("blue", "c5", wait=0.2).put("red", "d1").wait(
        5
    )
    assert (presence.lit("ask"), presence.said("fault")) == ({"d1"}, [])


def test_a_stone_may_be_removed_before_the_wrong_name_is_put_right(presence):
    presence.press("east-left").lift("e5").put("white", "d3").sink().wait(2.5).press("east-right").wait(1)
    assert (played(presence), presence.said("fault")) == ("white@d3xe5", [])


def test_after_an_answer_the_next_unnamed_stone_is_asked_for_at_once(presence):
    for cell in ("b1", "b5", "d1", "d5", "e2"):
        presence.put("gold", cell, wait=2)
    assert presence.wait(5).answer("option.stone", stone="gold").wait(0.05).lit("ask") == {"b5"}


def test_a_field_that_is_recognised_counts_for_more_than_a_press(linear):
    linear.press("east-left").put("white", "b1").wait(1).press("east-gold").wait(5)
    assert (linear.last_move, linear.said("undo"), linear.said("fault")) == ("white@b1", [], [])


def test_two_different_late_presses_rename_nothing(presence):
    presence.place("red", "b1").wait(6).press("east-gold").wait(1).press("east-right").wait(3)
    assert presence.last_move == "red@b1"


def test_a_late_press_for_the_name_that_the_stone_has_is_not_said_to_be_too_late(presence):
    assert presence.place("red", "b1").wait(6).press("east-left").wait(1).said("notice") == []
