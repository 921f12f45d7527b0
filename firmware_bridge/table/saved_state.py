"""What outlasts a power cut: the games on the table, the players and their choices."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Annotated

from msgspec import Meta

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import SIDES, Cell, Game, Move, Setup, Side, Stone, other
from firmware_bridge.rules.record import MAX_TURNS, declaration, declare
from firmware_bridge.table.people import FIRST_GUESTS, Level, Player, SeatedGame, Target

Colours = tuple[tuple[Stone, Stone], tuple[Stone, Stone]]
"""East's and West's."""

# What is read from a file is held to these.
Word = Annotated[str, Meta(max_length=100)]
Brightness = Annotated[float, Meta(ge=0.05, le=1)]
Stones = Annotated[tuple[tuple[Word, Word | None], ...], Meta(max_length=100)]
"""Each cell that holds a stone, and its kind if that is known."""


@dataclass(frozen=True)
class Plan:
    """What the players chose for the next game. It waits while undo has reopened the last one."""

    swap: bool = False
    colours: Colours | None = None
    new_series: bool = False
    people: tuple[Player, Player] | None = None
    """Who is to have East's and West's seat, before any swap. It is set only while the plan waits."""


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
    target: Target | None = None
    """The points that win a series."""
    alternate: bool = False
    """Whether the players change sides after each finished game, so that they begin in turn."""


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
class SavedState:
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
    def first(cls, setup: Setup) -> "SavedState":
        return cls(SeatedGame(Game.new(setup)))

    @property
    def on_show(self) -> SeatedGame:
        """A finished game stays on show until the next one's first stone."""
        return self.previous if self.previous and self.previous.game.result else self.current

    @property
    def next_is_chosen(self) -> bool:
        """Whether the players have changed anything about the game that follows the result on show."""
        last, plan = self.on_show, self.plan
        seats = (last.west, last.east) if self.preferences.alternate else (last.east, last.west)
        moved = [player.who for player in seats] != [self.current.east.who, self.current.west.who]
        return moved or plan.new_series or plan.colours is not None

    @property
    def everyone(self) -> list[Player]:
        games = (self.current, self.previous, self.tidied_away)
        return [*(it for seated in games if seated for it in seated.everyone), *(self.plan.people or ())]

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

    @property
    def standing(self) -> dict[Cell, Stone | None]:
        """The stones that the platform is taken to hold."""
        if kept := self.practice or self.way_back:
            return dict(kept.standing)
        position = self.current.game.position
        return dict((position.after(self.unfinished.removing()) if self.unfinished else position).board())

    def in_place_of(self, replaced: "SavedState") -> "SavedState":
        """For a restore. Where the replaced game has left a stone of another kind, a way back begins.

        Sensors may not tell: a switch sees no kinds, and a weaker kind reads like a stone that is off centre.
        """
        standing, kinds = self.standing, self.current.game.setup.kinds
        left = {cell: it for cell, it in replaced.standing.items() if cell in standing and it in kinds}
        if standing | left == standing:
            return self
        stones = tuple(sorted((standing | left).items()))
        if self.practice:
            return replace(self, practice=replace(self.practice, standing=stones))
        return replace(self, way_back=WayBack(stones))

    def following(self, earlier: SeatedGame | None) -> "SavedState":
        """With the game that undo would bring back."""
        if earlier and self.plan.swap and not self.plan.new_series:
            # Older releases did not note where an unnamed person went.
            first = {Player(guest=guest).who for guest in FIRST_GUESTS.values()}
            pairs = ((earlier.person(side), self.current.person(other(side))) for side in SIDES)
            guests = {then.who: now.guest for then, now in pairs if {then.who, now.who} <= first}
            earlier = earlier.with_each(lambda it: replace(it, guest=guests.get(it.who, it.guest)))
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

    def with_game(self, game: Game, house: Setup) -> "SavedState":
        """After a turn, a resignation or a draw."""
        as_before = self.finished and self.finished.moves[: len(game.moves)] == Sequel.of(game).moves
        current = replace(self.current, game=game)
        if not as_before:
            turns = len(self.current.game.moves)
            stints = tuple(replace(stint, until=min(stint.until, turns)) for stint in current.stints)
            current = replace(current, stints=stints, target=None)
        played = replace(
            self._at_rest(),
            current=replace(current, target=self.preferences.target) if game.result else current,
            previous=None,
            plan=Plan() if self.previous else self.plan,
            finished=self.finished if as_before else None,
        )
        return played._next_game(house) if game.result else played

    def set_aside(self, house: Setup) -> "SavedState":
        """For a new game."""
        saved_state = replace(self._at_rest(), current=self.kept_result)
        return saved_state._next_game(house) if saved_state.current.game.moves else saved_state

    def tidied(self, house: Setup) -> "SavedState":
        """For a new game that has begun by itself. Undo can bring the old one back even after its turns."""
        saved_state = self.set_aside(house)
        old = saved_state.previous
        moved = saved_state.plan.swap or self.plan.people
        return replace(saved_state, tidied_away=None if not old or old.game.result or moved else old)

    def undone(self) -> "SavedState":
        """One turn earlier. A game that was set aside comes back as it was, with all in their old seats."""
        saved_state, preferences = self._at_rest(), self.preferences
        if self.previous:
            seated = self.previous
            preferences = _changing_sides(preferences) if self.plan.swap else preferences
            finished = Sequel.of(seated.game) if seated.game.result else None
            east, west = (self.current.person(other(side) if self.plan.swap else side) for side in SIDES)
            moved = (east.who, west.who) != (seated.person("east").who, seated.person("west").who)
            plan = replace(self.plan, people=(east, west) if moved else None)
            saved_state = replace(
                saved_state, current=seated, previous=None, finished=finished, tidied_away=None, plan=plan
            )
        if saved_state.current.game.result or not self.previous:
            saved_state = replace(
                saved_state, current=replace(saved_state.current, game=saved_state.current.game.undo())
            )
        if saved_state.tidied_away and not saved_state.current.game.moves:
            saved_state = replace(saved_state, previous=saved_state.tidied_away, tidied_away=None)
        return saved_state.with_preferences(preferences).taking_over_from(saved_state)

    def checked(self) -> "SavedState":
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

    def with_preferences(self, preferences: Preferences) -> "SavedState":
        current = self.current.with_computer(preferences.computer, preferences.level)
        return replace(self, current=current, preferences=preferences)

    def taking_over_from(self, before: "SavedState") -> "SavedState":
        """Notes whose the turns so far were, in each seat that has changed hands."""
        old, new = before.current.seats, self.current.seats
        left = {s: old[s] for s in SIDES if (old[s].who, old[s].computer) != (new[s].who, new[s].computer)}
        turns = max(len(self.current.game.moves), len(self.finished.moves) if self.finished else 0)
        return replace(self, current=self.current.with_stints_ended(left, turns))

    def with_each(self, change: Callable[[Player], Player]) -> "SavedState":
        """Changes a player in every game on the table."""
        people = self.plan.people
        return replace(
            self,
            current=self.current.with_each(change),
            previous=self.previous and self.previous.with_each(change),
            tidied_away=self.tidied_away and self.tidied_away.with_each(change),
            plan=replace(self.plan, people=people and (change(people[0]), change(people[1]))),
        )

    def swapped(self) -> "SavedState":
        current = replace(self.current, east=self.current.west, west=self.current.east)
        plan = replace(self.plan, swap=bool(self.previous) and not self.plan.swap)
        return replace(self, current=current, preferences=_changing_sides(self.preferences), plan=plan)

    def with_colours(self, colours: Colours) -> "SavedState":
        if self.finished:  # All its turns were undone. It cannot be played again in other colours.
            return self.set_aside(self.current.game.setup).with_colours(colours)
        game = Game.new(replace(self.current.game.setup, east=colours[0], west=colours[1]))
        plan = replace(self.plan, colours=colours if self.previous else None)
        current = replace(self.current, game=game)
        return replace(self, current=current, plan=plan, redo=(), announced=None)

    def in_new_series(self) -> "SavedState":
        saved_state = (
            self if self.previous and self.previous.series != self.current.series else self._scores_reset()
        )
        return replace(saved_state, plan=replace(self.plan, new_series=bool(self.previous)))

    def fitted_to(self, house: Setup) -> "SavedState":
        """For changed settings: a game goes on under its own rules, if its platform is still there."""
        game, colours = self.kept_result.game, (house.east, house.west)
        fitted, shared_anew = replace(self, house_colours=colours), self.house_colours not in (None, colours)
        setup = house if shared_anew else _with_the_last_colours(house, game.setup)
        if not _same_set(game.setup, house):
            current = (
                self.kept_result.followed_by(house)
                if game.moves
                else replace(self.current, game=Game.new(house))
            )
            fitted = SavedState(
                current,
                preferences=self.preferences,
                house_colours=colours,
                practice=None if game.moves else self.practice,
            )
            fitted = fitted._scores_reset() if self.kept_result.filed().series_winner else fitted
        elif setup != game.setup and not self.current.game.moves:
            if self.finished:  # All its turns were undone, so the players see a game that has yet to begin.
                fitted = replace(fitted.set_aside(house), practice=self.practice)
            fitted = replace(fitted, current=replace(fitted.current, game=Game.new(setup)))
            fitted = fitted.with_colours((setup.east, setup.west))
        elif shared_anew and (game.moves or self.plan.colours):
            fitted = replace(fitted, plan=replace(self.plan, colours=colours))
        fitted = fitted.with_preferences(fitted.preferences)
        return self if fitted == self else fitted

    def _at_rest(self) -> "SavedState":
        """Without what holds only for the position on the table."""
        return replace(self, unfinished=None, announced=None, redo=())

    def _scores_reset(self) -> "SavedState":
        current = self.current.with_each(lambda player: replace(player, points=0))
        return replace(self, current=replace(current, series=current.series + 1, away=()))

    def _next_game(self, house: Setup) -> "SavedState":
        last, plan, preferences = self.current.filed(), self.plan, self.preferences
        current = self.current.followed_by(self.next_setup(house))
        if plan.people:
            current = current.with_people(dict(zip(SIDES, plan.people, strict=True)))
        saved_state = SavedState(current, last, preferences=preferences, house_colours=self.house_colours)
        saved_state = (
            saved_state.swapped()
            if plan.swap or (preferences.alternate and last.game.result)
            else saved_state
        )
        saved_state = saved_state.with_colours(plan.colours) if plan.colours else saved_state
        saved_state = saved_state._scores_reset() if last.series_winner else saved_state
        return saved_state.in_new_series() if plan.new_series else saved_state


def _changing_sides(preferences: Preferences) -> Preferences:
    return replace(preferences, computer=preferences.computer and other(preferences.computer))


def _with_the_last_colours(house: Setup, last: Setup) -> Setup:
    """The maker's platform and house rules, with the colours as the players last shared them out."""
    return replace(house, east=last.east, west=last.west) if set(last.kinds) == set(house.kinds) else house


def _same_set(one: Setup, another: Setup) -> bool:
    return one.platform == another.platform and set(one.kinds) == set(another.kinds)
