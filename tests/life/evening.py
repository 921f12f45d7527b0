"""One evening, from one seed: what the family does, and what befalls it meanwhile."""

import io
import json
import logging
import math
import random
import re
import tempfile
import traceback
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from zipfile import ZipFile

from firmware_bridge.rules import GOLD, SIDES, Move, Platform
from firmware_bridge.store.store import Store
from tests.life.family import Family
from tests.life.home import MAGNETS, BrokenError, Home
from tests.life.people import renamed
from tests.life.witness import Turn
from tests.store.saved_states import played

ACTIVITIES = 12
# One more step of East's gold, to c2 with a1 sunk, wins.
_NEARLY_WON = (
    "red@b3 blue@a5 white@d3 blue@b5 red@b2 blue@c5 white@d2 blue@d5 gold@c3xa5 blue@e5 "
    "c3-c2xb5 blue@a1 c2-c3xc5 gold@e1 c3-c2xd5 green@a4 c2-c3xe5 e1-e2"
)
_SHARES = (("red white", "blue green"), ("red blue", "white green"), ("blue green", "red white"))
_NAMES = ("Sun", "Moon", "Star", "Comet", "")
_NO_LINE = "2x2"
_RENAMED = (("rot weiss", "blue green"), ("लाल white", "blue green"))


class Backup(NamedTuple):
    packed: bytes
    account: object


