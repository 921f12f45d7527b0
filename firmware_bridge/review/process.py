"""The review's process: answers each turn on standard input with its judgement on standard output."""

import json
from typing import Any

from firmware_bridge.opponent.process import serve
from firmware_bridge.review.judging import judge
from firmware_bridge.rules import Position, Setup
from firmware_bridge.rules.set_position import parse_entry


def _judgement(request: dict[str, Any]) -> str:
    position = Position.start(Setup.parse(**request["setup"]))._replace(
        stones=tuple(request["stones"]), reserves=tuple(request["reserves"]), turn=request["turn"]
    )
    return json.dumps(judge(position, parse_entry(request["move"]), request["nodes"]))


if __name__ == "__main__":
    serve(_judgement)
