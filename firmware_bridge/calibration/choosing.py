"""The maker describes the set on the page: its platform, colours, house rules and LED strip."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import Platform
from firmware_bridge.settings.calibration import Calibration, keep_calibration, usable_part
from firmware_bridge.settings.choices import save_choices, with_choices, with_saved_choices
from firmware_bridge.settings.loading import Settings, load_settings_file


def choose(settings: Settings, body: Mapping[str, Any]) -> None:
    """Saves the choices in the body, or raises BridgeError if the board cannot work with them.

    With `only_check` nothing is saved, so that the page can ask before it troubles anyone to confirm.
    """
    choices = {key: value for key, value in body.items() if key != "only_check"}
    in_file = load_settings_file(settings.path)
    with suppress(BridgeError):  # Saving is how damaged choices are mended.
        settings = with_saved_choices(in_file)
    calibration = usable_part(settings)
    chosen = _checked(settings, choices, calibration)
    if not body.get("only_check"):
        if calibration:
            _rename_colours(calibration, settings, chosen)
        save_choices(in_file, chosen)


def _checked(settings: Settings, choices: Mapping[str, Any], calibration: Calibration | None) -> Settings:
    with _refusing():
        platform = Platform.parse(str(choices.get("game.platform", settings.setup.platform)))
    if platform != settings.setup.platform:
        _check_platform(platform, settings)
    needed, count = _pixels_needed(platform, settings, calibration), choices.get("leds.count")
    if settings.leds.pin != "none" and isinstance(count, int) and count < needed:
        raise BridgeError(Message("setup.too_few_pixels", n=needed))
    with _refusing():
        return with_choices(settings, {"leds.count": max(settings.leds.count, needed), **choices})


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        raise BridgeError(Message("setup.refused", detail=error.message or error.cause)) from None


def _check_platform(platform: Platform, settings: Settings) -> None:
    if not platform.has_line:
        raise BridgeError(Message("setup.no_line"))
    if settings.wiring and (unwired := [cell for cell in platform.cells if cell not in settings.wiring]):
        raise BridgeError(Message("setup.not_wired", cell=unwired[0]))
    if (cells := len(platform.cells)) > settings.sensors.channels:
        raise BridgeError(Message("setup.too_many_cells", n=cells, sensors=settings.sensors.channels))


def _pixels_needed(platform: Platform, settings: Settings, calibration: Calibration | None) -> int:
    """A shorter chain would cut off a cell's light, and the calibration would no longer be used."""
    known = calibration.cells | calibration.spare if calibration else {}
    used = [known[cell].pixel for cell in platform.cells if cell in known]
    used += [pixel for _, pixel in settings.wiring.values()]
    return max(len(platform.cells), max(used, default=0) + 1)


def _rename_colours(calibration: Calibration, old: Settings, new: Settings) -> None:
    """Here it is known which field each new name was typed into, which the calibration cannot tell later."""
    before, after = old.setup.kinds, new.setup.kinds
    gone, fresh = [kind for kind in before if kind not in after], [k for k in after if k not in before]
    if gone and calibration.signature:
        was, known = dict(zip(fresh, gone, strict=True)), calibration.signature
        signature = {kind: known[name] for kind in after if (name := was.get(kind, kind)) in known}
        keep_calibration(replace(calibration, signature=signature), new)
