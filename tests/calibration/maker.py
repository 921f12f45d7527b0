"""A maker at the terminal, who does what `calibrate` asks on a rig, and sees only the lights."""

import io
import os
import sys
from contextlib import redirect_stdout
from types import SimpleNamespace

from firmware_bridge.calibration.live_board import LiveBoard
from firmware_bridge.calibration.workshop import Workshop
from firmware_bridge.cli import guide
from firmware_bridge.cli.main import main
from tests.hw.rig import eventually

_STATE, _LIGHT = Workshop.state, LiveBoard.light


def run_on_rig_clock(rig, monkeypatch, each_scan=lambda: None):
    """Puts the setting-up commands on the rig's clock."""

    def sleep(seconds):
        each_scan()
        rig.tick()

    monkeypatch.setattr("firmware_bridge.cli.board_access.sleep", sleep)
    monkeypatch.setattr("firmware_bridge.cli.board_access.monotonic", lambda: rig.now)
    if rig.settings.build == "pico":
        monkeypatch.setattr("hw.pico.link.time", SimpleNamespace(monotonic=lambda: rig.now, sleep=sleep))


def key_of(worded):
    return worded["message"]["key"].removeprefix("calibrate.")


class Maker:
    """An act is a stone put down, moved or dropped, a line typed, or the platform cleared."""

    PATIENCE = 1.5

    def __init__(self, rig, monkeypatch):
        self.rig, self.monkeypatch = rig, monkeypatch
        self.acts = 0
        self.news = []
        """Every message that told of something amiss."""
        self.slips = {}
        """For a cell, what is once done in place of putting the stone there."""
        self.odd_stones = {}
        """For a kind, another whose magnet one of its stones has."""
        self.mixed_up = {}
        """For a kind, another of which one stone is once taken by mistake."""
        self.mistaps = {}
        """For a lit cell, another that is once named in its place."""
        self.covered = set()
        """Cells that the board has, but that are not part of the platform just now."""
        self.visited, self.walked_with = set(), set()
        """The cells and the kinds of stone that the walk has asked for."""
        self.too_weak_for_the_chamber = ()
        self.mend = None
        """Called when the board asks for a repair. Without it the maker gives up."""
        self.stone = "blue"

    def calibrate(self, *options):
        """Gives all that was printed."""
        self.screen, self._asked, self._following = io.StringIO(), None, None
        self._doing, self._until, self._give_up = iter(()), 0, self.rig.now + 150
        keyboard, self._keys = os.pipe()
        run_on_rig_clock(self.rig, self.monkeypatch, self._act)
        self.monkeypatch.setattr(Workshop, "state", lambda workshop: self._read(_STATE(workshop)))
        self.monkeypatch.setattr(LiveBoard, "light", lambda board, pixels: self._light(board, pixels))
        with os.fdopen(keyboard) as stdin, redirect_stdout(self.screen):
            self.monkeypatch.setattr(sys, "stdin", stdin)
            try:
                main.main(
                    ["calibrate", "--config", str(self.rig.settings.path), *options], standalone_mode=False
                )
            finally:
                os.close(self._keys)
        return self.screen.getvalue()

    @property
    def offered(self):
        return [option["name"] for option in self._asked["options"]]

    def told(self, key):
        return [message["params"] for message in self.news if message["key"].endswith(key)]

    def move(self, cell, stone=None):
        yield from self.clear(act=False)
        yield from self.put(stone or self.stone, cell)

    def put(self, stone, cell):
        self.acts += 1
        self.rig.put(stone, cell)
        yield 0.1

    def clear(self, act=True):
        standing = self._standing()
        self.acts += bool(act and standing)
        for cell in standing:
            self.rig.lift(cell)
        yield 0.3 * bool(standing)

    def _light(self, board, pixels):
        """A Pi's LEDs have a thread of their own, which the rig's clock would outrun."""
        _LIGHT(board, pixels)
        if self.rig.settings.build in ("hall", "matrix"):
            eventually(lambda: set(self.rig.lit()) == {c for c, n in self.rig.pixel.items() if n in pixels})

    def _read(self, state):
        self._asked = asked = state["calibration"]
        for news in [*asked["news"], *asked["warnings"]] if asked else ():
            if news["message"] not in self.news:
                self.news.append(news["message"])
        return state

    def _act(self):
        assert self.rig.now < self._give_up, f"calibrate is stuck:\n{self.screen.getvalue()[-2000:]}"
        asked = self._asked
        following = asked and [asked["request"], asked["news"], sorted(self.rig.lit())]
        if following != self._following:
            self._following, self._doing, self._until = following, self._follow(asked), self.rig.now + 0.2
        if self.rig.now >= self._until:
            pause = next(self._doing, None)
            if pause is None and asked:
                self._doing = self._follow(asked)
            self._until = self.rig.now + (pause or 0)

    def _follow(self, asked):
        """Yields the seconds to wait between acts."""
        request, news, lit = (
            key_of(asked["request"]),
            list(map(key_of, asked["news"])),
            sorted(set(self.rig.lit()) - self.covered),
        )
        if request == "clear":
            yield from self.clear()
            self._choose("ready")
        elif request == "which_is_lit":
            self._type(self.mistaps.pop(lit[0], lit[0])) if lit else self._choose("none_lit")
        elif request == "put_lit" and lit != [asked["cell"]]:
            self._choose("other_lit" if lit else "none_lit")
        elif request in ("put", "put_lit", "compare"):
            self.visited.add(asked["cell"])
            self.walked_with.add(asked["stone"])
            yield from self._visit(asked["cell"], news)
        elif request == "centre_it":
            yield from self.move(asked["cell"])
        elif request == "stones":
            yield from self._lay_out(asked, news)
        elif request == "lift_stones":
            yield from self.clear()
        elif request == "drop":
            yield 0.5
            self.acts += 1
            if asked["stone"] not in self.too_weak_for_the_chamber:
                self.rig.sink()
            yield self.PATIENCE
            self._choose("nothing")
        elif request.startswith("mend_"):
            yield from self.clear()
            self._choose(self.mend()) if self.mend else self._type("q")
        yield self.PATIENCE

    def _visit(self, cell, news):
        if "stone_changed" in news:
            self.stone = "blue"
        if cell in self._standing() and "taken" in news:
            self._choose("here")
            return
        if cell not in self._standing():
            yield from self.slips.pop(cell, lambda: self.move(cell))()
        yield self.PATIENCE
        self._choose("nothing")

    def _lay_out(self, asked, news):
        kind = asked["stone"]
        if "make_room" in news:
            yield from self.clear()
        elif asked["marked"] and kind in self.odd_stones and asked["options"]:
            self._choose("vouch")
        elif asked["marked"]:
            self.rig.lift(asked["marked"][0])
            self.odd_stones.pop(kind, None)
            yield 0.3
            elsewhere = [cell for cell in self._free() if cell not in asked["marked"]]
            yield from self.put(
                kind, elsewhere[-1] if "move_it" in news and elsewhere else asked["marked"][0]
            )
        else:
            for n in range(list(self.rig.magnets.stones.values()).count(kind), asked["total"]):
                stone = self.mixed_up.pop(kind, self.odd_stones.get(kind, kind)) if n == 1 else kind
                yield from self.put(stone, self._free()[0])

    def _free(self):
        return [cell for cell in self.rig.place if cell not in {*self._standing(), *self.covered}]

    def _standing(self):
        return [cell for cell, place in self.rig.place.items() if place in self.rig.magnets.stones]

    def _choose(self, name):
        [key] = [key for key, option in guide._options(self._asked).items() if option["name"] == name]
        self._type("" if key == "Enter" else key)

    def _type(self, line):
        self.acts += 1
        os.write(self._keys, f"{line}\n".encode())
