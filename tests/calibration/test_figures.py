"""The build guide says what the program does."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from docs.figures.redraw import DOCS, drawn
from firmware_bridge.builds.common.build import build_names, build_of, default_settings
from firmware_bridge.rules import Setup


def test_the_figures_and_pin_tables_are_current():
    stale = [path.name for path, content in drawn().items() if path.read_text() != content]
    assert not stale, "run python -m docs.figures.redraw"


@pytest.mark.parametrize("build", build_names())
def test_the_pin_table_and_the_diagram_have_the_default_settings_pins(build):
    used = build_of(default_settings(Path(), build, Setup())).pins_in_use()
    table = (DOCS / "wiring.md").read_text().split(f"\n## {build}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| GP(?:IO)?(\d+) \|.*\| `(.*)` \|$", table, re.MULTILINE)
    assert [(key, int(pin)) for pin, key in rows] == used
    labelled = re.findall(r">GP(?:IO)?(\d+) \(", (DOCS / "images" / f"wiring-{build}.svg").read_text())
    spi = [8, 9, 10, 11] if build == "hall" else []
    assert sorted(map(int, labelled)) == sorted([pin for _, pin in used] + spi)


@pytest.mark.parametrize(("options", "right"), [([], 1), (["--from-below"], -1)])
def test_the_template_is_true_to_scale_with_nothing_installed(options, right):
    command = [
        sys.executable,
        "-S",
        "-m",
        "docs.figures.template",
        "--platform",
        "ooo/o.o",
        "--pitch",
        "27.5",
    ]
    done = subprocess.run([*command, *options], cwd=DOCS.parent, capture_output=True, check=True)
    svg = ElementTree.fromstring(done.stdout)
    assert svg.get("viewBox") == f"0 0 {svg.get('width')} {svg.get('height')}".replace("mm", "")
    assert svg.get("width").endswith("mm")
    centres = {
        dot.get("id"): complex(float(dot.get("cx")), float(dot.get("cy"))) for dot in svg if dot.get("id")
    }
    from_a1 = {cell: (centre - centres["a1"]) / 27.5 for cell, centre in centres.items()}
    assert from_a1 == {"a1": 0, "c1": 2 * right, "a2": -1j, "b2": right - 1j, "c2": 2 * right - 1j}
