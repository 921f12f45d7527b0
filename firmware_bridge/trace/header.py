"""A trace's first line: the table as it was when the recording began."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta, Struct

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules import Game, IllegalMoveError, Move, Setup, Side
from firmware_bridge.rules.objections import landing_objection
from firmware_bridge.rules.record import MAX_TURNS, declaration, declare
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.table import Checkpoint, SavedState
from firmware_bridge.table.people import Player, SeatedGame, Stint, Target
from firmware_bridge.table.saved_state import Plan, Practice, Preferences, Sequel, WayBack
from firmware_bridge.trace.lines import Counts

VERSION = 1
_WEAKEST = 1e-3


class GameKeys(Struct, kw_only=True, omit_defaults=True):
    east: str | list[str] = "red white"
    west: str | list[str] = "blue green"
    steps: str = "any"
    touch: str | None = None
    moves: Annotated[list[str], Meta(max_length=MAX_TURNS)] = []
    result: str | None = None
    game: int | None = None
    players: dict[Side, Player] = {}
    bench: Player | None = None
    away: tuple[Player, ...] = ()
    stints: tuple[Stint, ...] = ()
    target: Target | None = None

    @property
    def before_touch(self) -> bool:
        """Whether release 0.1.0 recorded this. It always wrote `game`, and knew no second thoughts."""
        return self.game is not None and self.touch is None


class Header(GameKeys, kw_only=True, omit_defaults=True):
    trace: int
    platform: str = "5x5"
    sensors: Literal["linear", "presence"]
    zero: dict[str, Counts] = {}
    signature: dict[str, Counts] = {}
    gain: dict[str, Counts] = {}
    noise: Annotated[float, Meta(ge=0, le=1e6)] = 8
    ignored: list[str] = []
    unfinished: str | None = None
    previous: GameKeys | None = None
    next_steps: str | None = None
    next_touch: str | None = None
    plan: Plan = Plan()
    preferences: Preferences | None = None
    practice: Practice | None = None
    way_back: WayBack | None = None
    announced: str | None = None
    redo: tuple[Sequel, ...] = ()
    finished: Sequel | None = None


def to_fields(checkpoint: Checkpoint) -> dict[str, object]:
    """The header's keys, without the optional ones that have nothing to say."""
    saved_state, profile = checkpoint.saved_state, checkpoint.profile
    setup = saved_state.current.game.setup
    fields: dict[str, object] = {"trace": VERSION, "platform": str(setup.platform), "sensors": profile.kind}
    if profile.linear:
        fields |= {"zero": dict(profile.zero), "signature": dict(profile.signature), "noise": profile.noise}
    optional = {
        "gain": dict(profile.gain),
        "ignored": sorted(checkpoint.ignored),
        "unfinished": saved_state.unfinished and str(saved_state.unfinished),
        "previous": saved_state.earlier and _game_fields(saved_state.earlier),
        "next_steps": checkpoint.house.steps != setup.steps and checkpoint.house.steps,
        "next_touch": checkpoint.house.touch != setup.touch and checkpoint.house.touch,
        "plan": saved_state.plan != Plan() and saved_state.plan,
        "preferences": saved_state.preferences != Preferences() and saved_state.preferences,
        "practice": saved_state.practice,
        "way_back": saved_state.way_back,
        "announced": saved_state.announced,
        "redo": saved_state.redo,
        "finished": saved_state.finished,
    }
    return (
        fields | _game_fields(saved_state.current) | {key: value for key, value in optional.items() if value}
    )


def to_checkpoint(header: Header) -> Checkpoint:
    if header.trace != VERSION:
        raise BridgeError(
            f"this is a trace of version {header.trace}, and only version {VERSION} can be read"
        )
    seated = _seated(header, header.platform)
    setup = seated.game.setup
    rules = {"steps": header.next_steps or setup.steps, "touch": header.next_touch or setup.touch}
    house = Setup.parse(**setup.header() | rules)
    require_cells(setup, (*header.zero, *header.gain, *header.ignored))
    saved_state = SavedState(seated, preferences=header.preferences or Preferences(), plan=header.plan)
    if seated.game.result:
        saved_state = saved_state.checked().with_game(seated.game, house)
    elif header.previous:
        if not (earlier := _seated(header.previous, header.platform)).game.moves:
            raise BridgeError("the previous game has no moves")
        saved_state = saved_state.following(earlier)
    if header.unfinished and not saved_state.previous:
        move, position = Move.parse(header.unfinished), seated.game.position
        if not move.target or landing_objection(position, move) or not position.claim(move).due:
            raise IllegalMoveError(f"the unfinished turn {move} has no removal due")
        if move.removals:
            seated.game.play(move)
        saved_state = replace(saved_state, unfinished=move)
    saved_state = replace(
        saved_state,
        way_back=header.way_back,
        announced=header.announced,
        redo=header.redo,
        finished=header.finished,
    ).checked()
    if header.practice:
        saved_state = replace(saved_state, practice=header.practice, unfinished=None)
    return Checkpoint(saved_state, _profile(header, setup), house, frozenset(header.ignored), {})


def require_cells(setup: Setup, cells: Iterable[str]) -> None:
    for cell in cells:
        if cell not in setup.platform:
            raise BridgeError(f"the platform {setup.platform} has no cell {quoted(cell)}")


def _game_fields(seated: SeatedGame) -> dict[str, object]:
    game, header = seated.game, seated.game.setup.header()
    fields: dict[str, object] = {key: header[key] for key in ("east", "west", "steps")}
    fields |= {"touch": game.setup.touch, "moves": list(map(str, game.moves)), "game": seated.number}
    if seated.seats != SeatedGame(game).seats:
        fields["players"] = {"east": seated.east, "west": seated.west}
    fields |= {key: value for key in ("bench", "away", "stints", "target") if (value := getattr(seated, key))}
    if result := declaration(game):
        fields["result"] = result
    return fields


def _seated(keys: GameKeys, platform: str) -> SeatedGame:
    east, west = (side if isinstance(side, str) else " ".join(side) for side in (keys.east, keys.west))
    touch = keys.touch or ("strict" if keys.before_touch else "free")
    game = Game.new(Setup.parse(platform, east, west, keys.steps, touch)).play_all(keys.moves)
    if keys.result and game.moves:
        game = declare(game, keys.result)
    return SeatedGame(
        game,
        keys.game or 1,
        1,
        keys.players.get("east", Player()),
        keys.players.get("west", Player()),
        keys.bench,
        keys.away,
        keys.stints,
        keys.target,
    )


def _profile(header: Header, setup: Setup) -> SensorProfile:
    if header.sensors == "presence":
        return SensorProfile()
    if missing := [cell for cell in setup.platform.cells if cell not in header.zero]:
        raise BridgeError(f"linear sensors need a zero for each cell, and {missing[0]} has none")
    if missing := [stone for stone in setup.kinds if abs(header.signature.get(stone, 0)) < _WEAKEST]:
        raise BridgeError(
            f"linear sensors need a signature other than 0 for each kind, and {missing[0]} has none"
        )
    if dead := [cell for cell, gain in header.gain.items() if abs(gain) < _WEAKEST]:
        raise BridgeError(f"the gain of {dead[0]} cannot be 0")
    signature = {stone: header.signature[stone] for stone in setup.kinds}
    return SensorProfile("linear", header.zero, signature, header.gain, header.noise)
