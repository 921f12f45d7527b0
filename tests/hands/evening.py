"""The harsher hands play whole games on `maya-bridge run`, through the firmware, with a phone watching.

Everything between the converter's counts and the pixels' bytes is the product. By default the daemon's clock
is stepped with the Pico's, one scan at a time, so that a busy machine changes nothing.

The power fails twice in each game, and the players play on in the dark: first for one turn, which the board
asks about, and then for three, after which they say that the stones are right. The winner has qualms about
the last stone, so that the winning turn is corrected.
"""

import argparse
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from firmware_bridge.cli.main import main as maya_bridge
from firmware_bridge.daemon import service
from firmware_bridge.daemon.manager import Manager
from firmware_bridge.rules import Game
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.hands.habits import HARSH
from firmware_bridge.simulation.hands.players import Players
from firmware_bridge.simulation.magnets import STRONG
from tests.demo_process import PATIENCE, request, wait_until
from tests.hands.bench import MAGNETS_DIFFER, MOST_TURNS, as_the_page_asks
from tests.hw.conftest import write_settings
from tests.hw.mock_pico import MockPico
from tests.hw.rig import Rig

SETTINGS = ('data = "data"', 'web.host = "127.0.0.1"', "web.port = 0", "web.open_table = true")
NO_LONG_PAUSES = {**HARSH, "long-think": 0, "dinner": 0}
QUALMS = {"qualms": 1, "two-hands": 0, "victim-first": 0, "mover-first": 0}
NO_PAUSE = ("blitz", "early")
"""With these the players would play on past the moment at which the power is to come back."""
POWER_CUTS = {2: 1, 7: 3}
"""After so many turns, for so many."""
SCAN = 0.01


class SteppedClock:
    """Stands in for the module `time` in the daemon's scan loop."""

    def __init__(self):
        self.reset()

    def reset(self):
        self._scans = 0
        self._go, self.asleep = threading.Semaphore(0), threading.Semaphore(0)

    def monotonic(self):
        return self._scans * SCAN

    def sleep(self, _seconds):
        self.asleep.release()
        self._go.acquire()

    def let_go(self):
        """For the daemon to stop."""
        self._go.release(10**5)

    def step(self):
        self._scans += 1
        self._go.release()
        assert self.asleep.acquire(timeout=PATIENCE), "the scan hangs"


class RealClock:
    def __init__(self):
        self.reset()

    def reset(self):
        self._due = None
        self.asleep = threading.Semaphore(1)

    def let_go(self):
        pass

    def step(self):
        self._due = (self._due or time.monotonic()) + SCAN
        time.sleep(max(0, self._due - time.monotonic()))


