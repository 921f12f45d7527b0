import re
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.builds.common.build import build_names, default_settings
from firmware_bridge.cli.main import main
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from firmware_bridge.rules import Platform, Setup
from firmware_bridge.settings.loading import load_settings, parse_settings, settings_path
from firmware_bridge.settings.schema import ButtonKeys, GameKeys, GeneralKeys
from firmware_bridge.settings.template import settings_text
from firmware_bridge.textfile import decode
from hw.interfaces import BUTTONS

BUILDS = build_names()
PATH = Path("/boards/settings.toml")
CLEAN = """\
build = "hall"

[game]
platform = "6x5"
east = "red white"

[leds]
order = "grbw"
brightness = 0.25

[buttons]
east_left = 5

[web]
open_table = true
host_names = ["maya-table.lan"]
"""


def refusal(text):
    with pytest.raises(BridgeError) as caught:
        parse_settings(text, PATH)
    return str(caught.value)


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)])


def test_the_values_are_read():
    settings = parse_settings(CLEAN, PATH)
    assert settings.setup == Setup(Platform(6, 5))
    assert (settings.leds.order, settings.leds.brightness, settings.leds.count) == ("grbw", 0.25, 30)
    assert settings.buttons == ButtonKeys(east_left=5)
    assert msgspec.structs.astuple(settings.web) == ("0.0.0.0", 8080, True, ("maya-table.lan",))
    assert settings.data is None
    assert [name.replace("_", "-") for name in ButtonKeys.__struct_fields__] == list(BUTTONS)


@pytest.mark.parametrize("build", BUILDS)
def test_what_init_writes_is_read_back_for_every_size_of_platform(build):
    sizes = [(x, y) for x in range(1, 10) for y in range(1, 10) if build != "pico" or x * y <= 64]
    for size in sizes:
        usual = default_settings(PATH, build, Setup(Platform(*size)))
        assert parse_settings(settings_text(usual), PATH) == usual


def test_init_writes_a_commented_file_and_never_overwrites(tmp_path):
    path = tmp_path / "new" / "board.toml"
    assert init("--build", "Pico", "--platform", "ooo/o.o/ooo", "--config", path).exit_code == 0
    assert load_settings(path).leds.count == 8
    assert "# The data line's GPIO number" in (written := path.read_text())
    again = init("--build", "hall", "--config", path)
    assert (again.exit_code, "exists" in again.stderr, path.read_text()) == (1, True, written)


def test_init_says_when_a_build_cannot_serve_so_many_cells(tmp_path):
    result = init("--build", "pico", "--platform", "9x8", "--config", tmp_path / "board.toml")
    assert result.exit_code == 1
    assert "up to 64 cells, and this platform has 72: choose the hall or the matrix build" in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_file_is_looked_for_in_order(tmp_path, monkeypatch):
    system = tmp_path / "etc" / "settings.toml"
    monkeypatch.setattr("firmware_bridge.settings.loading.SYSTEM_SETTINGS", system)
    monkeypatch.setattr("firmware_bridge.settings.loading.user_config_path", lambda name: tmp_path / name)
    monkeypatch.delenv("MAYA_BRIDGE_CONFIG", raising=False)
    with pytest.raises(BridgeError, match=r"maya-bridge/settings\.toml: there is no") as refusal:
        load_settings(None)
    assert "maya-bridge init" in in_terminal(str(refusal.value))
    init("--build", "hall", "--config", system)
    assert settings_path(None) == system
    monkeypatch.setenv("MAYA_BRIDGE_CONFIG", "named.toml")
    assert (settings_path(None), settings_path(PATH)) == (Path("named.toml"), PATH)


