import json
import os
import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Game, Move, Setup
from firmware_bridge.store import database, schema
from firmware_bridge.store import store as store_module
from firmware_bridge.store.rows import extra_fields, extra_json
from firmware_bridge.store.store import DATABASE_NAME, Store
from firmware_bridge.table.people import Player, SeatedGame
from firmware_bridge.table.saved_state import Preferences, SavedState
from tests.store.saved_states import GAMES, contents, fill, left, played, sample, save
from tests.table.test_carrying_on import stepped_too_far
from tests.table.test_endings import tidied, won

FIXTURES = Path(__file__).parent / "databases"


def numbers(games):
    return [game["number"] for game in games]


def test_a_new_directory_has_no_saved_state_and_no_history(reopen, tmp_path):
    store = reopen()
    assert (store.saved_state, store.past_games(None, 20), store.game(1)) == (None, [], None)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("name", sorted(path.stem for path in GAMES.glob("*.txt")))
def test_every_sample_comes_back_with_its_own_platform_and_rules(reopen, name):
    saved_state = left(sample(name))
    save(reopen(), saved_state)
    assert reopen().saved_state == saved_state
    assert reopen().game(1).seated.game.state() == sample(name).state()


@pytest.mark.parametrize("end", [Game.agree_draw, lambda game: game.resign("west")])
def test_an_end_that_the_players_declared_comes_back(reopen, end):
    saved_state = left(end(sample("middle")))
    save(reopen(), saved_state)
    assert reopen().saved_state == saved_state


@pytest.mark.parametrize("unfinished", ["white@d3", "white@d3xc3"])
def test_players_choices_and_a_due_removal_come_back(reopen, unfinished):
    saved_state = played("red@b3 gold@c3")
    saved_state = replace(
        saved_state,
        current=replace(saved_state.current, series=3, east=Player("Ixchel'); --", 4), west=Player("月", 9)),
        unfinished=Move.parse(unfinished),
        preferences=Preferences(0.35, "west", "strong", beginner=True),
    )
    save(reopen(), saved_state)
    assert reopen().saved_state == saved_state


def test_a_name_that_utf8_cannot_hold_does_not_stop_saving(reopen):
    save(reopen(), SavedState(SeatedGame(sample("middle"), east=Player("A\ud800"))))
    assert reopen().saved_state.current.east.name == "A?"


def test_writes_are_logged_ahead_and_synced(tmp_path):
    with closing(database.Database(tmp_path / "games.db")) as file, file.writing() as connection:
        pragmas = ("journal_mode", "synchronous", "user_version")
        assert [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas] == ["wal", 2, 3]


def test_a_game_without_a_turn_is_not_history(reopen):
    first = left(sample("east-wins"))
    second = left(Game.new().resign("east"), first)
    third = left(sample("opening"), second)
    store = reopen()
    save(store, first, second)
    assert numbers(store.past_games(None, 20)) == [1]
    save(store, third)
    assert numbers(store.past_games(None, 20)) == [3, 1]
    assert store.game(2) is None


def test_a_game_that_undo_brought_back_replaces_its_turns(reopen):
    won = sample("east-wins")
    back = SavedState(SeatedGame(won.undo().undo()))
    another_way = played(str(next(m for m in back.current.game.legal_moves() if m != won.moves[-2])), back)
    store = reopen()
    save(store, left(won), back)
    assert (store.past_games(None, 20), store.game(2)) == ([], None)
    save(store, another_way)
    assert reopen().saved_state == another_way


def test_history_is_summed_up_newest_first_in_pages(reopen):
    store, saved_state = reopen(), SavedState(SeatedGame(Game.new(), east=Player("Sun")))
    won = sample("east-wins")
    for _ in range(5):
        save(store, saved_state := left(won, saved_state))
    save(store, played("red@a1", saved_state))
    newest, older = store.past_games(None, 2)
    assert newest.pop("played_at") == store.game(5).played_at
    assert newest == {
        "number": 5,
        "series": 1,
        "series_winner": None,
        "players": {
            "east": {"name": "Sun", "points": 5 * won.result.points},
            "west": {"name": "", "points": 0},
        },
        "turns": len(won.moves),
        "result": won.state()["result"],
        "carried_on": False,
    }
    assert numbers(store.past_games(older["number"], 20)) == [3, 2, 1]
    assert numbers(store.past_games(10**30, 20)) == [5, 4, 3, 2, 1]
    assert (store.past_games(-(10**30), 20), store.game(10**30)) == ([], None)


