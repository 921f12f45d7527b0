"""Installs a release from the history, and has it write each kind of file that a user keeps.

`python -m tests.released.release VERSION` writes the kept files, which stand in where a clone has no history.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from tests.demo_process import MAYA_BRIDGE, Demo

COMMITS = {"0.1.0": "aa6ccf2", "0.2.0": "7097dce"}
CHECKOUT = Path(__file__).parents[2]
KEPT = Path(__file__).with_name("kept")
KEPT_BY = {"0.1.0": KEPT, "0.2.0": KEPT.with_name("kept-0.2.0")}
BUILDS = ("pico", "matrix", "hall")


class Program:
    """The checkout's `maya-bridge`, or the one installed in `site`."""

    def __init__(self, folder, site=None):
        self.folder = folder
        self.env = {"PYTHONPATH": str(site or CHECKOUT), "XDG_DATA_HOME": str(folder / "elsewhere")}

    def python(self, *arguments):
        command, env = [sys.executable, *arguments], os.environ | self.env
        done = subprocess.run(command, capture_output=True, text=True, env=env, cwd=self.folder)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout

    def run(self, *arguments):
        return self.python(*MAYA_BRIDGE[1:], *arguments)

    def demo(self):
        return Demo(self.folder / "data", env=self.env, cwd=self.folder)

    def describe(self):
        """What it makes of the settings and calibrations in its folder, and what it offers to programs."""
        return json.loads(self.python(Path(__file__).with_name("describe.py")))


def in_history(version):
    found = ["git", "-C", CHECKOUT, "cat-file", "-e", f"{COMMITS[version]}^{{commit}}"]
    return bool(shutil.which("git")) and subprocess.run(found, capture_output=True).returncode == 0


def install(scratch, version):
    """Without its dependencies: it runs on ours."""
    source, site = scratch / "release.tar.gz", scratch / "site"
    subprocess.run(
        ["git", "-C", CHECKOUT, "archive", "--prefix=release/", "-o", source, COMMITS[version]], check=True
    )
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([*pip, source], check=True)
    return site


def spend_an_evening(demo):
    """One game to its end and one left unfinished, as a client of the API."""
    demo.command("players", east="Zoë", west="Moon")
    demo.command("brightness", level=0.4)
    demo.command("beginner", on=True)
    demo.play("red@b3 gold@c3 white@d3xc3")
    demo.command("resign", side="west")
    demo.lift("b3")
    demo.lift("d3")
    demo.wait(lambda state: state["next_game"]["ready"])
    demo.play("red@a1 blue@e5 a1-a2")


def keep_data_beside(settings):
    settings.write_text(settings.read_text("utf-8").replace('data = ""', 'data = "data"'), "utf-8")


def look_around(demo):
    routes = ("state", "moves", "games", "games/1", "games/2", "access")
    return {route: demo.get(f"/api/{route}").json for route in routes}


def write_files(release, version):
    """Beside the files goes `seen.json`, with what the release itself says about them."""
    folder = release.folder
    for build, platform in zip(BUILDS, ("6x6", "5x5", "ooo/o.o/ooo"), strict=True):
        release.run("init", "--build", build, "--platform", platform, "--config", f"{build}.toml")
    if version != "0.1.0":
        keep_data_beside(folder / "pico.toml")
    release.python(Path(__file__).with_name("calibrate.py"))
    with release.demo() as demo:
        spend_an_evening(demo)
        seen = {"api": look_around(demo), "key": demo.key}
        (folder / "record.txt").write_text(demo.get("/api/games/1/record").text, "utf-8")
        (folder / "trace.jsonl").write_text(demo.get("/api/trace").text, "utf-8")
        assert demo.stop() == 0
    if version != "0.1.0":
        release.run("backup", "backup.zip", "--config", "pico.toml")
    seen["check"] = json.loads(release.run("check", "record.txt", "--json"))
    seen["replay"] = json.loads(release.run("replay", "trace.jsonl", "--json"))
    (folder / "seen.json").write_text(json.dumps(seen | release.describe()) + "\n")


if __name__ == "__main__":
    kept = KEPT_BY[sys.argv[1]]
    kept.mkdir(exist_ok=True)
    shutil.rmtree(kept / "data", ignore_errors=True)
    for old in (*kept.glob("*.toml"), *kept.glob("*.zip")):
        old.unlink()
    with TemporaryDirectory() as scratch:
        write_files(Program(kept, install(Path(scratch), sys.argv[1])), sys.argv[1])
    for passing in (kept / "data" / "address.json", *kept.glob("data/games.db-*")):
        passing.unlink()
    for backup in kept.glob("*.zip"):  # Its settings name the place where it was made.
        with ZipFile(backup) as made:
            members = {name: made.read(name) for name in made.namelist()}
        with ZipFile(backup, "w", ZIP_DEFLATED) as kept_backup:
            for name, data in members.items():
                kept_backup.writestr(name, data.replace(bytes(kept / "data"), b"/var/lib/maya-bridge"))