@pytest.mark.parametrize(
    ("build", "line", "said"),
    [
        ("pico", "leds.brightnes = 1", "no key 'leds.brightnes': did you mean brightness?"),
        ("pico", "sensors.rows = [1]", "no key 'sensors.rows': remove it, or use one of inputs, select"),
        ("pico", "[led]", "no table 'led': did you mean leds?"),
        ("pico", 'platform = "6x6"', "platform belongs under [game]"),
        ("pico", "version = 2", "version cannot be 2. This release reads version 1"),
        ("pico", "leds.brightness = 50", "leds.brightness cannot be 50. The most brightness, 0.01 to 1"),
        ("pico", "leds.gamma = nan", "leds.gamma cannot be nan"),
        ("pico", "leds.brightness = 0,5", "a point in decimals"),
        ("pico", "leds.order = grb", 'with text in "quotes"'),
        ("pico", "web.port = true", "web.port cannot be True"),
        ("pico", 'game.platform = "10x10"', "game.platform: a platform has 1 to 9 columns"),
        ("pico", 'game.platform = "9x8"', "serves up to 64 cells"),
        ("pico", 'game.east = "blue red"', "game.east: the four colours must differ"),
        ("pico", 'BUILD = "hall"', "'build' is given twice"),
        ("pico", 'build = "hall"', "is given twice"),
        (
            "pico",
            "chamber.pin = 16",
            "GPIO 16 is used by both leds.pin and chamber.pin: use a free pin (0, 1,",
        ),
        ("pico", "leds.pin = 17", "GPIO 17 is used by both"),
        ("pico", "sensors.select = [2, 3, 3, 5]", "GPIO 3 is used twice in sensors.select"),
        ("pico", "buttons.undo = 25", "buttons.undo has GPIO 25, which a Pico does not offer"),
        ("pico", "sensors.inputs = [26]", "sensors.inputs gives 16 sensors, but the platform has 25 cells"),
        ("pico", "sensors.settle_us = 400", "give 312 or less"),
        ("pico", "leds.count = 24", "each of the 25 cells needs a pixel"),
        ("pico", "leds.max_milliamps = 25", "give 45 or more"),
        (
            "hall",
            "leds.pin = 10",
            "leds.pin puts the LEDs on the MCP3008's SPI bus, which they cannot share: use 21",
        ),
        ("hall", "leds.pin = 4", "cannot drive NeoPixels on a Pi"),
        ("hall", "sensors.inputs = [1, 1]", "has an input twice"),
        ("hall", "buttons.undo = 7", "buttons.undo has GPIO 7, but the SPI bus takes 7 to 11"),
        ("matrix", "chamber.pin = 9", "the SPI bus takes 7 to 11"),
        ("matrix", "chamber.pin = 28", "which a Pi does not offer"),
        ("matrix", 'chamber = {pin = 2, active = "high"}', "fixed pull-up"),
        ("matrix", "leds.count = 161", "over the 160 pixels of one SPI transfer"),
        ("matrix", "sensors.columns = [22]", "gives 5 sensors"),
        ("pico", "wiring.a1 = [0]", "wiring.a1 must be [CHANNEL, PIXEL]"),
        ("pico", "wiring.z1 = [0, 0]", "'z1' is no cell"),
        ("matrix", "data = " + "[" * 9, "nest deeper than the limit of 8"),
        ("matrix", "# " + "x" * 999, "longer than the limit of 1,000 characters"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_the_remedy(build, line, said):
    message = refusal(f'build = "{build}"\n\n{line}\n')
    assert message.startswith("line 3: ")
    assert said in message


def test_a_key_in_a_table_has_its_line():
    assert refusal(CLEAN.replace("0.25", "2")).startswith("line 9: leds.brightness")
    assert refusal("").startswith("line 1: build is missing")


def test_a_file_that_notepad_has_renamed_is_pointed_out(tmp_path):
    (tmp_path / "settings.toml.txt").write_text(CLEAN)
    with pytest.raises(BridgeError, match=r"rename it to settings\.toml"):
        load_settings(tmp_path / "settings.toml")


def test_a_huge_file_is_refused(tmp_path):
    (path := tmp_path / "settings.toml").write_text(CLEAN + "\n" * 70_000)
    with pytest.raises(BridgeError, match="larger than the limit of 64 KiB"):
        load_settings(path)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\n\n  ").encode(),
        CLEAN.upper().encode(),
        CLEAN.title().encode(),
        re.sub(r'"(.*?)"', "\u201c\\1\u201d", CLEAN).encode("cp1252"),
        re.sub(r'"(.*?)"', "\u2018\\1\u2019", CLEAN).encode(),
        CLEAN.replace("6x5", "6 \u00d7 5").replace("-", "\u2013").encode(),
        CLEAN.replace("_", "\u2011").replace(" ", "\u00a0").encode(),
        CLEAN.replace("0.25", '"0.25"').replace("red white", "Red, White").encode(),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_it_gives_the_same_settings(saved):
    assert parse_settings(decode(saved), PATH) == parse_settings(CLEAN, PATH)


def test_paths_stay_as_typed_and_data_starts_beside_the_file(monkeypatch):
    monkeypatch.setenv("HOME", "/home/maker")
    settings = parse_settings(
        'build = "pico"\ndata = "Games \u2013 Ours"\nsensors.port = "/dev/ttyACM7"', PATH
    )
    assert (settings.data, settings.sensors.port) == (Path("/boards/Games \u2013 Ours"), "/dev/ttyACM7")
    assert parse_settings('build = "pico"\ndata = "~/games"', PATH).data == Path("/home/maker/games")


def test_the_manual_lists_every_key():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    keys = {*GeneralKeys.__struct_fields__, *(f"game.{name}" for name in GameKeys.__struct_fields__)}
    for build in BUILDS:
        usual = default_settings(PATH, build, Setup())
        for table in ("sensors", "leds", "chamber", "buttons", "sound", "web"):
            keys |= {f"{table}.{name}" for name in getattr(usual, table).__struct_fields__}
    first_columns = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    assert set(re.findall(r"`(.*?)`", first_columns)) == keys


LINES = {
    line for build in BUILDS for line in settings_text(default_settings(PATH, build, Setup())).split("\n")
}
KEYS = [
    f"{table}.{line.split()[0]}"
    for table in ("game", "sensors", "leds", "web")
    for line in LINES
    if " = " in line
]
values = st.recursive(
    st.integers(-2, 30).map(str)
    | st.floats().map(str)
    | st.text().map(lambda text: msgspec.json.encode(text).decode())
    | st.sampled_from(["true", "1979-05-27", "07:32:00", "{}", "{a = 1}", "9" * 400, '"none"', '"~x"']),
    lambda inner: st.lists(inner, max_size=5).map(lambda items: f"[{', '.join(items)}]"),
    max_leaves=6,
)
lines = st.sampled_from(sorted(LINES)) | st.builds(
    "{} = {}".format, st.sampled_from(["data", *sorted(KEYS)]), values
)
files = st.builds(
    lambda build, rest: "\n".join([f'build = "{build}"', *rest]).encode(),
    st.sampled_from(BUILDS),
    st.lists(lines, max_size=3),
)


@given(st.binary() | files | st.builds(bytes.__add__, files, st.binary()))
def test_arbitrary_bytes_give_settings_or_a_refusal_with_its_line(data):
    try:
        outcome = parse_settings(decode(data), PATH).build
    except BridgeError as error:
        outcome = error.line
    assert outcome in BUILDS or outcome >= 1
