"""Who plays: a person or the computer, the seats of a game, and to whom its result belongs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Game, Move, Setup, Side, other
from firmware_bridge.wording import Names, sentence

Level = Literal[
    "gentle", "easy", "mild", "modest", "fair", "steady", "careful", "middling", "sharp", "tough", "strong"
]
"""Weakest first."""
LEVELS: tuple[Level, ...] = get_args(Level)
MAX_NAME_LENGTH = 40

# What is read from a file is held to these.
PlayerName = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Target = Annotated[int, Meta(ge=1, le=999)]

_COMPUTER = Message("side.computer")
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u201b\u02bb\u02bc\u2032\uff07`\u00b4", "'"))
_UNSEEN = re.compile(r"[\s\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
"""Spaces, and the marks that keyboards and pasted text add without showing them."""
FIRST_GUESTS: dict[Side, int] = {"east": 1, "west": 2}
_MOST_AWAY = 100


def name_key(name: str) -> str:
    """The same for every spelling of one person's name."""
    letters = unicodedata.normalize("NFKD", name.translate(_APOSTROPHES))
    # Turkish has a small i without a dot, and a capital with one.
    folded = unicodedata.normalize("NFKD", letters.upper().casefold()).replace("i\u0307", "i")
    return _UNSEEN.sub("", folded)


@dataclass(frozen=True)
class Player:
    name: PlayerName = ""
    points: Count = 0
    """Won in this series before this game."""
    computer: Level | None = None
    """The level, if this player is the computer."""
    guest: Annotated[int, Meta(ge=-(2**31), le=2**31)] = 0
    """Tells apart people with no name, and stays with the name that claims their games.

    It is negative for somebody who has been forgotten, whose games nobody may claim.
    """

    @property
    def who(self) -> str:
        """The same wherever this player sits, whatever their points, spelling or level."""
        if self.computer:
            return "computer"
        return f"name {name_key(self.name)}" if self.name else f"guest {self.guest}"

    def as_json(self) -> dict[str, Any]:
        if self.computer:
            return {"name": sentence(_COMPUTER), "points": self.points, "computer": self.computer}
        return {"name": self.name, "points": self.points}


@dataclass(frozen=True)
class Stint:
    """Somebody who has left a seat in mid-game. The side's turns since the last stint were theirs."""

    side: Side
    until: Count
    player: Player


