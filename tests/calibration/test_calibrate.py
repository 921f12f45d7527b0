"""`calibrate`, followed by a simulated maker."""

from dataclasses import replace

import click
import pytest

from firmware_bridge.calibration.margins import Margins
from firmware_bridge.calibration.progress import CalibrationFiles, Progress, Sensor
from firmware_bridge.cli.main import main
from firmware_bridge.settings.calibration import calibration_path, load_calibration
from firmware_bridge.settings.template import settings_text
from firmware_bridge.simulation.magnets import KIT
from tests.calibration.maker import Maker
from tests.hw.rig import Rig

SMALL = 'game.platform = "3x2"'
MEDIUM = 'game.platform = "4x3"'


def assert_recovered(rig):
    calibration = load_calibration(rig.settings)
    assert {cell: known.channel for cell, known in calibration.cells.items()} == rig.channel
    assert {cell: known.pixel for cell, known in calibration.cells.items()} == rig.pixel
    if rig.linear:
        profile = calibration.profile()
        for cell, place in rig.place.items():
            assert profile.zero[cell] == pytest.approx(rig.magnets.zeros[place], abs=3)
            for kind, signature in rig.signature.items():
                truth = rig.gain[cell] * signature
                assert profile.gain[cell] * profile.signature[kind] == pytest.approx(truth, rel=0.12)


def snake(rig, stride=1):
    """Lays the strip as makers do, here from the far right corner and along the columns."""
    columns = list(zip(*rig.settings.setup.platform.grid, strict=True))[::-1]
    chain = [cell for n, column in enumerate(columns) for cell in column[:: (-1) ** n] if cell]
    rig.pixel = {cell: n * stride for n, cell in enumerate(chain)}
    return chain


def gives_up(maker):
    with pytest.raises(click.ClickException, match="not finished"):
        maker.calibrate()
    assert not calibration_path(maker.rig.settings).exists()


def keys(news):
    return [message["key"] for message in news if message["key"] != "calibrate.make_room"]


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def maker(make_rig, monkeypatch):
    def make(*lines, build="hall", **options):
        rig = make_rig(build, *lines, **{"spread": 0.04} | options)
        rig.chain = snake(rig)
        return Maker(rig, monkeypatch)

    return make


@pytest.mark.parametrize("build", ["matrix", "hall", "pico"])
def test_shuffled_sensors_under_a_snaking_strip_take_45_acts(maker, build):
    maker = maker(build=build)
    screen = maker.calibrate()
    assert_recovered(maker.rig)
    assert (maker.acts, maker.news) == (45, [])
    assert ("margin to the next" in screen) == maker.rig.linear
    maker.rig.tick()
    assert not maker.rig.lit()


def test_leds_in_no_order_with_skipped_pixels_and_odd_sensors_are_learnt_too(make_rig, monkeypatch):
    rig = make_rig("hall", MEDIUM, "leds.count = 15", spread=0.04)
    rig.gain |= {"b2": -1.0, "c3": 0.68}  # One sensor is upside down, and one too deep.
    Maker(rig, monkeypatch).calibrate()
    assert_recovered(rig)


def test_a_strip_with_every_second_pixel_under_a_cell_costs_two_acts_more(maker):
    maker = maker("leds.count = 49")
    snake(maker.rig, stride=2)
    maker.calibrate()
    assert_recovered(maker.rig)
    assert maker.acts == 47


def test_a_kit_takes_only_the_empty_platform_and_the_stones(make_settings, monkeypatch):
    settings = make_settings("hall")
    rig = Rig(settings, monkeypatch, signatures=KIT.signatures, spread=0.04)
    try:
        rig.gain = dict.fromkeys(rig.gain, 1)
        wiring = {cell: (rig.channel[cell], rig.pixel[cell]) for cell in rig.channel}
        settings.path.write_text(settings_text(replace(settings, wiring=wiring)))
        (maker := Maker(rig, monkeypatch)).calibrate()
    finally:
        rig.stop()
    assert_recovered(rig)
    assert maker.acts == 1 + 15


