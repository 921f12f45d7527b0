"""What every build's production driver must do, and then what is peculiar to the Pi's own pins."""

import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from gpiozero import PinUnknownPi

from firmware_bridge.message import in_terminal
from hw.errors import HardwareError
from hw.gpio import open_factory
from hw.interfaces import BUTTONS, ButtonChange, ChamberPulse, Levels, Offline

every_build = pytest.mark.parametrize("build", ["matrix", "hall", "pico"])


def read(rig, sensors, seconds):
    readings = []
    for _ in range(round(seconds * 100)):
        rig.tick()
        readings += sensors.poll(rig.now)
    return readings


def started(rig):
    sensors = rig.open_hardware().sensors
    first = read(rig, sensors, 0.2)
    assert {type(reading) for reading in first} == {Levels}
    assert first[-1].values == tuple(rig.electronics.levels)
    return sensors


@every_build
def test_each_cell_is_read_from_its_own_sensor(make_rig, build):
    rig = make_rig(build, spread=0)
    rig.save_true_calibration()
    board = rig.open_board()
    for cell in rig.place:
        rig.put("blue", cell)
        values = read(rig, board.sensors, 0.2)[-1].values
        moved = {
            c
            for c, n in board.wiring.channel.items()
            if abs(values[n] - board.profile.zero.get(c, 0)) > 20 * rig.linear
        }
        assert moved == {cell}
        rig.lift(cell)


@every_build
def test_a_still_board_reports_nothing(make_rig, build):
    rig = make_rig(build)
    sensors = started(rig)
    if rig.linear:
        rig.electronics.levels[rig.channel["a1"]] += 2
    assert read(rig, sensors, 4) == []


@every_build
@pytest.mark.parametrize("active", ["low", "high"])
def test_a_stone_that_passes_the_chamber_between_two_scans_counts_once(make_rig, build, active):
    rig = make_rig(build, f'chamber.active = "{active}"')
    sensors = started(rig)
    for _ in range(2):
        rig.sink()
        assert [type(reading) for reading in read(rig, sensors, 0.1)] == [ChamberPulse]


@every_build
def test_each_button_is_debounced_and_named(make_rig, build):
    rig = make_rig(build)
    sensors = started(rig)
    for name in BUTTONS:
        readings = []
        for down, seconds in [(1, 0.01), (0, 0.01), (1, 0.08), (0, 0.01), (1, 0.01), (0, 0.08)]:
            rig.electronics.button(name, down)
            readings += read(rig, sensors, seconds)
        assert [reading._replace(t=0) for reading in readings] == [
            ButtonChange(0, name, down=True),
            ButtonChange(0, name, down=False),
        ]


@every_build
def test_a_board_needs_no_chamber_sensor_and_no_leds(make_rig, build):
    rig = make_rig(build, 'chamber.pin = "none"', 'leds.pin = "none"')
    hardware = rig.open_hardware()
    assert (hardware.leds, hardware.led_problem) == (None, None)
    assert {type(reading) for reading in read(rig, hardware.sensors, 4)} == {Levels}


@pytest.mark.parametrize("row", ["low", "high"])
@pytest.mark.parametrize("column", ["low", "high"])
def test_a_matrix_of_either_polarity(make_rig, row, column):
    rig = make_rig("matrix", f'sensors.row_active = "{row}"', f'sensors.column_active = "{column}"')
    sensors = started(rig)
    for cell in ("a1", "b1", "a2"):
        rig.put("red", cell)
    values = read(rig, sensors, 0.2)[-1].values
    assert {n for n, value in enumerate(values) if value} == {
        rig.channel[cell] for cell in ("a1", "b1", "a2")
    }


def test_a_row_settles_before_it_is_read(make_rig, monkeypatch):
    rig = make_rig("matrix", "sensors.settle_us = 300")
    sensors, waits = started(rig), []
    monkeypatch.setattr(
        "hw.matrix.settle", lambda us: waits.append((us, [row.state for row in rig.electronics.rows]))
    )
    sensors.poll(1)
    assert waits == [(300, [row != selected for row in range(5)]) for selected in range(5)]


def test_the_mcp3008_is_read_bit_by_bit_as_its_datasheet_says(make_rig):
    rig = make_rig("hall", "sensors.inputs = [5, 2]", bit_level=True)
    rig.electronics.levels[:] = [33 * n for n in range(32)]
    assert rig.open_hardware().sensors.poll(0) == [Levels(0, tuple(33 * n for n in range(32)))]


