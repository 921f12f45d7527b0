"""The real daemon on a simulated clock, in one thread, with a board, a cable, a wall switch and HTTP.

The daemon's files are real. A power cut keeps them as they stand at that moment, even in the middle of a
write, but it does not drop what the kernel would not have synced.
"""

import heapq
import io
import json
import math
import os
import random
import secrets
import shutil
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from firmware_bridge.builds.common.board import Hardware
from firmware_bridge.builds.common.build import default_settings
from firmware_bridge.builds.matrix import MatrixBuild
from firmware_bridge.builds.pico import PicoBuild
from firmware_bridge.daemon import searches
from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.daemon.service import SCAN_SECONDS, Daemon
from firmware_bridge.rules import Platform, Setup
from firmware_bridge.settings.template import settings_text
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.store.store import Store
from hw.errors import HardwareError
from hw.interfaces import Concerns, Levels, Offline
from web.app import create_app
from web.streams import Streams, encode

PHONES_PATIENCE = 5
"""Seconds after which the page gives a request up."""
MAGNETS = {"red": "red", "white": "white", "blue": "blue", "green": "green", "gold": "gold"}
MAGNETS |= {"rot": "red", "लाल": "red", "weiss": "white"}
"""The stone in the box for each word that the family may call it by."""
_UNPLUGGED = "The cable is out."


class BrokenError(Exception):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant


class _PowerCut(BaseException):
    """Unwinds whatever the daemon was doing."""


class Reply(NamedTuple):
    status: int
    """0 if the board was off, or went off."""
    body: bytes = b""
    headers: tuple = ()

    @property
    def json(self):
        return json.loads(self.body)


class _Link:
    """The sensors and LEDs, from their opening to their closing."""

    concerns = Concerns()

    def __init__(self, home, channels):
        self._home, self._places = home, [home.place_of_channel.get(channel) for channel in channels]
        self._told = None
        self.events = []

    def poll(self, now):
        home, readings = self._home, [event._replace(t=now) for event in self.events]
        self.events.clear()
        news = home.levels if home.plugged else _UNPLUGGED
        if news is self._told:
            return readings
        self._told = news
        if not home.plugged:
            return [*readings, Offline(now, news)]
        return [*readings, Levels(now, tuple(0 if place is None else news[place] for place in self._places))]

    def show(self, frame):
        self._home.frame = frame

    def close(self):
        if self._home.link is self:
            self._home.link, self._home.frame = None, ()


class _Files(BoardFiles):
    def __init__(self, home):
        super().__init__(home.settings_path, fall_back=True)
        self._home = home

    def build(self, settings):
        build = (PicoBuild if self._home.linear else MatrixBuild)(settings)
        build.open, build.checks = self._home.open_hardware, lambda: iter(())
        return build


class _Thinker:
    """In place of the search's process: a casual move, after a few scans."""

    def __init__(self, chance):
        self._chance, self._answer, self._scans = chance, None, 0

    def start(self, number, game, level):
        self._answer, self._scans = (number, casual_move(game, self._chance)), self._chance.randrange(8)

    def poll(self):
        self._scans -= 1
        return self._answer if self._scans == -1 else None

    def cancel(self):
        self._answer = None

    close = cancel


class _Forward:
    """Making a Flask app takes as long as a short evening, so one app serves each daemon in turn."""

    to = None

    def __getattr__(self, name):
        return getattr(self.to, name)


@cache
def _app(table_and_key):
    table, key = table_and_key
    app = create_app(table, key, Streams(table), set_up=lambda: table.set_up)
    app.testing = True  # An exception then comes out as it is.
    return app


_SERVED = _Forward(), _Forward()


