"""Renaming, merging and forgetting people and games, in a running daemon with a real database."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from firmware_bridge.store.store import DATABASE_NAME, Store
from tests.daemon.rig import Rig
from tests.store.saved_states import contents
from web.protocol import RefusedError

DATABASES = Path(__file__).parents[1] / "store" / "databases"


class Family(Rig):
    def win(self, side, points=1):
        """On the phone, so that no stone has to move."""
        board = {f"a{row + 1}": "gold" for row in range(points)}
        self.command(
            "carry-on", turn="east", board=board, reserves={"east": {"gold": 0}, "west": {"gold": 0}}
        )
        self.command("resign", side="west" if side == "east" else "east").command("new-game")
        return self.wait(0.05)

    @property
    def history(self):
        """Oldest first."""
        return [_scores(game) for game in reversed(self.page.history(None)["games"])]

    @property
    def seats(self):
        return _scores(self.state["next_game"] or self.state)


def _scores(game):
    return ", ".join(f"{it['name']} {it['points']}".strip() for it in game["players"].values())


@pytest.fixture
def open_in(tmp_path):
    stores = []

    def open_in():
        if stores:
            stores.pop().close()
        stores.append(Store(tmp_path))
        return Family(store=stores[0])

    yield open_in
    stores.pop().close()


@pytest.fixture
def family(open_in):
    """Benn, who is Ben, has won three points in all."""
    family = open_in().command("players", east="Anna", west="Benn").win("west", 2).win("east")
    return family.command("players", west="Carla").win("west").command("players", west="Ben").win("west")


def test_the_first_name_claims_a_guests_games_of_this_series_only(open_in):
    family = (
        open_in().win("west").command("new-series").win("west", 2).command("swap").win("east").win("west")
    )
    family.command("players", east="Ben").wait(0.05)
    assert open_in().history == ["0, 1", "0, Ben 2", "Ben 3, 0", "Ben 3, 1"]


def test_a_renamed_person_is_renamed_everywhere(family, open_in):
    family.page.people.rename({"from": "anna", "to": "Annie"})
    assert family.seats == "Annie 1, Ben 1"
    assert open_in().history == ["Annie 0, Benn 2", "Annie 1, Benn 2", "Annie 1, Carla 1", "Annie 1, Ben 1"]


def test_two_spellings_are_merged_with_their_points(family):
    assert family.page.people.names() == ["Anna", "Ben", "Benn", "Carla"]
    family.page.people.rename({"from": "Benn", "to": "Ben"})
    assert family.history == ["Anna 0, Ben 2", "Anna 1, Ben 2", "Anna 1, Carla 1", "Anna 1, Ben 3"]
    assert (family.seats, family.page.people.names()) == ("Anna 1, Ben 3", ["Anna", "Ben", "Carla"])
    assert family.page.teacher.standings()["standings"][0]["lost"] == 2
    assert family.command("players", west="Carla").seats == "Anna 1, Carla 1"


def test_no_merge_lets_undo_seat_one_person_on_both_sides(open_in):
    family = open_in().command("players", east="Ben", west="Benn").command("computer", side="west")
    family.win("east").command("players", west="Carla")
    with pytest.raises(RefusedError, match="cannot be one person"):
        family.page.people.rename({"from": "Benn", "to": "Ben"})
    assert family.command("undo").command("computer", side=None).seats == "Ben 0, Benn 0"


@pytest.mark.parametrize(
    ("number", "history", "seats"),
    [
        (1, ["Anna 1, Benn 0", "Anna 1, Carla 1", "Anna 1, Ben 1"], "Anna 1, Benn 0"),
        (2, ["Anna 0, Benn 2", "Anna 0, Carla 1", "Anna 0, Ben 1"], "Anna 0, Benn 2"),
        (4, ["Anna 0, Benn 2", "Anna 1, Benn 2", "Anna 1, Carla 1"], "Anna 1, Benn 2"),
    ],
)
def test_a_deleted_game_takes_its_points_with_it(family, open_in, number, history, seats):
    family.page.people.forget({"number": number})
    again = open_in().command("players", west="Benn")
    assert (again.history, again.seats, again.store.notice) == (history, seats, None)


@pytest.mark.parametrize("name", ["Anna", "Benn", "Carla"])
def test_a_forgotten_name_is_in_no_file_event_or_trace(family, tmp_path, name):
    family.command("computer", side="east").command("computer", side=None).command("undo").wait(0.05)
    assert any(name.encode() in data for data in contents(tmp_path).values())
    state = family.page.people.forget({"name": name.upper()})
    assert [file for file, data in contents(tmp_path).items() if name.encode() in data] == []
    assert name not in json.dumps(state) + "".join(family.page.trace()) + str(family.history)
    assert len(family.command("redo").history) >= 3


def test_a_name_that_only_free_space_still_holds_goes_too(open_in, tmp_path):
    shutil.copy(DATABASES / "version-2.db", tmp_path / DATABASE_NAME)
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection, connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.executemany("INSERT INTO notes VALUES (?, ?)", [(n, "Moon" * 500) for n in "abcdefgh"])
        connection.execute("DELETE FROM notes WHERE length(name) = 1")
    assert contents(tmp_path)[DATABASE_NAME].count(b"Moon") > 500
    open_in().page.people.forget({"name": "Moon"})
    assert not any(b"Moon" in data for data in contents(tmp_path).values())


def test_nobody_inherits_a_forgotten_persons_games(family):
    family.page.people.forget({"name": "Anna"})
    assert family.command("players", east="Dora").wait(0.05).seats == "Dora 0, Ben 1"
    assert family.history == ["0, Benn 2", "1, Benn 2", "1, Carla 1", "1, Ben 1"]


def test_somebody_who_is_forgotten_while_waiting_for_a_seat_does_not_get_it(family):
    family.command("players", west="Carla").command("undo").wait(0.05)
    family.page.people.forget({"name": "Carla"})
    assert family.command("draw").seats == "Anna 1, Ben 0"


def test_what_cannot_be_done_is_refused_and_play_is_not_stopped(family):
    people, before = family.page.people, (family.history, family.page.snapshot()["run"])
    for act, body, status, cause in [
        (people.rename, {"from": "Anna", "to": "carla"}, 400, "cannot be one person"),
        (people.rename, {"from": "Nobody", "to": "Ben"}, 404, "Nobody here"),
        (people.rename, {"from": "Anna", "to": " "}, 400, "Give a name"),
        (people.rename, {"from": "Anna", "to": "x" * 41}, 400, "40"),
        (people.rename, {"from": "Anna", "to": "a\nb"}, 400, "one line"),
        (people.forget, {"name": ""}, 404, "Nobody here"),
        (people.forget, {"number": 5}, 404, "no past game"),
        (people.forget, {"number": 1, "name": "Anna"}, 400, "either"),
        (people.forget, {}, 400, "either"),
    ]:
        with pytest.raises(RefusedError, match=cause) as refused:
            act(body)
        assert refused.value.status == status
    assert (family.history, family.page.snapshot()["run"]) == before


@pytest.mark.parametrize("version", [1, 2])
def test_the_scores_of_an_older_database_stay_as_they_were(open_in, tmp_path, version):
    shutil.copy(DATABASES / f"version-{version}.db", tmp_path / DATABASE_NAME)
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection:
        stored = connection.execute(
            """SELECT players.points + (side IS winner) * ifnull(games.points, 0)
                FROM players JOIN games ON game = number WHERE number < 5 ORDER BY number, side"""
        ).fetchall()
    family = open_in().command("beginner", on=False)
    family.page.people.rename({"from": "Sun", "to": "Sol"})
    games = reversed(open_in().page.history(None)["games"])
    assert [(it["points"],) for game in games for it in game["players"].values()] == stored
    assert any(points for (points,) in stored)


def test_a_guest_of_an_older_release_is_followed_through_a_swap(open_in, tmp_path):
    open_in().win("west", 2).command("swap").win("west").win("east").command("swap").wait(0.05)
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection, connection:
        connection.execute("UPDATE players SET extra = json_remove(extra, '$.guest')")
    family = open_in().command("players", west="Ben").wait(0.05)
    assert (family.history, family.seats) == (["0, Ben 2", "Ben 2, 1", "Ben 3, 1"], "1, Ben 3")


@pytest.mark.parametrize(
    ("act", "body", "seats"),
    [
        ("forget", {"number": 1}, "Anna 2, Ben 3"),
        ("forget", {"number": 2}, "Anna 1, Ben 4"),
        ("forget", {"number": 3}, "Anna 2, Ben 2"),
        ("forget", {"number": 4}, "Anna 1, Ben 4"),
        ("rename", {"from": "Benn", "to": "Ben"}, "Anna 2, Ben 4"),
    ],
)
def test_points_that_an_older_release_passed_on_to_a_retyped_name_stay(open_in, tmp_path, act, body, seats):
    open_in().win("west").win("east").win("west", 2).win("east").win("west")
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as connection, connection:
        connection.execute(
            """UPDATE players SET extra = '{}', name = CASE WHEN game < 3 THEN ''
                WHEN side = 'east' THEN 'Anna' WHEN game < 5 THEN 'Benn' ELSE 'Ben' END"""
        )
    family = open_in()
    assert family.seats == "Anna 2, Ben 4"
    getattr(family.page.people, act)(body)
    assert family.seats == seats


def test_the_log_never_has_a_name_since_none_could_be_taken_out_of_it(open_in, caplog):
    caplog.set_level("INFO")
    family = open_in().command("players", east="Anna", west="Ben").win("west")
    assert any("Ben wins" in event["text"] for event in family.state["events"])
    assert "West wins" in caplog.text
    assert not any(name in caplog.text for name in ("Anna", "Ben"))
