"""Run by a release: saves a calibration with shuffled wiring beside each settings file here.

A release that keeps the page's choices saves some too.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from random import Random

package = "firmware_bridge." + ("config" if find_spec("firmware_bridge.config") else "setup")
calibration, loading = import_module(f"{package}.calibration"), import_module(f"{package}.settings")
Calibration, CellCalibration = calibration.Calibration, calibration.CellCalibration

chance = Random(0)
for path in sorted(Path().glob("*.toml")):
    settings = loading.load_settings(path)
    cells, linear = settings.setup.platform.cells, settings.build != "matrix"
    channels = chance.sample(range(settings.sensors.channels), len(cells))
    pixels = chance.sample(range(settings.leds.count), len(cells))
    learnt = {
        cell: CellCalibration(channel, pixel, chance.uniform(490, 530), chance.uniform(0.9, 1.1))
        if linear
        else CellCalibration(channel, pixel)
        for cell, channel, pixel in zip(cells, channels, pixels, strict=True)
    }
    signature = dict(zip(settings.setup.kinds, (98.5, -103, 220, -231.5, 440), strict=True)) if linear else {}
    calibration.save_calibration(
        Calibration(build=settings.build, noise=6.5, signature=signature, cells=learnt), settings
    )
    if find_spec(f"{package}.choices") and settings.data:
        choices = import_module(f"{package}.choices")
        choices.save_choices(
            settings, choices.with_choices(settings, {"leds.order": "RGB", "game.touch": "strict"})
        )
