"""The commented settings file that `init` writes."""

import json

import msgspec

from firmware_bridge.builds.common.build import build_named
from firmware_bridge.settings.document import description
from firmware_bridge.settings.schema import GameKeys, GeneralKeys, Settings

_NOTES = {
    "game": "The set, and the house rule",
    "sensors": "The sensors under the cells. `maya-bridge calibrate` learns which serves which cell",
    "leds": "The NeoPixel chain",
    "chamber": "The sensor that a sinking stone passes",
    "buttons": "Optional, since the phone can do the same. Each joins its pin to ground",
    "sound": "The board's own tones and speech",
    "web": "The phone page",
}


def settings_text(settings: Settings) -> str:
    pins = build_named(settings.build).pin_numbering
    lines = [f"# Maya Bridge. Pins are {pins}.", "# After a change, run `maya-bridge doctor`.", ""]
    lines += _keys(GeneralKeys(settings.build, data=str(settings.data or "")))
    for table, note in _NOTES.items():
        keys = GameKeys(**settings.setup.header()) if table == "game" else getattr(settings, table)
        lines += ["", f"# {note}.", f"[{table}]", *_keys(keys, commented=table != "buttons")]
    if settings.wiring:
        lines += ["", "# Each cell's channel and pixel, counted from 0.", "[wiring]"]
        lines += [f"{cell} = {list(wires)}" for cell, wires in settings.wiring.items()]
    return "\n".join(lines) + "\n"


def _keys(keys: msgspec.Struct, *, commented: bool = True) -> list[str]:
    lines = []
    for field in msgspec.structs.fields(keys):
        if commented:
            lines.append(f"# {description(field)}.")
        lines.append(f"{field.name} = {json.dumps(getattr(keys, field.name), ensure_ascii=False)}")
    return lines
