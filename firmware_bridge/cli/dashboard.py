"""The screen of `monitor`: a grid of raw readings, and what the test of the LEDs should show."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from firmware_bridge.cli.board_access import text_of
from firmware_bridge.message import in_terminal
from firmware_bridge.rules import Platform
from firmware_bridge.rules.platform import COLUMNS

_ROWS_WITH_LINES = 5

Sensor = Mapping[str, Any]


def dashboard(workshop: Mapping[str, Any], platform: Platform, *, linear: bool) -> Group:
    sensors, calibrated = workshop["sensors"], workshop["calibrated"]
    if not sensors:
        grid: Table | Text = Text(workshop["offline"]["text"] if workshop["offline"] else "Waiting.", "red")
    elif calibrated:
        grid = _by_cell({sensor["cell"]: sensor for sensor in sensors}, platform, linear)
    else:
        grid = _by_channel(sensors, workshop["across"], linear)
    pressed = ", ".join(workshop["pressed"]) or "none"
    # The grid comes last, since a small terminal cuts the screen's end off.
    return Group(
        Text(in_terminal(text_of(workshop["lights"])) if workshop["lights"] else ""),
        Text(f"Chamber: {workshop['pulses']} counted    Buttons down: {pressed}    Ctrl+C ends."),
        Text(_heading(calibrated, linear), "bold"),
        grid,
    )


def _heading(calibrated: bool, linear: bool) -> str:
    if not linear:
        return f"1 is a stone, {'as East sees them' if calibrated else 'by GPIO of row/column'}"
    if calibrated:
        return "Counts, and their change from zero, as East sees them"
    return "Counts, and their change since the start, by multiplexer input"


def _by_cell(sensors: Mapping[str, Sensor], platform: Platform, linear: bool) -> Table:
    table = Table("", *COLUMNS[: platform.columns], show_lines=platform.rows <= _ROWS_WITH_LINES)
    for number, row in zip(range(platform.rows, 0, -1), platform.grid, strict=True):
        table.add_row(str(number), *(_reading(sensors[cell], linear) if cell else "" for cell in row))
    return table


def _by_channel(sensors: Sequence[Sensor], across: int, linear: bool) -> Table:
    table = Table(show_header=False, show_lines=len(sensors) // across <= _ROWS_WITH_LINES)
    for first in range(0, len(sensors), across):
        table.add_row(
            *(
                Text.assemble((sensor["name"].replace("GPIO", "") + "\n", "dim"), _reading(sensor, linear))
                for sensor in sensors[first : first + across]
            )
        )
    return table


def _reading(sensor: Sensor, linear: bool) -> Text:
    text = f"{sensor['level']:4}\n{sensor['change']:+4}" if linear else str(sensor["level"])
    return Text(text, "reverse" if sensor["health"] == "stone" else "")
