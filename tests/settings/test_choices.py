"""What the service may save without root, and how that sits with what root writes."""

import json

import pytest
from msgspec.structs import replace

from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.calibration import (
    calibration_path,
    keep_calibration,
    load_calibration,
    parse_calibration,
)
from firmware_bridge.settings.choices import save_choices, with_choices
from firmware_bridge.settings.loading import load_settings, load_settings_file, parse_settings
from firmware_bridge.settings.portable import check_board, export_board
from firmware_bridge.settings.template import settings_text
from tests.settings.test_calibration import VERSION_1

FILE = 'build = "pico"\ndata = "data"\ngame.platform = "2x1"\n'


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "settings.toml").write_text(FILE)
    return load_settings(tmp_path / "settings.toml")


def choose(settings, **choices):
    in_file = load_settings_file(settings.path)
    save_choices(in_file, with_choices(settings, {k.replace("_", "."): v for k, v in choices.items()}))


def test_a_choice_holds_until_root_edits_that_key(settings):
    choose(settings, game_east="Black, pink", game_steps="orthogonal")
    assert settings.path.read_text() == FILE
    assert load_settings(settings.path).setup.east == ("black", "pink")
    settings.path.write_text(FILE + 'game.east = "rot weiss"')
    setup = load_settings(settings.path).setup
    assert (setup.east, setup.steps) == (("rot", "weiss"), "orthogonal")


@pytest.mark.parametrize("key", ["build", "data", "web.open_table", "sensors.port", "leds.pin", "wiring.a1"])
def test_what_root_acts_on_cannot_be_chosen_or_slipped_into_the_file(settings, key):
    with pytest.raises(BridgeError, match="cannot be changed here"):
        with_choices(settings, {key: "1"})
    (settings.data / "board").mkdir(parents=True)
    saved = {"version": 1, "keys": {key: {"value": "1", "replaces": ""}}}
    (settings.data / "board" / "choices.json").write_text(json.dumps(saved))
    assert load_settings(settings.path) == settings


def test_a_larger_platform_never_brings_new_pins(settings):
    assert with_choices(settings, {"game.platform": "4x4", "leds.count": 16}).sensors == settings.sensors
    with pytest.raises(BridgeError, match="gives 16 sensors"):
        with_choices(settings, {"game.platform": "5x5", "leds.count": 25})


@pytest.mark.parametrize("value", ['x"\nweb.port = 1', None, {"a": 1}, "\ud800", float("nan"), ["red"]])
def test_an_odd_value_is_refused(settings, value):
    with pytest.raises(BridgeError):
        with_choices(settings, {"game.east": value})


def test_the_calibration_made_last_is_in_force(settings):
    calibration_path(settings).write_text(VERSION_1)
    keep_calibration(replace(load_calibration(settings), noise=11), settings)
    assert (load_calibration(settings).noise, calibration_path(settings).read_text()) == (11, VERSION_1)
    calibration_path(settings).write_text(VERSION_1.replace('"noise": 9', '"noise": 12'))
    assert load_calibration(settings).noise == 12


def test_renaming_colours_needs_no_calibration(settings):
    renamed = with_choices(settings, {"game.east": "rot white", "game.west": "blau green"})
    signature = parse_calibration(VERSION_1, renamed).signature
    assert signature == {"rot": 101, "white": -101, "blau": 227, "green": -227, "gold": 445}


def test_a_backup_brings_choices_and_calibration_but_nothing_that_root_acts_on(settings, tmp_path):
    (other := tmp_path / "other.toml").write_text(
        FILE + 'game.west = "navy lime"\nweb.open_table = true\nleds.pin = 20\nsensors.port = "/dev/tty9"'
    )
    source = load_settings(other)
    calibration_path(source).write_text(VERSION_1)
    check_board(settings, export_board(source)[0], any_calibration=False).save(settings.data)
    restored = load_settings(settings.path)
    assert (restored.setup.west, load_calibration(restored).signature["navy"]) == (("navy", "lime"), 227)
    assert (restored.web, restored.leds, restored.sensors) == (settings.web, settings.leds, settings.sensors)


def test_a_backup_of_another_build_is_refused_by_the_name_of_its_file(settings):
    with pytest.raises(BridgeError, match=r"calibration\.json: it is for the hall build"):
        check_board(
            settings, {"calibration.json": VERSION_1.replace("pico", "hall").encode()}, any_calibration=True
        )


def test_a_kit_s_wiring_is_read_and_written(settings):
    kit = parse_settings(FILE + "[Wiring]\nA1 = [7, 1]\nb1 = [3, 0]", settings.path)
    assert kit.wiring == {"a1": (7, 1), "b1": (3, 0)}
    assert parse_settings(settings_text(kit), settings.path) == kit


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", r"line 4: \[wiring\] has no line for b1"),
        ("b1 = [7, 0]", "line 6: a1 and b1 both have the channel 7"),
        ("b1 = [16, 0]", "line 6: wiring.b1 has the channel 16, but the last one is 15"),
        ("b1 = [0, 2]", "has the pixel 2"),
    ],
)
def test_wiring_that_cannot_be_is_refused(settings, line, said):
    with pytest.raises(BridgeError, match=said):
        parse_settings(f"{FILE}[wiring]\na1 = [7, 1]\n{line}", settings.path)
