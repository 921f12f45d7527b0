import json
import sys
from pathlib import Path
from typing import Any

import click

from firmware_bridge.cli.games import FILE, read_game
from firmware_bridge.review.judgement import nodes_for_each_turn, turns_of
from firmware_bridge.review.judging import judge
from firmware_bridge.review.report import report

_HALF_BAR = 10


@click.command()
@click.argument("record", metavar="GAME", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the review as JSON.")
def review(record: Path, as_json: bool) -> None:
    """Show who was ahead in GAME, its turning point, and each mistake with a better turn."""
    game = read_game(record)
    nodes, turns = nodes_for_each_turn(game), turns_of(game)
    if sys.stderr.isatty():
        with click.progressbar(turns, len(game.moves), "Reviewing", file=sys.stderr) as shown:
            judgements = [judge(position, move, nodes) for position, move in shown]
    else:
        judgements = [judge(position, move, nodes) for position, move in turns]
    found = report(game, judgements)
    if as_json:
        click.echo(json.dumps(found))
    elif game.moves:
        _show(found)
    else:
        click.echo("No turn has been played.")


def _show(found: dict[str, Any]) -> None:
    click.echo(f"Turn {'West ahead':>{_HALF_BAR}}|East ahead")
    for number, turn in enumerate(found["turns"], start=1):
        bar = "#" * round(abs(turn["lead"]) * _HALF_BAR)
        west, east = (bar, "") if turn["lead"] < 0 else ("", bar)
        verdict = f"  {turn['mark'].title()}. {turn['reason']['text']}" if turn["mark"] else ""
        side = (turn["side"] or "both").title()
        click.echo(f"{number:4} {west:>{_HALF_BAR}}|{east:{_HALF_BAR}} {side} {turn['move']}{verdict}")
    if number := found["turning_point"]:
        click.echo(f"The turning point was turn {number}, {found['turns'][number - 1]['move']}.")
