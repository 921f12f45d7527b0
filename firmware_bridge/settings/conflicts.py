"""Settings that are each valid, but cannot work together."""

from collections.abc import Iterator
from typing import Any

from firmware_bridge.builds.common.build import Build, Conflict, build_of
from firmware_bridge.settings.schema import Settings
from firmware_bridge.wording import catalogues
from hw.leds import IDLE_MILLIAMPS


def conflicts(settings: Settings) -> Iterator[Conflict]:
    build, cells = build_of(settings), len(settings.setup.platform.cells)
    yield from build.conflicts()
    yield from _led_conflicts(settings)
    yield from _pin_conflicts(build)
    if (channels := settings.sensors.channels) < cells:
        keys = tuple(f"sensors.{name}" for name in settings.sensors.__struct_fields__[:2])
        yield keys, f"{keys[0]} gives {channels} sensors, but the platform has {cells} cells: add to it"
    yield from _wiring_conflicts(settings)
    yield from _speech_conflicts(settings.sound.speech)


def _speech_conflicts(voice: str) -> Iterator[Conflict]:
    if voice != "none" and catalogues.choose(voice) not in (voice, voice.partition("-")[0]):
        known = ", ".join(f'"{code}"' for code in catalogues.own_names())
        yield (
            ("sound.speech",),
            f'sound.speech is "{voice}", which the board has no words in: use {known} or "none"',
        )


def _led_conflicts(settings: Settings) -> Iterator[Conflict]:
    leds, cells = settings.leds, len(settings.setup.platform.cells)
    if leds.pin == "none":
        return
    if leds.count < cells:
        yield ("leds.count",), f"leds.count is {leds.count}, but each of the {cells} cells needs a pixel"
    if leds.max_milliamps < (least := leds.count * IDLE_MILLIAMPS + 20):
        cause = (
            f"leds.max_milliamps leaves no light, since dark pixels draw current too: give {least} or more"
        )
        yield ("leds.max_milliamps", "leds.count"), cause


def _pin_conflicts(build: Build[Any]) -> Iterator[Conflict]:
    remedy, owners = build.pin_remedy(), dict[int, str]()
    for key, pin in build.pins_in_use():
        if pin in owners:
            place = f"twice in {key}" if owners[pin] == key else f"by both {owners[pin]} and {key}"
            yield (key, owners[pin]), f"GPIO {pin} is used {place}: {remedy}"
        elif pin in build.spi_pins() and key != "leds.pin":
            yield (key,), f"{key} has GPIO {pin}, but the SPI bus takes 7 to 11: {remedy}"
        elif pin not in build.offered_pins:
            yield (key,), f"{key} has GPIO {pin}, which a {build.computer} does not offer: {remedy}"
        owners[pin] = key


def _wiring_conflicts(settings: Settings) -> Iterator[Conflict]:
    wiring = settings.wiring
    if missing := [cell for cell in settings.setup.platform.cells if wiring and cell not in wiring]:
        yield ("wiring",), f"[wiring] has no line for {missing[0]}: add one, or remove the whole table"
    most_pixels = 300 if settings.leds.pin == "none" else settings.leds.count
    for place, part, count in ((0, "channel", settings.sensors.channels), (1, "pixel", most_pixels)):
        owners: dict[int, str] = {}
        for cell, wires in wiring.items():
            key, number = f"wiring.{cell}", wires[place]
            if number >= count:
                yield (key,), f"{key} has the {part} {number}, but the last one is {count - 1}"
            if owners.setdefault(number, cell) != cell:
                yield (key,), f"{owners[number]} and {cell} both have the {part} {number} in [wiring]"