class Evening:
    def __init__(self, folder, options):
        self._options, self._patch = options, (patch := pytest.MonkeyPatch())
        self.stopped = threading.Semaphore(0)
        self.settings = write_settings(folder, "pico", *SETTINGS, f'game.platform = "{options.platform}"')
        self.rig = Rig(self.settings, patch, electronics=electronics(options.pico))
        self.rig.magnets, _ = simulated_board(
            self.settings.setup, "linear", options.seed, MAGNETS_DIFFER, STRONG
        )
        self.rig.save_true_calibration()
        self.clock = RealClock() if options.real_time else SteppedClock()
        if not options.real_time:
            patch.setattr(service, "time", self.clock)
        self._submitted, self.power_on = threading.Event(), threading.Event()
        self.dark = False
        self._publisher = self._port = None
        after(patch, Manager, "command", lambda _: self._submitted.set())
        after(patch, Manager, "assumed", lambda _: self._submitted.set())
        after(patch, service.Publisher, "publish", lambda publisher: setattr(self, "_publisher", publisher))
        after(patch, service.PageServer, "start", lambda server: setattr(self, "_port", server.port))
        self.failed = True

    def play(self):
        try:
            self._boot()
            for number in range(self._options.games):
                print(json.dumps(self._game(Random(self._options.seed + number))), flush=True)
                self._clear()
            self.failed = False
        except Exception:
            traceback.print_exc()
        finally:
            self.dark = False
            os.kill(os.getpid(), signal.SIGTERM)

    def _boot(self):
        wait_until(lambda: self.rig.electronics.advance() or self._port, seconds=5 * PATIENCE)
        self.clock.asleep.acquire()
        self.run_to(self.rig.now + 2)

    def _cut_the_power(self):
        """Nothing that the daemon writes as it stops is kept."""
        self._last_state = self.state() | {"phase": "offline", "fixes": []}
        data = self.settings.path.with_name("data")
        shutil.copytree(data, kept := data.with_name("at-the-cut"))
        self.dark, self._port = True, None
        self.power_on.clear()
        os.kill(os.getpid(), signal.SIGTERM)
        self.clock.let_go()
        assert self.stopped.acquire(timeout=5 * PATIENCE)
        shutil.rmtree(data)
        kept.rename(data)
        self.rig.electronics.stop()

    def _bring_the_power_back(self):
        levels, self.dark = list(self.rig.electronics.levels), False
        self.rig.electronics = electronics(self._options.pico)(self.settings, self._patch)
        self.rig.electronics.levels[:] = levels
        self.clock.reset()
        self.power_on.set()
        self._boot()

    def _game(self, chance):
        rig, game = self.rig, Game.new(self.settings.setup)
        habits, cuts, dark_until = dict(NO_LONG_PAUSES), dict(POWER_CUTS), None
        players = Players(
            rig.magnets,
            game,
            chance,
            linear=True,
            habits=habits,
            look=self.state,
            answer=self._answer,
        )
        began, events, roles, unlit, misled = rig.now, {}, set(), 0, 0
        for t in players.play(rig.now + 1, MOST_TURNS):
            while rig.now < t:
                self.run_to(min(t, rig.now + 0.5))
                state = self.state()
                events |= {(state["run"], event["id"]): event for event in state["events"]}
                roles |= {role for cell, role in state["lights"].items() if cell in rig.lit()}
            turns = len(players.diary.turns)
            if 1 in players.game.position.remaining().values():
                habits |= QUALMS
            if len(players.diary.misled) > misled:
                misled = len(players.diary.misled)
                players.adopt(self._carry_on(players.game.position))
            elif players.at_rest and self.dark and turns >= dark_until:
                habits |= {name: HARSH[name] for name in NO_PAUSE}
                self._bring_the_power_back()
            elif players.at_rest and cuts and turns >= min(cuts) and self._agrees(players.game):
                dark_until = turns + cuts.pop(min(cuts))
                habits |= dict.fromkeys(NO_PAUSE, 0)
                self._cut_the_power()
            elif players.at_rest and (state := self.state())["phase"] == "playing":
                unlit += any(
                    role == "turn" and cell not in rig.lit() for cell, role in state["lights"].items()
                )
        state = self.state()
        told = [event for event in events.values() if event["game"] == state["game"]]
        return {
            "played": [str(move) for move in players.game.moves],
            "on the page": state["moves"],
            "stored": self._get(f"/api/games/{state['game']}")["moves"],
            "ended": bool(players.game.result) == (state["phase"] == "over"),
            "power cuts": len({run for run, _ in events}) - 1,
            "carried on": misled,
            "last events": [event["event"] for event in told if event["event"] in ("undo", "game_over")][-3:],
            "roles on the wire": sorted(roles),
            "pauses with the side to play unlit": unlit,
            "events": Counter(event["event"] for event in told),
            "habits": dict(players.diary.seen),
            "seconds": round(rig.now - began),
        }

    def _agrees(self, game):
        state = self.state()
        return state["phase"] == "playing" and state["moves"] == [str(move) for move in game.moves]

    def _carry_on(self, position):
        body, _ = as_the_page_asks(lambda body: self._post("carry-on/preview", **body), position)
        game = Game.new(self.settings.setup).play_all(self._post("carry-on", **body)["moves"])
        assert game.position == position
        return game

    def _clear(self):
        if self.state()["phase"] != "over":
            self._post("new-game")
        for channel in sorted(self.rig.magnets.seated):
            self.rig.magnets.lift(channel, self.rig.now)
            self.run_to(self.rig.now + 0.2)
        self.run_to(self.rig.now + 2)

    def run_to(self, t):
        while self.rig.now < t:
            if self.dark:
                self.rig.now = round(self.rig.now + SCAN, 2)
                self.rig.pass_on(self.rig.now)
            else:
                self.rig.tick()
                self.clock.step()

    def state(self):
        if self.dark:
            return self._last_state
        if not self._options.real_time:
            self._publisher.caught_up().result(PATIENCE)
        return self._get("/api/state")

    def _get(self, path):
        return request(self._port, "GET", path).json

    def _answer(self, question, option):
        self._post("answer", question=question, option=option)

    def _post(self, command, **body):
        self._submitted.clear()
        with ThreadPoolExecutor(1) as phone:
            headers = {"Content-Type": "application/json"}
            reply = phone.submit(request, self._port, "POST", f"/api/{command}", json.dumps(body), headers)
            assert self._submitted.wait(PATIENCE), reply.result()
            self.run_to(self.rig.now + 2 * SCAN)
            assert reply.result().status == 200, reply.result()
            return reply.result().json


def after(patch, kind, method, notice):
    """Calls `notice` with the object whenever the method has run."""
    original = getattr(kind, method)

    def watched(self, *arguments):
        result = original(self, *arguments)
        notice(self)
        return result

    patch.setattr(kind, method, watched)


def electronics(name):
    if name == "stand-in":
        return MockPico
    from tests.emulator.pico import EmulatedPico

    return EmulatedPico


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.hands.evening", description=__doc__)
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--platform", default="5x5")
    parser.add_argument("--pico", choices=("stand-in", "emulator"), default="stand-in")
    parser.add_argument("--real-time", action="store_true", help="leave the daemon its own clock")
    options = parser.parse_args()
    os.environ.pop("NOTIFY_SOCKET", None)
    with tempfile.TemporaryDirectory() as folder:
        evening = Evening(Path(folder), options)
        threading.Thread(target=evening.play, daemon=True).start()
        try:
            while True:
                maya_bridge(["run", "--config", str(evening.settings.path)], standalone_mode=False)
                if not evening.dark:
                    return int(evening.failed)
                evening.stopped.release()
                evening.power_on.wait()
        finally:
            evening.rig.stop()


if __name__ == "__main__":
    sys.exit(main())
