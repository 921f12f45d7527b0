"""The command's refusals, and the files that need no KiCad."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest

from firmware_bridge.rules import Platform
from firmware_bridge.settings.loading import load_settings
from hw.kit.__main__ import main
from hw.kit.circuit import Circuit
from hw.kit.files import plain_files
from hw.kit.layout import Layout
from hw.kit.magnets import table
from hw.kit.measures import Measures
from hw.kit.sheets import deck

ROOT = Path(__file__).parents[2]
DEFAULT_KIT = ROOT / "hw/kit/5x5"


def refusal(*arguments):
    command = [sys.executable, "-S", "-m", "hw.kit", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--platform 8x7", "2 to 49 cells, and this platform has 56"),
        ("--platform ../..", "this platform has 0"),
        ("--platform ooo/oo", "no platform"),
        ("--pitch 18", "pitch must be 24 to 50 mm, not 18"),
        ("--pitch nan", "pitch must be"),
        ("--stone 25", "a pitch of 33 mm or more"),
        ("--stone-height 0", "height must be"),
        ("--gap 3", "choose one of 6, 6.5"),
        ("--pitch 24 --stone 14 --gap 10", "at a gap of 10 mm and this pitch"),
        ("--hole c3", "in the way of c3"),
        ("--hole 80,0", "in the way of e3"),
        ("--hole under", "no place for the hole"),
        ("--hole 900,0", "the most is 400 mm"),
    ],
)
def test_what_cannot_be_made_is_refused_with_the_cause_and_nothing_is_written(tmp_path, options, cause):
    said = refusal(tmp_path / "kit", *options.split())
    assert cause in said
    assert "its pitch need not be that platform's" in said
    assert not list(tmp_path.iterdir())


def test_without_kicad_nothing_is_written(tmp_path):
    assert "this Python has no KiCad" in refusal(tmp_path / "kit")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "warned"),
    [([], ""), (["--stone=12"], "may slide"), (["--stone-height=4", "--gap=7"], "may lift")],
)
def test_the_forces_are_stated_and_strong_ones_warned_of(tmp_path, monkeypatch, capsys, options, warned):
    monkeypatch.setattr("hw.kit.__main__.board_files", lambda circuit: {})
    monkeypatch.setattr("sys.argv", ["kit", str(tmp_path), *options])
    main()
    said = capsys.readouterr()
    assert re.search(r"up to \d+\.\d g if they touch, and \d+\.\d g if stacked", said.out)
    assert warned in said.err
    assert bool(said.err) == bool(warned)


def test_every_column_and_row_has_a_name_to_engrave():
    for platform in ("9x2", "2x9"):
        assert deck(Layout(Measures(platform))).strokes


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "settings.toml").write_text("mine")
    assert "--replace" in refusal(tmp_path)
    assert (tmp_path / "settings.toml").read_text() == "mine"


def test_the_committed_files_are_the_generators():
    made = plain_files(Circuit(Layout(Measures())))
    stale = [name for name, content in made.items() if (DEFAULT_KIT / name).read_bytes() != content]
    assert not stale, "run make kit"


@pytest.mark.parametrize("platform", ["5x5", " 6 X 4", "oooo/o.oo/ooo.", "2x1", "8x6", "7x7"])
def test_the_daemon_reads_the_kits_settings_and_sees_the_same_platform(tmp_path, platform):
    circuit = Circuit(Layout(Measures(platform)))
    (tmp_path / "settings.toml").write_bytes(plain_files(circuit)["settings.toml"])
    settings = load_settings(tmp_path / "settings.toml")
    assert settings.setup.platform == Platform.parse(platform)
    assert list(settings.wiring) == circuit.cells == list(settings.setup.platform.cells)


@pytest.mark.parametrize("gap", sorted({row.gap for row in table()}))
def test_every_gap_is_made_of_stock_sheets_and_a_printable_floor(gap):
    measures = Measures(gap=gap)
    assert {measures.deck, measures.spacer} <= {3, 4, 5, 6}
    assert 0.6 <= measures.shoe_floor <= 1.2


def test_every_row_of_the_parts_list_can_be_ordered_or_made():
    rows = list(csv.DictReader((DEFAULT_KIT / "parts.csv").read_text().splitlines()))
    assert all(int(row["quantity"]) > 0 and row["maker"] and row["part_number"] for row in rows)
    made = {row["part_number"] for row in rows if row["maker"] == "made"}
    assert made == {path.name for path in DEFAULT_KIT.iterdir() if path.suffix in (".zip", ".dxf", ".stl")}
    assert sum(int(row["quantity"]) for row in rows if row["maker"] == "supermagnete") == 36


def test_jlcpcbs_placement_differs_only_in_how_the_chips_are_turned():
    plain, turned = (
        csv.reader((DEFAULT_KIT / f"assembly-placement{service}.csv").read_text().splitlines())
        for service in ("", "-jlcpcb")
    )
    changed = {ours[0]: theirs[-1] for ours, theirs in zip(plain, turned, strict=True) if ours != theirs}
    assert changed == {"U1": "0", "U2": "0", "U4": "180"} | {f"U{n}": "270" for n in (5, *range(101, 126))}
