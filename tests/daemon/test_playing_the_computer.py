"""The real search process, and a hand that knows only what the lights say."""

from random import Random

import pytest

from firmware_bridge.daemon.searches import Searches
from firmware_bridge.rules import GOLD
from firmware_bridge.simulation.hands.casual import casual_move
from tests.demo_process import Demo, lit, wait_until
from tests.tabletop import Tabletop


@pytest.fixture
def table(sensors):
    table = Tabletop(sensors)
    table.searches = Searches(table.table)
    yield table
    table.searches.close()


def carry_out_its_turn(table):
    wait_until(lambda: table.searches.scan(table.now) or table.lit("hint"))
    meant = table.state["computer"]["move"]
    lit_cells = sorted(table.lit("hint"), key=lambda cell: cell not in table.stones)
    if len(lit_cells) == 2:
        table.move(*lit_cells)
    else:
        table.put(
            table.setup.code(table.state["turn"])[table.table.view().picture.to_place.flashes - 1], *lit_cells
        )
    while takeable := sorted(table.lit("take")) + table.state["also_take"] if table.phase == "taking" else []:
        if table.lift(takeable[0]).in_hand != GOLD:
            table.sink()
    table.wait(3)
    return meant


def test_a_whole_game_with_no_phone(table):
    side, chance = "east" if table.sensors == "linear" else "west", Random(1)
    table.press(f"{side}-left", seconds=2.5)
    meant = []
    while not table.state["result"]:
        if table.state["turn"] == side:
            meant.append(carry_out_its_turn(table))
        else:
            table.wait(10).play(str(casual_move(table.table.view().saved_state.current.game, chance)))
    its_turns = [
        e["move"] for e in table.events if e["event"] == "move" and e["side"] == side and e["move"] != "pass"
    ]
    assert meant == its_turns
    assert (table.said("fault"), table.said("question"), table.stones) == ([], [], table.state["board"])


def test_undo_and_new_game_during_a_search(tmp_path):
    with Demo(tmp_path) as demo:
        demo.play("red@b3 blue@e5")
        demo.command("computer", side="west", level="strong")
        for command, moves in (("undo", ["red@b3", "blue@e5"]), ("new-game", [])):
            demo.put("white", "a1")
            demo.wait(lambda state: state["thinking"])
            state = demo.command(command)
            assert (state["thinking"], state["moves"]) == (False, moves)
            for cell in lit(state, "wrong"):
                demo.lift(cell)
            assert demo.wait(lambda state: state["phase"] == "playing")["computer"]["move"] is None
        demo.play("red@c3")
        move = demo.wait(lambda state: state["computer"]["move"])["computer"]["move"]
        assert demo.play(move)["moves"] == ["red@c3", move]
