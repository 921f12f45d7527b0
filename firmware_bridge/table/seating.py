"""The commands that change who plays, and how, without touching a stone."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from msgspec import UNSET

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Side, other
from firmware_bridge.table import commands
from firmware_bridge.table.people import Player, name_key
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.wording.language import without_direction_controls


def reseat(saved_state: SavedState, command: commands.Command) -> SavedState:
    preferences = saved_state.preferences
    match command:
        case commands.Players(east, west):
            names: dict[Side, str | None] = {"east": east, "west": west}
            return seat(
                saved_state, {side: clean_name(name) for side, name in names.items() if name is not None}
            )
        case commands.Swap():
            _require_no_stone(saved_state, Message("refused.swap_too_late"))
            return saved_state.swapped()
        case commands.Colours(east, west):
            _require_no_stone(saved_state, Message("refused.colours_too_late"))
            setup = saved_state.current.game.setup
            if sorted(east + west) != sorted(setup.east + setup.west):
                raise BridgeError(Message("refused.share_colours", stones=setup.east + setup.west))
            return saved_state.with_colours((east, west))
        case commands.NewSeries():
            return saved_state.in_new_series()
        case commands.Series(target, alternate):
            lead = max(player.points for player in saved_state.current.everyone)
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
    return saved_state.with_preferences(preferences).taking_over_from(saved_state)


def seat(saved_state: SavedState, names: Mapping[Side, str]) -> SavedState:
    """Seats these people. An empty name is a guest's."""
    keys = {side: name_key(name) for side, name in names.items()}
    if keys.get("east") and keys["east"] == keys.get("west"):
        raise BridgeError(Message("refused.one_person"))
    people = {side: saved_state.current.person(side) for side in SIDES}
    now = {side: name_key(person.name) for side, person in people.items()}
    if any(key and key == now[other(side)] != now[side] for side, key in keys.items()):
        people = {side: people[other(side)] for side in SIDES}
    new_guests = count(max(len(SIDES), *(player.guest for player in saved_state.everyone)) + 1)
    for side, name in names.items():
        person, wanted = people[side], Player(name)
        if not name:
            people[side] = Player(guest=next(new_guests)) if person.name else person
        elif not person.name and person.guest > 0 and not _has_a_place(saved_state, wanted):
            saved_state, people[side] = _claimed(saved_state, person, name), replace(person, name=name)
        else:
            people[side] = wanted
    spelling = {Player(name).who: name for name in names.values() if name}
    current = saved_state.current.with_people(people)
    seated = replace(saved_state, current=current).taking_over_from(saved_state)
    if current != saved_state.current:
        seated = replace(seated, plan=replace(seated.plan, people=None))
    current = seated.current.with_each(lambda it: replace(it, name=spelling.get(it.who, it.name)))
    return replace(seated, current=current)


def _has_a_place(saved_state: SavedState, person: Player) -> bool:
    """Such a person was not the guest, and may even have played against them."""
    return any(player.who == person.who for player in saved_state.everyone)


def _claimed(saved_state: SavedState, guest: Player, name: str) -> SavedState:
    """The store sees from the guest's number whose older games are claimed too."""
    claimed = saved_state.with_each(lambda it: replace(it, name=name) if it.who == guest.who else it)
    return replace(claimed, previous=saved_state.previous) if saved_state.plan.new_series else claimed


def clean_name(typed: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in typed):
        raise BridgeError(Message("refused.name"))
    return without_direction_controls(typed).strip() if name_key(typed) else ""


def _require_no_stone(saved_state: SavedState, refusal: Message) -> None:
    if saved_state.current.game.moves:
        raise BridgeError(refusal)
