"""A table that shows whatever state a test gives it, for the routes and for scenes that are hard to reach."""

import time
from functools import partial
from types import SimpleNamespace

from firmware_bridge.daemon.live_table import Translating
from firmware_bridge.daemon.teacher import Teacher
from firmware_bridge.rules import Game, Setup
from firmware_bridge.table import SavedState
from firmware_bridge.table.live_state import setup_state
from web.protocol import RefusedError

MIDDLE = "red@b3 gold@c3 white@d3xc3 blue@b4 gold@c3xb4 green@d4 red@b2 gold@c4 white@e1 blue@a5"


def staged_state(moves=MIDDLE, setup=None, **changes):
    """A live state as docs/api.md describes it."""
    game = Game.new(setup).play_all(moves.split())
    state = game.state()
    live = {
        "phase": "playing",
        "prompt": "Sun: place a stone, or step one.",
        "prompt_message": {"key": "prompt.place_or_step", "params": {"side": "east"}},
        "lights": {},
        "also_take": [],
        "due": 0,
        "standing": state["board"],
        "fixes": [],
        "compare": False,
        "question": None,
        "named": {"east": None, "west": None},
        "events": [{"id": 1, "t": 1.0, "event": "notice", "text": "A new game."}],
        "run": "first",
        "game": 1,
        "setup": setup_state(game.setup),
        "players": {"east": {"name": "Sun", "points": 3}, "west": {"name": "Moon", "points": 5}},
        "series": {"target": None, "alternate": False, "winner": None},
        "next_game": None,
        "remaining": {colour: 6 - sunk for colour, sunk in state["sunk"].items()},
        "stake": list(state["board"].values()).count("gold"),
        "can_undo": bool(moves),
        "can_redo": False,
        "draw_suggested": False,
        "sensors": "linear",
        "doubtful": [],
        "ignored": [],
        "computer": None,
        "thinking": False,
        "hint": None,
        "beginner": False,
        "sound": False,
        "can_sound": False,
        "tune": None,
        "threats": [],
        "brightness": 1.0,
        "exercise": None,
        "warnings": [],
        "hardware": {"status": "ready"},
        "sim": None,
        "version": "0.2.0",
    }
    return state | live | changes


class StagedTable(Translating):
    """Keeps the commands that it is given in `commands`, and refuses the one called `refuse`."""

    def __init__(self):
        self.state = staged_state()
        self.commands = []
        self.refusing = False
        self.on_command = lambda: None
        self.moves = []
        self.games = []
        self._listeners = []
        self.people = SimpleNamespace(
            names=lambda: ["Sun", "Moon"],
            rename=partial(self.submit, "rename"),
            forget=partial(self.submit, "forget"),
        )
        self.teacher = Teacher(
            self, lambda number: None, lambda: self.games, lambda: SavedState.first(Setup())
        )

    def show(self, state):
        self.state = state
        for listener in list(self._listeners):
            listener(state)

    def announce(self, text, event="notice", age=0, details=None, **changes):
        events = self.state["events"]
        news = {"id": events[-1]["id"] + 1, "t": self.now() - age, "event": event, "text": text}
        self.show(self.state | changes | {"events": [*events, news | (details or {})][-20:]})

    def snapshot(self):
        return self.state

    def subscribe(self, listener):
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def submit(self, command, body):
        if command == "refuse" or self.refusing:
            raise RefusedError("not now", 409)
        self.commands.append((command, body))
        self.on_command()
        return self.state

    def now(self):
        return time.monotonic()

    def legal_moves(self):
        return self.moves

    def history(self, before):
        games = [game for game in self.games if before is None or game["number"] < before]
        return {"games": games[:20], "more": len(games) > 20}

    def past_game(self, number):
        return next((game for game in self.games if game["number"] == number), None)

    def record(self, number):
        return "1. red@b3\n" if self.past_game(number) else None

    def trace(self):
        return ['{"trace": 1}\n', '{"t": 0.0}\n']
