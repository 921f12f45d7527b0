"""Where two readings stay close, the board asks. A button, the phone or the next acts answer."""

import pytest

from firmware_bridge.errors import BridgeError
from tests.reconcile.conftest import BOTH_ONE_AWAY, ONE_AWAY, played
from tests.tabletop import Tabletop
from tests.wording.messages import told


def gold_taken_then_gold_on_its_cell(table, seconds=4):
    return table.place("white", "d3").lift("c3", wait=seconds).put("gold", "c3")


class TestPutBackOrNewTurn:
    @pytest.fixture
    def asked(self, table):
        return gold_taken_then_gold_on_its_cell(table).wait(60)

    def test_it_asks_and_waits(self, asked):
        assert (asked.phase, asked.lit("ask"), played(asked)) == ("asking", {"c3"}, "white@d3xc3")
        assert told(asked, "question") == ["question.put_back"]

    def test_it_gives_the_next_act_time_to_answer_first(self, linear):
        assert gold_taken_then_gold_on_its_cell(linear).wait(3).said("question") == []

    def test_put_back_makes_the_removal_due_again(self, asked):
        assert (asked.answer("option.put_back").phase, played(asked)) == ("taking", "")
        assert told(asked, "undo") == ["reread.put_back"]
        assert played(asked.lift("e5").sink()) == "white@d3xe5"

    def test_the_phone_says_new_turn(self, linear):
        gold_taken_then_gold_on_its_cell(linear).wait(6)
        assert played(linear.answer("option.new_turn")) == "white@d3xc3 gold@c3"

    def test_a_button_says_new_turn(self, asked):
        assert played(asked.press("west-gold")) == "white@d3xc3 gold@c3"

    def test_the_next_turn_says_new_turn(self, linear):
        gold_taken_then_gold_on_its_cell(linear).put("red", "b1")
        assert played(linear) == "white@d3xc3 gold@c3 red@b1"

    def test_another_removal_says_put_back(self, sensors):
        # Whatever West might have placed on e1, East could not then sink a stone at once.
        table = Tabletop(sensors, ONE_AWAY).place("white", "d3").lift("e1", wait=4).put("gold", "e1")
        table.lift("e5").sink().wait(7)
        assert (played(table), table.said("fault")) == ("white@d3xe5", [])

    def test_lifting_it_again_leaves_the_removal(self, table):
        gold_taken_then_gold_on_its_cell(table).lift("c3").wait(9)
        assert (table.phase, played(table)) == ("playing", "white@d3xc3")

    def test_after_ten_seconds_it_is_a_new_turn(self, linear):
        assert played(gold_taken_then_gold_on_its_cell(linear, 10.3)) == "white@d3xc3 gold@c3"

    def test_its_kind_settles_it(self, linear):
        linear.place("white", "d3").lift("c3", wait=4).put("blue", "c3")
        assert (played(linear), linear.said("question")) == ("white@d3xc3 blue@c3", [])

    @pytest.mark.parametrize("before_the_pulse", [0.5, 6])
    def test_a_pulse_settles_it(self, linear, before_the_pulse):
        linear.place("white", "d3").lift("e5", wait=before_the_pulse).sink().put("blue", "e5")
        assert (played(linear), linear.wait(20).said("question")) == ("white@d3xe5 blue@e5", [])

    def test_a_pulse_by_itself_is_corrected_by_the_real_removal(self, table):
        table.place("white", "d3").lift("e5", wait=0.5).sink(0.7).put("blue", "e5").lift(
            "a5", wait=0.8
        ).sink()
        assert (played(table.wait(8)), table.said("fault")) == ("white@d3xa5", [])

    def test_a_press_settles_it_even_before_the_removal_is_final(self, presence):
        presence.place("white", "d3").lift("e5", wait=2).place("green", "e5")
        assert (played(presence), presence.said("question")) == ("white@d3xe5 green@e5", [])