@pytest.mark.parametrize("ahead", [1, 3])
def test_a_stone_on_the_wrong_cell_is_put_right_when_that_cell_s_turn_comes(maker, ahead):
    maker = maker(MEDIUM)
    meant, taken = maker.rig.chain[5], maker.rig.chain[5 + ahead]
    maker.slips = {meant: lambda: maker.move(taken)}
    maker.calibrate()
    assert maker.told("taken") == [{"cell": taken, "owner": meant}]
    assert_recovered(maker.rig)


@pytest.mark.parametrize("other", ["red", "green", "gold"])
def test_a_stone_changed_half_way_is_named_and_no_sensor_is_blamed(maker, other):
    maker = maker(MEDIUM)

    def change():
        maker.stone = other
        return maker.move(maker.rig.chain[6])

    maker.slips = {maker.rig.chain[6]: change}
    maker.calibrate()
    assert keys(maker.news) == ["calibrate.stone_changed"]
    assert_recovered(maker.rig)


@pytest.mark.parametrize(
    ("kind", "other", "said"), [("blue", "green", "other_colour"), ("green", "blue", "reads_like")]
)
def test_a_stone_of_another_colour_is_to_be_swapped_and_its_magnet_left_alone(maker, kind, other, said):
    maker = maker(SMALL)
    maker.mixed_up = {kind: other}
    maker.calibrate()
    assert keys(maker.news) == [f"calibrate.{said}"]
    assert_recovered(maker.rig)


def test_a_magnet_is_blamed_once_the_maker_vouches_for_the_colour(maker):
    maker = maker(MEDIUM)
    maker.odd_stones = {"red": "white"}
    maker.calibrate()
    [told] = maker.told("stones.upside_down")
    assert (told["stone"], told["reads"][0], told["usual"][0]) == ("red", "-", "+")


@pytest.mark.parametrize(("platform", "bit"), [("5x5", 0), ("5x5", 3), ("2x2", 1)])
def test_an_open_select_wire_is_named_and_nothing_else(maker, platform, bit):
    maker = maker(f'game.platform = "{platform}"')
    rig, sound = maker.rig, maker.rig.electronics.levels
    rig.channel = {cell: n for n, cell in enumerate(rig.chain)}
    sound[:] = [0] * len(sound)
    rig.magnets.shift(rig.now, [0] * len(rig.chain))

    class Open(list):
        def __getitem__(self, channel):
            return super().__getitem__(channel & ~(1 << bit))

    def mend():
        rig.electronics.levels = list(iter(rig.electronics.levels))
        return "again"

    rig.electronics.levels, maker.mend = Open(sound), mend
    maker.calibrate()
    pin = rig.settings.sensors.select[bit]
    assert maker.news[0] == {"key": "rest.open_select", "params": {"wires": [f"S{bit} (GPIO{pin})"]}}
    assert not keys(maker.news[1:])
    assert_recovered(rig)


def test_progress_outlasts_an_interruption(maker):
    maker = maker(MEDIUM)
    maker.slips = {maker.rig.chain[8]: interrupt}
    with pytest.raises(click.Abort):
        maker.calibrate()
    maker.acts = 0
    maker.calibrate()
    assert_recovered(maker.rig)
    assert maker.acts == 4 + 14 + 1 + 2  # Cells, stones, making room among them, and the chamber.
    assert [path.name for path in maker.rig.settings.path.parent.glob("*.json")] == [
        "settings.calibration.json"
    ]


@pytest.mark.parametrize("saved", [b"", b"\xff{", b'{"build": "hall", "kinds": [], "unit": "x"}'])
def test_damaged_progress_is_no_progress(make_settings, saved):
    files = CalibrationFiles.beside(make_settings("hall", SMALL))
    files.path.write_bytes(saved)
    assert files.load() is None


def test_progress_keeps_what_still_holds_after_the_settings_have_changed(make_settings):
    settings = make_settings("hall", SMALL)
    sensors = {"a1": Sensor(3, 220), "c2": Sensor(4, 230)}
    CalibrationFiles.beside(settings).note(
        Progress(build="hall", kinds=settings.setup.kinds, sensors=sensors, stones={"red": {"a1": 99}})
    )
    kept = CalibrationFiles.beside(
        make_settings("hall", 'game.platform = "2x2"', 'game.east = "rot white"')
    ).load()
    assert (list(kept.sensors), kept.stones) == (["a1"], {"rot": {"a1": 99}})


