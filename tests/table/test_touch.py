"""The house rule `touch` is carried wherever a game is."""

import json

import pytest

from firmware_bridge.rules import Game, MalformedError, Setup, read_record, write_record
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.trace.replay import replay
from tests.tabletop import Tabletop


@pytest.mark.parametrize("touch", ["free", "strict"])
def test_it_survives_a_record_and_a_trace(touch):
    game = Game.new(Setup(touch=touch)).play("red@a1")
    assert read_record(write_record(game)) == game
    table = Tabletop("linear", "red@a1", touch=touch)
    assert replay("".join(table.table.recording())).state["setup"]["touch"] == touch


def test_a_record_names_it():
    assert "touch: free" in write_record(Game.new())
    with pytest.raises(MalformedError, match="line 1: touch is"):
        read_record("touch: gently")


@pytest.mark.parametrize(
    ("keys", "touch"), [({}, "free"), ({"game": 3}, "strict"), ({"game": 3, "touch": "free"}, "free")]
)
def test_a_trace_of_the_first_release_replays_as_strict(keys, touch):
    assert replay(json.dumps({"trace": 1, "sensors": "presence", **keys})).game.setup.touch == touch


def test_a_game_keeps_its_rule_and_the_next_takes_the_new_one_in_a_replay_too():
    table = Tabletop("linear", saved_state=SavedState(SeatedGame(Game.new().play("red@a1"))), touch="strict")
    assert table.state["setup"]["touch"] == "free"
    assert table.phone("new-game").state["setup"]["touch"] == "strict"
    assert replay("".join(table.table.recording())).state["setup"]["touch"] == "strict"