class Evening(Family):
    """Each activity begins at play, and is followed by obeying."""

    def __init__(self, home, choices, learnt):
        super().__init__(home, choices, learnt)
        self.backups, self.done = [], Counter()
        self.replaced = set()
        """The results that were on the board before each restore."""

    def live(self):
        chance = self.chance
        # No family does everything, and a few things done often meet more often.
        activities = {name: weight for name, weight in _ACTIVITIES.items() if chance.random() < 0.6}
        activities[Evening.play] = _ACTIVITIES[Evening.play]
        meddling = [event for event in _MEDDLING if chance.random() < 0.5] or _MEDDLING
        restless = chance.choice((0.1, 0.3, 0.6))
        self.obey()
        if chance.random() < 0.8:
            self.command("players", east="Sun", west="Moon")
        for activity in chance.choices([*activities], [*activities.values()], k=ACTIVITIES):
            self.tell(f"== {activity.__name__.replace('_', ' ')}")
            self.done[activity.__name__] += 1
            while chance.random() < restless:
                self.home.after(chance.expovariate(1 / 1.5), self._meddler(chance.choice(meddling)))
            activity(self)
            self.obey()
            if chance.random() < 0.2:
                self.audit()
        self.tell("== the next morning")
        self.undisturbed = True
        self.restart()
        self.look_for_replaced_games()
        if chance.random() < 0.1:
            self.let_the_card_rot()

    def _meddler(self, event):
        def meddle():
            if self.home.daemon and not self.undisturbed:
                self.tell(f"-- meanwhile: {event.__name__.replace('_', ' ')}")
                self.done[event.__name__] += 1
                self.disturbances += 1
                with self.alone():
                    event(self)
                self.disturbances += 1

        return meddle

    # Playing

    def play(self):
        for _ in range(self.chance.randint(1, 3)):
            self.turn()
            self.obey()

    def undo(self):
        for _ in range(self.chance.choice((1, 1, 2, 3))):
            if self.chance.random() < 0.3:
                with self.warrant("undo"):
                    self.press("undo")
            else:
                self.command("undo")

    def undo_and_redo(self):
        self.undo()
        if self.chance.random() < 0.5:
            self.obey()
        self.redo()

    def redo(self):
        self.command("redo")

    def new_game(self):
        if self.chance.random() < 0.2:
            with self.warrant("new-game"), self.warrant("undo"):
                self.press("undo", 2.2)
        else:
            self.command("new-game")

    def end_the_game(self):
        if self.chance.random() < 0.7:
            self.command("resign", side=self.chance.choice(SIDES))
        else:
            self.command("draw")

    def tidy_away(self):
        """They clear the platform in mid-game, and begin afresh without a word."""
        self.home.wait(self.chance.uniform(0, 12))
        self.obey()
        fresh = [cell for cell in self.empty_cells if cell not in self.state["board"]]
        if self.exercise or self.state["computer"] or len(self.home.stones) < 3 or len(fresh) < 2:
            return
        with self.warrant("tidy"):
            self.clear()
            self.home.wait(6)
            for side, cell in zip(SIDES, self.chance.sample(fresh, 2), strict=True):
                if not self.home.linear and (waiting := self.witness.first_colours[side]):
                    # If colours that were chosen earlier have waited for this game, the button names those.
                    self.witness.turns += [Turn(Move.parse(f"{it}@{cell}"), True) for it in sorted(waiting)]
                self.make(Move.parse(f"{self.setup[side][0]}@{cell}"), side)
                self.home.wait(1)
            self.obey()

    def carry_on(self):
        """A stone has strayed, and they say that the stones are right."""
        if self.home.stones and self.empty_cells and not self.exercise:
            self.pull_the_cable(for_good=True)
            self.lift(self.chance.choice(sorted(self.home.stones)))
            self.plug_in()
            self.home.wait(1)
            self.command("carry-on", turn=self.chance.choice(SIDES))

    def seat_the_computer(self):
        self.command("computer", side=self.chance.choice((*SIDES, None)), level="gentle")

    def hint(self):
        self.command("hint")
        self.home.wait(0.3, step=0.03)

    def choose(self):
        chance = self.chance
        kinds = chance.sample([*self.setup["east"], *self.setup["west"]], 4)
        name, body = chance.choice(
            (
                ("swap", {}),
                ("new-series", {}),
                ("colours", {"east": kinds[:2], "west": kinds[2:]}),
                ("brightness", {"level": chance.choice((0.3, 0.5, 1))}),
                ("beginner", {"on": chance.random() < 0.5}),
                ("players", {chance.choice(SIDES): f"Planet {self.done.total():03}"}),
            )
        )
        for side in SIDES if name == "colours" else ():
            self.witness.first_colours[side].add(body[side][0])
        self.command(name, **body)

    # People

    def seat_somebody(self):
        """Who may be a guest, or sit on the other side just now."""
        sides = self.chance.sample(SIDES, self.chance.choice((1, 1, 2)))
        self.command("players", **dict(zip(sides, self.chance.sample(_NAMES, 2), strict=False)))

    def play_for_points(self):
        """Short games for gold, between which people come and go."""
        for _ in range(self.chance.randint(1, 3)):
            if self.side_to_play == "east" and not self.exercise and not self.home.stones:
                self._open_with_gold()
            for activity in (self.play, self.seat_somebody, self.play):
                if self.chance.random() < 0.4:
                    activity()
            self.command("resign", side=self.chance.choice(SIDES))
            self.chance.choice((self.seat_somebody, self.set_a_target, lambda: self.command("swap")))()
            self.obey()
        self.audit()

    def _open_with_gold(self):
        if not self.state["computer"] and (self.state["next_game"] or not self.state["moves"]):
            with self.alone():
                self.make(Move.parse(f"{GOLD}@{self.chance.choice(self.empty_cells)}"), "east")
                self.obey()

    def set_a_target(self):
        self.command("series", target=self.chance.choice((None, 2, 3)), alternate=self.chance.random() < 0.4)

    def put_history_right(self):
        chance, people, history = self.chance, self.ask("people"), self.ask("games")
        if not (people.status == history.status == 200 and people.json["people"]) or self.changing_files:
            return
        name, new = chance.choice(people.json["people"]), chance.choice(_NAMES[:-1])
        choices = [("rename", {"from": name, "to": new}, renamed(name, new))] * 2
        choices.append(("forget", {"name": name}, renamed(name, "")))
        on_show = (self.witness.accounts[0].state or self.state)["game"]  # An exercise hides it.
        if past := [game["number"] for game in history.json["games"] if game["number"] < on_show]:
            number = chance.choice(past)
            choices.append(("forget", {"number": number}, lambda account: account.games.pop(number, None)))
        route, body, change = chance.choice(choices)
        self.changing_files = True
        self.witness.amending(change, body)
        with self.alone(), self.warrant("amend"):
            reply = self.ask(route, body)
        self.witness.answered(reply)
        self.changing_files = False
        if reply.status == 200 and "name" in body:
            for file in self.home.data.glob("games.*"):
                if name.encode() in file.read_bytes():
                    raise BrokenError("in force", f"{name} is forgotten, and still in {file.name}")
        self.obey()
        self.audit()

    def begin_an_exercise(self):
        reply = self.ask("exercises")
        puzzles = [puzzle["id"] for puzzle in reply.json["puzzles"]][:3] if reply.status == 200 else []
        self.command("exercise", id=self.chance.choice(["lesson", "lesson", *puzzles]))

    def leave_the_exercise(self):
        self.command("exercise", id=None)

    def do_an_exercise(self):
        self.begin_an_exercise()
        if self.chance.random() < 0.7:
            self.obey()
            self.play()
        if self.chance.random() < 0.9:
            self.leave_the_exercise()

    # The power and the cable

    def cut_the_power(self):
        self.home.cut_power()
        self._soon(self.home.switch_on)

    def cut_the_power_at_a_write(self):
        self.home.writes_until_cut = self.chance.randrange(4)

    def pull_the_cable(self, *, for_good=False):
        self.tell("pull the cable")
        self.home.plugged = False
        if for_good:
            self.home.wait(0.3)
        else:
            self._soon(lambda: setattr(self.home, "plugged", True))

    def _soon(self, mend):
        """Or else it is left to whoever obeys."""
        self.home.after(self.chance.uniform(0.1, 3), lambda: self.undisturbed or mend())

    def restart(self):
        self.home.cut_power()
        self.obey()
        self.audit()

    def play_unwatched(self):
        with self.alone():
            move, side = self.choose_move(), self.side_to_play
            if self.chance.random() < 0.5:
                self.home.cut_power()
            else:
                self.pull_the_cable(for_good=True)
            if move:
                self.make(move, side, witnessed=False)

    # Set-up

    def glance_at_set_up(self):
        self.desk("open")
        self.home.after(self.chance.uniform(0, 3), self._meddler(Evening.close_set_up))

    def close_set_up(self):
        self.desk("close")

    def try_the_sensors(self):
        """With a stone that may be left standing, on a phone that may be put away or reloaded."""
        disturbances = self.disturbances
        if self.open_set_up() and self.chance.random() < 0.3:
            self.home.wait(1.2, step=0.02)
            workshop = (self.desk() or {}).get("workshop") or {}
            for finding in workshop.get("findings") or ():
                if not finding["ok"] and disturbances == self.disturbances:
                    raise BrokenError("no false blame", finding["text"])
        if self.open_set_up() and self.empty_cells:
            with self.alone():
                cell = self.chance.choice(self.empty_cells)
                self.put(self.chance.choice([GOLD, *self.setup["east"], *self.setup["west"]]), cell)
                if self.chance.random() < 0.5:
                    self.lift(cell)
        if self.chance.random() < 0.7:
            self.close_set_up()

    def recalibrate(self):
        redo = self.chance.choice(["zeros", "zeros", GOLD, self.chance.choice(self.setup["cells"])])
        self.calibrate(redo)

    def abandon_a_calibration(self):
        self.calibrate("all", acts=self.chance.randrange(8))
        if self.chance.random() < 0.9:
            self.close_set_up()
        else:
            self.home.wait(3, step=0.01)  # A measurement that has begun counts its scans.
        if self.chance.random() < 0.4:
            self.obey()
            self.recalibrate()

    def change_the_set(self):
        chance, built = self.chance, self.home.built.platform
        platforms = [
            it for it in ("5x5", "4x4", "4x3", "3x3") if set(Platform.parse(it).cells) <= {*built.cells}
        ]
        choices = dict(self.witness.accounts[0].choices)
        colours = choices["game.east"], choices["game.west"]
        if chance.random() < 0.5:
            choices["game.platform"] = chance.choice([*platforms, *platforms, _NO_LINE])
        else:
            # They rename colours or share them out anew, but not both at once.
            others = _SHARES if colours in _SHARES[1:] else (_SHARES[0], *_RENAMED)
            others = (*_SHARES, *_RENAMED) if colours == _SHARES[0] else others
            choices["game.east"], choices["game.west"] = chance.choice(others)
        if len(self.witness.accounts) == 1 and chance.random() < 0.8:
            self.open_set_up()
        if len(self.witness.accounts) == 1:
            self._save(choices)
        self.close_set_up()

    def _save(self, choices):
        before, disturbances = self.witness.accounts[0].choices, self.disturbances
        self.changing_files = True
        self.witness.saving(choices)
        for side in SIDES:
            self.witness.first_colours[side].add(choices[f"game.{side}"].split()[0])
        with self.warrant("settings"):
            reply = self.ask("setup/settings", choices)
        self.witness.answered(reply)
        self.changing_files = False
        if reply.status in (200, 400) and (reply.status == 400) != (choices["game.platform"] == _NO_LINE):
            raise BrokenError("answered", f"{choices} gave {reply.status}")
        unplayed = self.state["next_game"] or not self.state["moves"]
        if reply.status == 200 and disturbances == self.disturbances and not self.exercise:
            shown = [self.setup["platform"], " ".join(self.setup["east"]), " ".join(self.setup["west"])]
            for (key, value), now in zip(choices.items(), shown, strict=True):
                if value not in (before[key], now) and (unplayed or key == "game.platform"):
                    raise BrokenError("in force", f"{key} was saved as {value}, and the game has {now}")

    # Backups

    def back_up(self):
        certain, before = self.witness.certain, (self.state, self.disturbances)
        reply = self.ask("backup")
        if (
            reply.status == 200
            and certain
            and before == (self.state, self.disturbances)
            and not self.changing_files
        ):
            self.tell(f"that is backup {len(self.backups)}")
            self.backups.append(Backup(reply.body, self.witness.accounts[0].copy()))

    def restore_an_older_set(self):
        """The settings and the games both differ, and the power fails on the way."""
        for step in (self.back_up, self.play, self.change_the_set):
            self.obey()
            step()
        if self.backups and not self.changing_files:
            self.home.writes_until_cut = self.chance.randrange(14)
            self._restore(self.backups[-1], games_only=False)
            self.obey()
            self.audit()

    def back_up_with_damaged_settings(self):
        """With no good copy to fall back on, the backup must say what it lacks."""
        home, sound = self.home, self.home.settings_path.read_text()
        with self.alone():
            home.cut_power()
            home.settings_path.write_text(sound.replace("build =", "biuld ="))
            for copy in home.data.glob("board/last-good*"):
                copy.unlink()
            home.switch_on()
            reply = self.ask("backup")
            if "settings.toml" not in _unzipped(reply.body) and "X-Backup-Notes" not in dict(reply.headers):
                raise BrokenError("in force", "the backup lacks the settings, and does not say so")
            self.tell("the settings are mended")
            home.settings_path.write_text(sound)
            home.wait(3)

    def restore(self):
        if not self.backups:
            self.back_up()
        elif not self.changing_files:
            number, games_only = self.chance.randrange(len(self.backups)), self.chance.random() < 0.3
            self.tell(f"restore backup {number}")
            backup, chance = self.backups[number], self.chance.random()
            if chance < 0.3:
                self.home.writes_until_cut = self.chance.randrange(14)
            elif chance < 0.4:
                self.tell("it has been unzipped, and its folder zipped again")
                backup = backup._replace(packed=_zipped(_unzipped(backup.packed), "maya-bridge-backup/"))
            elif chance < 0.5:
                self.tell("it has the wiring of a friend's board")
                backup = backup._replace(packed=_rewired(backup.packed))
                if self._restore(backup, games_only=games_only, may_misfit=True).status != 409:
                    return
                games_only = True  # As the page then offers.
            self._restore(backup, games_only=games_only)

    def _restore(self, backup, *, games_only, may_misfit=False):
        self.changing_files = True
        results = self.witness.results
        self.witness.restoring(backup.account, games_only=games_only)
        with self.warrant("settings" if games_only else "restore"):
            reply = self.ask("restore?only=games" if games_only else "restore", backup.packed)
        self.witness.answered(reply)
        self.changing_files = False
        if reply.status == 200:
            self.replaced |= results
        elif reply.status and not (may_misfit and reply.status == 409):
            raise BrokenError("answered", f"the family's own backup was refused: {reply.json['error']}")
        return reply

    def look_for_replaced_games(self):
        lost = self.replaced - self.witness.results
        if not lost:
            return
        kept = self.ask("backup/kept")
        names = [f"kept/{it['name']}" for it in kept.json["kept"]] if kept.status == 200 else []
        for name in names or ["replaced"]:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "games.db").write_bytes(_unzipped(self.ask(f"backup/{name}").body)["games.db"])
                with closing(Store(Path(folder))) as store:
                    games = store.past_games(None, 100)
            lost -= {(game["number"], game["turns"], str(game["result"])) for game in games}
        if lost:
            raise BrokenError("nothing lost", f"restores have put {lost} out of the phone's reach")

    def let_the_card_rot(self):
        """A bit flips in the database. Anything may be lost by it, but not the way back to play."""
        self.tell("== the card rots")
        self.witness.believes = False
        self.home.writes_until_cut = math.inf
        before = self._database()
        self.home.switch_on()
        self.command("brightness", level=0.7)
        self.choose()
        sound = self._database()
        pages = [range(start, start + 4096) for start in range(4096, len(sound), 4096)]
        in_use = [[place for place in page if sound[place]] for page in pages]
        # Half of the flips fall on what was written last.
        in_use += [[n for n, (old, new) in enumerate(zip(before, sound, strict=False)) if old != new]] * len(
            pages
        )
        for _ in range(6):
            self.home.shut_down()
            place, bit = (
                self.chance.choice(self.chance.choice([*filter(None, in_use)])),
                self.chance.randrange(8),
            )
            flipped = bytearray(sound)
            flipped[place] ^= 1 << bit
            self.tell(f"a bit flips in {sound[place - 20 : place]} {flipped[place : place + 10]}")
            (self.home.data / "games.db").write_bytes(flipped)
            self.home.switch_on()
            self.home.wait(0.3)
            self.audit()
        if all(stone in MAGNETS for stone in (*self.setup["east"], *self.setup["west"])):
            self.obey()

    def _database(self):
        """With the same time on every game, since no seed gives that."""
        self.home.shut_down()
        saved = (self.home.data / "games.db").read_bytes()
        return re.sub(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", b"2026-01-01T19:00:00", saved)

    # Pairing

    def ask_to_pair(self, phone):
        reply = self.ask("pairing", {}, paired=False, phone=phone)
        self.first_cells.update(reply.json["cells"][:1] if reply.status == 200 else ())
        return reply

    def play_while_a_stranger_asks_to_pair(self):
        self.ask_to_pair(phone=66)
        self.play()

    def pair_after_a_stranger_has_failed(self):
        for _ in range(5):
            self.ask_to_pair(phone=66)
            self.home.wait(61)
        self.obey()
        if b"held up the game" in (reply := self.ask_to_pair(phone=3)).body:
            with self.alone():  # A stone was played on the stranger's first cell, so the stones must rest.
                self.home.wait(61)
            reply = self.ask_to_pair(phone=3)
        if reply.status == 429:
            raise BrokenError("answered", "a stranger has locked the family out of pairing")

    def pair(self):
        """With taps that may go wrong, and then go on."""
        with self.alone():
            self.home.wait(1.5)  # Somebody may just have asked for Set-up.
        if not self.at_play:
            return
        disturbances, reply = self.disturbances, self.ask_to_pair(phone=3)
        if reply.status == 200 and self.chance.random() < 0.3:
            self.tell("the phone is reloaded")
            if (reply := self.ask_to_pair(phone=3)).status == 429:
                raise BrokenError("answered", reply.json["error"])
        if reply.status != 200:
            return
        cells, wrong = reply.json["cells"], self.chance.random() < 0.4
        others = [cell for cell in self.empty_cells if cell not in cells]
        with self.alone():
            for cell in [cells[0], *others[:5]] if wrong else cells:
                if disturbances == self.disturbances:
                    self.put(self.setup["east"][0], cell, 0.6, step=0.01)
                    self.lift(cell, 0.5)
        ticket = {"ticket": reply.json["ticket"]}
        if not wrong and disturbances == self.disturbances:
            if "key" not in (progress := self._present(ticket)):
                raise BrokenError("answered", f"the right taps gave {progress}")
            self.home.writes_until_cut = math.inf
            self.home.daemon.key.renew()
            if "key" in self._present(ticket):
                raise BrokenError("in force", "a used ticket gave out the renewed key")

    def _present(self, ticket):
        """It stays out of the story, since no seed gives it."""
        return self.home.request("pairing", ticket, paired=False, phone=3).json


def _unzipped(packed):
    with ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(files, folder=""):
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(folder + name, data)
    return packed.getvalue()


def _rewired(packed):
    files = _unzipped(packed)
    if "calibration.json" in files:
        calibration = json.loads(files["calibration.json"])
        cells = list(calibration["cells"].values())
        calibration["cells"] = dict(zip(calibration["cells"], [*cells[1:], cells[0]], strict=True))
        files["calibration.json"] = json.dumps(calibration)
    return _zipped(files)


_ACTIVITIES = {
    Evening.play: 12,
    Evening.undo: 3,
    Evening.undo_and_redo: 2,
    Evening.new_game: 2,
    Evening.end_the_game: 3,
    Evening.tidy_away: 2,
    Evening.carry_on: 1,
    Evening.seat_the_computer: 1.5,
    Evening.hint: 1.5,
    Evening.choose: 3,
    Evening.seat_somebody: 1.5,
    Evening.play_for_points: 2.5,
    Evening.put_history_right: 2,
    Evening.do_an_exercise: 1,
    Evening.restart: 1.5,
    Evening.play_unwatched: 2,
    Evening.try_the_sensors: 1.5,
    Evening.recalibrate: 0.4,
    Evening.abandon_a_calibration: 0.3,
    Evening.change_the_set: 2,
    Evening.back_up: 2,
    Evening.restore: 3,
    Evening.restore_an_older_set: 0.6,
    Evening.back_up_with_damaged_settings: 0.2,
    Evening.pair: 1.5,
    Evening.play_while_a_stranger_asks_to_pair: 1.5,
    Evening.pair_after_a_stranger_has_failed: 0.3,
}
_MEDDLING = [
    Evening.cut_the_power,
    Evening.cut_the_power_at_a_write,
    Evening.pull_the_cable,
    Evening.undo,
    Evening.redo,
    Evening.new_game,
    Evening.end_the_game,
    Evening.seat_the_computer,
    Evening.hint,
    Evening.choose,
    Evening.seat_somebody,
    Evening.begin_an_exercise,
    Evening.leave_the_exercise,
    Evening.glance_at_set_up,
    Evening.back_up,
    Evening.restore,
]


class Outcome(NamedTuple):
    seed: int
    story: list
    broken: BrokenError | None
    shown: list
    done: Counter


@contextmanager
def _kept_log():
    """The daemon's, at the level that the service writes."""
    logger, log = logging.getLogger("firmware_bridge"), io.StringIO()
    level = logger.level
    logger.setLevel(logging.INFO)
    with patch.multiple(logger, handlers=[logging.StreamHandler(log)], propagate=False):
        yield log
    logger.setLevel(level)


def live(seed):
    chance, story, evening, broken = random.Random(seed), [], None, None

    def tell(line):
        if not story or story[-1][1] != line:
            story.append((home.now, line))

    with tempfile.TemporaryDirectory() as folder, _kept_log() as log:
        linear, is_new = chance.random() < 0.65, chance.random() < 0.04
        cells = "4x3" if is_new else chance.choice(("5x5", "5x5", "4x4"))
        home = Home(Path(folder), chance, tell, cells=cells, linear=linear or is_new)
        platform = "3x3" if is_new else cells
        saved_state = played(_NEARLY_WON) if cells == "5x5" and chance.random() < 0.4 else None
        tell(f"a {'new ' * is_new}{cells} board with {'linear' if home.linear else 'presence'} sensors")
        try:
            with home.running():
                home.install(platform, calibrated=not is_new, saved_state=saved_state)
                for cell, stone in saved_state.current.game.position.board().items() if saved_state else ():
                    home.put(stone, cell)
                home.wait(0.5)
                choices = {"game.platform": platform, "game.east": "red white", "game.west": "blue green"}
                evening = Evening(home, choices, () if is_new else home.cells)
                home.switch_on()
                evening.live()
            if named := re.search(rf".*\b({'|'.join(_NAMES[:-1])}|Planet)\b.*", log.getvalue()):
                raise BrokenError("private", f"the log has a name: {named[0]}")
        except BrokenError as error:
            broken = error
        except Exception as error:
            tell(traceback.format_exc())
            broken = BrokenError("no crash", repr(error))
    return Outcome(seed, story, broken, home.shown, evening.done if evening else Counter())


def told(outcome):
    lines = [f"{t:8.2f}  {line}" for t, line in outcome.story]
    return "\n".join([*lines, f"Seed {outcome.seed}: {outcome.broken or 'all is well'}"])