def test_the_wall_clock_orders_nothing(reopen, monkeypatch):
    store, saved_state = reopen(), None
    for year in (2030, 1970, 2026):
        monkeypatch.setattr(store_module, "_timestamp", lambda year=year: f"{year}-01-01T00:00:00Z")
        save(store, saved_state := left(sample("west-wins"), saved_state))
    games = reopen().past_games(None, 20)
    assert [(game["number"], game["played_at"][:4]) for game in games] == [
        (3, "2026"),
        (2, "1970"),
        (1, "2030"),
    ]


def test_starting_reading_and_stopping_write_nothing(reopen, tmp_path):
    saved_state = left(sample("east-wins"))
    save(reopen(), saved_state)
    store = reopen()
    before = contents(tmp_path)
    save(store, saved_state)
    assert numbers(store.past_games(None, 20)) == [1]
    assert contents(tmp_path) == before
    reopen()
    assert contents(tmp_path) == before


def test_a_second_store_on_the_same_data_is_refused(reopen, tmp_path):
    reopen()
    with pytest.raises(BridgeError, match="another maya-bridge is using this data directory"):
        Store(tmp_path)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_saves_belongs_to_the_directorys_owner(reopen, tmp_path):
    os.chown(tmp_path, 999, 998)
    save(reopen(), played("red@a1"))
    assert [(path.stat().st_uid, path.stat().st_gid) for path in tmp_path.iterdir()] == [(999, 998)] * 4


