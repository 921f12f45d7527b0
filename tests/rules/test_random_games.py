from collections import Counter
from itertools import combinations, product
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_bridge.rules import GOLD, Game, Move, Platform, Setup, read_record, write_record
from firmware_bridge.rules.objections import objection
from firmware_bridge.rules.platform import cell_at, coordinates
from firmware_bridge.simulation.hands.casual import casual_move


@st.composite
def games(draw):
    columns, rows = draw(st.integers(2, 9)), draw(st.integers(2, 9))
    holes = draw(
        st.sets(st.builds(cell_at, st.integers(0, columns - 1), st.integers(0, rows - 1)), max_size=3)
    )
    setup = Setup(
        Platform(columns, rows, frozenset(holes)), steps=draw(st.sampled_from(["any", "orthogonal"]))
    )
    game, chance = Game.new(setup), Random(draw(st.integers(0, 10**6)))
    for _ in range(draw(st.integers(0, 60))):
        if not game.result:
            game = game.play(casual_move(game, chance))
    return game


@given(games())
def test_stones_are_conserved(game):
    state = game.state()
    stones = (
        Counter(state["board"].values())
        + Counter(state["reserves"]["east"])
        + Counter(state["reserves"]["west"])
    )
    position, sunk = Game.new(game.setup).position, Counter()
    for move in game.moves:
        sunk.update(stone for stone in map(position.stone_at, move.removals) if stone != GOLD)
        position = position.after(move)
    assert stones + sunk == dict.fromkeys(game.setup.kinds, 6)
    assert +Counter(state["sunk"]) == sunk


@given(games())
def test_a_record_read_back_gives_the_same_game(game):
    again = read_record(write_record(game))
    assert (again, again.state()) == (game, game.state())


@given(games())
def test_undo_reverses_a_turn(game):
    if not game.result:
        assert game.play(game.legal_moves()[-1]).undo().state() == game.state()


def codes_by_looking(board, code, cell):
    x, y = coordinates(cell)
    at = {coordinates(name): stone for name, stone in board.items()}
    lines = (
        tuple(at.get((x + dx * (start + i), y + dy * (start + i))) for i in range(3))
        for (dx, dy), start in product([(1, 0), (0, 1), (1, 1), (1, -1)], (-2, -1, 0))
    )
    return sum(line in (code, code[::-1]) for line in lines)


@settings(max_examples=40)
@given(games())
def test_the_bitboards_agree_with_the_objections_and_with_a_plain_look(game):
    if game.result:
        return
    position, setup, cells = game.position, game.setup, game.setup.platform.cells
    tries = [Move(stone, None, cell) for stone in setup.kinds for cell in cells]
    tries += [Move(None, origin, cell) for origin in position.board() for cell in cells]
    legal = []
    for move in tries:
        reason = objection(position, move)
        if reason is None or reason.key == "rule.removals_due":
            claim, board = position.claim(move), position.after(move).board()
            assert len(claim.codes) == codes_by_looking(board, setup.code(position.turn), move.target)
            choices = (move.removing(*removed) for removed in combinations(board, claim.due))
            legal += [choice for choice in choices if objection(position, choice) is None]
    assert sorted(map(str, legal)) == sorted(map(str, game.legal_moves()))
