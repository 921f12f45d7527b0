"""Switches in rows and columns on the Pi's pins. They tell that a stone is there, but not its kind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from firmware_bridge.builds.common.build import Conflict, slow_scan
from firmware_bridge.builds.common.raspberry_pi import GpioChip, PiBuild
from firmware_bridge.rules import Cell, Platform
from firmware_bridge.rules.platform import coordinates
from firmware_bridge.settings.schema import Level, Pin, SensorKeys, Settling

if TYPE_CHECKING:
    from hw.gpio import GpioSensors

_ROWS = (5, 6, 13, 19, 26)
_COLUMNS = (22, 23, 24, 25, 27)
_SPARE = (12, 16, 20, 21, 18, 4, 3, 2)
"""A larger matrix takes these first, and the buttons get the rest."""
_NAMING_BUTTONS = 6


class MatrixKeys(SensorKeys, frozen=True):
    rows: Annotated[
        tuple[Pin, ...], Meta(min_length=1, description="The rows' GPIO numbers in brackets, row 1 first")
    ]
    columns: Annotated[
        tuple[Pin, ...],
        Meta(min_length=1, description="The columns' GPIO numbers in brackets, column a first"),
    ]
    row_active: Annotated[Level, Meta(description='The level that selects a row: "low" or "high"')] = "low"
    column_active: Annotated[
        Level, Meta(description='The level of a column under a stone: "low" or "high"')
    ] = "low"
    settle_us: Settling = 50
    gpio_chip: GpioChip = "auto"

    @property
    def channels(self) -> int:
        return len(self.rows) * len(self.columns)


class MatrixBuild(PiBuild[MatrixKeys]):
    sensor_kind = "presence"
    usual_led_pin = 10

    @classmethod
    def usual_wiring(cls, platform: Platform) -> tuple[MatrixKeys, tuple[int, ...]]:
        rows = (_ROWS + _SPARE)[: platform.rows]
        spare = tuple(pin for pin in _SPARE if pin not in rows)
        columns = (_COLUMNS + spare)[: platform.columns]
        spare = tuple(pin for pin in spare if pin not in columns)
        buttons = spare[: _NAMING_BUTTONS + 1] if len(spare) >= _NAMING_BUTTONS else ()
        return MatrixKeys(rows, columns), buttons

    @property
    def channels_across(self) -> int:
        return len(self.keys.columns)

    def sensor_pins(self) -> Mapping[str, Sequence[int]]:
        return {"rows": self.keys.rows, "columns": self.keys.columns}

    def keys_pulled_down(self) -> set[str]:
        columns = {"sensors.columns"} if self.keys.column_active == "high" else set()
        return super().keys_pulled_down() | columns

    def conflicts(self) -> Iterator[Conflict]:
        yield from super().conflicts()
        yield from slow_scan(len(self.keys.rows), self.keys.settle_us)

    def channel_name(self, channel: int) -> str:
        row, column = divmod(channel, len(self.keys.columns))
        return f"GPIO{self.keys.rows[row]}/GPIO{self.keys.columns[column]}"

    def usual_channels(self) -> Mapping[Cell, int] | None:
        platform, width = self.settings.setup.platform, len(self.keys.columns)
        if len(self.keys.rows) < platform.rows or width < platform.columns:
            return None
        places = {cell: coordinates(cell) for cell in platform.cells}
        return {cell: y * width + x for cell, (x, y) in places.items()}

    def open_sensors(self, channels: tuple[int, ...]) -> "GpioSensors":
        from hw.gpio import GpioSensors
        from hw.matrix import Matrix

        keys = self.keys
        high = keys.row_active == "high", keys.column_active == "high"
        matrix = Matrix(keys.rows, keys.columns, channels, keys.settle_us, *high)
        return GpioSensors(matrix, self.switches(), None if keys.gpio_chip == "auto" else keys.gpio_chip)


BUILD = MatrixBuild
