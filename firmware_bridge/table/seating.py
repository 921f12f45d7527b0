"""The commands that change who plays, and how, without touching a stone."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from msgspec import UNSET

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Side, other
from firmware_bridge.table import commands
from firmware_bridge.table.sitting import Player, Sitting, name_key
from firmware_bridge.wording.language import without_direction_controls


def reseat(sitting: Sitting, command: commands.Command) -> Sitting:
    preferences = sitting.preferences
    match command:
        case commands.Players(east, west):
            names: dict[Side, str | None] = {"east": east, "west": west}
            return seat(sitting, {side: clean_name(name) for side, name in names.items() if name is not None})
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
        case commands.Series(target, alternate):
            lead = max(player.points for player in sitting.current.everyone)
            if target is not UNSET:
                if target and target <= lead and target != preferences.target:
                    raise BridgeError(Message("refused.target_reached", points=lead))
                preferences = replace(preferences, target=target)
            if alternate is not None:
                preferences = replace(preferences, alternate=alternate)
        case commands.Brightness(level):
            preferences = replace(preferences, brightness=level)
        case commands.Computer(side, level):
            preferences = replace(preferences, computer=side, level=level or preferences.level)
        case commands.Beginner(on):
            preferences = replace(preferences, beginner=on)
        case commands.Sound(on):
            preferences = replace(preferences, muted=not on)
    return sitting.with_preferences(preferences).taking_over_from(sitting)


def seat(sitting: Sitting, names: Mapping[Side, str]) -> Sitting:
    """Seats these people. An empty name is a guest's."""
    keys = {side: name_key(name) for side, name in names.items()}
    if keys.get("east") and keys["east"] == keys.get("west"):
        raise BridgeError(Message("refused.one_person"))
    people = {side: sitting.current.person(side) for side in SIDES}
    now = {side: name_key(person.name) for side, person in people.items()}
    if any(key and key == now[other(side)] != now[side] for side, key in keys.items()):
        people = {side: people[other(side)] for side in SIDES}
    for side, name in names.items():
        person, wanted = people[side], Player(name)
        if not name:
            guest = max(len(SIDES), *(player.guest for player in sitting.everyone)) + 1
            people[side] = Player(guest=guest) if person.name else person
        elif not person.name and person.guest > 0 and not _has_a_place(sitting, wanted):
            sitting, people[side] = _claimed(sitting, person, name), replace(person, name=name)
        else:
            people[side] = wanted
    spelling = {Player(name).who: name for name in names.values() if name}
    current = sitting.current.with_people(people)
    seated = replace(sitting, current=current).taking_over_from(sitting)
    if current != sitting.current:
        seated = replace(seated, plan=replace(seated.plan, people=None))
    current = seated.current.with_each(lambda it: replace(it, name=spelling.get(it.who, it.name)))
    return replace(seated, current=current)


def _has_a_place(sitting: Sitting, person: Player) -> bool:
    """Such a person was not the guest, and may even have played against them."""
    return any(player.who == person.who for player in sitting.everyone)


def _claimed(sitting: Sitting, guest: Player, name: str) -> Sitting:
    """The store sees from the guest's number whose older games are claimed too."""
    claimed = sitting.with_each(lambda it: replace(it, name=name) if it.who == guest.who else it)
    return replace(claimed, previous=sitting.previous) if sitting.plan.new_series else claimed


def clean_name(typed: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in typed):
        raise BridgeError(Message("refused.name"))
    return without_direction_controls(typed).strip()


def _require_no_stone(sitting: Sitting, refusal: Message) -> None:
    if sitting.current.game.moves:
        raise BridgeError(refusal)
