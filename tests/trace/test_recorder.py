"""A replay of the flight recorder gives what the table gave."""

import json

import pytest

from firmware_bridge.rules import Move
from firmware_bridge.trace import replay
from firmware_bridge.trace.recorder import REELS
from tests.hands.bench import Bench
from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN
from tests.tabletop import Tabletop


def unnumbered(events):
    """A replay that begins in mid-game has fewer readings to try, so it may be a few scans quicker."""
    return [event | {"id": 0, "t": pytest.approx(event["t"], abs=0.1)} for event in events]


def assert_replays(table):
    """Gives the trace's header."""
    lines = list(table.table.recording())
    outcome, live = replay("".join(lines)), dict(table.state)
    began = json.loads(lines[1])["t"]
    assert outcome.warnings == []
    replayed = [event | {"id": 0} for event in outcome.state.pop("events")]
    assert replayed == unnumbered(event for event in table.events if event["t"] > began)
    del live["events"]
    assert outcome.state == live
    return json.loads(lines[0])


def test_an_evening_with_everything_in_it(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST, seed=1)
    table.phone("players", east="<b>Sun</b> \u00d7 É").play(LAST_TURN)
    table.press("undo").obey_all().phone("resign", side="west").press("undo", seconds=2.5).obey_all()
    table.phone("colours", east=["blue", "red"], west=["green", "white"]).play("blue@a1")
    table.unplug().put("gold", "c3").wait(5).plug_in().wait(5)
    table.answer("option.placed" if sensors == "linear" else "option.stone", stone="gold")
    table.force("e5", 0).put("red", "e5").phone("move", move="red@e5").phone("computer", side="west")
    for move in (None, Move.parse("white@b2")):
        table.table.found(table.now, table.table.view().search.number, move)
    assert table.put("white", "b2").moves == "blue@a1 gold@c3 red@e5 white@b2"
    assert_replays(table)


@pytest.mark.parametrize("seed", range(4))
def test_the_oldest_reels_are_dropped_and_the_rest_begins_at_a_finished_turn(sensors, seed):
    reel_bytes = 2000 if sensors == "linear" else 300
    table = Bench(sensors, seed, habits={"long-think": 1}, reel_bytes=reel_bytes).play()
    moves = assert_replays(table)["moves"]
    assert moves
    assert moves == table.state["moves"][: len(moves)]


@pytest.mark.parametrize(
    "begin",
    [
        lambda table: table.lift("a1").wait(20),
        lambda table: table.put("red", "c3").wait(20),
        lambda table: table.press("east-left").wait(5),
        lambda table: table.place("blue", "c3").wait(20),
        lambda table: table.place("red", "c3").wait(1),
        lambda table: table.press("undo").wait(20),
    ],
    ids=["held", "unnamed", "named", "astray", "just played", "undone"],
)
def test_a_reel_does_not_end_while_what_has_happened_bears_on_the_next_act(begin):
    table = Tabletop("presence", "red@a1 blue@e5").wait(20)
    assert table.table.at_rest()
    assert not begin(table).table.at_rest()


def test_a_table_that_never_rests_is_still_bounded():
    table = Tabletop("presence", "red@a1", reel_bytes=1000).put("blue", "c3")
    for _ in range(1000):
        table.force("e5", 1, 0.03).wait(0.1)
    trace = "".join(table.table.recording())
    assert len(trace) < 4 * REELS * 1000
    assert replay(trace).state["question"]["cells"] == table.state["question"]["cells"] == ["c3"]


def test_a_recording_that_begins_after_a_restart(sensors):
    taking = Tabletop(sensors, "red@b3 gold@c3 red@a1 blue@e5").place("white", "d3").restarted()
    assert assert_replays(taking.lift("e5").sink())["unfinished"] == "white@d3"
    over = taking.phone("draw").restarted()
    assert assert_replays(over.press("undo"))["previous"]["result"] == "draw agreed"


def test_the_noise_of_resting_cells_is_not_recorded():
    table = Tabletop("linear", "red@a1")
    before = len(list(table.table.recording()))
    for wobble in (3, -3) * 50:
        table.force("c3", wobble).wait(0.01)
    assert len(list(table.table.recording())) == before
