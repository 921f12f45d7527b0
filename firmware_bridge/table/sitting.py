"""What outlasts a power cut: the games on the table, the players and their choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Game, Move, Setup, Side, Stone, other
from firmware_bridge.rules.record import MAX_TURNS, declaration, declare
from firmware_bridge.wording import Names, sentence

Level = Literal[
    "gentle", "easy", "mild", "modest", "fair", "steady", "careful", "middling", "sharp", "tough", "strong"
]
"""Weakest first."""
LEVELS: tuple[Level, ...] = get_args(Level)
Colours = tuple[tuple[Stone, Stone], tuple[Stone, Stone]]
"""East's and West's."""
MAX_NAME_LENGTH = 40

# What is read from a file is held to these.
PlayerName = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Word = Annotated[str, Meta(max_length=100)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Brightness = Annotated[float, Meta(ge=0.05, le=1)]
Stones = Annotated[tuple[tuple[Word, Word | None], ...], Meta(max_length=100)]
"""Each cell that holds a stone, and its kind if that is known."""

_COMPUTER = Message("side.computer")


@dataclass(frozen=True)
class Player:
    name: PlayerName = ""
    points: Count = 0
    """Won in this series before this game."""
    computer: Level | None = None
    """The level, if this player is the computer."""

    def as_json(self) -> dict[str, Any]:
        if self.computer:
            return {"name": sentence(_COMPUTER), "points": self.points, "computer": self.computer}
        return {"name": self.name, "points": self.points}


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

    def player(self, side: Side) -> Player:
        """The player, with this game's points too if it is won."""
        player, result = self._seats[side], self.game.result
        if result and result.winner == side:
            return replace(player, points=player.points + result.points)
        return player

    @property
    def names(self) -> Names:
        return {side: _COMPUTER if player.computer else player.name for side, player in self._seats.items()}

    def person(self, side: Side) -> Player:
        """Whose seat this is, even while the computer has it."""
        return (self.bench or Player()) if self._seats[side].computer else self._seats[side]

    def renamed(self, names: Mapping[Side, str]) -> "SeatedGame":
        seats, bench = self._seats, self.bench
        for side, name in names.items():
            if seats[side].computer:
                bench = replace(self.person(side), name=name)
            else:
                seats[side] = replace(seats[side], name=name)
        return replace(self, east=seats["east"], west=seats["west"], bench=bench)

    def with_computer(self, side: Side | None, level: Level) -> "SeatedGame":
        """With the computer on this side, or on neither."""
        computer = next(
            (player for player in (self.east, self.west, self.bench) if player and player.computer), None
        )
        seats, bench = {seat: self.person(seat) for seat in SIDES}, computer
        if side:
            seats[side], bench = replace(computer or Player(), computer=level), seats[side]
        return replace(self, east=seats["east"], west=seats["west"], bench=bench)

    def followed_by(self, setup: Setup) -> "SeatedGame":
        """The next game of the series."""
        east, west = self.player("east"), self.player("west")
        return SeatedGame(Game.new(setup), self.number + 1, self.series, east, west, self.bench)

    @property
    def _seats(self) -> dict[Side, Player]:
        return {"east": self.east, "west": self.west}


@dataclass(frozen=True)
class Plan:
    """What the players chose for the next game. It waits while undo has reopened the last one."""

    swap: bool = False
    colours: Colours | None = None
    new_series: bool = False


@dataclass(frozen=True)
class Preferences:
    brightness: Brightness = 1.0
    """A share of the brightness that the maker allows."""
    computer: Side | None = None
    level: Level = "gentle"
    beginner: bool = False
    muted: bool = False
    solved: Annotated[tuple[Word, ...], Meta(max_length=1000)] = ()
    """The ids of the lesson and the puzzles that have been done."""


@dataclass(frozen=True)
class Practice:
    """The games are set aside, and the stones on the platform are not theirs."""

    exercise: Word | None
    """None once it has been left, until the stones are back."""
    standing: Stones = ()


@dataclass(frozen=True)
class WayBack:
    """Where the stones are, while they are being led to the game's position."""

    standing: Stones
    chamber: dict[Word, Annotated[int, Meta(ge=0, le=99)]] | None = None


@dataclass(frozen=True)
class Sequel:
    """How a game went on, as in a record. With no move and no result it was set aside."""

    moves: Annotated[tuple[str, ...], Meta(max_length=MAX_TURNS)] = ()
    result: Word | None = None

    @classmethod
    def of(cls, game: Game, since: int = 0) -> "Sequel":
        return cls(tuple(map(str, game.moves[since:])), declaration(game))

    def after(self, game: Game) -> Game:
        game = game.play_all(self.moves)
        return declare(game, self.result) if self.result else game


