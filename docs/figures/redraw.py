"""Writes the manual's figures and generated tables again: python -m docs.figures.redraw"""

import re
from collections.abc import Mapping
from pathlib import Path

from docs.figures.kit import exploded, sinking
from docs.figures.playing import buttons, turns
from docs.figures.section import section
from docs.figures.template import template
from docs.figures.wiring import diagram, pin_table
from firmware_bridge.builds.common.build import build_names
from firmware_bridge.rules import Platform

DOCS = Path(__file__).parents[1]


def drawn() -> dict[Path, str]:
    """Every file that is quick to make, with what it should hold."""
    images = {
        "template": template(Platform()),
        "cross-section": section(),
        "turns": turns(),
        "buttons": buttons(),
    }
    images |= {"kit-exploded": exploded(), "kit-section": sinking()}
    images |= {f"wiring-{build}": diagram(build) for build in build_names()}
    files = {DOCS / "images" / f"{name}.svg": svg for name, svg in images.items()}
    return files | _with_tables("wiring.md", {build: pin_table(build) for build in build_names()})


def _with_tables(page: str, tables: Mapping[str, str]) -> dict[Path, str]:
    text = (DOCS / page).read_text()
    for name, table in tables.items():
        mark = f"<!-- generated: {name} -->\n"
        text, count = re.subn(rf"{mark}(\|.*\n)*", f"{mark}{table}\n", text)
        assert count == 1, f"{page} has no place for {name}"
    return {DOCS / page: text}


if __name__ == "__main__":
    from docs.figures.magnets import kit_table, magnet_table
    from hw.kit.magnets import TABLE

    TABLE.write_text(kit_table())  # First, because the kit's pictures show its magnets.
    for path, content in (drawn() | _with_tables("building.md", {"magnets": magnet_table()})).items():
        path.write_text(content)
