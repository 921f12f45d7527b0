"""The stones have the last word: the game goes on from them, and none has to move."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message
from firmware_bridge.reconcile.reader import Account
from firmware_bridge.reconcile.way_back import Standing, way_back
from firmware_bridge.rules import (
    GOLD,
    PASS,
    SIDES,
    Cell,
    Game,
    Move,
    Position,
    SetPosition,
    Side,
    Stone,
    other,
)
from firmware_bridge.rules.set_position import supply
from firmware_bridge.table import words
from firmware_bridge.table.referee import Referee

UNKNOWN = "unknown"


def assumed(referee: Referee, turn: Side | None, board: Standing | None) -> dict[str, Any]:
    """What `carry_on` would make of the stones, for the page to show first."""
    game, standing, accounts = _game_meant(referee), _standing(referee, board), _accounts(referee)
    if not turn:
        likeliest = first_fitting((account.position for account in accounts), standing, None)
        # An odd number of new stones says that an odd number of turns were missed.
        odd = len(standing.keys() - game.position.board().keys()) % 2
        turn = likeliest.turn if likeliest else other(game.position.turn) if odd else game.position.turn
    position = _guess(referee, standing, turn)
    # A switch cannot tell which of the hypotheses that fill the same cells has the kinds right.
    boards = [it.position.board() for it in accounts if board is None and not referee.linear]
    rivals = [it for it in boards if it.keys() == standing.keys()]
    return {
        "game": (referee.saved_state.current if game is referee.game else referee.saved_state.on_show).number,
        "turn": turn,
        "board": position.board(),
        "unknown": [
            cell
            for cell in sorted(standing)
            if not standing[cell] or any(it[cell] != standing[cell] for it in rivals)
        ],
        "reserves": {side: position.reserve(side) for side in SIDES},
    }


def carry_on(
    referee: Referee,
    turn: Side,
    board: Standing | None = None,
    reserves: Mapping[Side, Mapping[Stone, int]] | None = None,
) -> None:
    """What is left out is assumed. Raises BridgeError, and changes nothing, if the set has no such stones."""
    game, standing, accounts = _game_meant(referee), _standing(referee, board), _accounts(referee)
    guess, given = _guess(referee, standing, turn), reserves or {}
    for side, counts in given.items():
        if foreign := sorted(counts.keys() - {*game.setup.code(side)}):
            raise BridgeError(Message("refused.no_such_stone", side=side, typed=quoted(foreign[0])))
    reserves = {side: {**guess.reserve(side), **given.get(side, {})} for side in SIDES}
    if len(told := [side for side in given if GOLD in given[side]]) == 1:  # Gold is never sunk.
        spare = sum(guess.reserve(side)[GOLD] for side in SIDES)
        reserves = {
            **reserves,
            other(told[0]): {**reserves[other(told[0])], GOLD: max(0, spare - given[told[0]][GOLD])},
        }
    entry = SetPosition.of(game.setup, guess.board(), reserves, turn)
    position, before = entry.position(game.setup), game.position
    account = next((it for it in accounts if it.position[1:] == position[1:]), None)
    unread = sorted((referee.seen.standing.keys() ^ standing.keys()) - referee.ignored.cells)
    referee.ignore(unread, words.see_that(position, unread))
    if begun := next((move for move, it in _begun(referee).items() if it[1:] == position[1:]), None):
        if begun != referee.seen.unfinished:
            referee.tell_of_code(before.claim(begun))
        referee.restore(position.board(), before.sunk(), begun)
        return
    taken_back = account.taken_back if account else int(game is not referee.game)
    if taken_back:
        referee.take_back(taken_back, Message("carry_on.corrected"))
    was = referee.saved_state
    for move in account.turns if account else (entry,):
        referee.play(move, corrected=bool(taken_back))
    if account and not (account.turns and (referee.clearing or isinstance(account.turns[-1], SetPosition))):
        referee.tell_of_carrying_on(before, position)
    if not referee.saved_state.previous:
        referee.saved_state = replace(referee.saved_state, finished=was.finished)
        if was.previous and not (was.previous.game.result or was.plan.swap):
            # New game may have been a slip, so undo still leads back to the game that it set aside.
            referee.saved_state = referee.saved_state.following(was.previous)
    referee.coach = None
    referee.restore(position.board(), position.sunk())


def _guess(referee: Referee, standing: Standing, turn: Side) -> Position:
    live = (*(account.position for account in _accounts(referee)), *_begun(referee).values())
    return first_fitting(live, standing, turn) or best_guess(_game_meant(referee), standing, turn)


def _begun(referee: Referee) -> dict[Move, Position]:
    """After each turn whose removal may be due, with the same side still to play."""
    position = referee.game.position
    turns = referee.reconciler.begun_turns() if _game_meant(referee) is referee.game else ()
    return {move: position.after(move)._replace(turn=position.turn) for move in turns}


def _game_meant(referee: Referee) -> Game:
    """After a result it is the finished game while most of that still stands, and otherwise the next."""
    last, standing = referee.saved_state.on_show.game, referee.seen.standing
    if last.result and referee.clearing and not referee.hurry:
        board = last.position.board()
        if 2 * sum(standing.get(cell, "") in (None, stone) for cell, stone in board.items()) > len(board):
            return last
    return referee.game


def _accounts(referee: Referee) -> list[Account]:
    """Those of the game that is meant. Whoever carries on after its end denies that end."""
    accounts = referee.reconciler.accounts()
    if _game_meant(referee) is not referee.game:
        return [account for account in accounts if account.taken_back]
    return [] if referee.seen.last_turn_open else [*accounts, *_undone(referee)]


def _undone(referee: Referee) -> Iterator[Account]:
    """While the stones have not followed an undo, they may bear out the turns that it took back."""
    start = game = referee.game
    for sequel in reversed(referee.saved_state.redo if referee.seen.restoring else ()):
        if not sequel.moves:
            return
        game = game.play_all(sequel.moves)
        yield Account(0, tuple(it for it in game.moves[len(start.moves) :] if it != PASS), game.position)


def _standing(referee: Referee, board: Standing | None) -> Standing:
    """The players' word, or else the sensors'. An ignored cell is as in the game, if the set allows."""
    setup, ignored, wanted = referee.game.setup, referee.ignored.cells, _game_meant(referee).position.board()
    if board is None:
        seen = {cell: stone for cell, stone in referee.seen.standing.items() if cell not in ignored}
        for cell in sorted(ignored & wanted.keys()):
            if [*seen.values()].count(wanted[cell]) < supply(wanted[cell]):
                seen[cell] = wanted[cell]
        return seen
    for cell, stone in board.items():
        if cell not in setup.platform:
            raise BridgeError(Message("refused.no_such_cell", typed=quoted(cell)))
        if stone not in (None, UNKNOWN, *setup.kinds):
            raise BridgeError(Message("position.no_such_kind", stone=quoted(stone or ""), stones=setup.kinds))
    return {cell: None if stone == UNKNOWN else stone for cell, stone in board.items()}


_RECENT_TURNS = 8
"""A misread turn is noticed within so many."""


def first_fitting(positions: Iterable[Position], standing: Standing, turn: Side | None) -> Position | None:
    for position in positions:
        if turn in (None, position.turn) and not way_back(standing, position.board(), {}):
            return position
    return None


def best_guess(game: Game, standing: Standing, turn: Side) -> Position:
    """For stones that no hypothesis explains. The game's position is changed as little as will do."""
    last, setup = game.position, game.setup
    board, before = _named(game, standing, turn), last.board()
    counts, reserves = Counter(board.values()), {side: last.reserve(side) for side in SIDES}
    recent = game.turns[-_RECENT_TURNS:]
    for side in SIDES:
        for stone in setup.colours(side):
            came = [cell for cell in board if board[cell] == stone != before.get(cell)]
            went = [cell for cell in before if before[cell] == stone != board.get(cell)]
            if (more := len(came) - len(went)) > 0:  # From the reserve, unless it was never really sunk.
                unsunk = sum(any(cell in move.removals for move in recent) for cell in came)
                more -= min(more, unsunk, last.sunk()[stone])
            else:  # Sunk, unless it was only misnamed or the game has counted it twice.
                more = -min(
                    -more,
                    sum(any((move.stone, move.target) == (stone, cell) for move in recent) for cell in went),
                )
            # Only the players end a game by their word.
            least = int(not counts[stone])
            reserves[side][stone] = max(
                least, min(reserves[side][stone] - more, supply(stone) - counts[stone])
            )
    spare, side = max(0, supply(GOLD) - counts[GOLD]), other(turn)
    while extra := spare - sum(reserves[side][GOLD] for side in SIDES):
        reserves[side][GOLD] = max(0, reserves[side][GOLD] + (1 if extra > 0 else -1))
        side = other(side)
    return Position.of(setup, board, reserves, turn)


def _named(game: Game, standing: Standing, turn: Side) -> dict[Cell, Stone]:
    """A stone of no known kind is one that is missing, or the last on its cell, or else a new one."""
    last, wanted = game.position, dict[Cell, Stone]()
    for position in [*game.positions()][-_RECENT_TURNS:]:
        wanted |= position.board()
    wanted |= {
        fix.source: fix.stone for fix in way_back(standing, last.board(), {}) if fix.source and fix.stone
    }
    board, side = {cell: stone for cell, stone in standing.items() if stone}, other(turn)
    for cell in sorted(standing.keys() - board.keys()):
        counts = Counter(board.values())
        likeliest = sorted(last.setup.colours(side), key=counts.__getitem__)
        kinds = [wanted[cell]] if cell in wanted else []
        left = [stone for stone in (*kinds, *likeliest, *last.setup.kinds) if counts[stone] < supply(stone)]
        board[cell], side = (left or [GOLD])[0], side if cell in wanted else other(side)
    return board
