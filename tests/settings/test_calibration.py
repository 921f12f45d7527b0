import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Platform, Setup
from firmware_bridge.settings.calibration import (
    calibration_path,
    load_calibration,
    parse_calibration,
    save_calibration,
)
from firmware_bridge.settings.loading import parse_settings
from firmware_bridge.textfile import decode

SETTINGS = parse_settings('build = "pico"\ngame.platform = "2x1"', Path("settings.toml"))
VERSION_1 = """\
{"version": 1, "build": "pico", "noise": 9,
 "signature": {"red": 101, "white": -101, "blue": 227, "green": -227, "gold": 445},
 "cells": {"a1": {"channel": 7, "pixel": 1, "zero": 509.5, "gain": 1.04},
           "b1": {"channel": 3, "pixel": 0, "zero": 521, "gain": -0.96}}}
"""


def test_a_version_1_file_gives_its_profile():
    profile = parse_calibration(VERSION_1, SETTINGS).profile()
    assert (profile.kind, profile.noise, profile.signature["green"]) == ("linear", 9, -227)
    assert (profile.zero, profile.gain) == ({"a1": 509.5, "b1": 521}, {"a1": 1.04, "b1": -0.96})


def test_a_part_of_the_platform_and_other_sides_need_no_new_calibration():
    setup = Setup(Platform(1, 1), east=("green", "red"), west=("white", "blue"))
    assert list(parse_calibration(VERSION_1, replace(SETTINGS, setup=setup)).cells) == ["a1"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version": 1, "build": "pico"', '"version": 2', "reads version 1, not 2"),
        ("pico", "hall", "for the hall build"),
        ('"b1"', '"c1"', "does not know the cell b1"),
        ('"channel": 7', '"channel": 3', "the same sensor or pixel"),
        ('"channel": 7', '"channel": 16', "more sensors"),
        ('"pixel": 1', '"pixel": 2', "more pixels"),
        ('"gold"', '"black"', "not for the settings' stones"),
        ("1.04", "0", "nearly 0"),
        ("1.04", "1,04", "line 3: the calibration is damaged"),
        ("521", '"high"', "damaged"),
        ('"noise"', '"deep": ' + "[" * 30_000, "damaged"),
    ],
    ids=range(11),
)
def test_a_calibration_that_does_not_fit_is_refused(old, new, said):
    with pytest.raises(BridgeError, match=f"{said}.*calibrate the board again"):
        parse_calibration(VERSION_1.replace(old, new), SETTINGS)


def test_a_matrix_without_calibration_has_the_usual_order(make_settings):
    cells = load_calibration(make_settings("matrix", 'game.platform = "ooo/o.o/ooo"')).cells
    assert [cells[cell].channel for cell in ("a1", "c1", "c2", "a3")] == [0, 2, 5, 6]
    assert " ".join(sorted(cells, key=lambda cell: cells[cell].pixel)) == "a1 b1 c1 c2 a2 a3 b3 c3"


def test_a_failed_save_leaves_the_old_calibration(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    settings = replace(SETTINGS, path=tmp_path / "settings.toml")
    save_calibration(old := parse_calibration(VERSION_1, settings), settings)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(BridgeError, match="No space left"):
        save_calibration(parse_calibration(VERSION_1.replace("101", "99"), settings), settings)
    assert load_calibration(settings) == old
    assert list(tmp_path.iterdir()) == [calibration_path(settings)]


anything = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["", "pico", "matrix"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["a1", "channel", "pixel", "red"]), inner)
    ),
    max_leaves=5,
)
places = st.integers(0, len(VERSION_1))
changed = st.builds(
    lambda key, value: json.dumps(json.loads(VERSION_1) | {key: value}).encode(),
    st.sampled_from(sorted(json.loads(VERSION_1))),
    anything,
)
spliced = st.builds(
    lambda at, data: VERSION_1[:at].encode() + data + VERSION_1[at + 1 :].encode(), places, st.binary()
)


@given(st.binary() | changed | spliced)
def test_arbitrary_bytes_give_a_calibration_or_a_refusal(data):
    try:
        outcome = " ".join(parse_calibration(decode(data), SETTINGS).profile().zero)
    except BridgeError as error:
        outcome = error.cause
    assert outcome in ("a1 b1", "this is not a text file") or "calibrate the board again" in outcome


@pytest.mark.parametrize(
    "saved",
    [
        VERSION_1.replace("\n", "\r\n").encode("utf-16"),
        VERSION_1.encode("utf-8-sig"),
        VERSION_1.replace("pico", "Pico").replace(": 7,", ": 7.0,").replace(": 1,", ': "1",').encode(),
        json.dumps(json.loads(VERSION_1), sort_keys=True, indent=4).encode(),
    ],
    ids=range(4),
)
def test_a_file_as_other_programs_save_it_gives_the_same_calibration(saved):
    assert parse_calibration(decode(saved), SETTINGS) == parse_calibration(VERSION_1, SETTINGS)


def test_several_renamed_colours_are_never_matched_by_guess():
    german = replace(SETTINGS, setup=Setup(Platform(2, 1), ("rot", "weiss"), ("blau", "gruen")))
    assert parse_calibration(VERSION_1, german).signature["blau"] == 227
    with pytest.raises(BridgeError, match="not for the settings' stones"):
        parse_calibration(json.dumps(json.loads(VERSION_1), sort_keys=True), german)
