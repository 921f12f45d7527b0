from itertools import count
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings

from firmware_bridge.opponent import search
from firmware_bridge.opponent.levels import LEVELS, choose_move
from firmware_bridge.opponent.search import Budget
from firmware_bridge.rules import PASS, Game, IllegalMoveError, Setup
from firmware_bridge.table.people import Level
from tests.benchmarks.matches import MATCHES, Score, play_match
from tests.opponent.players import casual, computer, hoarder, play_game, two_ply
from tests.opponent.positions import CROWDED, PLATFORMS, arranged, unfinished_games

NO_BUDGET = Budget(seconds=0)
KINDS_OF_LEVEL = ("gentle", "steady", "middling", "strong")
"""The others differ from these only in their numbers."""
every_level = pytest.mark.parametrize("level", KINDS_OF_LEVEL)


def choices(game, level, budget=NO_BUDGET, tries=12):
    return {choose_move(game, level, Random(seed), budget) for seed in range(tries)}


def can_win(position):
    return any(position.after(move).defeated() for move in position.legal_moves() if move.removals)


@settings(max_examples=80)
@given(unfinished_games())
def test_every_level_wins_at_once_or_else_avoids_losing_at_once(game):
    position = game.position
    for level in LEVELS:
        move = choose_move(game, level, Random(0), Budget(nodes=100))
        assert move in game.legal_moves()
        if can_win(position):
            assert position.after(move).defeated()
        elif can_win(position.after(move)):
            assert all(can_win(position.after(other)) for other in game.legal_moves())


@every_level
def test_a_win_that_takes_two_removals_is_found(level):
    game = arranged(red="b2 b3", white="d3 d4", blue="a5 e5", green="a1", reserves=(4, 4, 0, 1, 1, 0))
    assert set(map(str, choices(game, level))) == {"gold@c3xa5xe5"}


@every_level
def test_the_last_stone_of_a_colour_is_defended(level):
    game = arranged(red="a1", blue="c5", green="e5", reserves=(0, 3, 3, 3, 0, 1))
    assert set(map(str, choices(game, level))) == {"white@d5"}


@every_level
def test_a_lost_position_still_gets_a_legal_move(level):
    game = arranged(red="a1", blue="c5", green="e5 c3", reserves=(0, 3, 3, 3, 0, 1))
    assert choices(game, level, Budget(nodes=500), tries=3) <= set(game.legal_moves())


@every_level
def test_games_vary_but_a_seed_repeats_one(level):
    player = computer(level, nodes=200)
    openings = [play_game(player, player, seed, max_turns=4).moves for seed in (0, 1, 2, 3, 4, 0)]
    assert len(set(openings)) == 5
    assert openings[0] == openings[-1]


def test_a_finished_game_has_no_move():
    with pytest.raises(IllegalMoveError, match="the game is over"):
        choose_move(Game.new().resign("east"), "strong", Random(0))


def test_strong_sets_up_two_codes_that_cannot_both_be_stopped():
    game = arranged(red="a1 e1", blue="a5", green="e5", reserves=(0, 1, 0, 0, 1, 0))
    for move in choices(game, "strong", Budget(nodes=5000), tries=3):
        threatened = game.play(move)
        assert all(can_win(threatened.play(reply).position) for reply in threatened.legal_moves())


def test_strong_leaves_a_sheltering_side_no_gold_to_step():
    game = arranged(red="b2 a4", white="c4", gold="c2", reserves=(2, 2, 1, 1, 1, 0))
    assert set(map(str, choices(game, "strong", Budget(nodes=3000), tries=3))) == {"white@d2xc2"}


def test_strong_does_not_fill_the_platform_into_a_draw():
    game = arranged("3x2", red="a1 b1", white="a2", blue="c1", green="c2", reserves=(4, 5, 0, 0, 0, 0))
    assert all(move.origin for move in choices(game, "strong", Budget(nodes=300)))


@pytest.mark.parametrize("platform", ["5x5", "9x9", "ooooo/ooooo/oo.oo/ooooo/ooooo"])
@pytest.mark.parametrize("steps", ["any", "orthogonal"])
def test_strong_presses_a_win_home_against_a_hoarder(platform, steps):
    start = Game.new(Setup.parse(platform, steps=steps))
    assert play_game(hoarder, computer("strong", nodes=1000), 0, start).result.winner == "west"


def test_strong_beats_two_ply_even_on_a_small_budget():
    assert play_game(computer("strong", nodes=2000), two_ply, 0).result.winner == "east"


@every_level
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_level_plays_legally_on_every_platform(level, platform):
    player = computer(level, nodes=100)
    game = play_game(player, casual, 0, Game.new(Setup.parse(platform)), max_turns=30)
    assert game.result or len(game.moves) >= 30


@every_level
def test_it_plays_on_while_the_other_side_must_pass(level):
    game = arranged(CROWDED, red="a1", white="a3", blue="e1", green="e3", reserves=(5, 5, 0, 0, 0, 0))
    moves = play_game(computer(level, nodes=500), casual, 0, game, max_turns=6).moves
    assert [move == PASS for move in moves] == [False, True] * 3


def test_the_search_stops_at_the_first_look_at_the_clock_past_its_time(monkeypatch):
    clock = count()
    monkeypatch.setattr(search, "monotonic", lambda: next(clock))
    choose_move(Game.new(Setup.parse("9x9")), "strong", Random(0), Budget(seconds=5, nodes=50_000))
    assert next(clock) == 6


@pytest.mark.parametrize(("match", "games"), [("mild:easy", 40), ("gentle:beginner", 16)])
def test_the_quick_matches_meet_their_targets(match, games):
    score, _, _ = play_match(match, games, seed=2)
    assert MATCHES[match].is_met(score)


def test_the_table_offers_the_levels_in_the_order_of_the_ladder():
    assert get_args(Level) == tuple(LEVELS)


def test_a_level_looks_no_further_for_having_more_time():
    game = Game.new().play_all(["red@b3", "blue@c3", "white@d2", "green@c4"])
    assert choices(game, "sharp", Budget(seconds=3600), tries=3) == choices(
        game, "sharp", Budget(nodes=LEVELS["sharp"].nodes), 3
    )


def test_unfinished_games_do_not_count_as_won():
    assert not MATCHES["strong:hoarder"].is_met(Score(won=97, lost=0, drawn=0, unfinished=3))
    assert not MATCHES["strong:tough"].is_met(Score(won=0, lost=0, drawn=0, unfinished=100))


@pytest.mark.parametrize(("won", "met"), [(119, False), (120, True), (170, True), (171, False)])
def test_a_step_of_the_ladder_is_neither_too_small_nor_too_large(won, met):
    assert MATCHES["strong:tough"].is_met(Score(won, 200 - won, drawn=0, unfinished=0)) == met
