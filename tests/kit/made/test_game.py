"""The electronics are wired as the board's nets say. The program knows only the kit's settings file."""

import shutil
from dataclasses import replace
from functools import partial

import pytest
from msgspec import structs

from docs.figures.fields import KINDS, Trial
from firmware_bridge.settings.loading import load_settings
from firmware_bridge.sound import TUNES
from hw.interfaces import BUTTONS, ButtonChange
from hw.kit.measures import Measures
from tests.calibration.maker import Maker
from tests.calibration.test_whole_games import FIRST_CODE, GAME, Players, amber
from tests.emulator.pico import EmulatedPico
from tests.hw.mock_pico import MockPico
from tests.hw.rig import Rig
from tests.hw.test_sensors import read


def wired(carrier, settings, monkeypatch, electronics):
    buttons = {name.replace("-", "_"): pin for name, pin in carrier.button_pins().items()}
    copper = replace(
        settings,
        sensors=structs.replace(
            settings.sensors, select=carrier.select(), inputs=carrier.inputs(), enable=carrier.enable()
        ),
        leds=structs.replace(settings.leds, pin=carrier.led_pin()),
        chamber=structs.replace(settings.chamber, pin=carrier.chamber_pin()),
        buttons=type(settings.buttons)(**buttons),
    )
    magnets = Measures().magnets
    counts = [
        Trial(magnets.gap, 30).counts(carrier.all("DRV5055")[0].value, disc)
        for disc in magnets.discs.values()
    ]
    signature = {kind: pole * counts[size] for kind, size, pole in KINDS}
    code_banks = dict(
        zip((*settings.setup.east, *settings.setup.west, "gold"), signature.values(), strict=True)
    )
    signatures = [code_banks[kind] for kind in settings.setup.kinds]
    rig = Rig(copper, monkeypatch, signatures=signatures, electronics=electronics)
    rig.settings = settings
    rig.channel = carrier.channels()
    rig.pixel = {cell: place for place, cell in enumerate(carrier.chain())}
    rig.gain = {cell: 1 + (gain - 1) / 2 for cell, gain in rig.gain.items()}  # A DRV5055 is within 5%.
    rig.electronics.levels[:] = [0] * len(rig.electronics.levels)
    for cell, place in rig.place.items():
        rig.electronics.levels[rig.channel[cell]] = round(rig.magnets.zeros[place])
    return rig


def assert_each_button_is_heard(rig, sensors):
    read(rig, sensors, 0.2)
    for button in BUTTONS:
        rig.press(button)
        changes = [reading[1:] for reading in read(rig, sensors, 0.2) if isinstance(reading, ButtonChange)]
        assert changes == [(button, True), (button, False)]


def pitches_of(moves):
    """A code's tune comes before its turn's tick, and the ending takes the place of the last tick."""
    names = [name for move in moves for name in (("code", "move") if move.removals else ("move",))]
    return [hertz for name in (*names[:-1], "game_over") for hertz, _ in TUNES[name] if hertz]


def test_a_kit_is_calibrated_and_plays_a_whole_game_on_the_emulated_pico(make_kit, tmp_path, monkeypatch):
    kit = make_kit("5x5")
    shutil.copy(kit.folder / "settings.toml", tmp_path)
    settings = load_settings(tmp_path / "settings.toml")
    # Calibrating takes a minute at the table, which the quicker stand-in spares the emulator.
    with monkeypatch.context() as patch:
        rig = wired(kit.carrier, settings, patch, MockPico)
        try:
            maker = Maker(rig, patch)
            maker.calibrate()
            assert maker.acts < len(rig.channel), "it walked over the cells"
        finally:
            rig.stop()

    rig = wired(kit.carrier, settings, monkeypatch, partial(EmulatedPico, buzzer=kit.carrier.buzzer_pin()))
    try:
        sensors = rig.open_hardware().sensors
        assert_each_button_is_heard(rig, sensors)
        sensors.close()
        players, (turn, code) = Players(rig), FIRST_CODE
        players.play(0, 2)
        rig.press("undo")
        players.until(lambda: len(players.state["moves"]) == 1)
        rig.lift(GAME.moves[1].target)
        players.until(lambda: players.state["phase"] == "playing")
        players.play(1, turn)
        players.begin(turn)
        players.until(lambda: amber(rig.lit()) == code and set(rig.lit()) == set(players.state["lights"]))
        players.finish(turn)
        players.play(turn + 1)
        players.assert_east_has_won()
        players.wait(1.3)
        heard = [hertz for _, hertz, _ in rig.electronics.machine.notes()]
        played = [*GAME.moves[:2], *GAME.moves[1:]]
        assert heard == pytest.approx(pitches_of(played), rel=0.002)
    finally:
        rig.stop()


def test_every_sensor_and_button_of_the_largest_kit_is_read_on_the_emulated_pico(make_kit, monkeypatch):
    kit = make_kit("7x7")
    settings = load_settings(kit.folder / "settings.toml")
    rig = wired(kit.carrier, settings, monkeypatch, EmulatedPico)
    try:
        rig.stuck = {cell: 100 + 15 * n for n, cell in enumerate(rig.channel)}
        sensors = rig.open_hardware().sensors
        levels = read(rig, sensors, 0.2)[-1].values
        assert {cell: levels[channel] for cell, (channel, _) in settings.wiring.items()} == rig.stuck
        assert_each_button_is_heard(rig, sensors)
    finally:
        rig.stop()
