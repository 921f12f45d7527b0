"""`backup` and `restore`, and the routes behind the page's sheet."""

import io
import itertools
import json
import os
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from firmware_bridge.cli.main import main
from firmware_bridge.daemon import kept_copies
from firmware_bridge.daemon.backup import check_backup
from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.daemon.service import Daemon
from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.calibration import calibration_path, load_calibration, usable_part
from firmware_bridge.settings.loading import load_settings
from firmware_bridge.store import archive
from firmware_bridge.store.errors import DiskError
from firmware_bridge.store.store import Store
from tests.daemon.test_run import Run
from tests.demo_process import PATIENCE, Demo
from tests.hw.rig import Rig
from tests.store.saved_states import contents, fill, full_disk, left, played, sample, save
from tests.store.test_store import FIXTURES
from tests.tabletop import Tabletop
from web.guards import MAX_UPLOAD_BYTES

SITTING = played("red@a1", left(sample("east-wins")))


class Home:
    def __init__(self, directory, more=""):
        directory.mkdir()
        self.config, self.data = directory / "settings.toml", directory / "data"
        self.config.write_text(f'build = "pico"\ndata = "data"\n{more}')

    def run(self, *arguments):
        return CliRunner().invoke(main, [*map(str, arguments), "--config", str(self.config)])

    def must(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result

    def store(self):
        return closing(Store(self.data))


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home", "game.steps = 'orthogonal'\nweb.port = 8123\nweb.open_table = true\n")
    with home.store() as store:
        store.keep("note", 7)
        save(store, left(sample("east-wins")), SITTING)
    return home


@pytest.fixture
def backup(home, tmp_path, monkeypatch):
    rig = Rig(load_settings(home.config), monkeypatch)
    rig.save_true_calibration()
    rig.stop()
    home.must("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def members(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_all_moves_to_a_new_card_but_what_only_root_may_set(home, backup, tmp_path):
    new = Home(tmp_path / "new")
    written = new.config.read_bytes()
    new.must("restore", backup)
    settings = load_settings(new.config)
    assert (settings.setup.steps, settings.web.port, settings.web.open_table) == ("orthogonal", 8080, False)
    assert load_calibration(settings) == load_calibration(load_settings(home.config))
    assert new.config.read_bytes() == written
    with new.store() as store:
        assert (store.saved_state, store.notice, store.recall("note", int)) == (SITTING, None, 7)
        assert store.game(1).seated.game == sample("east-wins")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_restores_belongs_to_the_service(backup, tmp_path):
    new = Home(tmp_path / "new")
    new.data.mkdir()
    os.chown(new.data, 999, 998)
    new.must("restore", backup)
    owners = {path.name: path.stat().st_uid for path in new.data.rglob("*")}
    assert owners == dict.fromkeys([*owners, "choices.json", "calibration.json"], 999)


@pytest.mark.parametrize("sensors", ["linear", "presence"])
@pytest.mark.parametrize("stone", ["white", "gold"])
def test_a_stone_of_the_replaced_game_does_not_pass_for_the_restored_ones(home, tmp_path, sensors, stone):
    with home.store() as store:
        save(store, played("red@a1 green@c1"))
    home.must("backup", tmp_path / "a.zip")
    with home.store() as store:
        save(store, played(f"{stone}@c1 blue@c5"))
    home.must("restore", tmp_path / "a.zip")
    with home.store() as store:
        table = Tabletop(sensors, saved_state=store.saved_state, stones={"c1": stone, "c5": "blue"})
    assert table.wait(5).obey_all().stones == {"a1": "red", "c1": "green"}
    assert (table.phase, table.moves) == ("playing", "red@a1 green@c1")


def test_a_backup_holds_no_secret_and_replaces_no_file(home, tmp_path):
    (home.data / "table.key").write_text("sesame" * 5)
    (home.data / "hotspot.txt").write_text("ssid=a\npsk=sesame\n")
    home.must("backup", tmp_path / "a.zip")
    packed = (tmp_path / "a.zip").read_bytes()
    assert not any(b"sesame" in content for content in members(packed).values())
    assert home.run("backup", tmp_path / "a.zip").exit_code == 1


def test_what_a_restore_replaces_can_be_restored(home, backup):
    with home.store() as store:
        save(store, later := played("blue@e5", SITTING))
    for file, saved_state in ((backup, SITTING), (home.data / "before-restore-1.zip", later)):
        home.must("restore", file)
        with home.store() as store:
            assert (store.saved_state, store.notice) == (saved_state, None)


def test_the_games_of_a_board_that_differs_can_be_restored_alone(home, backup, tmp_path):
    new = Home(tmp_path / "new")
    new.config.write_text('build = "matrix"\ndata = "data"\n')
    assert "--games-only" in new.run("restore", backup).stderr
    assert not new.data.exists()
    new.must("restore", backup, "--games-only")
    with new.store() as store:
        assert store.saved_state == SITTING


def test_the_releases_database_is_backed_up_whole(tmp_path):
    old = Home(tmp_path / "old")
    old.data.mkdir()
    shutil.copy(FIXTURES / "version-1.db", old.data / "games.db")
    old.must("backup", tmp_path / "old.zip")
    assert check_backup((tmp_path / "old.zip").read_bytes(), None).games.games == 5


def test_a_damaged_database_gives_what_it_can_and_is_kept_by_a_restore(tmp_path, backup):
    worn = Home(tmp_path / "worn")
    fill(worn.data, 300)
    sound = (worn.data / "games.db").read_bytes()
    (worn.data / "games.db").write_bytes(damaged := sound[:-4096] + bytes(4096))
    assert "damaged" in worn.must("backup", tmp_path / "worn.zip").stderr
    assert 100 < check_backup((tmp_path / "worn.zip").read_bytes(), None).games.games < 300
    worn.must("restore", backup)
    assert (worn.data / "damaged-1.db").read_bytes() == damaged
    with worn.store() as store:
        assert (store.saved_state, store.notice) == (SITTING, None)


def test_games_that_a_full_disk_has_not_taken_are_in_the_copy(home):
    with home.store() as store, full_disk():
        with pytest.raises(DiskError):
            save(store, left(sample("west-wins"), SITTING), played("red@a1"))
        with closing(store.copy()) as copy:
            assert (
                copy.connection.execute("SELECT winner FROM games WHERE number = 2").fetchone()[0] == "west"
            )


def edited(content, script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(content)
        connection.executescript(script)
        return connection.serialize()


_HUGE_NAMES = "UPDATE players SET name = hex(zeroblob(2500000)) WHERE side = 'east'"
BAD = {
    "no games": (lambda files: files | {"games.db": b""}, "backup.damaged"),
    "cut short": (lambda files: files | {"games.db": files["games.db"][:9000]}, "backup.damaged"),
    "an illegal turn": (
        lambda files: files | {"games.db": edited(files["games.db"], "UPDATE turns SET move = 'x'")},
        "backup.damaged",
    ),
    "a name of 5 MB": (
        lambda files: files | {"games.db": edited(files["games.db"], _HUGE_NAMES)},
        "backup.damaged",
    ),
    "a view": (
        lambda files: files | {"games.db": edited(files["games.db"], "CREATE VIEW v AS SELECT 1")},
        "backup.damaged",
    ),
    "a path upwards": (lambda files: files | {"../settings.toml": b"x"}, "backup.stranger"),
    "a key": (lambda files: files | {"table.key": b"x" * 22}, "backup.stranger"),
    "huge when unpacked": (lambda files: files | {"games.db": bytes(49 * 2**20)}, "backup.too_large"),
    "huge settings": (lambda files: files | {"settings.toml": bytes(2**20)}, "backup.member_too_large"),
    "bad settings": (lambda files: files | {"settings.toml": b"build ="}, "backup.misfit"),
    "newer": (lambda files: files | {"backup.json": b'{"version": 2}'}, "backup.newer"),
    "no label": (lambda files: files | {"backup.json": b"[]"}, "backup.not_one"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_backup_is_refused_and_changes_nothing(home, backup, kind):
    spoil, key = BAD[kind]
    backup.write_bytes(archive.pack(spoil(members(backup.read_bytes()))))
    with pytest.raises(BridgeError) as refused:
        check_backup(backup.read_bytes(), load_settings(home.config))
    assert refused.value.message.key == key
    before = {path: path.read_bytes() for path in home.config.parent.rglob("*") if path.is_file()}
    assert home.run("restore", backup).exit_code == 1
    assert {path: path.read_bytes() for path in home.config.parent.rglob("*") if path.is_file()} == before


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return packed.getvalue()


def in_folder(folder, files):
    return {folder + name: content for name, content in files.items()}


ZIPPED_AGAIN = {
    "by a Mac": lambda files: (
        in_folder("Sicherung ä/", files | {"": b"", ".DS_Store": b"x"})
        | in_folder("__MACOSX/Sicherung ä/._", files)
    ),
    "without the folder": lambda files: files | in_folder("__MACOSX/._", files),
    "by Windows": lambda files: in_folder("old\\backup\\", files | {"desktop.ini": b"", "Thumbs.db": b""}),
    "whole": lambda files: {"backup.zip": zipped(files), "__MACOSX/._backup.zip": b"x"},
}


@pytest.mark.parametrize("how", ZIPPED_AGAIN)
def test_a_backup_that_was_zipped_again_restores(home, backup, tmp_path, how):
    backup.write_bytes(zipped(ZIPPED_AGAIN[how](members(backup.read_bytes()))))
    new = Home(tmp_path / "new")
    assert "games, settings and calibration. Games: 2" in new.must("restore", backup).output


def test_two_backups_in_one_zip_are_refused(home, backup):
    files = members(backup.read_bytes())
    backup.write_bytes(zipped(in_folder("a/", files) | in_folder("b/", files)))
    assert "which no backup has" in home.run("restore", backup).stderr


def spoil_games(backup, script):
    files = members(backup.read_bytes())
    backup.write_bytes(archive.pack(files | {"games.db": edited(files["games.db"], script)}))


@pytest.mark.parametrize("value", ["turns SET move = 'x'", "players SET points = 'many'"])
def test_a_damaged_old_game_and_huge_notes_stay_out_and_the_owner_is_told(home, backup, value):
    spoil_games(
        backup, f"UPDATE {value} WHERE game = 1; INSERT INTO notes VALUES ('junk', hex(zeroblob(2500000)))"
    )
    assert "1 game in it is damaged" in home.must("restore", backup).stderr
    assert (home.data / "games.db").stat().st_size < 100_000
    with home.store() as store:
        assert (store.saved_state, store.past_games(None, 9), store.notice) == (SITTING, [], None)


def swap_two_wires(cells):
    cells["a1"], cells["e5"] = cells["e5"], cells["a1"]


def move_a_zero(cells):
    cells["c3"]["zero"] += 90


def turn_a_sensor_over(cells):
    cells["c3"]["gain"] *= -1


def recalibrate(home, change):
    path = calibration_path(load_settings(home.config))
    calibration = json.loads(path.read_text())
    change(calibration["cells"])
    path.write_text(json.dumps(calibration))
    return load_calibration(load_settings(home.config))


@pytest.mark.parametrize("change", [swap_two_wires, move_a_zero, turn_a_sensor_over])
def test_another_boards_calibration_replaces_a_good_one_only_on_request(home, backup, change):
    theirs, own = load_calibration(load_settings(home.config)), recalibrate(home, change)
    assert "another board's" in home.run("restore", backup).stderr
    assert load_calibration(load_settings(home.config)) == own
    home.must("restore", backup, "--any-calibration")
    assert load_calibration(load_settings(home.config)) == theirs


def test_an_earlier_calibration_of_this_board_is_restored(home, backup):
    earlier = load_calibration(load_settings(home.config))
    recalibrate(home, lambda cells: cells["c3"].update(zero=cells["c3"]["zero"] + 6))
    home.must("restore", backup)
    assert load_calibration(load_settings(home.config)) == earlier


def test_a_calibration_that_awaits_more_cells_moves_to_a_new_card(home, backup, tmp_path):
    home.config.write_text(home.config.read_text() + "game.platform = '6x5'\n")
    home.must("backup", tmp_path / "partial.zip")
    new = Home(tmp_path / "new", "game.platform = '6x5'\n")
    new.must("restore", tmp_path / "partial.zip")
    assert len(usable_part(load_settings(new.config)).cells) == 25


def test_a_backup_from_before_the_last_cells_were_calibrated_leaves_them_calibrated(home, backup, tmp_path):
    whole = load_calibration(settings := load_settings(home.config))
    text = (path := calibration_path(settings)).read_text()
    del (partial := json.loads(text))["cells"]["e5"]
    path.write_text(json.dumps(partial))
    home.must("backup", tmp_path / "partial.zip")
    path.write_text(text)
    home.must("restore", tmp_path / "partial.zip")
    assert load_calibration(load_settings(home.config)) == whole


def test_settings_without_a_calibration_do_not_spoil_this_boards(home, backup, tmp_path):
    Home(tmp_path / "other", "game.platform = '6x5'\n").must("backup", tmp_path / "other.zip")
    assert "does not fit its settings" in home.run("restore", tmp_path / "other.zip").stderr


def test_the_games_alone_bring_no_other_boards_ignored_cells(home, backup):
    spoil_games(backup, """INSERT INTO notes VALUES ('ignored', '["a1"]')""")
    with home.store() as store:
        store.keep("ignored", ["c3"])
        store.flush()
    home.must("restore", backup, "--games-only")
    with home.store() as store:
        assert store.recall("ignored", list[str]) == ["c3"]


def test_a_backup_says_what_it_lacks_and_a_restore_mends_that(home, backup, tmp_path):
    calibration_path(load_settings(home.config)).write_text("{")
    (home.data / "board").mkdir(exist_ok=True)
    (home.data / "board" / "choices.json").write_text("{")
    said = home.must("backup", tmp_path / "poor.zip").stderr
    assert ("settings are damaged" in said, "holds no calibration" in said) == (True, True)
    poor = Home(tmp_path / "new").must("restore", tmp_path / "poor.zip")
    assert ("the games and settings." in poor.stdout, "no calibration" in poor.stderr) == (True, True)
    home.must("restore", backup)
    assert home.must("backup", tmp_path / "whole.zip").stderr == ""


def test_a_daemon_with_damaged_settings_says_that_it_has_only_the_games(home, backup):
    sound = load_settings(home.config)
    home.config.write_text('build = "pcio"\ndata = "data"\nweb.port = 0\n')
    with Run(sound, "--stay") as run:
        keyed = {"Authorization": f"Bearer {run.key}"}
        with closing(HTTPConnection("127.0.0.1", run.port, timeout=PATIENCE)) as connection:
            connection.request("GET", "/api/backup?lang=de", headers=keyed)
            assert "enthält nur die Partien" in unquote(connection.getresponse().headers["X-Backup-Notes"])
        refused = run.request("POST", "/api/restore", backup.read_bytes(), keyed)
        assert (refused.status, "own settings file" in refused.json["error"]) == (409, True)
        assert run.request("POST", "/api/restore?only=games", backup.read_bytes(), keyed).json["games"] == 2


class PowerCut(BaseException):
    pass


def test_a_power_cut_leaves_all_of_the_old_or_all_of_the_new(backup, tmp_path, monkeypatch):
    seen, steps_left = [], None

    def cuttable(act):
        def step(*arguments, **options):
            nonlocal steps_left
            if (steps_left := steps_left - 1) < 0:
                raise PowerCut
            return act(*arguments, **options)

        return step

    for steps in itertools.count():
        new, steps_left = Home(tmp_path / f"new-{steps}", f"sensors.port = '{tmp_path}/none'"), steps
        with monkeypatch.context() as patch, suppress(PowerCut):
            for owner, name in ((os, "fsync"), (os, "replace"), (os, "rmdir"), (Store, "replace")):
                patch.setattr(owner, name, cuttable(getattr(owner, name)))
            new.must("restore", backup)
        daemon = Daemon(BoardFiles(new.config, fall_back=False), None, None, stay=True)
        loaded = daemon.manager.loaded
        played_on = bool(daemon.store.past_games(None, 1))
        seen.append((played_on, loaded.house.steps == "orthogonal", bool(loaded.calibration)))
        daemon.store.close()
        assert not list(new.data.glob("restoring-*"))
        if steps_left >= 0:
            break
    assert set(seen) == {(False, False, False), (True, True, True)}
    assert seen.count((True, True, True)) > 2


def kept_games(home):
    return [copy["games"] for copy in kept_copies.listing(home.data)]


def test_kept_copies_are_limited_and_the_familys_games_stay(home, tmp_path):
    other = Home(tmp_path / "other")
    other.must("backup", tmp_path / "empty.zip")
    for _ in range(kept_copies.LIMIT + 3):
        home.must("restore", tmp_path / "empty.zip")
        with home.store() as store:
            save(store, played("white@a1"))
    assert kept_games(home) == [1] * (kept_copies.LIMIT - 1) + [2]


@pytest.mark.parametrize("finished", [True, False])
def test_a_restore_is_refused_before_a_game_is_dropped(home, backup, monkeypatch, finished):
    monkeypatch.setattr(kept_copies, "LIMIT", 2)

    def play_a_game(cell):
        with home.store() as store:
            game = played(f"red@{cell}").current.game
            save(store, left(game.agree_draw() if finished else game, SITTING))

    for cell in ("a2", "a3"):
        play_a_game(cell)
        home.must("restore", backup)
    play_a_game("a4")
    before = contents(home.data / "board"), kept_copies.paths(home.data)
    assert "at most 2 copies" in home.run("restore", backup).stderr
    assert (contents(home.data / "board"), kept_copies.paths(home.data)) == before
    with home.store() as store:
        assert str(store.game(2).seated.game.moves[0]) == "red@a4"


def test_flipped_bytes_give_a_refusal_or_a_backup(backup):
    packed, refused = backup.read_bytes(), 0
    database = members(packed)["games.db"]
    for seed in range(300):
        chance, data = random.Random(seed), bytearray(packed if seed % 2 else database)
        for place in chance.sample([place for place, byte in enumerate(data) if byte], 2):
            data[place] = chance.randrange(256)
        try:
            check_backup(bytes(data) if seed % 2 else archive.pack({"games.db": data}), None).games.close()
        except BridgeError:
            refused += 1
    assert 100 < refused < 300


def test_the_route_takes_all_that_the_command_does():
    assert MAX_UPLOAD_BYTES == archive.MAX_PACKED_BYTES


def test_both_commands_and_the_routes_work_while_the_daemon_runs(tmp_path):
    home = Home(tmp_path / "home")
    fill(home.data, 8000)
    with Demo(home.data) as demo:
        keyed = {"Authorization": f"Bearer {demo.key}"}
        demo.lift("a1")
        demo.wait(lambda state: state["next_game"]["ready"])
        demo.play("red@b3")
        home.must("backup", tmp_path / "one.zip")
        assert (tmp_path / "one.zip").stat().st_size > 65536  # More than any other route takes.
        demo.play("gold@c3")
        home.must("restore", tmp_path / "one.zip")
        assert demo.state()["moves"] == ["red@b3"]
        for path in ("", "/replaced", "/kept", "/kept/before-restore-1.zip"):
            assert demo.get(f"/api/backup{path}").status == 401
        [copy] = demo.request("GET", "/api/backup/kept", headers=keyed).json["kept"]
        assert (copy.keys(), copy["games"]) == ({"name", "games", "at"}, 8001)
        for method in ("GET", "DELETE"):
            assert demo.request(method, "/api/backup/kept/table.key", headers=keyed).status == 404
        with closing(HTTPConnection("127.0.0.1", demo.port, timeout=PATIENCE)) as connection:
            connection.request("GET", "/api/backup/replaced", headers=keyed)
            replaced = connection.getresponse().read()
        assert demo.request("POST", "/api/restore", b"no zip", keyed).status == 400
        assert demo.request("POST", "/api/restore", replaced, keyed).json["games"] == 8001
        demo.wait(lambda state: state["standing"] == {"b3": "red", "c3": "gold"})
        demo.play("red@a1")
        assert demo.restart().state()["moves"] == ["red@b3", "gold@c3", "red@a1"]
        assert demo.state()["warnings"] == []
