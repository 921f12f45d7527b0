from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN, ONE_BEFORE_A_PASS, refusal
from tests.tabletop import Tabletop
from tests.wording.messages import last_told

TWO_REMOVALS = "red@b3 gold@c3 red@a1 blue@e5 white@d3xe5 green@e5"


def test_undo_names_each_stone_and_reads_no_turn_until_they_are_back(sensors):
    table = Tabletop(sensors, TWO_REMOVALS).press("undo").phone("undo")
    assert last_told(table, "undo")[0] == ("undo.taken_back", {"side": "east"})
    assert [(fix["do"], fix["cell"], fix["stone"]) for fix in table.state["fixes"]] == [
        ("lift", "d3", "white"),
        ("lift", "e5", "green"),
        ("put", "e5", "blue"),
    ]
    assert (table.phase, table.lit("wrong")) == ("fixing", {"d3", "e5"})
    assert table.lift("e5").put("blue", "e5").wait(30).moves == "red@b3 gold@c3 red@a1 blue@e5"
    assert table.lift("d3").phase == "playing"
    assert (table.play("a1-a2").last_move, table.said("fault")) == ("a1-a2", [])


def test_undo_first_cancels_an_unfinished_turn(sensors):
    table = Tabletop(sensors, "red@b3 gold@c3").place("white", "d3").press("undo")
    assert (table.moves, table.lit("wrong")) == ("red@b3 gold@c3", {"d3"})
    assert table.press("undo").moves == "red@b3"


def test_undo_after_reversing_a_turn_by_hand(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5 b3-b4").move("b4", "b3").wait(3).press("undo")
    assert (table.moves, table.phase) == ("red@b3 blue@e5", "playing")


def test_every_turn_can_be_undone_and_no_more(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST)
    while table.state["can_undo"]:
        table.press("undo")
    assert (table.obey_all().phase, table.stones) == ("playing", {})
    assert table.press("undo").phase == "playing"
    assert refusal(table, "undo") == "refused.nothing_to_undo"


def test_undo_after_the_end_and_after_the_platform_is_cleared(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST).play(LAST_TURN)
    table.lift(*table.stones).wait(5).press("undo")
    assert (table.moves, table.state["players"]["west"]["points"]) == (ALL_BUT_THE_LAST, 0)
    assert table.obey_all().play(LAST_TURN).state["result"]["winner"] == "west"


def test_a_pass_is_announced_keeps_the_next_stones_name_and_is_undone_with_its_turn():
    table = Tabletop("presence", ONE_BEFORE_A_PASS, platform="4x3", steps="orthogonal")
    table.move("d1", "c1").wait(0)
    assert last_told(table, "move") == [("turn.passed", {"side": "west"})]
    assert (table.state["turn"], table.last_move) == ("east", "pass")
    table.press("undo").obey_all()
    assert table.moves == ONE_BEFORE_A_PASS
    assert table.lift("d1").put(table.in_hand, "c1", wait=0.15).press("east-left").wait(1).last_move == "pass"
    assert table.state["named"] == {"east": "red", "west": None}


def test_another_kind_of_stone_does_not_stand_in_for_the_one_to_put_back():
    table = Tabletop("linear", TWO_REMOVALS).press("undo").phone("undo").lift("d3").lift("e5")
    assert (table.put("gold", "e5").wait(5).phase, table.lit("wrong")) == ("fixing", {"e5"})
    assert table.lift("e5").put("blue", "e5").phase == "playing"


def test_a_stone_that_only_brushes_its_cell_is_not_back(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5 b3-b4").press("undo").lift("b4").brush("red", "b3").wait(5)
    assert (table.phase, table.lit("missing")) == ("fixing", {"b3"})


def test_a_stone_may_be_named_while_the_last_one_is_being_put_back():
    table = Tabletop("presence", "red@b3 blue@e5 b3-b4").press("undo").lift("b4").press("east-right")
    assert table.put("red", "b3").put("white", "a1").last_move == "white@a1"


def test_a_stone_that_is_put_back_far_off_centre_passes_for_its_kind():
    table = Tabletop("linear", "red@a1 blue@e5 a1-a2 e5-e4").press("undo").lift("e4")
    assert table.force("e5", 125).wait(2).phase == "playing"