@pytest.mark.parametrize(("part", "acts"), [("zeros", 1), ("b2", 2), ("red", 7), ("lights", 13)])
def test_one_part_is_redone_alone(maker, part, acts):
    maker = maker(MEDIUM)
    rig = maker.rig
    rig.save_true_calibration()
    if part == "b2":
        spare = min(set(range(16)) - set(rig.channel.values()))
        rig.electronics.levels[rig.channel["b2"]], rig.channel["b2"], rig.gain["b2"] = 0, spare, 1.25
    elif part == "red":
        rig.signature["red"] = 85
    elif part == "lights":
        rig.pixel = dict(zip(rig.pixel, reversed(rig.pixel.values()), strict=True))
    rig.magnets.zeros[:] = [zero + 15 for zero in rig.magnets.zeros]
    rig.magnets.shift(rig.now, [0] * 12)
    maker.calibrate("--redo", part)
    assert_recovered(rig)
    assert maker.acts == acts


def test_kinds_that_overlap_are_refused_with_the_magnet_to_change(maker):
    maker = maker(MEDIUM, signatures=(101, -101, 227, -227, 300), spread=0)
    gives_up(maker)
    [told] = maker.told("stones.overlap")
    assert (told["stones"], told["cure"]["key"]) == (["blue", "gold"], "stones.stronger")


@pytest.mark.parametrize(
    ("build", "level", "said"),
    [
        ("hall", 512, "calibrate.silent"),
        ("hall", 1023, "rest.at_supply"),
        ("matrix", 0, "calibrate.silent"),
        ("matrix", 1, "rest.closed"),
    ],
)
def test_a_dead_sensor_is_named_and_only_it_is_tried_again(maker, build, level, said):
    maker = maker(SMALL, build=build)
    maker.rig.stuck["b2"] = level

    def mend():
        maker.rig.stuck.clear()
        maker.rig.electronics.levels[maker.rig.channel["b2"]] = maker.rig.magnets.zeros[maker.rig.place["b2"]]
        maker.acts = 0
        return "again"

    maker.mend = mend
    maker.calibrate()
    [told] = maker.told(said)
    assert told.get("cells", ["b2"]) == ["b2"]
    assert_recovered(maker.rig)


def test_a_sensor_far_too_deep_is_refused(maker):
    maker = maker(SMALL)
    maker.rig.gain["a2"] = 0.4
    gives_up(maker)
    [told] = maker.told("odd_gain")
    assert [cell[:2] for cell in told["cells"]] == ["a2"]


def test_a_dark_cell_and_a_missed_stone_are_warnings(maker):
    maker = maker(SMALL)
    maker.too_weak_for_the_chamber = ("white",)
    del maker.rig.pixel["b1"]
    assert maker.calibrate().count("Warning: ") == 2
    assert maker.told("no_light")[0]["cause"]["params"] == {"cells": ["b1"]}
    assert maker.told("chamber_missed") == [{"stones": ["white"]}]
    assert sorted(maker.rig.open_board().wiring.pixel.values()) == list(range(6))


def test_without_a_keyboard_it_says_so(make_rig, monkeypatch, tmp_path):
    rig = make_rig("matrix")
    (tmp_path / "nothing").touch()
    with (tmp_path / "nothing").open() as ended:
        monkeypatch.setattr("sys.stdin", ended)
        with pytest.raises(click.ClickException, match="needs a keyboard"):
            main.main(["calibrate", "--config", str(rig.settings.path)], standalone_mode=False)


@pytest.mark.parametrize(
    ("signatures", "advice"),
    [
        ((101, -101, 227, -227, 445), []),
        ((101, 103, 227, -227, 445), [("stones.turn_over", "white")]),
        ((101, -101, 330, -330, 450), [("stones.weaker", "blue")]),
        ((46, -70, 120, -140, 250), [("stones.faint", "red")]),
    ],
)
def test_the_advice_fits_the_fault(signatures, advice):
    kinds = zip(("red", "white", "blue", "green", "gold"), signatures, strict=True)
    objections = Margins({kind: {"a1": level} for kind, level in kinds}, noise=8, least_gain=1).objections()
    cures = [objection.message.params.get("cure", objection.message) for objection in objections]
    assert [(cure.key, cure.params["stone"]) for cure in cures] == advice
