import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Move, Platform, Setup
from firmware_bridge.simulation.new_board import NewBoard
from firmware_bridge.table.saved_state import Preferences
from tests.daemon.rig import Rig
from tests.store.saved_states import left, played, sample


def stones(rig):
    return rig.page.snapshot()["sim"]["stones"]


def test_acts_sent_at_once_are_carried_out_in_order_and_30_ms_apart():
    rig, done = Rig(), []
    acts = [{"put": "red", "cell": "a1"}, {"lift": "a1"}, {"put": "gold", "cell": "a1"}, {"sink": True}]
    for number, act in enumerate(acts):
        rig.page.send("sim", act).add_done_callback(lambda _, n=number: done.append((n, rig.scans)))
    rig.wait(2)
    assert [number for number, _ in done] == [0, 1, 2, 3]
    assert all(later - earlier >= 3 for (_, earlier), (_, later) in pairwise(done))
    assert (stones(rig), rig.state["moves"]) == ({"a1": "gold"}, ["gold@a1"])


def test_whole_turns_sent_without_waiting_are_read_as_they_were_meant():
    rig = Rig()
    for stone, cell in (("red", "b3"), ("gold", "e1"), ("white", "d3"), ("blue", "e5"), ("gold", "c3")):
        rig.page.send("sim", {"put": stone, "cell": cell})
    rig.page.send("sim", {"lift": "e1"})
    assert rig.wait(5).state["moves"] == ["red@b3", "gold@e1", "white@d3", "blue@e5", "gold@c3xe1"]


def test_a_button_names_a_stone_on_presence_sensors():
    rig = Rig(kind="presence").command("sim", button="east-right").wait(0.3).put("white", "c3")
    assert rig.state["moves"] == ["white@c3"]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        ({}, "give one of"),
        ({"put": "red"}, "give one of"),
        ({"sink": False}, "give one of"),
        ({"sink": True, "lift": "b3"}, "give one of"),
        ({"sink": True, "hold": 2}, "give one of"),
        ({"lift": 3}, "Expected `str"),
        ({"throw": "b3"}, "unknown field `throw`"),
        ({"button": "undo", "hold": 61}, "<= 60"),
        ({"put": "pink", "cell": "a1"}, "'pink' is no stone"),
        ({"put": "red", "cell": "f6"}, "no cell 'f6'"),
        ({"put": "red", "cell": "b3"}, "already stands on b3"),
        ({"lift": "a1"}, "no stone on a1"),
        ({"button": "north"}, "the buttons are east-left"),
    ],
)
def test_an_act_that_no_hand_could_do_is_refused(act, cause):
    rig = Rig(played("red@b3"))
    with pytest.raises(BridgeError, match=cause):
        rig.command("sim", **act)
    assert stones(rig) == {"b3": "red"}


VALUES = st.sampled_from(["red", "gold", "a1", "b3", "undo", True]) | st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()), st.lists, max_leaves=3
)
KEYS = st.sampled_from(["put", "cell", "lift", "sink", "button", "hold", ""])


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=2), min_size=1, max_size=5))
def test_any_json_is_carried_out_or_refused(acts):
    rig = Rig()
    for act in acts:
        with suppress(BridgeError):
            rig.command("sim", **act)
    assert rig.wait(1).state["standing"] == stones(rig)


@pytest.mark.parametrize("kind", ["linear", "presence"])
@pytest.mark.parametrize(("computer", "move"), [(None, "white@d3"), ("east", "white@d3xc3")])
def test_the_stones_are_put_back_with_the_one_whose_removal_is_due(kind, computer, move):
    saved_state = replace(
        played("red@b3 gold@c3"), unfinished=Move.parse(move), preferences=Preferences(computer=computer)
    )
    rig = Rig(saved_state, kind).wait(5)
    assert stones(rig) == {"b3": "red", "c3": "gold", "d3": "white"}
    assert rig.state["phase"] == "taking"


def test_a_finished_game_is_put_back_and_one_that_was_set_aside_is_not():
    rig = Rig(left(sample("east-wins"))).wait(5)
    assert (stones(rig), rig.state["phase"]) == (sample("east-wins").position.board(), "over")
    assert stones(Rig(left(sample("middle")))) == {}


def test_a_game_on_another_platform_is_not_put_back():
    rig = Rig(played("red@e5"), house=Setup(Platform(4, 4))).wait(5)
    assert (stones(rig), rig.state["phase"], rig.state["moves"]) == ({}, "playing", [])


@pytest.mark.parametrize("kind", ["linear", "presence"])
def test_autoplay_plays_a_game_to_its_end(kind):
    rig = Rig(kind=kind, autoplay_seed=1)
    rig.until(lambda: rig.state["result"], seconds=1800)
    assert rig.page.snapshot()["sim"]["autoplay"]
    assert not [
        event for report in rig.reports for event in report.view.state["events"] if event["event"] == "fault"
    ]


@pytest.mark.parametrize("kind", ["linear", "presence"])
def test_autoplay_plays_on_whatever_a_person_does_meanwhile(kind):
    rig, chance = Rig(kind=kind, autoplay_seed=2), random.Random(2)
    for _ in range(30):
        cell = chance.choice(rig.wait(chance.uniform(0, 3)).house.platform.cells)
        with suppress(BridgeError):
            rig.command("sim", **({"lift": cell} if chance.random() < 0.5 else {"put": "gold", "cell": cell}))
    rig.until(lambda: rig.state["phase"] == "over", seconds=1500)


def test_a_new_board_has_the_same_magnets_however_often_it_is_scanned(tmp_path):
    def strength_after(scans):
        source = NewBoard(Setup(), linear=True, data=tmp_path, port=0)
        source.loaded()
        hardware = source.simulation.hardware
        for scan in range(scans):
            hardware.sensors.stale.add(0)
            hardware.poll(scan / 100)
        hardware.put(0, "gold", 1, seconds=0.1)
        hardware.poll(2)
        return hardware.sensors.fields[0]

    assert strength_after(1) == strength_after(50)