@dataclass(frozen=True)
class Sitting:
    current: SeatedGame
    """The game being played, or about to be. It is never finished: a finished game becomes `previous`."""
    previous: SeatedGame | None = None
    """The game just finished or set aside. Undo brings it back, until the next game's first stone."""
    unfinished: Move | None = None
    """The place or step whose removal is due."""
    preferences: Preferences = field(default_factory=Preferences)
    plan: Plan = Plan()
    """While there is a `previous`, it has been carried out on `current`."""
    practice: Practice | None = None
    way_back: WayBack | None = None
    announced: Word | None = None
    """The computer's move, while it waits to be carried out."""
    redo: tuple[Sequel, ...] = ()
    """What each undo took back. The last is the first to be played again."""
    finished: Sequel | None = None
    """The whole of `current` as it ended, if it has been reopened and no new turn has been played."""
    tidied_away: SeatedGame | None = None
    """The game that `current` took the platform from. It is `previous` again once all turns are undone."""
    house_colours: Colours | None = None
    """How the settings last shared the colours out. The players' own choice holds until that changes."""

    @classmethod
    def first(cls, setup: Setup) -> "Sitting":
        return cls(SeatedGame(Game.new(setup)))

    @property
    def on_show(self) -> SeatedGame:
        """A finished game stays on show until the next one's first stone."""
        if self.previous and self.previous.game.result:
            return self.previous.renamed(self._names_in_previous())
        return self.current

    @property
    def can_undo(self) -> bool:
        return bool(self.current.game.moves or self.previous)

    @property
    def earlier(self) -> SeatedGame | None:
        """The game that undo would bring back."""
        return self.previous or self.tidied_away

    @property
    def kept_result(self) -> SeatedGame:
        """The current game as it is to be kept, if it leaves the table now."""
        game = self.current.game
        return replace(
            self.current, game=self.finished.after(Game.new(game.setup)) if self.finished else game
        )

    def following(self, earlier: SeatedGame | None) -> "Sitting":
        """With the game that undo would bring back."""
        return (
            replace(self, tidied_away=earlier) if self.current.game.moves else replace(self, previous=earlier)
        )

    def next_setup(self, house: Setup) -> Setup:
        """That of the game after the current one."""
        setup = _with_the_last_colours(house, self.current.game.setup)
        return (
            replace(setup, east=self.plan.colours[0], west=self.plan.colours[1])
            if self.plan.colours
            else setup
        )

    def with_game(self, game: Game, house: Setup) -> "Sitting":
        """After a turn, a resignation or a draw."""
        as_before = self.finished and self.finished.moves[: len(game.moves)] == Sequel.of(game).moves
        played = replace(
            self._at_rest(),
            current=replace(self.current, game=game),
            previous=None,
            plan=Plan() if self.previous else self.plan,
            finished=self.finished if as_before else None,
        )
        return played._next_game(house) if game.result else played

    def set_aside(self, house: Setup) -> "Sitting":
        """For a new game."""
        sitting = replace(self._at_rest(), current=self.kept_result)
        return sitting._next_game(house) if sitting.current.game.moves else sitting

    def tidied(self, house: Setup) -> "Sitting":
        """For a new game that has begun by itself. Undo can bring the old one back even after its turns."""
        sitting = self.set_aside(house)
        old = sitting.previous
        return replace(sitting, tidied_away=None if not old or old.game.result or sitting.plan.swap else old)

    def undone(self) -> "Sitting":
        """One turn earlier. A game that was set aside comes back as it was, with all in their old seats."""
        sitting, preferences = self._at_rest(), self.preferences
        if self.previous:
            seated = self.previous.renamed(self._names_in_previous())
            preferences = _changing_sides(preferences) if self.plan.swap else preferences
            finished = Sequel.of(seated.game) if seated.game.result else None
            sitting = replace(sitting, current=seated, previous=None, finished=finished, tidied_away=None)
        if sitting.current.game.result or not self.previous:
            sitting = replace(sitting, current=replace(sitting.current, game=sitting.current.game.undo()))
        if sitting.tidied_away and not sitting.current.game.moves:
            sitting = replace(sitting, previous=sitting.tidied_away, tidied_away=None)
        return sitting.with_preferences(preferences)

    def checked(self) -> "Sitting":
        """For one that was read from a file. Raises BridgeError if its parts do not fit its game."""
        game = self.current.game
        if self.announced:
            game.play(Move.parse(self.announced))
        if self.finished and not self.kept_result.game.result:
            raise BridgeError("the finished game has no result")
        for sequel in takewhile(Sequel().__ne__, reversed(self.redo)):
            game = sequel.after(game)
        for cell, stone in self.way_back.standing if self.way_back else ():
            if cell not in game.setup.platform or stone not in (None, *game.setup.kinds):
                raise BridgeError("the way back has a stone that the game cannot have")
        if self.plan.colours and sorted(sum(self.plan.colours, ())) != sorted(game.setup.kinds[:4]):
            raise BridgeError("the plan must share out the game's four colours")
        return self

    def with_preferences(self, preferences: Preferences) -> "Sitting":
        current = self.current.with_computer(preferences.computer, preferences.level)
        return replace(self, current=current, preferences=preferences)

    def renamed(self, names: Mapping[Side, str]) -> "Sitting":
        """The history keeps a name that the last game was played under, and gains one that it lacked."""
        sitting = replace(self, current=self.current.renamed(names))
        if not (previous := self.previous):
            return sitting
        gained = {
            side: name
            for side, name in sitting._names_in_previous().items()
            if not previous.person(side).name
        }
        return replace(sitting, previous=previous.renamed(gained))

    def swapped(self) -> "Sitting":
        current = replace(self.current, east=self.current.west, west=self.current.east)
        plan = replace(self.plan, swap=bool(self.previous) and not self.plan.swap)
        return replace(self, current=current, preferences=_changing_sides(self.preferences), plan=plan)

    def with_colours(self, colours: Colours) -> "Sitting":
        game = Game.new(replace(self.current.game.setup, east=colours[0], west=colours[1]))
        plan = replace(self.plan, colours=colours if self.previous else None)
        current = replace(self.current, game=game)
        return replace(self, current=current, plan=plan, redo=(), finished=None, announced=None)

    def in_new_series(self) -> "Sitting":
        seated = self.current
        current = replace(
            seated,
            series=seated.series + 1,
            east=replace(seated.east, points=0),
            west=replace(seated.west, points=0),
            bench=seated.bench and replace(seated.bench, points=0),
        )
        return replace(self, current=current, plan=replace(self.plan, new_series=bool(self.previous)))

    def fitted_to(self, house: Setup) -> "Sitting":
        """For changed settings: a game goes on under its own rules, if its platform is still there."""
        game, colours = self.kept_result.game, (house.east, house.west)
        fitted = replace(self, house_colours=colours)
        if not _same_set(game.setup, house):
            current = (
                self.kept_result.followed_by(house)
                if game.moves
                else replace(self.current, game=Game.new(house))
            )
            fitted = Sitting(current, house_colours=colours, practice=None if game.moves else self.practice)
        elif game.moves:
            if self.house_colours not in (None, colours):
                fitted = replace(fitted, plan=replace(self.plan, colours=colours))
        else:
            setup = (
                _with_the_last_colours(house, game.setup) if self.house_colours in (None, colours) else house
            )
            if setup != game.setup:
                fitted = replace(fitted, current=replace(self.current, game=Game.new(setup)))
                fitted = fitted.with_colours((setup.east, setup.west))
        fitted = fitted.with_preferences(self.preferences)
        return self if fitted == self else fitted

    def _at_rest(self) -> "Sitting":
        """Without what holds only for the position on the table."""
        return replace(self, unfinished=None, announced=None, redo=())

    def _next_game(self, house: Setup) -> "Sitting":
        last, plan = self.current, self.plan
        current = last.followed_by(self.next_setup(house))
        sitting = Sitting(current, last, preferences=self.preferences, house_colours=self.house_colours)
        sitting = sitting.swapped() if plan.swap else sitting
        sitting = sitting.with_colours(plan.colours) if plan.colours else sitting
        return sitting.in_new_series() if plan.new_series else sitting

    def _names_in_previous(self) -> dict[Side, str]:
        """People's present names, by where they sat in the last game."""
        return {other(side) if self.plan.swap else side: self.current.person(side).name for side in SIDES}


def _changing_sides(preferences: Preferences) -> Preferences:
    return replace(preferences, computer=preferences.computer and other(preferences.computer))


def _with_the_last_colours(house: Setup, last: Setup) -> Setup:
    """The maker's platform and house rules, with the colours as the players last shared them out."""
    return replace(house, east=last.east, west=last.west) if set(last.kinds) == set(house.kinds) else house


def _same_set(one: Setup, another: Setup) -> bool:
    return one.platform == another.platform and set(one.kinds) == set(another.kinds)
