"""Traces from elsewhere: wild hands, troubles from the field, and the first release's recorder."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from firmware_bridge.cli.main import main
from firmware_bridge.rules import read_record
from firmware_bridge.trace import replay
from tests.tabletop import Tabletop

SAMPLES = Path(__file__).parent.parent / "samples"


def replayed(path):
    outcome = replay(path.read_text())
    assert outcome.warnings == []
    return outcome.state


def kinds(state):
    return {event["event"] for event in state["events"]}


@pytest.mark.parametrize("trace", sorted(SAMPLES.glob("wild/*.jsonl")), ids=lambda path: path.stem)
def test_wild_hands_are_read_with_no_fault(trace):
    state = replayed(trace)
    assert state["moves"] == read_record(trace.with_suffix(".txt").read_text()).state()["moves"]
    assert not kinds(state) & {"fault", "question"}


@pytest.mark.parametrize("trace", sorted(SAMPLES.glob("released/*.jsonl")), ids=lambda path: path.stem)
def test_a_released_trace_with_an_answer_in_it_gives_the_same_game(trace):
    assert '"command":"answer"' in trace.read_text()
    assert replayed(trace)["moves"] == trace.with_suffix(".txt").read_text().split()


def test_a_chamber_that_pulses_by_itself():
    state = replayed(SAMPLES / "field" / "stray-chamber-pulse.jsonl")
    assert (state["moves"][-1], "fault" in kinds(state)) == ("white@d3xa5", False)


def test_a_stone_after_one_on_a_dead_cell_is_never_the_first_sides_turn():
    state = replayed(SAMPLES / "field" / "dead-cell.jsonl")
    assert (state["phase"], state["question"]["cells"], kinds(state)) == ("asking", ["d5"], {"question"})


def test_an_answer_is_recorded_by_its_meaning_and_not_by_its_place():
    table = Tabletop("presence").put("white", "b1").wait(5).answer("option.stone", stone="white")
    trace = "".join(table.table.recording())
    assert '"body":{"option":2},"chose":"stone white"' in trace
    assert replay(trace.replace('"option":2', '"option":0')).state["moves"] == ["white@b1"]


def test_explain_gives_the_best_readings_and_what_each_paid_for():
    trace = str(SAMPLES / "field" / "stray-chamber-pulse.jsonl")
    events = json.loads(CliRunner().invoke(main, ["replay", trace, "--explain", "--json"]).stdout)["events"]
    best, second, *_ = events[-1]["readings"]
    assert (best["turns"][-1], best["cost"] < second["cost"]) == ("white@d3xa5", True)
    assert all(
        reading["cost"] == sum(item["price"] for item in reading["paid"]) for reading in (best, second)
    )
    text = CliRunner().invoke(main, ["replay", trace, "--explain"]).stdout
    assert all(item["for"] in text for item in second["paid"])


def said(state, kind):
    return " ".join(event["text"] for event in state["events"] if event["event"] == kind)


def test_blank_first_scans_leave_the_removal_due():
    state = replayed(SAMPLES / "field" / "first-scans-blank.jsonl")
    assert (state["phase"], said(state, "move")) == ("taking", "")


def test_nothing_is_played_on_a_switch_that_has_stuck_closed():
    state = replayed(SAMPLES / "field" / "switch-sticks-closed.jsonl")
    assert state["moves"] == ["red@b3", "gold@c3", "red@a1", "blue@e5"]


@pytest.mark.parametrize(
    ("name", "last", "phase", "fault"),
    [
        ("last-victim-put-back", "e3-d3xe1", "playing", ""),
        ("stepped-gold-taken", "green@e5", "fixing", "was just played, and may not be taken"),
        ("two-sunk-for-one-code", "gold@b1xa5", "fixing", "out of the chamber"),
        ("resign-just-after-a-landing", "gold@c3", "over", ""),
        ("off-centre-gold-then-a-phone-turn", "green@e5", "playing", ""),
    ],
)
def test_endings(name, last, phase, fault):
    state = replayed(SAMPLES / "endings" / f"{name}.jsonl")
    assert (state["moves"][-1], state["phase"], "c3" in state["ignored"]) == (last, phase, False)
    assert fault in said(state, "fault") if fault else not said(state, "fault")
