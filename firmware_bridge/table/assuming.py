"""The position that the board assumes, if the players say that the stones are right and nothing more."""

from collections import Counter
from collections.abc import Iterable

from firmware_bridge.reconcile.way_back import Standing, way_back
from firmware_bridge.rules import GOLD, SIDES, Cell, Game, Position, Side, Stone, other
from firmware_bridge.rules.set_position import supply

_RECENT_TURNS = 8
"""A misread turn is noticed within so many."""


def first_fitting(positions: Iterable[Position], standing: Standing, turn: Side | None) -> Position | None:
    for position in positions:
        if turn in (None, position.turn) and not way_back(standing, position.board(), {}):
            return position
    return None


def best_guess(game: Game, standing: Standing, turn: Side) -> Position:
    """For stones that no reading explains. The game's position is changed as little as will do."""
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
