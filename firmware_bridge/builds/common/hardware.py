"""Opens the real hardware that the settings describe."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from firmware_bridge.builds.common.board import Board, Hardware, Wiring
from firmware_bridge.builds.common.build import Build
from firmware_bridge.settings.calibration import Calibration
from firmware_bridge.wording import catalogues, translated
from hw.errors import HardwareError

if TYPE_CHECKING:
    from hw.speech import Speaker


def open_all_channels(build: Build[Any]) -> Hardware:
    return _open(build.open, tuple(range(build.settings.sensors.channels)))


def probe_sensors(build: Build[Any]) -> None:
    """Raises HardwareError unless they can be opened."""
    _open(build.open_to_probe, tuple(range(build.settings.sensors.channels))).close()


def open_calibrated(build: Build[Any], calibration: Calibration) -> Board:
    cells = calibration.cells
    hardware = _open(build.open, tuple(learnt.channel for learnt in cells.values()))
    pixel = {cell: learnt.pixel for cell, learnt in cells.items()}
    pixels = max(build.settings.leds.count, max(pixel.values()) + 1)
    wiring = Wiring({cell: place for place, cell in enumerate(cells)}, pixel, pixels)
    return Board(
        hardware.sensors,
        hardware.leds,
        wiring,
        calibration.profile(),
        hardware.led_problem,
        hardware.buzzer,
        hardware.buzzer_problem,
        _speaker(build.settings.sound.speech),
    )


def _speaker(voice: str) -> "Speaker | None":
    if voice == "none":
        return None
    from hw.speech import Speaker

    return Speaker(voice, lambda text: translated(text, catalogues.language(voice)))


def _open(opener: Callable[[tuple[int, ...]], Hardware], channels: tuple[int, ...]) -> Hardware:
    try:
        return opener(channels)
    except HardwareError:
        raise
    except Exception as error:  # Drivers raise what they like, and the page must stay up to say it.
        raise HardwareError(f"The board's driver has failed: {error!r}.") from error
