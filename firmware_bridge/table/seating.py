"""The commands that change who plays, and how, without touching a stone."""

import unicodedata
from dataclasses import replace

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import Side
from firmware_bridge.table import commands
from firmware_bridge.table.sitting import Sitting
from firmware_bridge.wording.language import without_direction_controls


def reseat(sitting: Sitting, command: commands.Command) -> Sitting:
    preferences = sitting.preferences
    match command:
        case commands.Players(east, west):
            names: dict[Side, str | None] = {"east": east, "west": west}
            return sitting.renamed({side: _name(name) for side, name in names.items() if name is not None})
        case commands.Swap():
            _require_no_stone(sitting, Message("refused.swap_too_late"))
            return sitting.swapped()
        case commands.Colours(east, west):
            _require_no_stone(sitting, Message("refused.colours_too_late"))
            setup = sitting.current.game.setup
            if sorted(east + west) != sorted(setup.east + setup.west):
                raise BridgeError(Message("refused.share_colours", stones=setup.east + setup.west))
            return sitting.with_colours((east, west))
        case commands.NewSeries():
            return sitting.in_new_series()
        case commands.Brightness(level):
            preferences = replace(preferences, brightness=level)
        case commands.Computer(side, level):
            preferences = replace(preferences, computer=side, level=level or preferences.level)
        case commands.Beginner(on):
            preferences = replace(preferences, beginner=on)
        case commands.Sound(on):
            preferences = replace(preferences, muted=not on)
    return sitting.with_preferences(preferences)


def _name(typed: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in typed):
        raise BridgeError(Message("refused.name"))
    return without_direction_controls(typed).strip()


def _require_no_stone(sitting: Sitting, refusal: Message) -> None:
    if sitting.current.game.moves:
        raise BridgeError(refusal)
