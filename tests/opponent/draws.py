"""How often two like players fill the platform, for docs/rules.md: python -m tests.opponent.draws"""

from collections import Counter

import click

from firmware_bridge.rules import Game, Platform, Setup
from tests.benchmarks.matches import PLAYERS
from tests.opponent.players import play_game


def ending(game):
    if game.result is None:
        return "unfinished"
    if game.result.winner:
        return "won"
    state = game.state()
    return "full" if len(state["board"]) == len(game.position.setup.platform.cells) else "blocked"


@click.command()
@click.argument("players", nargs=-1, required=True, type=click.Choice(list(PLAYERS)))
@click.option("--platform", default="5x5", show_default=True)
@click.option("--games", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(players, platform, games, seed):
    """Let each of these players play itself, and count how the games end."""
    start = Game.new(Setup(Platform.parse(platform)))
    for name in players:
        played = (play_game(PLAYERS[name], PLAYERS[name], f"{seed} {name} {n}", start) for n in range(games))
        endings = Counter(map(ending, played))
        counts = (f"{endings[word]} {word}" for word in ("won", "full", "blocked", "unfinished"))
        click.echo(f"{name} on {platform}: {', '.join(counts)}")


if __name__ == "__main__":
    main()
