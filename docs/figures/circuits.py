"""Each build's circuit, with the pins of its default settings."""

from pathlib import Path
from typing import NamedTuple

from gpiozero.pins.pi import PiBoardInfo
from msgspec.structs import asdict

from firmware_bridge.builds.common.build import default_settings
from firmware_bridge.builds.matrix import MatrixKeys
from firmware_bridge.rules import Setup
from firmware_bridge.settings.schema import Settings

_PI_4 = 0xC03114
PICO_PLACES = dict(
    zip(
        (*range(23), 26, 27, 28),
        (1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 16, 17, 19, 20, 21, 22, 24, 25, 26, 27, 29, 31, 32, 34),
        strict=True,
    )
)


class Wire(NamedTuple):
    pin: str
    place: int
    """On the header, or around the Pico."""
    terminal: str
    key: str = ""


class Part(NamedTuple):
    name: str
    wires: list[Wire]
    notes: tuple[str, ...] = ()
    link: str = ""
    """What leads on to `beyond`: a name, and notes."""
    beyond: tuple[str, ...] = ()


def circuit(build: str) -> list[Part]:
    settings = default_settings(Path(), build, Setup())
    on_pico = build == "pico"
    ground = Wire("GND", 38 if on_pico else 6, "GND")
    buttons = [
        _gpio(settings, pin, key.replace("_", "-"), f"buttons.{key}")
        for key, pin in asdict(settings.buttons).items()
    ]
    return [
        *_sensors(settings),
        Part(
            "74AHCT125",
            [_gpio(settings, settings.leds.pin, "1A", "leds.pin"), ground],
            ("VCC to the LEDs' 5 V;", "1OE and unused inputs to ground"),
            "1Y, 330 \u03a9, DIN",
            (
                "NeoPixel chain",
                "Its own 5 V supply, through a 2 A fuse.",
                "1000 \u00b5F at the first pixel.",
                "Its ground joins all the others.",
            ),
        ),
        Part(
            "Chamber's DRV5033",
            [
                _gpio(settings, settings.chamber.pin, "OUT", "chamber.pin"),
                Wire("3V3", 36 if on_pico else 1, "VCC"),
            ],
            ("GND to ground; 10 k\u03a9 from OUT to VCC;", "100 nF from VCC to ground"),
        ),
        Part("Buttons (optional)", buttons, ("The other leg of each to ground",)),
    ]


def _sensors(settings: Settings) -> list[Part]:
    keys = settings.sensors
    if isinstance(keys, MatrixKeys):
        rows = [_gpio(settings, pin, f"row {n + 1}", "sensors.rows") for n, pin in enumerate(keys.rows)]
        columns = [
            _gpio(settings, pin, f"column {'abcde'[n]}", "sensors.columns")
            for n, pin in enumerate(keys.columns)
        ]
        return [Part("Matrix", rows + columns, (), "at each crossing", ("A reed switch and a 1N4148",))]
    select = [_gpio(settings, pin, f"S{n} of both", "sensors.select") for n, pin in enumerate(keys.select)]
    notes = (
        "VCC to the sensor rail; EN, GND",
        "and unused C inputs to ground;",
        "100 k\u03a9 from each SIG to ground",
    )
    sensors = (
        "A DRV5055 under each cell",
        "OUT to any C input, in any order.",
        "VCC to the sensor rail, GND to ground,",
        "and 100 nF between the two.",
    )
    capacitors = "Capacitors as its datasheet asks"
    if settings.build == "pico":
        signals = [
            _gpio(settings, pin, f"SIG of M{n + 1}", "sensors.inputs") for n, pin in enumerate(keys.inputs)
        ]
        rail = [
            Wire("VBUS", 40, "IN"),
            Wire("ADC_VREF", 35, "OUT (the sensor rail)"),
            Wire("AGND", 33, "GND"),
        ]
        return [
            Part("3.3 V regulator", rail, (capacitors,)),
            Part("CD74HC4067 M1, M2", select + signals, notes, "C0 to C15", sensors),
        ]
    spi = [_gpio(settings, pin, name) for pin, name in ((11, "CLK"), (9, "DOUT"), (10, "DIN"), (8, "CS"))]
    signals_to = ", ".join(f"CH{channel} to SIG of M{n + 1}" for n, channel in enumerate(keys.inputs))
    return [
        Part(
            "3.3 V regulator",
            [Wire("5V", 2, "IN"), Wire("GND", 9, "GND")],
            ("OUT is the sensor rail.", capacitors),
        ),
        Part(
            "MCP3008", spi, (signals_to + ";", "VDD and VREF to the sensor rail;", "AGND and DGND to ground")
        ),
        Part("CD74HC4067 M1, M2", select, notes, "C0 to C15", sensors),
    ]


def _gpio(settings: Settings, pin: int | str, terminal: str, key: str = "") -> Wire:
    if settings.build == "pico":
        return Wire(f"GP{pin}", PICO_PLACES[int(pin)], terminal, key)
    [(_, info)] = PiBoardInfo.from_revision(_PI_4).find_pin(f"GPIO{pin}")
    return Wire(info.name, info.number, terminal, key)