class TestRemovedOrSteppedTooEarly:
    @pytest.fixture
    def asked(self, linear):
        return linear.place("white", "d3").move("e5", "e4").wait(20)

    def test_it_asks_and_waits(self, asked):
        assert (asked.phase, asked.lit("ask"), played(asked)) == ("asking", {"e4", "e5"}, "")
        assert told(asked, "question") == ["question.removed_or_stepped"]

    def test_with_no_name_for_it_presence_sensors_record_nothing_either(self, presence):
        presence.place("white", "d3").move("e5", "e4").wait(1.5)
        assert presence.phase in ("asking", "fixing")
        assert played(presence.wait(20)) == ""

    def test_removed(self, asked):
        assert played(asked.answer("option.removed")) == "white@d3xe5 blue@e4"

    def test_stepped_is_a_fault_with_the_way_back(self, asked):
        asked.answer("option.stepped_to")
        assert (asked.lit("wrong"), asked.lit("missing")) == ({"e4"}, {"e5"})
        assert told(asked, "fault")[0] == "fault.removal_first"
        assert (asked.obey_all().phase, played(asked)) == ("taking", "")

    def test_stepped_counts_once_the_removal_is_made(self, asked):
        assert played(asked.answer("option.stepped_to").lift("a5").sink()) == "white@d3xa5 e5-e4"

    def test_a_late_pulse_answers(self, linear):
        assert played(linear.place("white", "d3").move("e5", "e4").sink()) == "white@d3xe5 blue@e4"

    def test_another_stone_sunk_answers(self, asked):
        assert played(asked.lift("a5").sink().wait(7)) == "white@d3xa5 e5-e4"

    def test_a_button_answers(self, asked):
        assert played(asked.press("west-left")) == "white@d3xe5 blue@e4"

    def test_the_next_turn_answers(self, asked):
        assert played(asked.put("red", "b1")) == "white@d3xe5 blue@e4 red@b1"

    def test_a_stone_on_a_cell_emptied_long_before_is_a_new_turn(self):
        table = Tabletop("linear", BOTH_ONE_AWAY).place("white", "d3").move("e5", "e4")
        table.lift("a1").wait(11).put("red", "a1")
        assert table.moves == f"{BOTH_ONE_AWAY} white@d3xe5 blue@e4xa1 red@a1"

    @pytest.mark.parametrize("removed_first", [False, True])
    def test_the_stone_in_question_is_not_withdrawn_once_it_has_earned_a_removal(self, removed_first):
        table = Tabletop("linear", BOTH_ONE_AWAY).place("white", "d3").wait(3).lift("e5")
        table.lift("d3").put("blue", "e4") if removed_first else table.put("blue", "e4").lift("d3")
        table.wait(11).lift("e4").put("white", "d3").sink().wait(1)
        assert table.moves == f"{BOTH_ONE_AWAY} white@d3xe5 blue@e4xd3 white@d3xe4"

    def test_the_stone_in_question_may_be_the_next_to_be_removed(self):
        table = Tabletop("linear", "red@b3 gold@c3 red@b2 blue@e5").place("white", "d3").move("e5", "e4")
        table.wait(3).lift("e4").put("white", "d4").sink().wait(5)
        assert table.state["moves"][-3:] == ["white@d3xe5", "blue@e4", "white@d4xe4"]

    def test_moving_it_back_answers(self, asked):
        assert (asked.move("e4", "e5").wait(6).phase, played(asked)) == ("taking", "")

    def test_its_kind_settles_it(self, linear):
        linear.place("white", "d3").lift("e5").put("green", "e4")
        assert (played(linear), linear.said("question")) == ("white@d3xe5 green@e4", [])


def test_a_question_that_play_does_not_answer_is_put_though_the_players_never_pause():
    table = Tabletop("linear", "red@a1").force("c3", 305).wait(1)
    for stone, cell in zip(["red", "blue"] * 3, ["a2", "e1", "a3", "e2", "a4", "e3"], strict=True):
        table.put(stone, cell, wait=2)
    assert (told(table, "question"), table.moves) == (["question.which_stone"], "red@a1")
    assert table.answer("option.stone", stone="gold").moves.startswith("red@a1 gold@c3 red@a2 blue@e1")


def test_an_old_answer_is_refused(presence):
    number = presence.put("white", "b1").wait(4).state["question"]["id"]
    presence.answer("option.stone", stone="white").put("blue", "c5").wait(4)
    with pytest.raises(BridgeError) as refusal:
        presence.phone("answer", question=number, option=0)
    assert refusal.value.message.key == "refused.question_closed"


def test_it_asks_which_of_two_stones_was_removed_if_nothing_else_will_tell(linear):
    linear.unplug().put("white", "d3").lift("e5").lift("a5").plug_in().wait(20)
    assert linear.phase in ("asking", "fixing")
    assert played(linear) == ""


def test_turns_are_not_held_up_in_silence_when_the_stone_in_dispute_has_stepped_on(linear):
    linear.put("white", "d3").wait(1).move("c3", "c4").wait(2).move("c4", "c3").wait(1)
    linear.lift("a5", wait=1).sink(3)
    for stone, cell in (("green", "a4"), ("red", "b1"), ("blue", "e3"), ("red", "c1")):
        linear.put(stone, cell).wait(3)
    assert linear.phase == "asking" or linear.last_move == "red@c1"


def test_an_answer_about_a_step_does_not_change_the_kind_of_the_stone_that_landed():
    table = Tabletop("linear", "red@a3 gold@b3 white@a1 blue@b4 gold@b2 green@d1", platform="4x4")
    table.put("red", "c3").phone("ignore", cell="b2", on=True).put("green", "c1").lift("a3", wait=0.6)
    table.cut_the_power().put("gold", "c4").phone("ignore", cell="b4", on=True)
    table.phone("ignore", cell="b2", on=False).phone("ignore", cell="b4", on=False)
    for _ in range(12):
        if table.wait(3).state["question"]:
            table.phone("answer", option=0)
    assert table.obey_all().wait(13).state["board"].get("c1") in ("green", None)
