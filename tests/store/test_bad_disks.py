import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Setup
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.store import DATABASE_NAME, Store
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.saved_state import SavedState
from tests.store.saved_states import contents, fill, full_disk, left, played, sample, save

ENDINGS = ("east-wins", "blocked", "west-wins")


def edit(directory, script):
    with closing(sqlite3.connect(directory / DATABASE_NAME)) as connection:
        connection.executescript(script)


def after_a_power_cut(directory, *saved_states):
    """A directory with the files of a store that was never closed, so its last turns are only in the log."""
    with closing(Store(directory / "live")) as store:
        save(store, SavedState.first(Setup()), *saved_states)
        shutil.copytree(directory / "live", directory / "cut")
    assert (directory / "cut" / f"{DATABASE_NAME}-wal").stat().st_size
    return directory / "cut"


@pytest.mark.parametrize("saved_before", [True, False])
def test_games_finished_on_a_full_disk_are_all_saved_later(reopen, saved_before):
    store, saved_state = reopen(), played("red@a1")
    if saved_before:
        save(store, saved_state)
    with full_disk():
        for name in ENDINGS:
            with pytest.raises(DiskError):
                save(store, saved_state := left(sample(name), saved_state))
        meanwhile = store.past_games(None, 20)
        assert store.game(1).seated.game == sample("east-wins")
    assert [game["number"] for game in meanwhile] == [3, 2, 1]
    store.flush()
    store = reopen()
    assert (store.saved_state, store.notice) == (saved_state, None)
    assert [store.game(number).seated.game for number in (1, 2, 3)] == [sample(name) for name in ENDINGS]


def test_a_saved_game_that_was_undone_on_a_full_disk_does_not_linger(reopen):
    won = left(sample("east-wins"))
    store = reopen()
    save(store, won, played("red@a1", won))
    with full_disk():
        for saved_state in (won, SavedState(SeatedGame(sample("east-wins").undo()))):
            with pytest.raises(DiskError):
                save(store, saved_state)
    store.flush()
    assert reopen().game(2) is None


def test_the_game_resumes_on_a_full_disk_after_a_power_cut(tmp_path):
    directory = after_a_power_cut(tmp_path, played("red@b3 gold@c3"))
    (directory / f"{DATABASE_NAME}-shm").unlink()
    with full_disk(), closing(Store(directory)) as store:
        assert (store.saved_state, store.notice) == (played("red@b3 gold@c3"), None)


def test_a_database_that_cannot_be_read_is_not_started_afresh(tmp_path):
    (tmp_path / DATABASE_NAME).symlink_to(DATABASE_NAME)
    with pytest.raises(BridgeError, match=r"games\.db: the games cannot be read"):
        Store(tmp_path)


