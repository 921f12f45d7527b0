"""Changes who past games belong to: a guest is named, a person renamed or forgotten, a game deleted.

No game is replayed for this, so each `SeatedGame` here has a result and no turns.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Side, other
from firmware_bridge.store import rows
from firmware_bridge.store.errors import DamagedError
from firmware_bridge.table.people import Player, SeatedGame, name_key
from firmware_bridge.table.saved_state import Plan, SavedState
from firmware_bridge.table.seating import seat

_UNTRACEABLE = 2**30
"""From here on are the numbers of guests of older releases, whose seat has since been given a name."""


class Claim(NamedTuple):
    series: int
    guest: int
    name: str


def claims(saved_state: SavedState | None) -> set[Claim]:
    """The names that have been typed for unnamed seats."""
    games = (saved_state.current, saved_state.earlier) if saved_state else ()
    return {
        Claim(seated.series, player.guest, player.name)
        for seated in filter(None, games)
        for player in seated.everyone
        if player.name and player.guest > 0
    }


def grant(connection: sqlite3.Connection, claim: Claim) -> None:
    """Puts the name to the games that the guest played in that series."""
    unnamed = connection.execute(
        """SELECT 1 FROM games JOIN players ON game = number
            WHERE series = ? AND name = '' AND players.extra NOT LIKE '%"computer":"%'""",
        (claim.series,),
    ).fetchone()
    guest = Player(guest=claim.guest).who
    for seated in _series(connection, claim.series) if unnamed else ():
        if any(player.who == guest for player in seated.everyone):
            named = seated.with_each(lambda it: replace(it, name=claim.name) if it.who == guest else it)
            rows.write_seats(connection, named)


def names(connection: sqlite3.Connection, saved_state: SavedState | None) -> list[str]:
    """Everybody's latest spelling. Whoever played last comes first."""
    played = connection.execute("SELECT name FROM players GROUP BY name ORDER BY max(game) DESC, name")
    spellings: dict[str, str] = {}
    for name in (
        *(player.name for player in (saved_state.everyone if saved_state else ())),
        *(n for (n,) in played),
    ):
        if name and isinstance(name, str):
            spellings.setdefault(name_key(name), name)
    return list(spellings.values())


def require_one_person(connection: sqlite3.Connection, old: str, new: str) -> None:
    both = {name_key(old), name_key(new)}
    pairs = connection.execute(
        """SELECT DISTINCT east.name, west.name FROM players east JOIN players west USING (game)
            WHERE east.side = 'east' AND west.side = 'west'"""
    )
    if len(both) > 1 and any({name_key(str(name)) for name in pair} == both for pair in pairs):
        raise BridgeError(Message("refused.two_people"))


def rename(connection: sqlite3.Connection, old: str, new: str) -> None:
    """If both names are known, they become one person with the points of both."""
    both = {Player(old).who, Player(new).who}

    def change(player: Player) -> Player:
        return replace(player, name=new) if player.who in both else player

    met: dict[int, set[str]] = {}
    for seated in _every_game(connection):
        met.setdefault(seated.series, set()).update(both & {player.who for player in seated.everyone})
    saved_state = rows.read_saved_state(connection)
    if saved_state and len(both) > 1:
        # Undo can bring the earlier game back, and the computer can give its seat up.
        on_table = filter(None, (saved_state.current, saved_state.earlier))
        for pair in (*(map(seated.person, SIDES) for seated in on_table), saved_state.plan.people or ()):
            if {player.who for player in pair} == both:
                raise BridgeError(Message("refused.two_people"))
    _change_everywhere(connection, change)
    for series in (series for series, found in met.items() if len(found) > 1):
        _work_out_points(connection, series)


def forget(connection: sqlite3.Connection, name: str) -> None:
    """Their games stay, as those of a guest whom nobody can claim. If they are seated, a guest sits down."""
    who = Player(name).who
    lowest = min(
        (player.guest for seated in _every_game(connection) for player in seated.everyone), default=0
    )
    if saved_state := rows.read_saved_state(connection):
        if any(player.who == who for player in saved_state.plan.people or ()):
            saved_state = replace(saved_state, plan=replace(saved_state.plan, people=None))
        seats: dict[Side, str] = {side: "" for side in SIDES if saved_state.current.person(side).who == who}
        _write_table(connection, seat(saved_state, seats) if seats else saved_state)
    for (number,) in connection.execute("SELECT number FROM games").fetchall():
        if not _seats(connection, number):
            rows.delete_game(connection, number)  # History cannot show it, and it may hold the name.
    nobody = min(lowest, 0) - 1
    _change_everywhere(connection, lambda it: replace(it, name="", guest=nobody) if it.who == who else it)


