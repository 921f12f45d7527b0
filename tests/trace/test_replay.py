import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.cli.main import main
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import read_record
from firmware_bridge.textfile import decode
from firmware_bridge.trace import Replay, replay
from firmware_bridge.trace.lines import MAX_LINE_LENGTH

TRACES = Path(__file__).parent.parent / "samples" / "traces"
FAULTS = {"linear-clean": 0, "presence-clean": 0, "linear-illegal": 9, "presence-illegal": 7}
HEADER = '{"trace": 1, "platform": "2x2", "sensors": "presence"}\n'
LINEAR = {"trace": 1, "platform": "1x1", "sensors": "linear", "zero": {"a1": 500}}
SIGNATURE = {"gold": 445, "red": 101, "white": -101, "blue": 227, "green": -227}
SHORT = HEADER + (
    '{"t": 0, "cells": {"a1": 0}}\n{"t": 1, "button": "east-left"}\n{"t": 2, "cells": {"a1": 1}}\n{"t": 9}\n'
)


def run(tmp_path, data):
    (tmp_path / "trace.jsonl").write_bytes(data)
    return CliRunner().invoke(main, ["replay", str(tmp_path / "trace.jsonl"), "--json"])


@pytest.mark.parametrize("trace", sorted(TRACES.glob("*.jsonl")), ids=lambda path: path.stem)
def test_a_sample_replays_to_exactly_its_game(trace):
    state = json.loads(CliRunner().invoke(main, ["replay", str(trace), "--json"]).stdout)
    assert read_record(trace.with_suffix(".txt").read_text()).state().items() <= state.items()
    assert [event["move"] for event in state["events"] if event["event"] == "move"] == state["moves"]
    if trace.stem in FAULTS:
        assert sum(event["event"] == "fault" for event in state["events"]) == FAULTS[trace.stem]


@pytest.mark.parametrize(
    "data",
    [
        SHORT.encode("utf-8-sig"),
        SHORT.replace("\n", "\r\n\r\n").encode("utf-16"),
        SHORT.upper().encode(),
        f"# From a bug report\n```json\n{SHORT}```\n".encode(),
        SHORT.replace("\n", "\u2028").encode(),
        SHORT.replace("-", "\u2013").replace("2x2", "2\u00d72").encode(),
        SHORT.replace('"t"', "\u201ct\u201d").encode(),
        SHORT.replace('"t": 9', '"t": 1e300').encode(),
        SHORT.encode() + b"\0" * 100,
    ],
)
def test_a_trace_as_people_save_it(tmp_path, data):
    result = run(tmp_path, data)
    assert (json.loads(result.stdout)["moves"], result.stderr) == (["red@a1"], "")


def test_a_typographic_minus():
    header = json.dumps(LINEAR | {"signature": SIGNATURE}).replace("-", "\u2212")
    lines = '\n{"t": 0, "cells": {"a1": 512}}\n{"t": 1, "cells": {"a1": 400}}\n{"t": 2}'
    assert replay(header + lines).state["moves"] == ["white@a1"]


@pytest.mark.parametrize("kept", range(1, 28))
def test_a_last_line_cut_by_a_power_loss_is_a_warning(tmp_path, kept):
    result = run(tmp_path, (SHORT + '{"t": 10, "cells": {"b1": 1}}'[:kept]).encode())
    assert json.loads(result.stdout)["moves"] == ["red@a1"]
    assert "line 6 is cut short" in result.stderr


def test_a_trace_may_begin_after_some_turns():
    header = '{"trace": 1, "sensors": "presence", "east": "a b", "moves": ["a@a1", "blue@c3"]}\n'
    lines = '{"t": 7, "cells": {"a1": 1, "c3": 1}}\n{"t": 7.1, "cells": {"a1": 0}}\n'
    lines += '{"t": 8, "cells": {"a2": 1}}\n'
    state = replay(header + lines + '{"t": 9}').state
    assert (state["moves"], [event["move"] for event in state["events"]]) == (
        ["a@a1", "blue@c3", "a1-a2"],
        ["a1-a2"],
    )


def test_unknown_keys_and_refused_commands_are_warnings():
    outcome = replay(SHORT + '{"t": 10, "cell": {}, "command": "swap"}')
    assert outcome.warnings == [
        "unknown keys were skipped: 'cell'",
        "line 6: the command was refused: Sides can be swapped only before a game's first stone.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the trace is empty"),
        (HEADER[:20], "line 1: this is not a whole line"),
        ('{"t": 0}', "line 1: Object missing required field `trace`"),
        (HEADER.replace("1", "2"), "version 2"),
        (json.dumps(LINEAR), "red has none"),
        (json.dumps(LINEAR | {"platform": "2x1"}), "b1 has none"),
        (json.dumps(LINEAR | {"signature": SIGNATURE, "gain": {"a1": 0}}), "gain of a1"),
        (HEADER.replace("}", ', "moves": ["blue@a1"]}'), "West's colour"),
        (HEADER.replace("}", ', "unfinished": "red@a1"}'), "no removal due"),
        (HEADER + '{"t": 2}\n\n{"t": 1}', "line 4: time goes back"),
        (HEADER + '{"t": 1, "cel\n{"t": 2}', "line 2: this is not a whole line"),
        (HEADER + '{"t": 1e999}', "line 2: Number out of range"),
        (HEADER + '{"t": "1"}', "line 2: Expected `float`"),
        (HEADER + "[1]", "line 2: each line must be a JSON object"),
        (HEADER + '{"t": 1, "cells": {"c3": 1}}', "no cell 'c3'"),
        (HEADER + '{"t": 1, "cells": {"a1": 512}}', "read 0 or 1"),
        (HEADER + '{"t": 1, "button": "north"}', "no button 'north'"),
        (HEADER + "[" * 100_000, "nested deeper"),
        (HEADER + "x" * (MAX_LINE_LENGTH + 1), "longer than the limit"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_trace_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(BridgeError) as refusal:
        replay(text)
    assert message in str(refusal.value)


def assert_replayed_or_refused(data):
    try:
        outcome = replay(decode(data))
    except BridgeError as error:
        outcome = error
    assert isinstance(outcome, Replay) or (outcome.line and outcome.cause)


@given(st.binary(max_size=40), st.integers(0, len(SHORT)), st.integers(0, 9))
def test_arbitrary_bytes(noise, start, dropped):
    assert_replayed_or_refused(noise)
    assert_replayed_or_refused(SHORT.encode()[:start] + noise + SHORT.encode()[start + dropped :])


KEYS = (
    "t cells chamber hold button offline command body found moves result game players zero gain noise ignored"
)
KEYS += (
    " unfinished previous next_steps preferences east west steps computer level brightness a1 name side move"
)
WORDS = st.sampled_from([*KEYS.split(), "undo", "red@a1", "gentle", "draw agreed", "hint", "east-left"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats(allow_nan=False, allow_infinity=False) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(WORDS, JSON, max_size=2), st.dictionaries(WORDS, JSON, max_size=2))
def test_arbitrary_json(header, line):
    assert_replayed_or_refused(json.dumps(json.loads(HEADER) | header).encode() + b'\n{"t": 1, "cells": {}}')
    assert_replayed_or_refused((SHORT + json.dumps({"t": 10} | line)).encode())