@pytest.mark.parametrize("closed", [True, False])
def test_a_newer_database_is_refused_untouched(tmp_path, closed):
    with closing(Store(tmp_path / "live")) as store:
        save(store, played("red@a1"))
    with closing(sqlite3.connect(tmp_path / "live" / DATABASE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 99")
        shutil.copytree(tmp_path / "live", tmp_path / "cut")
    directory = tmp_path / ("live" if closed else "cut")
    before = contents(directory)
    with pytest.raises(BridgeError, match=r"saved by a newer Maya Bridge \(format 99"):
        Store(directory)
    assert contents(directory) == before


def overwrite(change):
    def damage(directory):
        path = directory / DATABASE_NAME
        path.write_bytes(change(path.read_bytes()))

    return damage


DAMAGE = {
    "noise": overwrite(lambda data: random.Random(1).randbytes(len(data))),
    "cut short": overwrite(lambda data: data[:5000]),
    "zeroed pages": overwrite(lambda data: data[:4096].ljust(len(data), b"\0")),
    "another program's": lambda directory: edit(directory, "PRAGMA user_version = 0"),
    "a lost table": lambda directory: edit(directory, "DROP TABLE turns"),
    "a lost sitting": lambda directory: edit(directory, "DELETE FROM sitting"),
    "a lost player": lambda directory: edit(directory, "DELETE FROM players WHERE side = 'west'"),
    "an illegal turn": lambda directory: edit(directory, "UPDATE turns SET move = 'red@b3'"),
    "a turn that is no text": lambda directory: edit(directory, "UPDATE turns SET move = x'00ff'"),
    "a lost column": lambda directory: edit(directory, "ALTER TABLE sitting RENAME previous_game TO x"),
    "an illegal landing": lambda directory: edit(directory, "UPDATE sitting SET unfinished = 'z9-z8'"),
    "an unknown level": lambda directory: edit(directory, "UPDATE sitting SET level = 'x'"),
}


SPARES_THE_GAME = {"a lost sitting", "a lost column", "an illegal landing", "an unknown level"}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_database_is_set_aside_as_it_is(tmp_path, kind):
    for name in ("damaged-1.db", "damaged-2.db"):
        with closing(Store(tmp_path)) as store:
            save(store, played("red@b3 gold@c3"))
        DAMAGE[kind](tmp_path)
        before = contents(tmp_path)
        del before["games.tally"]
        with closing(Store(tmp_path)) as store:
            assert store.saved_state == (played("red@b3 gold@c3") if kind in SPARES_THE_GAME else None)
            save(store, played("white@e5"))
            assert name in store.notice
        before[name] = before.pop(DATABASE_NAME)
        assert contents(tmp_path).items() > before.items()
        with closing(Store(tmp_path)) as store:
            assert (store.saved_state, store.notice) == (played("white@e5"), None)


def test_the_log_of_an_emptied_database_is_set_aside_with_it(tmp_path):
    directory = after_a_power_cut(tmp_path, played("red@a1"))
    (directory / DATABASE_NAME).write_bytes(b"")
    log = contents(directory)[f"{DATABASE_NAME}-wal"]
    with closing(Store(directory)) as store:
        save(store, played("white@e5"))
    assert contents(directory)["damaged-1.db-wal"] == log


def test_damage_found_in_play_loses_neither_the_file_nor_the_game(reopen, tmp_path):
    save(reopen(), played("red@b3"))
    store = reopen()
    DAMAGE["zeroed pages"](tmp_path)
    damaged = contents(tmp_path)[DATABASE_NAME]
    save(store, played("red@b3 gold@c3"))
    assert "damaged-1.db" in store.notice
    assert reopen().saved_state == played("red@b3 gold@c3")
    assert contents(tmp_path)["damaged-1.db"] == damaged


def test_damage_to_an_old_game_spoils_only_that_game(reopen, tmp_path):
    first = left(sample("east-wins"))
    save(reopen(), first, second := left(sample("west-wins"), first))
    edit(tmp_path, "UPDATE turns SET move = 'x' WHERE game = 1")
    store = reopen()
    with pytest.raises(DamagedError, match="game 1 cannot be read"):
        store.game(1)
    assert (store.saved_state, len(store.past_games(None, 20))) == (second, 2)


def test_flipped_bytes_never_stop_the_saving(tmp_path):
    with closing(Store(tmp_path / "sound")) as store:
        save(store, left(sample("east-wins")))
    sound = contents(tmp_path / "sound")[DATABASE_NAME]
    used = [place for place, byte in enumerate(sound) if byte and not 60 <= place < 64]  # Not the version.
    for seed in range(60):
        chance, data = random.Random(seed), bytearray(sound)
        for place in chance.sample(used, 2):
            data[place] = chance.randrange(256)
        directory = tmp_path / str(seed)
        directory.mkdir()
        (directory / DATABASE_NAME).write_bytes(data)
        with closing(Store(directory)) as store:
            with suppress(DamagedError):
                store.past_games(None, 20)
            save(store, saved_state := played("gold@a1", store.saved_state))
        with closing(Store(directory)) as store:
            assert store.saved_state == saved_state or store.notice, seed


def three_games_and_two_turns():
    saved_states = [None]
    for name in ENDINGS:
        saved_states.append(left(sample(name), saved_states[-1]))
    return [*saved_states[1:], played("red@b3 gold@c3", saved_states[-1])]


LOST_LOGS = {
    "emptied": lambda log: log.write_bytes(b""),
    "gone": lambda log: log.unlink(),
    "a bad first sector": lambda log: log.write_bytes(bytes(512) + log.read_bytes()[512:]),
}


@pytest.mark.parametrize("lose", LOST_LOGS.values(), ids=LOST_LOGS)
def test_a_lost_log_costs_no_finished_game_and_is_announced(tmp_path, lose):
    directory = after_a_power_cut(tmp_path, *three_games_and_two_turns())
    lose(directory / f"{DATABASE_NAME}-wal")
    with closing(Store(directory)) as store:
        assert [store.game(number).seated.game for number in (1, 2, 3)] == [sample(name) for name in ENDINGS]
        assert store.notice
        save(store, played("white@e5", store.saved_state))
    with closing(Store(directory)) as store:
        assert store.notice is None


def test_a_start_moves_the_log_into_the_file(tmp_path):
    saved_states = three_games_and_two_turns()
    directory = after_a_power_cut(tmp_path, *saved_states)
    with closing(Store(directory)):
        shutil.copytree(directory, tmp_path / "cut again")
    LOST_LOGS["emptied"](tmp_path / "cut again" / f"{DATABASE_NAME}-wal")
    with closing(Store(tmp_path / "cut again")) as store:
        assert (store.saved_state, store.notice) == (saved_states[-1], None)


@pytest.mark.parametrize("tally", [b"", b"9" * 40, bytes(29), b"0000000000000009999 00000000\n"])
def test_a_damaged_tally_raises_no_alarm(tmp_path, tally):
    directory = after_a_power_cut(tmp_path, played("red@a1"))
    (directory / "games.tally").write_bytes(tally)
    with closing(Store(directory)) as store:
        assert (store.saved_state, store.notice) == (played("red@a1"), None)


def test_any_one_bad_page_costs_only_some_games_and_never_in_silence(tmp_path):
    count, page = 300, 4096
    fill(tmp_path / "sound", count)
    sound, kept = contents(tmp_path / "sound")[DATABASE_NAME], []
    for start in range(page, len(sound), page):
        directory = tmp_path / str(start)
        directory.mkdir()
        (directory / DATABASE_NAME).write_bytes(sound[:start] + bytes(page) + sound[start + page :])
        with closing(Store(directory)) as store:
            kept.append(len(store.past_games(None, count)))
            assert kept[-1] == count or store.notice
            save(store, saved_state := played("gold@a1", store.saved_state))
        with closing(Store(directory)) as store:
            assert store.saved_state == saved_state
    assert min(kept) < count
    # The top page of each of three tables leads to all of its rows. Any other holds only some.
    assert sum(games == 0 for games in kept) <= 3