@dataclass(frozen=True)
class SeatedGame:
    """A game, and who sits where."""

    game: Game
    number: int = 1
    """Counts every game of this table, and never names two."""
    series: int = 1
    east: Player = Player()
    west: Player = Player()
    bench: Player | None = None
    """Who sits out and keeps their points: the person whose seat the computer has, or else the computer."""
    away: tuple[Player, ...] = ()
    """The other people of this series. Their points wait for them."""
    stints: tuple[Stint, ...] = ()
    target: Target | None = None
    """The points that won the series when this game ended."""

    def __post_init__(self) -> None:
        for side, player in self.seats.items():
            person = (self.bench or Player()) if player.computer else player
            if not (person.name or person.guest):
                place = "bench" if player.computer else side
                object.__setattr__(self, place, replace(person, guest=FIRST_GUESTS[side]))

    @property
    def seats(self) -> dict[Side, Player]:
        return {"east": self.east, "west": self.west}

    @property
    def everyone(self) -> list[Player]:
        return [player for player in (self.east, self.west, self.bench, *self.away) if player]

    @property
    def names(self) -> Names:
        return {side: _COMPUTER if player.computer else player.name for side, player in self.seats.items()}

    @property
    def series_winner(self) -> Side | None:
        side = self.game.result and self.game.result.winner
        return side if side and self.target and self.player(side).points >= self.target else None

    def player(self, side: Side) -> Player:
        """The player, with this game's points too if it is won."""
        player, result = self.seats[side], self.game.result
        if result and result.winner == side:
            return replace(player, points=player.points + result.points)
        return player

    def person(self, side: Side) -> Player:
        """Whose seat this is, even while the computer has it."""
        return (self.bench or Player()) if self.seats[side].computer else self.seats[side]

    def with_each(self, change: Callable[[Player], Player]) -> "SeatedGame":
        """Changes a player wherever they are mentioned. Of two who become one, the seated one stays."""
        east, west, bench = change(self.east), change(self.west), self.bench and change(self.bench)
        present = {player.who for player in (east, west, bench) if player}
        away = {player.who: player for player in map(change, self.away) if player.who not in present}
        stints = (replace(stint, player=replace(change(stint.player), points=0)) for stint in self.stints)
        return replace(self, east=east, west=west, bench=bench, away=(*away.values(),), stints=(*stints,))

    def with_people(self, people: Mapping[Side, Player]) -> "SeatedGame":
        """Each brings the points that they have in this series. The computer keeps its side."""
        if all(self.person(side).who == people[side].who for side in SIDES):
            return self
        known = {player.who: player for player in self.everyone if not player.computer}
        # An older release let both seats have one name. Whoever stays keeps their own points.
        known |= {it.who: it for side in SIDES if (it := self.person(side)).who == people[side].who}
        east, west = (known.pop(people[side].who, replace(people[side], points=0)) for side in SIDES)
        away = tuple(sorted(known.values(), key=lambda player: (-player.points, player.who))[:_MOST_AWAY])
        return replace(self.with_computer(None), east=east, west=west, away=away)._with_computer_of(
            self.seats
        )

    def with_computer(self, side: Side | None, level: Level = "gentle") -> "SeatedGame":
        """With the computer on this side, or on neither."""
        computer = next((player for player in self.everyone if player.computer), None)
        seats, bench = {seat: self.person(seat) for seat in SIDES}, computer
        if side:
            seats[side], bench = replace(computer or Player(), computer=level), seats[side]
        return replace(self, east=seats["east"], west=seats["west"], bench=bench)

    def with_stints_ended(self, sides: Mapping[Side, Player], until: int) -> "SeatedGame":
        """These players leave their seats once the game has so many turns."""
        stints = [
            Stint(side, until, replace(player, points=0))
            for side, player in sides.items()
            if until > max((stint.until for stint in self.stints if stint.side == side), default=0)
        ]
        return replace(self, stints=(*self.stints, *stints))

    def filed(self) -> "SeatedGame":
        """A finished game has in each seat whoever played most of its turns, or of equals the first."""
        if not (self.stints and self.game.result):
            return self
        ended = self.with_stints_ended(self.seats, len(self.game.moves))
        pairs = product(*(ended._candidates(side) for side in SIDES))
        east, west = max(
            (pair for pair in pairs if pair[0][0].who != pair[1][0].who),
            key=lambda pair: pair[0][1] + pair[1][1],
            default=((self.east, 0), (self.west, 0)),
        )
        seats: dict[Side, Player] = {"east": east[0], "west": west[0]}
        people = dict(seats)
        for side in SIDES:
            if seats[side].computer:
                free = (self.person(side), self.person(other(side)))
                people[side] = next((it for it in free if it.who != seats[other(side)].who), free[0])
        return ended.with_people(people)._with_computer_of(seats)

    def followed_by(self, setup: Setup) -> "SeatedGame":
        """The next game of the series, for those who sat at the end of this one."""
        filed = self.filed()
        east, west = filed.player("east"), filed.player("west")
        seated = SeatedGame(
            Game.new(setup), self.number + 1, self.series, east, west, filed.bench, filed.away
        )
        return seated.with_people({side: self.person(side) for side in SIDES})._with_computer_of(self.seats)

    def _with_computer_of(self, seats: Mapping[Side, Player]) -> "SeatedGame":
        seat = next(((side, player.computer) for side, player in seats.items() if player.computer), None)
        return self.with_computer(*seat) if seat else self.with_computer(None)

    def _candidates(self, side: Side) -> list[tuple[Player, int]]:
        """Who played for this side, and how many turns. The computer has the level that played most."""
        stints = [stint for stint in self.stints if stint.side == side]
        turns = Counter(
            next(stint.player for stint in stints if index < stint.until)
            for index, (position, move) in enumerate(
                zip(self.game.positions(), self.game.moves, strict=False)
            )
            if position.turn == side and isinstance(move, Move) and move.target
        )
        totals: Counter[str] = Counter()
        for player, count in turns.items():
            totals[player.who] += count
        usual = {player.who: player for player, _ in reversed(turns.most_common())}
        # Whoever sits here may have played more for the other side. Then this seat needs somebody else.
        others = (self.seats[side], *(stint.player for stint in stints), self.seats[other(side)])
        return [*((usual[who], count) for who, count in totals.items()), *((it, 0) for it in others)]
