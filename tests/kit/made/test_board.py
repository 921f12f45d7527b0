"""The board passes KiCad's check, is wired as its parts need, and is what the other files say it is."""

import csv
import math
import re
import shutil
import zipfile

import pytest

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.settings.loading import load_settings
from hw.kit.circuit import BUZZER_PIN
from tests.kit.made.carrier import ROOT, Carrier
from tests.kit.test_command import DEFAULT_KIT


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_kicad_finds_no_error_and_nothing_unconnected_at_a_cheap_fabricators_limits(carrier):
    clearance, track, drill = carrier.limits
    assert min(clearance, track) >= 0.1524
    assert drill >= 0.3
    assert not carrier.errors


@pytest.mark.parametrize(("fault", "finding"), [("open", "[unconnected_items]"), ("short", "[clearance]")])
def test_a_deliberate_fault_fails_the_check(tmp_path, fault, finding):
    shutil.copytree(DEFAULT_KIT, tmp_path / "kit")
    assert any(
        found.startswith(finding) for found in Carrier(tmp_path / "kit/carrier.kicad_pcb", fault).errors
    )


def test_the_committed_kit_is_the_generators_and_names_no_path(make_kit):
    made = make_kit("5x5").folder
    assert {path.name for path in made.iterdir()} == {path.name for path in DEFAULT_KIT.iterdir()}
    for path in made.iterdir():
        read = unpacked if path.suffix == ".zip" else lambda file: file.read_bytes()
        is_current = read(path) == read(DEFAULT_KIT / path.name)
        assert is_current, f"{path.name} is stale: run make kit"
        assert not re.search(f"/usr/|/tmp/|{re.escape(str(ROOT))}", str(read(path)))


def test_the_settings_say_what_the_copper_does(kit, carrier):
    settings, chain = load_settings(kit.folder / "settings.toml"), carrier.chain()
    copper = {cell: (channel, chain.index(cell)) for cell, channel in carrier.channels().items()}
    assert {cell: tuple(wired) for cell, wired in settings.wiring.items()} == copper
    keys = settings.sensors
    assert (keys.select, keys.inputs, keys.enable) == (carrier.select(), carrier.inputs(), carrier.enable())
    assert (settings.leds.pin, settings.leds.count) == (carrier.led_pin(), len(chain))
    assert settings.chamber.pin == carrier.chamber_pin()
    assert (settings.chamber.pin == "none") == (kit.hole == "none")
    assert build_of(settings).switches().buttons == carrier.button_pins()
    assert carrier.buzzer_pin() == BUZZER_PIN


def test_every_chip_has_its_own_supply_and_a_capacitor_near_it(carrier):
    pico, regulator = carrier.nets(carrier.one("Pico")), carrier.nets(carrier.one("MCP1826S"))
    assert (regulator["VI"], regulator["VO"], regulator["GND"]) == (
        pico["VBUS"],
        pico["ADC_VREF"],
        pico["AGND"],
    )
    centre, sleeve = (
        pad.net for number in "12" for pad in carrier.one("PJ-102").pads if pad.number == number
    )
    sensing, lighting = (regulator["VO"], regulator["GND"]), (carrier.across("2A", centre), sleeve)
    for value, pins, supply in (
        ("DRV5055", ("VCC", "GND"), sensing),
        ("CD74HC4067", ("VCC", "GND"), sensing),
        ("WS2812B", ("VDD", "VSS"), lighting),
        ("74AHCT1G125", ("VCC", "GND"), lighting),
        ("74AHCT1G125", ("VCC", "input inverted"), lighting),
    ):
        capacitors = [part for part in carrier.all("100nF") if {pad.net for pad in part.pads} == set(supply)]
        for chip in carrier.all(value):
            assert tuple(carrier.nets(chip)[pin] for pin in pins) == supply
            places = [pad.at for pad in chip.pads if pad.net == supply[0]]
            assert min(math.dist(capacitor.at, at) for capacitor in capacitors for at in places) < 6
    for value in ("SMAJ5.0A", "1000uF"):
        assert (
            tuple(pad.net for pad in sorted(carrier.one(value).pads, key=lambda pad: pad.number)) == lighting
        )
    assert all(all(carrier.nets(chip).values()) for chip in carrier.all("CD74HC4067"))


