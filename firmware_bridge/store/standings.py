"""Who has won how often against whom, worked out from the summaries of the stored games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from firmware_bridge.rules import SIDES, Side
from firmware_bridge.table.people import LEVELS, name_key

_OUTCOMES = ("won", "drawn", "lost")


class _Contestant(NamedTuple):
    """In the order in which a pair is named: people before the computer, and then by name."""

    level: str
    name: str
    side: str
    """Tells apart people who gave no name, or the same one."""


def standings(games: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """A row for each pair, from its first player's view. The levels come first, from the weakest."""
    outcomes: defaultdict[tuple[_Contestant, _Contestant], Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    for game in games:
        if not game["result"]:
            continue
        for player in game["players"].values():
            spelling.setdefault(name_key(player["name"]), player["name"])
        (first, side), (second, _) = sorted((_contestant(game["players"], side), side) for side in SIDES)
        winner = game["result"]["winner"]
        outcome = "drawn" if winner is None else "won" if winner == side else "lost"
        outcomes[first, second][outcome] += game.get("times", 1)

    def shown(who: _Contestant) -> dict[str, str]:
        if who.level:
            return {"computer": who.level}
        return {"name": spelling[who.name]} | ({"side": who.side} if who.side else {})

    return [
        {"player": shown(first), "against": shown(second)}
        | {key: outcomes[first, second][key] for key in _OUTCOMES}
        for first, second in sorted(outcomes, key=_place_in_list)
    ]


def _contestant(players: Mapping[str, Mapping[str, Any]], side: Side) -> _Contestant:
    if level := players[side].get("computer"):
        return _Contestant(level, "", "")
    names = [name_key(player["name"]) for player in players.values() if not player.get("computer")]
    name = name_key(players[side]["name"])
    return _Contestant("", name, side if names.count(name) > 1 else "")


def _place_in_list(pair: tuple[_Contestant, _Contestant]) -> tuple[object, ...]:
    first, second = pair
    rung = next((rung for rung, level in enumerate(LEVELS) if level == second.level), 0)
    return not second.level, first, rung, second
