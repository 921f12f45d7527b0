"""Writes the shipped puzzles, from games between the levels: python -m tests.learning.find_puzzles

It takes about 3 minutes. Once the levels change it finds other puzzles, and those need new ids.
"""

from collections import defaultdict
from itertools import count
from random import Random

import msgspec

from firmware_bridge.learning.puzzles import PUZZLES, Puzzle, Reply, Solution
from firmware_bridge.opponent.bitboards import NO_TURN, after, is_defeated, move_of, node_of
from firmware_bridge.rules import Game, other
from tests.learning.forcing import Prover
from tests.opponent.players import computer, play_game

WANTED = {(1, "code"): 10, (1, "win"): 10, (2, "code"): 16, (2, "win"): 12, (3, "code"): 8, (3, "win"): 8}
PLAYERS = ("mild", "modest", "steady", "careful", "middling")
STONES = range(5, 12)
"""More would take too long to set up."""
MOST_ANSWERS = {1: 6, 2: 2, 3: 2}


def candidates(game):
    """The moments of a game at which East is to play, with stones of West's to be removed."""
    moment = Game.new()
    for move in game.moves[:-1]:
        if not move.target:
            return
        moment = moment.play(move)
        board = moment.position.board()
        wests = sum(moment.setup.owner(stone) == "west" for stone in board.values())
        if moment.turn == "east" and len(board) in STONES and wests >= 2:
            yield moment


def is_good(position, goal, turns):
    """Whether the goal takes exactly that many turns, and few first turns lead to it."""
    prover, node = Prover(position.geometry, goal), node_of(position)
    if prover.needs(node, turns) != turns:
        return False
    answers = []
    for turn in prover.turns(node):
        if prover.is_answer(node, turn, turns):
            answers.append(turn)
        if len(answers) > MOST_ANSWERS[turns] or len({answer[:3] for answer in answers}) > 2:
            return False
    return True


def solve(prover, position, turns):
    node, answers, refutations = node_of(position), {}, defaultdict(list)
    for turn in prover.turns(node):
        move = move_of(turn, position)
        following = position.after(move)
        if prover.reaches(node, turn):
            answers[str(move)] = None
        elif prover.is_answer(node, turn, turns):
            reply = stubborn_reply(prover, following, turns - 1)
            answers[str(move)] = Reply(str(reply), solve(prover, following.after(reply), turns - 1))
        elif turns > 1:
            refutations[str(plain_refutation(prover, following, turns - 1, refutations))].append(str(move))
    return Solution(answers, {reply: " ".join(moves) for reply, moves in refutations.items()})


def stubborn_reply(prover, position, turns):
    """The defence that holds out longest, and then leaves the fewest cells on which to finish at once."""
    node = node_of(position)

    def resistance(reply):
        child = after(node, reply)
        return prover.needs(child, turns), -len(finishing_cells(prover, child)), bool(reply[3])

    return move_of(max(prover.turns(node), key=resistance), position)


def plain_refutation(prover, position, turns, used):
    """The defence that is easiest to see: a win, a code, or a stone in the way."""
    node = node_of(position)
    threatened = finishing_cells(prover, after(node, NO_TURN))

    def plainness(reply):
        wins = is_defeated(after(node, reply)[0])
        return wins, bool(reply[3]), reply[2] in threatened, str(move_of(reply, position)) in used

    for reply in sorted(prover.turns(node), key=plainness, reverse=True):
        if not prover.forces(after(node, reply), turns):
            return move_of(reply, position)
    raise AssertionError(f"{other(position.turn)} forces the goal after all")


def finishing_cells(prover, node):
    return {turn[2] for turn in prover.turns(node) if prover.reaches(node, turn)}


def find():
    """At most one puzzle from each game, so that no two are alike."""
    found = {grade: [] for grade in WANTED}
    for seed in count():
        if not (lacking := [grade for grade in reversed(WANTED) if len(found[grade]) < WANTED[grade]]):
            break
        east, west = (computer(level) for level in Random(seed).choices(PLAYERS, k=2))
        moments = list(candidates(play_game(east, west, f"puzzle {seed}", max_turns=60)))
        good = (
            (turns, goal, moment)
            for turns, goal in lacking
            for moment in moments
            # West must be short of a colour to be beaten soon, and a mere code must not end the game.
            if (fewest_of_wests(moment) <= turns - (turns == 3)) == (goal == "win")
            and is_good(moment.position, goal, turns)
        )
        if first := next(good, None):
            found[first[:2]].append(first[2])
            print(seed, {grade: len(games) for grade, games in found.items()}, flush=True)
    return found


def fewest_of_wests(game):
    return min(game.position.remaining()[colour] for colour in game.setup.west)


def main():
    puzzles = []
    for (turns, goal), games in find().items():
        games.sort(key=lambda game: len(game.position.board()))
        for number, game in enumerate(games, start=1):
            solution = solve(Prover(game.position.geometry, goal), game.position, turns)
            puzzles.append(
                Puzzle(f"{goal}{turns}-{number}", list(map(str, game.moves)), goal, turns, solution)
            )
    PUZZLES.write_bytes(msgspec.json.Encoder().encode_lines(puzzles))


if __name__ == "__main__":
    main()
