import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from firmware_bridge.rules import Game
from firmware_bridge.store.rows import StoredGame, summary_of
from firmware_bridge.store.standings import standings
from firmware_bridge.store.store import DATABASE_NAME
from firmware_bridge.table.people import LEVELS, Player, SeatedGame
from firmware_bridge.table.saved_state import SavedState
from tests.store.saved_states import fill, left

BEGUN = Game.new().play("red@a1")


def game(east, west, winner):
    """A level's name seats the computer."""
    ended = {"east": BEGUN.resign("west"), "west": BEGUN.resign("east"), "draw": BEGUN.agree_draw()}
    east, west = (Player(computer=name) if name in LEVELS else Player(name) for name in (east, west))
    return summary_of(StoredGame(SeatedGame(ended.get(winner, BEGUN), east=east, west=west), ""))


def rows(*games):
    return [tuple(row.values()) for row in standings(games)]


def test_a_pair_is_counted_together_whoever_sat_where_and_however_they_spelt_their_names():
    assert rows(
        game("Ben", "Ana", "east"),
        game("ana", "Ben", "east"),
        game("Ana", "BEN", "east"),
        game("Ana", "Ben", "draw"),
    ) == [({"name": "Ana"}, {"name": "Ben"}, 2, 1, 1)]


def test_each_level_has_a_row_in_the_order_of_the_ladder_before_people():
    assert rows(
        game("Ana", "Ben", "east"),
        game("easy", "Ana", "east"),
        game("Ana", "gentle", "east"),
        game("", "easy", "east"),
    ) == [
        ({"name": ""}, {"computer": "easy"}, 1, 0, 0),
        ({"name": "Ana"}, {"computer": "gentle"}, 1, 0, 0),
        ({"name": "Ana"}, {"computer": "easy"}, 0, 0, 1),
        ({"name": "Ana"}, {"name": "Ben"}, 1, 0, 0),
    ]


def test_people_with_no_names_are_told_apart_by_their_sides():
    assert rows(game("", "", "west")) == [
        ({"name": "", "side": "east"}, {"name": "", "side": "west"}, 0, 0, 1)
    ]


def test_an_unfinished_game_does_not_count():
    assert rows(game("Ana", "Ben", None)) == []


@pytest.mark.parametrize("unsaved", [0, 5])
def test_games_that_are_counted_together_give_what_they_give_one_by_one(reopen, unsaved):
    chance, store, count = Random(0), reopen(), 200
    players = [
        Player("Ana"),
        Player("ANA"),
        Player("Ben"),
        Player(),
        *(Player(computer=it) for it in LEVELS[:2]),
    ]
    games = [BEGUN, BEGUN.resign("east"), BEGUN.resign("west"), BEGUN.agree_draw()]
    for number in range(1, count + 1):
        east, west = chance.choice(players), chance.choice(players[:4])
        seated = SeatedGame(Game.new(), number, east=replace(east, points=number), west=west)
        store.stage(left(chance.choice(games), SavedState(seated)))
        if number == count - unsaved:
            store.flush()
    outcomes = list(store.outcomes())
    assert standings(outcomes) == standings(store.past_games(None, count)) != []
    assert (len(outcomes) < count / 2) == (not unsaved)


def test_a_damaged_game_costs_the_standings_only_that_game(reopen, tmp_path):
    fill(tmp_path, 150)
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection, connection:
        connection.execute("UPDATE players SET extra = '{' WHERE game = 7")
    store = reopen()
    assert [row["drawn"] for row in standings(store.outcomes())] == [149]
    assert store.notice