def test_a_file_is_no_data_directory(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(BridgeError, match="notes: this cannot be the data directory: it is a file"):
        Store(tmp_path / "notes")


def test_the_directory_may_have_any_name(tmp_path):
    directory = tmp_path / "100% fun? #1 ü"
    with closing(Store(directory)) as store:
        save(store, played("red@a1"))
    with closing(Store(directory)) as store:
        assert store.saved_state == played("red@a1")


def test_every_version_of_the_database_has_a_fixture():
    assert {path.name for path in FIXTURES.iterdir()} == {
        f"version-{n + 1}.db" for n in range(schema.VERSION)
    }


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_version_opens_and_takes_more_turns(reopen, tmp_path, version):
    shutil.copy(FIXTURES / f"version-{version}.db", tmp_path / DATABASE_NAME)
    store = reopen()
    assert store.notice is None
    assert [store.game(number).seated.game for number in (1, 2, 3, 4)] == [
        sample("east-wins"),
        sample("holed"),
        sample("orthogonal"),
        sample("middle").resign("east"),
    ]
    current = store.saved_state.current
    assert (current.number, current.east.name, current.west.name) == (5, "Sun", "Moon")
    assert [str(move) for move in current.game.moves] == ["red@b3", "gold@c3"]
    assert store.saved_state.unfinished == Move.parse("white@d3")
    assert store.saved_state.preferences == Preferences(0.5, "west", "middling", beginner=True)
    assert bool(store.saved_state.way_back) == (version > 2)
    save(store, later := replace(played("white@d3xc3", store.saved_state), unfinished=None))
    assert reopen().saved_state == later
    assert numbers(reopen().past_games(None, 20)) == [4, 3, 2, 1]
    assert reopen().game(2).seated.game == sample("holed")
    assert reopen().recall("example", list[int]) == ([1, 2] if version > 1 else None)


def test_a_corrected_last_turn_replaces_the_stored_one(reopen):
    save(reopen(), played("red@b3 gold@c3"), played("red@b3 gold@c4"))
    assert reopen().saved_state == played("red@b3 gold@c4")


def test_notes_come_back_with_or_without_a_saved_state(reopen, tmp_path):
    store = reopen()
    store.keep("zeros", {"a1": 511.5})
    assert store.recall("zeros", dict[str, float]) == {"a1": 511.5}
    store.flush()
    store = reopen()
    assert (store.saved_state, store.notice) == (None, None)
    assert store.recall("zeros", dict[str, float]) == {"a1": 511.5}
    assert (store.recall("zeros", list[int]), store.recall("nothing", int)) == (None, None)
    before = contents(tmp_path)
    store.keep("zeros", {"a1": 511.5})
    store.flush()
    assert contents(tmp_path) == before


def test_a_field_without_a_column_comes_back_or_takes_its_default():
    @dataclass
    class Record:
        number: int
        redo: tuple[Move, ...] = ()
        later: bool = True

    stored = json.loads(extra_json(Record(1, (Move.parse("white@d3xc3"),)), ["number", "later"]))
    assert Record(1, **extra_fields(Record, stored)) == Record(1, (Move.parse("white@d3xc3"),))


def test_ten_thousand_games_cost_no_more_to_open_than_thirty(tmp_path, monkeypatch):
    def cost(count):
        directory = tmp_path / str(count)
        fill(directory, count)
        steps = []
        connect = database.connect

        def counting(uri):
            connection = connect(uri)
            connection.set_progress_handler(lambda: steps.append(None), 10)
            return connection

        with monkeypatch.context() as patch:
            patch.setattr(database, "connect", counting)
            tracemalloc.start()
            with closing(Store(directory)) as store:
                assert len(store.past_games(None, 21)) == 21
                save(store, played("red@a1", store.saved_state))
                memory = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return len(steps), memory

    (few_steps, few_bytes), (many_steps, many_bytes) = cost(30), cost(10_000)
    assert many_steps <= 1.1 * few_steps
    assert many_bytes <= few_bytes + 100_000


@pytest.mark.parametrize(
    "table",
    [
        lambda: stepped_too_far("presence").phone("carry-on", turn="west").play("e5-e4").press("undo"),
        lambda: won("linear").press("undo").press("undo"),
        lambda: tidied("linear").play("white@b2 green@d4"),
    ],
    ids=["carried on", "reopened", "tidied away"],
)
def test_what_is_under_way_outlasts_a_restart(reopen, table):
    save(reopen(), saved_state := table().table.view().saved_state)
    assert saved_state.redo or saved_state.tidied_away
    assert reopen().saved_state == saved_state


def test_history_marks_a_game_that_was_carried_on(reopen):
    table = stepped_too_far("linear").phone("carry-on", turn="west").phone("new-game")
    save(reopen(), table.table.view().saved_state)
    assert [game["carried_on"] for game in reopen().past_games(None, 5)] == [True]


def test_a_reopened_game_keeps_its_result_when_the_platform_is_changed(reopen):
    reopened = won("linear").press("undo").table.view().saved_state
    save(reopen(), reopened, reopened.fitted_to(Setup.parse("6x6")))
    store = reopen()
    assert (store.game(1).seated.game.result.points, store.saved_state.current.east.points) == (2, 2)


@pytest.mark.parametrize(
    "damage",
    [
        "sitting SET brightness = 9e99",
        "sitting SET brightness = -1",
        "sitting SET previous_game = current_game",
        """sitting SET extra = '{"announced": "red@a1"}'""",
        """sitting SET extra = '{"redo": [{"moves": ["a5-a4"]}]}'""",
        """sitting SET extra = '{"way_back": {"standing": [["z9", "red"]]}}'""",
        """sitting SET extra = '{"plan": {"colours": [["a", "b"], ["c", "d"]]}}'""",
        "players SET name = hex(zeroblob(2500000))",
        "players SET points = -1",
        "games SET played_at = hex(zeroblob(2500000))",
        "games SET winner = hex(zeroblob(2500000))",
        "games SET series = -1",
    ],
)
def test_a_value_that_no_table_can_have_is_damage_and_never_reaches_one(reopen, tmp_path, damage):
    save(reopen(), played("red@a1"))
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection, connection:
        connection.execute(f"UPDATE {damage}")
    store = reopen()
    assert store.notice
    assert store.saved_state in (None, played("red@a1"))
