"""Whose the games and the points are, worked out from what a phone has seen and from nothing else."""

from collections import Counter

from tests.life.home import BrokenError


def follow_turns(told, old, new, *, plainly):
    """Notes who sat at each new turn, or None if anything else happened too, and holds a result to that."""
    same = 0
    while same < min(len(told.moves), len(new["moves"])) and told.moves[same] == new["moves"][same]:
        same += 1
    added, side = new["moves"][same:], old["turn"] or "east"
    sitter = (side, (old["next_game"] or old)["players"][side]["name"])
    plainly = plainly and same == len(told.moves) and added[1:] in ([], ["pass"]) and not told.endings
    told.played_by = [*told.played_by, *[None] * same][:same]
    told.played_by += [("", "") if move == "pass" else sitter if plainly else None for move in added]
    winner = new["result"] and not told.endings and new["result"]["winner"]
    if not winner or None in told.played_by:
        return
    turns = Counter(name for side, name in told.played_by if side == winner)
    opponents = {name for side, name in told.played_by if side not in (winner, "")}
    if turns and "" not in turns and not opponents & turns.keys():
        name = new["players"][winner]["name"]
        if turns[name] < max(turns.values()):
            raise BrokenError("fair", f"{name!r} got the win, but the turns were played by {dict(turns)}")


def check_points(games):
    """In each game, everybody has the points of the games that they have won in its series."""
    won = Counter()
    for game in sorted(games, key=lambda game: game["number"]):
        result, series = game["result"], game["series"]
        if result and result["winner"]:
            won[series, game["players"][result["winner"]]["name"]] += result["points"]
        for player in game["players"].values():
            # Guests have no names to tell them apart, so one of them has at most what all have won.
            due, has = won[series, player["name"]], player["points"]
            if has > due or (player["name"] and has < due):
                raise BrokenError("fair", f"in game {game['number']}, {player} has won {due} points")


def renamed(old, new):
    def change(account):
        for told in account.games.values():
            told.winner = new if told.winner == old else told.winner
            told.played_by = [it and (it[0], new if it[1] == old else it[1]) for it in told.played_by]

    return change