def delete(connection: sqlite3.Connection, number: int) -> None:
    """A past game. The later ones of its series lose its points."""
    saved_state, seated = rows.read_saved_state(connection), _seats(connection, number)
    if saved_state and saved_state.earlier and saved_state.earlier.number == number:
        plan = Plan() if saved_state.previous else saved_state.plan
        _write_table(connection, replace(saved_state, previous=None, tidied_away=None, plan=plan, redo=()))
    if seated and seated.game.result and seated.game.result.points:
        _work_out_points(connection, seated.series, without=number)
    rows.delete_game(connection, number)


def _change_everywhere(connection: sqlite3.Connection, change: Callable[[Player], Player]) -> None:
    saved_state = rows.read_saved_state(connection)
    for (series,) in connection.execute("SELECT DISTINCT series FROM games").fetchall():
        for seated in _series(connection, series):
            if (changed := seated.with_each(change)) != seated:
                rows.write_seats(connection, changed)
    if saved_state:
        _write_table(connection, saved_state.with_each(change))


def _write_table(connection: sqlite3.Connection, saved_state: SavedState) -> None:
    for seated in filter(None, (saved_state.current, saved_state.earlier)):
        rows.write_seats(connection, seated)
    rows.write_saved_state(connection, saved_state, saves=0)


def _work_out_points(connection: sqlite3.Connection, series: int, without: int | None = None) -> None:
    points: dict[str, int] = {}
    before: list[Player] = []
    games = _series(connection, series)
    if any(seated.east.who == seated.west.who for seated in games):
        return  # An older release let two people go by one name, so nobody can tell whose points are whose.
    for seated in reversed(games):
        for newcomer, giver in _newcomers(before, seated.everyone):
            points[newcomer.who] = points[giver.who] if giver else newcomer.points
        before = [*map(seated.player, SIDES), *seated.everyone[len(SIDES) :]]
        rows.write_seats(connection, seated.with_each(lambda it: replace(it, points=points.get(it.who, 0))))
        if (result := seated.game.result) and result.winner and seated.number != without:
            points[seated.seats[result.winner].who] += result.points


def _newcomers(before: list[Player], now: list[Player]) -> Iterator[tuple[Player, Player | None]]:
    """Each with the player whose points they took over, as a retyped name did in older releases."""
    known, staying = ({player.who for player in players} for players in (before, now))
    gone = [player for player in before if player.who not in staying]
    for newcomer in (player for player in now if player.who not in known):
        if giver := next((player for player in gone if player.points == newcomer.points), None):
            gone.remove(giver)
        yield newcomer, giver


def _every_game(connection: sqlite3.Connection) -> Iterator[SeatedGame]:
    return _readable(connection, connection.execute("SELECT number FROM games").fetchall())


def _series(connection: sqlite3.Connection, series: int) -> list[SeatedGame]:
    """Newest first. Older releases gave guests no numbers, so those are traced back by their points."""
    numbers = connection.execute("SELECT number FROM games WHERE series = ? ORDER BY number DESC", (series,))
    games: list[SeatedGame] = []
    spare = count(_UNTRACEABLE)
    for seated in _readable(connection, numbers.fetchall()):
        traced = games and not rows.numbers_its_guests(connection, seated.number)
        games.append(_traced(seated, games[-1], spare) if traced else seated)
    return games


def _traced(seated: SeatedGame, later: SeatedGame, spare: Iterator[int]) -> SeatedGame:
    def likeness(side: Side, there: Side) -> int:
        before, after = seated.player(side), later.seats[there]
        return (before.points == after.points) + (
            bool(before.name or before.computer) and before.who == after.who
        )

    swapped = sum(likeness(side, other(side)) - likeness(side, side) for side in SIDES) > 0
    guests = {}
    for side in SIDES:
        then = later.person(other(side) if swapped else side)
        guests[seated.person(side).who] = next(spare) if then.name and not then.guest else then.guest
    return seated.with_each(lambda it: it if it.name else replace(it, guest=guests.get(it.who, it.guest)))


def _readable(connection: sqlite3.Connection, numbers: Iterable[sqlite3.Row]) -> Iterator[SeatedGame]:
    return filter(None, (_seats(connection, number) for (number,) in numbers))


def _seats(connection: sqlite3.Connection, number: int) -> SeatedGame | None:
    try:
        return rows.read_seats(connection, number)
    except DamagedError:
        return None
