"""One live state for each thing that the page must be able to show."""

from firmware_bridge.rules import Setup
from tests.web.staged import staged_state

_PLAIN = staged_state()
_BOARD = _PLAIN["board"]
_NO_POINTS = {"east": {"name": "", "points": 0}, "west": {"name": "", "points": 0}}
_STONES = [{"label": stone.title(), "stone": stone} for stone in ("red", "gold", "white")]
_NO_STONE = {"label": "No stone is on a1", "stone": None}
_STEPS = [{"label": f"Stepped from {cell}", "stone": None} for cell in ("a2", "b1", "b2")]
_LONG_FAULT = (
    "That green stone belongs to Moon, and it is Sun's turn, so it may not be stepped. "
    "Take the green out of the chamber and put it on d4. Then two more things to put right."
)


def _asking(text, options, **changes):
    question = {"id": 4, "text": text, "cells": ["a1"], "options": options}
    standing = _BOARD | {"a1": "unknown"}
    shared = {"phase": "asking", "sensors": "presence", "lights": {"a1": "ask"}, "standing": standing}
    return staged_state(prompt=text, question=question, **shared, **changes)


SCENES = {
    "start": staged_state("", players=_NO_POINTS, sim={"stones": {}, "autoplay": False}),
    "lifted": staged_state(
        standing={cell: stone for cell, stone in _BOARD.items() if cell != "b2"},
        lights=dict.fromkeys(["a1", "a2", "a3", "b1", "c1", "c2"], "legal"),
    ),
    "taking": staged_state(
        phase="taking",
        prompt="Sun has a code: sink a stone of Moon's, or take a gold.",
        standing=_BOARD | {"d3": "white", "c2": "red"},
        lights=dict.fromkeys(["b3", "c3", "d3"], "code") | dict.fromkeys(["d4", "a5", "c4"], "take"),
        also_take=["c3"],
        due=1,
        remaining={"red": 4, "white": 6, "blue": 1, "green": 3},
    ),
    "naming": _asking(
        "Which stone did Sun place on a1?", [*_STONES, _NO_STONE], sim={"stones": _BOARD, "autoplay": False}
    ),
    "many options": _asking("Which stone did Sun place on a1?", [*_STONES, *_STEPS, _NO_STONE]),
    "asking": _asking(
        "Was the gold put back on a1, or is that Moon's turn?",
        [{"label": "It was put back", "stone": None}, {"label": "Moon placed a new stone", "stone": None}],
    ),
    "fixing": staged_state(
        phase="fixing",
        prompt=_LONG_FAULT,
        standing={cell: stone for cell, stone in _BOARD.items() if cell != "d4"} | {"e5": "green"},
        lights={"e5": "wrong", "d4": "missing"},
        fixes=[
            {"do": "lift", "cell": "e5", "stone": "green"},
            {"do": "put", "cell": "d4", "stone": "green", "from": "e5"},
        ],
        can_redo=True,
        sim={
            "stones": {cell: stone for cell, stone in _BOARD.items() if cell != "d4"} | {"e5": "green"},
            "autoplay": False,
        },
    ),
    "over": staged_state(
        phase="over",
        turn=None,
        prompt="Sun wins with 2 points: Moon has no blue left. "
        "Clear the platform and empty the chamber. Each side takes back its own colours and 3 gold.",
        result={"winner": "east", "points": 2, "reason": "defeat"},
        remaining={"red": 4, "white": 6, "blue": 0, "green": 3},
        sunk={"red": 2, "white": 0, "blue": 6, "green": 3},
        next_game={key: staged_state("")[key] for key in ("setup", "players", "reserves")} | {"ready": False},
    ),
    "offline": staged_state(phase="offline", prompt="The sensors are silent. Check the cable.", standing={}),
    "troubled": staged_state(
        warnings=["The disk is full. Play goes on, but is not being saved."],
        doubtful=["a3"],
        ignored=["e3"],
        compare=True,
        players={"east": {"name": "W" * 40, "points": 128}, "west": {"name": "", "points": 1}},
    ),
    "computer": staged_state(
        prompt="The computer steps red from b2 to c2.",
        computer={"side": "east", "level": "middling", "move": "b2-c2xd4"},
        lights={"b2": "hint", "c2": "hint", "d4": "take", "b4": "threat"},
        players=_NO_POINTS,
        draw_suggested=True,
    ),
    "9x9": staged_state(
        "black@a1 gold@e5 yellow@i9 lagoon@c7 black@d4 teal@g3",
        Setup.parse("9x9", "black yellow", "teal lagoon"),
        hint="yellow@f6xc7",
        lights={"f6": "hint", "c7": "take"},
    ),
    "holed": staged_state("red@b3 gold@c4", Setup.parse(".oooo./oooooo/oo..oo/oooooo/.oooo.")),
}