class Home:
    def __init__(self, folder, chance, tell, *, cells, linear):
        self.chance, self.tell, self.linear = chance, tell, linear
        self.built = Setup(Platform.parse(cells))
        self.cells = self.built.platform.cells
        self.settings_path, self.data = folder / "settings.toml", folder / "data"
        self.magnets, self.profile = simulated_board(
            self.built, "linear" if linear else "presence", chance.getrandbits(32), spread=0.08
        )
        self.now = 0.0
        self.levels = self.magnets.poll(self.now)[-1].values
        self.daemon = self.link = self.state = None
        self.plugged, self.frame = True, ()
        self.shown = []
        """What a phone's stream has carried. None is a break in it."""
        self.on_state = self.on_start = self.on_cut = lambda *_: None
        self.writes_until_cut = math.inf
        self._slowest = chance.choice((0, 0.05, 0.25))
        self._working = False
        self._events, self._order = [], count()
        self._ready_at, self._booted_at, self._moved = {}, 0.0, False

    def install(self, platform, *, calibrated, saved_state=None):
        usual = default_settings(self.settings_path, "pico" if self.linear else "matrix", self.built)
        settings = replace(usual, data=self.data, setup=Setup(Platform.parse(platform)))
        self.settings_path.write_text(settings_text(settings))
        channels = self.chance.sample(range(settings.sensors.channels), len(self.cells))
        self.place_of_channel = {channel: place for place, channel in enumerate(channels)}
        cells = {
            cell: {"channel": channels[place], "pixel": place, "zero": self.magnets.zeros[place]}
            for place, cell in enumerate(self.cells)
        }
        signature = dict(self.profile.signature) if self.linear else {}
        calibration = {"version": 1, "build": settings.build, "signature": signature, "cells": cells}
        if calibrated:
            self.settings_path.with_suffix(".calibration.json").write_text(json.dumps(calibration))
        if saved_state:
            with closing(Store(self.data)) as store:
                store.stage(saved_state)
                store.flush()

    @contextmanager
    def running(self):
        """Takes the daemon's chance and its search from the seed, and lets the power fail at any write."""
        draws = random.Random(self.chance.getrandbits(32))
        rename = os.replace

        def renaming(*paths, **options):
            self._writing()
            rename(*paths, **options)

        with ExitStack() as stack:
            stack.enter_context(patch.object(secrets, "SystemRandom", lambda: draws))
            stack.enter_context(patch.object(secrets, "choice", draws.choice))
            stack.enter_context(patch.object(searches, "_new_thinker", lambda: _Thinker(draws)))
            stack.enter_context(patch.dict(os.environ, MAYA_BRIDGE_DATA=str(self.data)))
            stack.enter_context(patch.object(os, "fsync", lambda _: self._writing()))
            stack.enter_context(patch.object(os, "replace", renaming))
            try:
                yield self
            finally:
                self._end_daemon()

    # The stones

    @property
    def stones(self):
        return {self.cells[place]: stone for place, stone in self.magnets.stones.items()}

    def put(self, stone, cell):
        self.magnets.put(self.cells.index(cell), MAGNETS[stone], self.now)

    def lift(self, cell):
        return self.magnets.lift(self.cells.index(cell), self.now)

    def lit(self):
        return [cell for cell, colour in zip(self.cells, self.frame, strict=False) if any(colour)]

    # The cable and the power

    def open_hardware(self, channels):
        if self.link:
            raise BrokenError("one owner", "the hardware was opened while it was open")
        if not self.plugged:
            raise HardwareError(_UNPLUGGED)
        self.link = _Link(self, channels)
        return Hardware(self.link, self.link)

    def switch_on(self):
        if self.daemon:
            return
        self.tell("the power comes on")
        self._booted_at, self._ready_at, self._moved = self.now, {}, False
        try:
            self.daemon = daemon = Daemon(_Files(self), self._on_moved, self._wait_for, stay=True)
            _SERVED[0].to, _SERVED[1].to = daemon.table, daemon.key
            daemon.table.subscribe(self._released)
            for name in ("writer", "publisher"):
                daemon.background[name].step(0.0)
        except _PowerCut:
            self._keep_files_as_they_are()
            return
        self.on_start()

    def cut_power(self):
        if self.daemon:
            self.tell("the power is cut")
            self._keep_files_as_they_are()

    def shut_down(self):
        self._end_daemon()
        self.shown.append(None)

    def _writing(self):
        self.writes_until_cut -= 1
        if self.writes_until_cut < 0 and self.daemon:
            self.tell("the power is cut in the middle of a write")
            shutil.copytree(self.data, self.data.with_name("image"))
            self.writes_until_cut = math.inf
            raise _PowerCut

    def _keep_files_as_they_are(self):
        image, self.writes_until_cut = self.data.with_name("image"), math.inf
        if not image.exists():
            shutil.copytree(self.data, image)
        self._end_daemon()
        shutil.rmtree(self.data)
        image.rename(self.data)
        self.shown.append(None)
        self.on_cut()

    def _end_daemon(self):
        daemon, self.daemon, self.link, self.frame = self.daemon, None, None, ()
        self.writes_until_cut = math.inf
        if daemon:
            daemon.store.close()

    def _on_moved(self):
        self._moved = True

    # Time

    def after(self, seconds, event):
        heapq.heappush(self._events, (self.now + seconds, next(self._order), event))

    def wait(self, seconds, step=None):
        """While no stone moves, scans are further apart. The table's timers keep their own moments."""
        end, coarse = self.now + seconds, step or min(max(seconds / 4, SCAN_SECONDS), 4)
        while self.now < end:
            busy = not self.magnets.still or self._working
            self._tick(2 * SCAN_SECONDS if busy and not step else coarse, end)

    def _tick(self, seconds, end=math.inf):
        soonest = min(end, self._events[0][0] if self._events else end)
        self.now = round(self.now + max(min(seconds, soonest - self.now), SCAN_SECONDS), 3)
        for reading in self.magnets.poll(self.now):
            if isinstance(reading, Levels):
                self.levels = reading.values
            elif self.link and self.plugged:
                self.link.events.append(reading)
        if self.daemon:
            try:
                self._run_daemon(self.now - self._booted_at)
            except _PowerCut:
                self._keep_files_as_they_are()
        if self._moved:  # As `serve` does.
            self.cut_power()
            self.switch_on()
        while self._events and self._events[0][0] <= self.now:
            heapq.heappop(self._events)[2]()

    def _run_daemon(self, now):
        """Each thread but the scan's takes its own time to get round to its work."""
        self.daemon.manager.scan(now)
        self._working = False
        for name, work in self.daemon.background.items():
            if work.woken.is_set() or now >= work.due:
                self._working = True
                if name not in self._ready_at:
                    self._ready_at[name] = now + (name != "publisher") * self.chance.uniform(0, self._slowest)
                if now >= self._ready_at[name]:
                    del self._ready_at[name]
                    work.woken.clear()
                    work.step(now)

    # HTTP

    def _released(self, state):
        message = encode(_SERVED[0].translated(state, None))
        self.shown.append(message)
        self.state = json.loads(message)
        self.on_state(self.state)

    def _wait_for(self, answer, seconds):
        """The world goes on while a request waits."""
        daemon, began, done_at = self.daemon, self.now, []
        answer.add_done_callback(lambda _: done_at.append(self.now))
        while not done_at and self.now <= began + PHONES_PATIENCE:
            self._tick(SCAN_SECONDS)
            if self.daemon is not daemon:
                raise _PowerCut
        if not done_at or done_at[0] > began + PHONES_PATIENCE:
            raise BrokenError("answered", f"a request got no answer in {PHONES_PATIENCE} s")
        return True

    def request(self, path, body=None, *, paired=True, phone=2):
        """A POST if there is a body, which is JSON unless it is bytes."""
        if not (daemon := self.daemon):
            return Reply(0)
        raw = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        route, _, query = path.partition("?")
        environ = {
            "REQUEST_METHOD": "GET" if body is None else "POST",
            "PATH_INFO": f"/api/{route}",
            "QUERY_STRING": query,
            "HTTP_HOST": "maya.local",
            "REMOTE_ADDR": f"192.0.2.{phone}",
            "CONTENT_TYPE": "application/zip" if isinstance(body, bytes) else "application/json",
            "CONTENT_LENGTH": str(len(raw)),
            "HTTP_AUTHORIZATION": f"Bearer {daemon.key.current()}" if paired else "",
            "wsgi.input": io.BytesIO(raw),
            "wsgi.url_scheme": "http",
        }
        heads = []
        with suppress(_PowerCut), closing(_app(_SERVED)(environ, lambda *head: heads.append(head))) as parts:
            return Reply(int(heads[0][0][:3]), b"".join(parts), tuple(heads[0][1]))
        if self.daemon is daemon:
            self._keep_files_as_they_are()
        return Reply(0)
