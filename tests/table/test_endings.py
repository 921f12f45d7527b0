"""Commands act on what players see, the last turn is like any other, and no result is lost by accident."""

from random import Random

import pytest

from tests.reconcile.conftest import ONE_AWAY, played
from tests.reconcile.test_recovery import put_down_together
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told

# East wins with white on d3, by sinking the blue on e5.
LAST_BLUE = (
    "position: red@b3 gold@c3 blue@e5 green@a5 green@b5 red@a1 gold@e1, east 3 2 4, west 0 2 3, east to play"
)


def near_the_end(sensors):
    return Tabletop(sensors, [LAST_BLUE]).place("white", "d3")


def won(sensors):
    return near_the_end(sensors).lift("e5").sink(0.5)


def points(table):
    return (table.state["next_game"] or table.state)["players"]["east"]["points"]


@pytest.mark.parametrize("seconds", [0.15, 0.3, 0.45])
class TestAStoneThatIsDown:
    @pytest.fixture
    def table(self, sensors, seconds):
        return Tabletop(sensors, "red@a1 blue@e5").wait(1).press("east-gold").put("gold", "c3", seconds)

    def test_counts_before_a_resignation(self, table):
        assert (table.phone("resign", side="west").last_move, points(table)) == ("gold@c3", 1)

    def test_counts_before_a_draw(self, table):
        assert table.phone("draw").wait(20).last_move == "gold@c3"

    def test_is_kept_with_the_game_that_is_set_aside(self, table):
        assert table.phone("new-game").phone("undo").wait(5).last_move == "gold@c3"

    def test_is_the_one_that_undo_takes_back(self, table):
        assert (table.phone("undo").wait(5).moves, table.lit("wrong")) == ("red@a1 blue@e5", {"c3"})


def test_a_stone_in_question_is_cancelled_by_undo_and_otherwise_left_unplayed():
    def unnamed():
        return Tabletop("presence", "red@a1 blue@e5").wait(1).put("gold", "c3", 0.2)

    assert unnamed().phone("undo").moves == "red@a1 blue@e5"
    assert (unnamed().phone("resign", side="west").wait(9).state["result"]["points"]) == 0


def test_a_stone_that_is_sunk_just_before_a_resignation_counts(sensors):
    table = Tabletop(sensors, ONE_AWAY).place("white", "d3").lift("e5").phone("resign", side="west")
    assert played(table) == "white@d3xe5"


def test_the_winning_removal_can_be_changed(sensors):
    table = near_the_end(sensors).lift("e5", wait=6)
    assert (table.phase, points(table)) == ("over", 2)
    table.put("blue", "e5").lift("a5").sink().wait(3)
    assert (table.last_move, table.phase, points(table)) == ("white@d3xa5", "playing", 0)


def test_the_winning_stone_that_is_moved_later_is_a_fault(sensors):
    table = won(sensors).wait(4).move("d3", "d4").wait(3)
    assert (table.phase, table.lit("wrong"), points(table)) == ("fixing", {"d4"}, 2)
    assert table.move("d4", "d3").phase == "over"


def test_after_15_seconds_the_result_is_final(sensors):
    table = near_the_end(sensors).lift("e5", wait=21).put("blue", "e5").lift("a5").sink().wait(9)
    assert (table.last_move, table.phase, table.said("fault")) == ("white@d3xe5", "over", [])


@pytest.mark.parametrize("pause", [0, 0.2, 2.5])
def test_lifting_stones_after_a_result_is_never_a_fault(sensors, pause):
    table = won(sensors)
    for cell in ["d3", *sorted(table.stones.keys() - {"d3"})]:
        table.lift(cell, wait=pause).sink(0)
    assert (table.wait(2).said("fault"), table.said("undo"), table.state["next_game"]["ready"]) == (
        [],
        [],
        True,
    )


@pytest.mark.parametrize("undos", [1, 2])
@pytest.mark.parametrize("restart", [False, True])
def test_a_reopened_game_that_is_set_aside_keeps_its_result(sensors, undos, restart):
    table = won(sensors)
    table.lift(*table.stones).wait(2)
    for _ in range(undos):
        table.press("undo")
    (table.cut_the_power() if restart else table).press("undo", seconds=2.5)
    assert (table.last_move, table.state["result"]["winner"], points(table)) == ("white@d3xe5", "east", 2)
    assert last_told(table, "game_over")[0] == ("result.stands", {})


def test_a_new_turn_in_a_reopened_game_ends_its_old_result(sensors):
    table = won(sensors).press("undo").obey_all().play("a1-a2").phone("new-game")
    assert (table.state["result"], points(table)) == (None, 0)


def tidied(sensors):
    table = Tabletop(sensors, ONE_AWAY)
    for cell in table.stones:
        table.lift(cell)
    return table.wait(1)


