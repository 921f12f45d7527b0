"""The main job: `maya-bridge run` follows the harsher hands through the firmware, with lights and page."""

import json
import subprocess
import sys
from pathlib import Path


def test_the_daemon_follows_a_whole_game():
    command = [sys.executable, "-m", "tests.hands.evening"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    [game] = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    assert game["on the page"] == game["stored"] == game["played"]
    assert game["ended"]
    assert (game["power cuts"], game["carried on"], game["pauses with the side to play unlit"]) == (2, 1, 0)
    assert sum(move.startswith("position") for move in game["stored"]) == 1
    assert game["last events"] == ["game_over", "undo", "game_over"]
    assert {"turn", "last", "legal", "code", "take"} <= set(game["roles on the wire"])
    assert {"slide", "low", "retake", "blitz"} <= set(game["habits"])