def test_multiplexers_that_share_an_input_are_off_until_the_pico_switches_one_on(carrier):
    chips = carrier.multiplexers()
    for nets in chips:
        if sum(other["COM"] == nets["COM"] for other in chips) == 1:
            assert nets["~{E}"] == nets["GND"]
        else:
            assert carrier.across("10k", nets["~{E}"]) == nets["VCC"]
        assert carrier.across("100k", nets["COM"]) == nets["GND"]
    assert len(set(carrier.enable())) == (2 if len(carrier.channels()) > 48 else 0)


def test_the_lights_current_has_no_way_through_the_sensors_supply_or_ground(carrier):
    lights, sensors = {"LED_5V", "LED_GND"}, {"3V3A", "GND", "VBUS", "3V3"}
    touched = ((part.value, {pad.net for pad in part.pads}) for part in carrier.parts)
    assert [value for value, nets in touched if nets & lights and nets & sensors] == ["0R"]


def test_the_pico_plugs_in_from_below_with_its_usb_socket_at_the_edge(carrier):
    pico = carrier.one("Pico")
    pins = {int(pad.number): complex(*pad.at) for pad in pico.pads}
    along, across = pins[20] - pins[1], pins[40] - pins[1]
    assert pico.below
    # Seen on its chips, a Pico's pins count against the clock. From above, one that hangs below is mirrored.
    assert across / along == pytest.approx(-17.78j / 48.26)
    assert pins[1].real < 8 < pins[20].real


def test_each_cell_is_named_on_the_silk_screen_with_its_input(carrier):
    channels = carrier.channels()
    printed = {(label.text, carrier.cell_at(label.at)) for label in carrier.texts}
    assert {(cell, cell) for cell in channels} <= printed
    assert {(f"M{n // 16 + 1}.C{n % 16}", cell) for cell, n in channels.items()} <= printed


def test_the_lists_hold_every_part_of_the_board_where_it_stands(kit, carrier):
    parts = {
        part.reference: part for part in carrier.parts if part.value not in ("M3", "Test point", "Fiducial")
    }
    listed = {reference for row in rows(kit.folder / "parts.csv") for reference in row["references"].split()}
    assert listed == set(parts)
    on_top = {reference: part for reference, part in parts.items() if not part.below}
    bill = rows(kit.folder / "assembly-parts.csv")
    values = {reference: row["Comment"] for row in bill for reference in row["Designator"].split(",")}
    assert values == {reference: part.value for reference, part in on_top.items()}
    for row in rows(kit.folder / "assembly-placement.csv"):
        part = on_top.pop(row["Designator"])
        place = [float(row[key].removesuffix("mm")) for key in ("Mid X", "Mid Y", "Rotation")]
        assert place == pytest.approx([*part.at, part.turn], abs=0.001)
    assert not on_top
    drawn = set(re.findall(r"\b[A-Z]+\d+\b", (kit.folder / "schematic.svg").read_text()))
    assert set(parts) <= drawn


def test_the_gerbers_and_drills_hold_the_boards_pads_and_holes(kit, carrier):
    files = unpacked(kit.folder / "gerbers.zip")
    # KiCad 6 gives the inner layers other endings than KiCad 9 does.
    assert " ".join(sorted(name.removeprefix("carrier-").partition(".")[0] for name in files)) == (
        "B_Cu B_Mask B_SilkS Edge_Cuts F_Cu F_Mask F_Paste F_SilkS In1_Cu In2_Cu NPTH PTH"
    )
    pads = [pad for part in carrier.parts for pad in part.pads if part.value != "Fiducial"]
    drilled = re.findall(r"(?m)^X([\d.]+)Y([\d.]+)$", files["carrier-PTH.drl"] + files["carrier-NPTH.drl"])
    holes = [pad.at for pad in pads if pad.drill] + [
        via.start for via in carrier.tracks if via.layer == "via"
    ]
    assert {(float(x), float(y)) for x, y in drilled} == {(round(x, 3), round(y, 3)) for x, y in holes}
    pasted = re.findall(r"(?m)^X(\d+)Y(\d+)D03", files["carrier-F_Paste.gtp"])
    assert {(int(x) / 1e6, int(y) / 1e6) for x, y in pasted} == {
        tuple(pad.at) for pad in pads if not pad.drill
    }