@pytest.mark.parametrize(
    "opening", ["white@b2 green@d4", "red@b3 green@d4", "gold@d2 gold@c3", "white@a1 green@e5"]
)
def test_two_stones_on_an_emptied_platform_begin_a_new_game(sensors, opening):
    table = tidied(sensors).play(opening, "east")
    assert (table.moves, table.state["game"], table.phase) == (opening, 2, "playing")
    assert table.play("red@c1").last_move == "red@c1"


def test_undo_leads_back_to_the_game_that_was_tidied_away(sensors):
    table = tidied(sensors).play("white@b2 green@d4").cut_the_power()
    assert table.press("undo").press("undo").press("undo").moves == ONE_AWAY
    assert table.obey_all().play("a1-a2").state["game"] == 1


def test_a_new_game_may_begin_while_a_way_back_is_pending_and_the_result_stands(sensors):
    table = won(sensors)
    table.lift(*table.stones).wait(2).press("undo").play("white@b2 green@d4")
    assert (table.moves, points(table)) == ("white@b2 green@d4", 2)


def test_rebuilding_the_old_position_begins_no_game(sensors):
    table = tidied(sensors).put("red", "a1").wait(3).put("blue", "e4").move("e4", "e5").wait(9).obey_all()
    assert (table.moves, table.phase) == (ONE_AWAY, "playing")


def test_stones_that_come_back_together_begin_no_game(sensors):
    assert put_down_together(tidied(sensors), {"b2": "white", "d4": "green"}).wait(20).moves == ONE_AWAY


def test_two_stones_that_are_no_opening_begin_no_game():
    assert tidied("linear").put("green", "d4").put("white", "b2").wait(20).moves == ONE_AWAY


@pytest.mark.parametrize("seed", range(12))
def test_clearing_the_platform_takes_no_turn_back(sensors, seed):
    chance, move = Random(seed), ("red@d1", "a1-a2", "e1-e2")[seed % 3]
    table = Tabletop(sensors, ONE_AWAY).wait(5)
    (table.place("red", "d1") if "@" in move else table.move(move[:2], move[3:])).wait(
        chance.choice((0, 1.5))
    )
    pause = chance.choice((0.25, 0.5, 1))
    for cell in chance.sample(sorted(table.stones), len(table.stones)):
        table.lift(cell, wait=pause)
    assert played(table.wait(12)) == move


def test_a_game_that_is_undone_to_its_start_keeps_its_result_when_the_colours_change():
    table = won("linear").phone("undo").phone("undo")
    assert points(table.phone("colours", east=["blue", "red"], west=["white", "green"])) == 2


@pytest.mark.parametrize("old", ["gold@c3", "red@a1", "red@a1 blue@e5"])
def test_a_game_of_a_stone_or_two_is_tidied_away_like_any_other(sensors, old):
    table = Tabletop(sensors, old).wait(9)
    assert table.lift(*table.stones).play("white@b2 green@d4", "east").moves == "white@b2 green@d4"
    assert "The platform is right again." not in table.said("notice")


@pytest.mark.parametrize("crossed_with", ["nothing", "an ignored stone", "a code"])
def test_whoever_clears_the_platform_is_told_that_it_is_empty_and_may_begin(sensors, crossed_with):
    table = Tabletop(sensors, ONE_AWAY)
    if crossed_with == "an ignored stone":
        table.phone("ignore", cell="a1")
    elif crossed_with == "a code":
        table.place("white", "d3")
    for cell in sorted(table.stones):
        table.lift(cell, wait=0.4)
    assert asked(table.wait(9))[0] == last_told(table, "fault")[0] == ("fault.platform_off", {})
    assert sum("empty" in text for text in table.said("fault")) == 1
    assert table.play("white@b2 green@d4", "east").moves == "white@b2 green@d4"


def test_it_is_nobodys_turn_once_the_game_is_won(sensors):
    assert won(sensors).move("a1", "a2").wait(3).state["prompt"].startswith("The game is over.")


def test_the_first_stone_of_a_new_game_is_not_ordered_off_the_platform(sensors):
    table = tidied(sensors).wait(3).place("white", "b2").wait(9)
    assert (asked(table), table.said("notice")) == ([("fault.half_opened", {"side": "west"})], [])
    assert [text for text in table.play("green@d4", "west").said("notice") if "b2" in text] == []
    assert asked(tidied(sensors).wait(3).put("red", "a1"))[1][0] == "fix.put"


def test_the_first_stone_of_all_may_still_be_exchanged_at_once():
    assert Tabletop("linear").put("red", "a3").lift("a3").put("white", "d2").wait(9).moves == "white@d2"


def test_stones_that_were_never_named_are_tidied_away_with_no_game_to_keep():
    table = Tabletop("presence").put("red", "a3").put("blue", "c3").put("red", "e1").wait(9)
    table.lift(*table.stones).wait(9).put("white", "d2").wait(5)
    assert table.answer("option.stone", stone="white").moves == "white@d2"
