"""What each release stored opens whole, and what it offered to programs is still there."""

import json
import shutil

import pytest

from tests.released.release import (
    COMMITS,
    KEPT_BY,
    Program,
    in_history,
    install,
    keep_data_beside,
    look_around,
    write_files,
)

WORDS_AND_MOMENTS = ("prompt", "events", "run", "lights", "played_at")
"""Keys that must be there, but whose values are free to change."""


def lost(old, new, path=""):
    """Where `new` fails to say what `old` said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict) and not path.endswith(("board", "standing", "stones")):
        for key, value in old.items():
            if key not in new:
                yield f"{path}/{key} is gone"
            elif key not in WORDS_AND_MOMENTS or type(value) is not type(new[key]):
                yield from lost(value, new[key], f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{path}/{index}")
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def seen_in(folder):
    return json.loads((folder / "seen.json").read_text())


def turns(events):
    return [(event["move"], event["side"]) for event in events if event["event"] == "move"]


def test_a_loss_is_found_and_an_addition_is_none():
    old = {"moves": ["red@a1"], "board": {}, "players": {"east": {"points": 1}}, "prompt": "Go."}
    assert not list(lost(old, old | {"prompt": "Play.", "more": 1}))
    assert len(list(lost(old, {"moves": [], "board": {"a1": "red"}, "players": {"east": {}}}))) == 4


@pytest.mark.parametrize("written", ["just now", "and kept"])
@pytest.mark.parametrize("version", COMMITS)
def test_the_releases_files_open_whole(tmp_path, version, written):
    folder = tmp_path / "files"
    if written == "and kept":
        shutil.copytree(KEPT_BY[version], folder)
    elif in_history(version):
        folder.mkdir()
        write_files(Program(folder, install(tmp_path, version)), version)
    else:
        pytest.skip("this clone has no history, so only the kept files are tried")
    seen, ours = seen_in(folder), Program(folder)
    now = ours.describe()
    now["check"] = json.loads(ours.run("check", "record.txt", "--json"))
    now["replay"] = json.loads(ours.run("replay", "trace.jsonl", "--json"))
    with ours.demo() as demo:
        demo.wait(lambda state: state["phase"] == "playing" and state["standing"])
        now |= {"api": look_around(demo), "key": demo.key}
        record = demo.get("/api/games/1/record").text
        assert demo.play("e5-e4")["moves"] == [*seen["api"]["state"]["moves"], "e5-e4"]
    assert list(lost(seen, now)) == []
    assert record.replace("touch: free\n", "") == (folder / "record.txt").read_text("utf-8")
    assert turns(now["replay"]["events"]) == turns(seen["replay"]["events"])


def test_a_backup_of_0_2_0_restores_whole(tmp_path):
    kept, ours = KEPT_BY["0.2.0"], Program(tmp_path)
    ours.run("init", "--build", "pico", "--platform", "6x6", "--config", "pico.toml")
    keep_data_beside(tmp_path / "pico.toml")
    ours.run("restore", kept / "backup.zip", "--config", "pico.toml")
    seen = seen_in(kept)
    assert list(lost(seen["boards"]["pico.toml"], ours.describe()["boards"]["pico.toml"])) == []
    with ours.demo() as demo:
        games = look_around(demo)
    assert [list(lost(seen["api"][route], games[route])) for route in ("games/1", "games/2")] == [[], []]
