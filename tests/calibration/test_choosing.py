"""What the page may choose is either refused with its reason, or saved and fit to play with."""

import pytest

from firmware_bridge.calibration.choosing import choose
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Game, Move, Platform, read_record, write_record
from firmware_bridge.settings.calibration import calibration_path, load_calibration
from firmware_bridge.settings.loading import load_settings
from firmware_bridge.wording import catalogues

CALIBRATION = """{"version": 1, "build": "pico",
 "signature": {"red": 101, "white": -101, "blue": 227, "green": -227, "gold": 445},
 "cells": {"a1": {"channel": 7, "pixel": 4}, "b1": {"channel": 3, "pixel": 0},
           "c1": {"channel": 1, "pixel": 2}}}
"""


@pytest.fixture
def settings(make_settings):
    settings = make_settings("pico", 'game.platform = "3x1"', "leds.count = 6")
    calibration_path(settings).write_text(CALIBRATION)
    return settings


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"game.platform": "2x2"}, "No code can be made"),
        ({"game.platform": "oo.o/o..o"}, "No code can be made"),
        ({"game.platform": "../.."}, "at least one cell"),
        ({"game.platform": "5x5"}, "wired for 16"),
        ({"game.east": "light blue white"}, "two colours"),
        ({"game.east": "red blue"}, "must differ"),
        ({"game.east": "red gold"}, "cannot be called gold"),
        ({"game.east": "red r2d2"}, "one lower-case word"),
        ({"game.east": "red \u0301a"}, "one lower-case word"),
        ({"game.east": "red a\U0001f600"}, "one lower-case word"),
        ({"leds.count": 4}, "take 5 pixels"),
    ],
)
@pytest.mark.parametrize("only_check", [True, False])
def test_what_could_not_be_played_is_refused_in_the_phone_s_language(settings, choices, said, only_check):
    with pytest.raises(BridgeError, match=said) as refusal:
        choose(settings, choices | {"only_check": only_check})
    assert said not in catalogues.language("de").say(refusal.value.message)
    assert load_settings(settings.path) == settings


def test_a_check_saves_nothing(settings, tmp_path):
    choose(settings, {"game.east": "rot weiss", "only_check": True})
    assert not (tmp_path / "data").exists()


def test_a_kit_refuses_a_cell_that_it_has_no_sensor_under(settings):
    settings.path.write_text(settings.path.read_text() + "[wiring]\na1 = [7, 4]\nb1 = [3, 0]\nc1 = [1, 2]")
    with pytest.raises(BridgeError, match="no sensor under a2"):
        choose(settings, {"game.platform": "3x2"})


@pytest.mark.parametrize("platform", ["3x1", "1x3", "o../.o./..o", "..o/.o./o.."])
def test_one_line_in_any_direction_is_room_for_a_code(platform):
    assert Platform.parse(platform).has_line


@pytest.mark.parametrize("colour", ["लाल", "น้ำเงิน", "சிவப்பு", "أَحْمَر", "Gru\u0308n", "ọ̀sàn", "İnci"])
def test_a_colour_with_combining_marks_is_saved_played_and_read_back(settings, colour):
    choose(settings, {"game.east": f"{colour} white"})
    chosen = load_settings(settings.path)
    assert load_calibration(chosen).signature[chosen.setup.east[0]] == 101
    game = Game.new(chosen.setup).play(Move.parse(f"{colour}@a1"))
    assert read_record(write_record(game)).moves == game.moves
