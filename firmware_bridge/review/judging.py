"""Judges one turn: the search weighs it against the best, and the rules say what went wrong."""

import math

from firmware_bridge.opponent.bitboards import Bitboards, after, move_of, node_of, turn_of
from firmware_bridge.opponent.levels import candidates
from firmware_bridge.opponent.search import DECIDED, Budget, Comparison, Search
from firmware_bridge.review.judgement import Judgement, Mark, Why
from firmware_bridge.rules import PASS, Cell, Entry, Move, Position, SetPosition, Side

_MOST_DEPTH = 30
_NODES_FOR_A_REPLY = 1_500
_CLEAR_LEAD = 500
"""The score, in hundredths of a stone, that makes a lead of 0.76."""
_MOST_UNFORCED_LEAD = 0.9
_MISTAKE, _BLUNDER = 0.15, 0.3
"""In an even game a stone is worth about 0.2."""


def judge(position: Position, move: Entry, nodes: int) -> Judgement:
    """It looks at about `nodes` positions, and gives the same judgement every time."""
    if isinstance(move, SetPosition):
        return Judgement(str(move), _lead_in(move.position(position.setup), position.turn, nodes))
    bitboards, node, played = Bitboards(position.geometry), node_of(position), turn_of(move, position)
    if position.after(move).defeated():
        return Judgement(str(move), 1.0)
    safe = candidates(bitboards, node, safe=True)
    others = [turn for turn in safe if turn != played]
    comparison = Search(bitboards, Budget(nodes=nodes), draw=0).compare(node, played, others, _MOST_DEPTH)
    lead = _lead(comparison.played_score)
    # Wins in one turn are settled by the rules, so that no short cut of the search can hide one.
    if win := bitboards.winning_turn(node):
        best = move_of(win, position)
        return Judgement(str(best), lead, 1 - lead, "blunder", "missed_win", (best.target,))
    if safe and (loss := bitboards.winning_turn(after(node, played))):
        best = move_of(comparison.best if comparison.best in safe else safe[0], position)
        cell = move_of(loss, position.after(move)).target
        return Judgement(str(best), -1.0, 1 + _lead(comparison.best_score), "blunder", "allowed_win", (cell,))
    best, cost = move_of(comparison.best, position), _lead(comparison.best_score) - lead
    if cost < _MISTAKE:
        return Judgement(str(best), lead, cost)
    mark: Mark = "blunder" if cost >= _BLUNDER else "mistake"
    return Judgement(str(best), lead, cost, mark, *_why(position, move, best, comparison))


def _lead_in(position: Position, side: Side, nodes: int) -> float:
    """A position that was set is nobody's doing, so it has only a lead."""
    if loser := position.defeated():
        return -1.0 if loser == side else 1.0
    if not position.can_move(position.turn):
        position = position.after(PASS)
    if not position.can_move(position.turn):
        return 0.0
    judged = judge(position, _best_reply(position), nodes)
    lead = min(1.0, judged.lead + judged.cost)
    return lead if position.turn == side else -lead


def _lead(score: int) -> float:
    if abs(score) > DECIDED:
        return math.copysign(1, score)
    return _MOST_UNFORCED_LEAD * math.tanh(score / _CLEAR_LEAD)


def _why(position: Position, move: Move, best: Move, comparison: Comparison) -> tuple[Why, tuple[Cell, ...]]:
    """The first of the reasons that holds, from the plainest to the vaguest."""
    following, instead = position.after(move), position.after(best)
    if move.removals and move.removing() == best.removing():
        return "wrong_removal", tuple(cell for cell in best.removals if cell not in move.removals)
    if len(best.removals) > len(move.removals):
        return "missed_code", (best.target,)
    reply = _best_reply(following)
    if allowed := [cell for cell in _code_cells(following) if cell not in _code_cells(instead)]:
        return "allowed_code", (reply.target if reply.target in allowed else allowed[0],)
    if comparison.best_score > DECIDED:
        return "missed_forced_win", (best.target,)
    if comparison.played_score < -DECIDED and reply.target:
        return "allowed_forced_win", (reply.target,)
    if len(threats := _code_cells(following.after(reply).after(PASS))) > 1 and not reply.removals:
        return "allowed_two_threats", threats[:2]
    if len(threats := _code_cells(instead.after(PASS))) > max(1, len(_code_cells(following.after(PASS)))):
        return "missed_two_threats", threats[:2]
    if reply.removals:
        return "allowed_code", (reply.target,)
    return "lost_ground", ()


def _best_reply(position: Position) -> Move:
    bitboards, node = Bitboards(position.geometry), node_of(position)
    if not (turns := candidates(bitboards, node, safe=False)):
        return PASS
    search = Search(bitboards, Budget(nodes=_NODES_FOR_A_REPLY), draw=0)
    return move_of(search.best_turn(node, dict.fromkeys(turns, 0), _MOST_DEPTH), position)


def _code_cells(position: Position) -> tuple[Cell, ...]:
    return tuple(sorted({move.target for move, _ in position.coding_moves()}))
