"""The search's own form of the rules, held to the real ones."""

from hypothesis import given, settings

from firmware_bridge.opponent.bitboards import (
    MAX_ENTRIES,
    NO_TURN,
    Bitboards,
    Memo,
    after,
    is_defeated,
    move_of,
    node_of,
)
from firmware_bridge.rules import PASS
from tests.opponent.positions import arranged, unfinished_games


def all_turns(bitboards, node):
    empty = bitboards.empty(node)
    codes = [turn for code in bitboards.codes(node, empty) for turn in bitboards.with_removals(node, code)]
    return bitboards.quiet_turns(node, empty) + codes


def check_against_the_rules(position):
    bitboards, node = Bitboards(position.geometry), node_of(position)
    turns, moves = all_turns(bitboards, node), position.legal_moves()
    assert sorted(str(move_of(turn, position)) for turn in turns) == sorted(map(str, moves))
    for turn in [*turns, NO_TURN]:
        expected = position.after(move_of(turn, position))
        assert after(node, turn) == node_of(expected)
        assert is_defeated(after(node, turn)[0]) == bool(expected.defeated())

    coding = {move.target for move in moves if position.claim(move).codes}
    threats = bitboards.threats(node[0], node[2], bitboards.empty(node))
    assert set(position.setup.platform.names(threats)) == coding

    wins, win = [move for move in moves if position.after(move).defeated()], bitboards.winning_turn(node)
    assert move_of(win, position) in wins if win else not wins


@settings(max_examples=120)
@given(unfinished_games())
def test_turns_threats_and_wins_are_those_of_the_rules(game):
    check_against_the_rules(game.position)


def test_several_codes_at_once_follow_the_rules_too():
    stones = {"red": "b2 b3 b4", "white": "d2 d3 d4", "gold": "c2 a5", "green": "e1 e2 e3 e4"}
    for blue, blues in (("a1", 0), ("a1 a2 a3", 0), ("a1", 1), ("", 1)):
        check_against_the_rules(arranged(**stones, blue=blue, reserves=(1, 1, blues, 0, 1, 1)).position)


def test_a_code_with_nothing_to_remove_is_still_a_turn():
    check_against_the_rules(arranged(red="a1", white="c1", reserves=(5, 5, 6, 6, 3, 3)).position)


@settings(max_examples=80)
@given(unfinished_games())
def test_defences_are_legal_and_include_every_quiet_turn_that_stops_a_threat(game):
    position = game.position
    bitboards, node = Bitboards(position.geometry), node_of(position)
    empty = bitboards.empty(node)
    threats = bitboards.threats(node[1], node[2], empty)
    defences, quiet = bitboards.defences(node, threats, empty), bitboards.quiet_turns(node, empty)
    assert set(defences) <= set(quiet)
    for turn in set(quiet) - set(defences):
        child = after(node, turn)
        assert bitboards.threats(child[0], child[2], bitboards.empty(child)) & threats == threats


def test_no_turn_is_a_pass():
    assert move_of(NO_TURN, arranged().position) == PASS


def test_a_memo_stays_within_its_bound():
    doubles = Memo(lambda number: 2 * number)
    assert all(doubles[number] == 2 * number for number in range(MAX_ENTRIES + 10))
    assert len(doubles) <= MAX_ENTRIES