@pytest.mark.parametrize("build", ["hall", "pico"])
def test_a_carrier_that_is_unplugged_is_offline_until_it_is_back(make_rig, build):
    rig = make_rig(build)
    sensors = started(rig)
    levels = rig.electronics.levels
    plugged_in, levels[:] = tuple(levels), [3] * len(levels)
    [offline] = read(rig, sensors, 2)
    assert "the platform is unplugged" in offline.reason
    levels[:] = plugged_in
    assert [reading.values for reading in read(rig, sensors, 0.1)] == [plugged_in]


def test_a_converter_that_comes_loose_is_offline_until_it_is_back(make_rig, monkeypatch):
    rig = make_rig("hall")
    sensors = started(rig)
    with monkeypatch.context() as patch:
        patch.setattr(rig.electronics, "convert", lambda _: 0x7FF)
        [offline] = read(rig, sensors, 0.1)
    assert isinstance(offline, Offline)
    assert "does not answer" in offline.reason
    assert [reading.values for reading in read(rig, sensors, 0.1)] == [tuple(rig.electronics.levels)]


def test_spi_that_is_switched_off_is_refused_and_not_done_in_software(make_rig, monkeypatch, bare_computer):
    rig = make_rig("hall", bit_level=True)
    software = rig.electronics._get_spi_class(shared=False, hardware=False)

    def no_device(**pins):
        raise OSError("can not open SPI device")

    monkeypatch.setattr(
        rig.electronics, "_get_spi_class", lambda shared, hardware: no_device if hardware else software
    )
    with pytest.raises(HardwareError, match="SPI port is switched off") as refusal:
        rig.open_hardware()
    assert "raspi-config nonint do_spi 0" in in_terminal(str(refusal.value))
    assert not any(rig.electronics._reservations.values())


def test_pins_that_another_program_holds_are_refused_with_the_remedy(make_rig):
    rig = make_rig("matrix")
    first = rig.open_hardware()
    with pytest.raises(HardwareError, match="Stop the other program") as refusal:
        rig.open_hardware()
    assert "systemctl stop maya-bridge" in in_terminal(str(refusal.value))
    first.close()
    started(rig)


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (PinUnknownPi("unable to locate Pi revision"), "no Raspberry Pi that gpiozero knows"),
        (Exception("'GPIO busy'"), "Stop the other program"),
        (OSError(16, "Device or resource busy"), "Stop the other program"),
        (Exception("'bad GPIO number'"), "sensors.gpio_chip"),
    ],
)
def test_only_a_pin_that_is_busy_is_blamed_on_the_service(make_rig, monkeypatch, error, remedy):
    def refuse(*_):
        raise error

    rig = make_rig("matrix")
    monkeypatch.setattr(rig.electronics, "reserve_pins", refuse)
    with pytest.raises(HardwareError, match=remedy):
        rig.open_hardware()


def test_a_missing_lgpio_is_named_and_no_other_factory_is_tried(bare_computer, monkeypatch):
    (bare_computer / "gpiochip0").touch()
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(HardwareError, match=r"lgpio.*installer") as refusal:
        open_factory(None)
    assert "[pi]" in in_terminal(str(refusal.value))


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d517c00", 12: None, 15: "pinctrl-rp1"}, 15),
        ({0: "something else"}, None),
    ],
)
def test_the_gpio_chip_is_chosen_by_its_label(bare_computer, monkeypatch, labels, chosen):
    def chip_info(chip, request, room):
        assert (request, len(room)) == (2 << 30 | 68 << 16 | 0xB4 << 8 | 1, 68), "GPIO_GET_CHIPINFO_IOCTL"
        if not (label := labels[int(chip.read())]):
            raise PermissionError
        return struct.pack("32s32sI", b"gpiochip", label.encode(), 54)

    for number in labels:
        (bare_computer / f"gpiochip{number}").write_text(str(number))
    (bare_computer / "gpiochip10").symlink_to(f"gpiochip{max(labels)}")
    monkeypatch.setattr("fcntl.ioctl", chip_info)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=lambda chip: chip))
    assert (open_factory(None), open_factory(7)) == (chosen, 7)


def test_lgpio_is_imported_in_a_writable_directory_of_its_own(bare_computer, monkeypatch):
    """It opens a pipe there, and so works in a shell but fails in a service's read-only directory."""

    class Importing:
        @property
        def LGPIOFactory(self):  # noqa: N802
            Path(".lgd-nfy0").touch()
            return lambda chip: f"chip {chip}"

    (bare_computer / "gpiochip0").touch()
    monkeypatch.chdir(bare_computer)
    monkeypatch.delenv("LG_WD", raising=False)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", Importing())
    assert open_factory(4) == "chip 4"
    assert [path.name for path in Path.cwd().iterdir()] == ["gpiochip0"]
