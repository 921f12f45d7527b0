"""The live state, as docs/api.md describes it."""

from typing import Any

from firmware_bridge.reconcile.way_back import Fix
from firmware_bridge.rules import SIDES, Setup
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.prompts import prompt
from firmware_bridge.table.situation import Situation
from firmware_bridge.table.view import Picture
from firmware_bridge.wording import sentence, worded

_UNKNOWN = "unknown"
_QUIET_TURNS = 30


def live_state(situation: Situation, picture: Picture) -> dict[str, Any]:
    saved_state, status, preferences = (
        situation.saved_state,
        situation.status,
        situation.saved_state.preferences,
    )
    shown, question = saved_state.on_show, status.question
    asked, names = prompt(situation), (shown if situation.lingering else saved_state.current).names
    fixes = () if situation.lingering or situation.offline is not None else status.fixes
    computer = {
        "side": preferences.computer,
        "level": preferences.level,
        "move": _text(situation.computer_move),
    }
    return shown.game.state() | {
        "phase": situation.phase,
        "prompt": sentence(asked, names),
        "prompt_message": asked.as_json(),
        "lights": dict(picture.roles),
        "also_take": sorted(picture.also_take),
        "due": status.due if status.claim else 0,
        "standing": {cell: stone or _UNKNOWN for cell, stone in situation.standing.items()},
        "fixes": [_fix(fix) for fix in fixes],
        "compare": situation.shuffled,
        "question": question
        and {
            "id": situation.questions,
            **worded(question.message, names),
            "cells": list(question.cells),
            "options": [
                {**worded(option.message, names, as_field="label"), "stone": option.stone}
                for option in question.options
            ],
        },
        "named": dict(situation.named),
        "events": list(situation.events),
        "game": shown.number,
        "setup": setup_state(shown.game.setup),
        "players": _players(shown),
        "series": {
            "target": preferences.target,
            "alternate": preferences.alternate,
            "winner": shown.series_winner,
        },
        "next_game": _next_game(situation) if situation.over else None,
        "remaining": shown.game.position.remaining(),
        "stake": shown.game.position.stake,
        "can_undo": situation.can_undo,
        "can_redo": situation.can_redo,
        "draw_suggested": saved_state.current.game.quiet_turns >= _QUIET_TURNS,
        "sensors": situation.sensors,
        "doubtful": sorted(situation.doubtful | situation.stuck),
        "ignored": sorted(situation.ignored),
        "computer": computer if preferences.computer else None,
        "thinking": situation.search is not None,
        "hint": _text(situation.hint),
        "beginner": preferences.beginner,
        "threats": situation.threats,
        "brightness": preferences.brightness,
        "sound": not preferences.muted,
        "exercise": situation.coaching and situation.coaching.state,
    }


def setup_state(setup: Setup) -> dict[str, Any]:
    platform = setup.platform
    return {
        "platform": str(platform),
        "columns": platform.columns,
        "rows": platform.rows,
        "cells": list(platform.cells),
        "east": list(setup.east),
        "west": list(setup.west),
        "steps": setup.steps,
        "touch": setup.touch,
    }


def _fix(fix: Fix) -> dict[str, Any]:
    source = {"from": fix.source} if fix.source else {"to": "chamber"} if fix.sink else {}
    return {"do": fix.do, "cell": fix.cell, "stone": fix.stone or _UNKNOWN, **source}


def _next_game(situation: Situation) -> dict[str, Any]:
    seated = situation.saved_state.current
    return {
        "setup": setup_state(seated.game.setup),
        "players": _players(seated),
        "reserves": {side: seated.game.position.reserve(side) for side in SIDES},
        "ready": not situation.clearing,
        "chosen": situation.saved_state.next_is_chosen,
    }


def _players(seated: SeatedGame) -> dict[str, Any]:
    return {side: seated.player(side).as_json() for side in SIDES}


def _text(move: object) -> str | None:
    return None if move is None else str(move)
