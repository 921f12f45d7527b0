"""Judges one turn: the search weighs it against the best, and the rules say what went wrong."""

import math
from contextlib import suppress
from functools import lru_cache

from firmware_bridge.opponent.bitboards import Bitboards, BitTurn, Node, after, move_of, node_of, turn_of
from firmware_bridge.opponent.levels import candidates
from firmware_bridge.opponent.search import DECIDED, Budget, Comparison, Search
from firmware_bridge.review.judgement import Judgement, Mark, Why
from firmware_bridge.review.proof import Proof, TooLongError
from firmware_bridge.rules import PASS, Cell, Entry, Move, Position, SetPosition, Side

_MOST_DEPTH = 30
_NODES_FOR_A_REPLY = 1_500
_CLEAR_LEAD = 500
"""The score, in hundredths of a stone, that makes a lead of 0.76."""
_MOST_UNFORCED_LEAD = 0.9
_MISTAKE, _BLUNDER = 0.15, 0.3
"""In an even game a stone is worth about 0.2."""
_EVEN = 0.05
_HARMLESS = 0.06
_LAST_DEPTH_BEGINS_BY = 0.27
"""A share of the budget. Each depth takes about four times the last, and an unfinished one tells nothing."""
_ENOUGH_FOR_A_HARMLESS_TURN = 0.13

_bitboards = lru_cache(maxsize=1)(Bitboards)


def judge(position: Position, move: Entry, nodes: int) -> Judgement:
    """It looks at up to about `nodes` positions, and gives the same judgement every time."""
    if isinstance(move, SetPosition):
        return Judgement(str(move), _lead_in(move.position(position.setup), position.turn, nodes))
    bitboards, node, played = _bitboards(position.geometry), node_of(position), turn_of(move, position)
    if position.after(move).defeated():
        return Judgement(str(move), 1.0)
    safe = candidates(bitboards, node, safe=True)
    others = [turn for turn in safe if turn != played]
    comparison = _compare(bitboards, node, played, others, nodes)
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
    return Judgement(str(best), lead, cost, mark, *_why(position, move, best, lead, cost))


def _compare(
    bitboards: Bitboards, node: Node, played: BitTurn, others: list[BitTurn], nodes: int
) -> Comparison:
    """Most turns are soon seen to be sound, and the work is kept for those that may be mistakes."""
    search = Search(bitboards, Budget(nodes=nodes), draw=0)
    for depth, comparison in enumerate(search.compare(node, played, others, _MOST_DEPTH), 1):
        harmless = depth > 2 and _lead(comparison.best_score) - _lead(comparison.played_score) < _HARMLESS
        if comparison.nodes > nodes * (_ENOUGH_FOR_A_HARMLESS_TURN if harmless else _LAST_DEPTH_BEGINS_BY):
            break
    return comparison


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


def _why(
    position: Position, move: Move, best: Move, lead: float, cost: float
) -> tuple[Why, tuple[Cell, ...]]:
    """The first reason that holds, from the plainest to the vaguest.

    What it says that a turn allowed or missed is so by the rules, and is not so of the other turn.
    """
    following, instead = position.after(move), position.after(best)
    if move.removals and move.removing() == best.removing():
        return "wrong_removal", tuple(cell for cell in best.removals if cell not in move.removals)
    if len(position.claim(best).codes) > (codes := len(position.claim(move).codes)):
        return "missed_more_codes" if codes else "missed_code", (best.target,)
    reply, open_cells = _best_reply(following), _code_cells(following)
    if (still_open := {*_code_cells(instead)}) < {*open_cells}:
        allowed = [cell for cell in open_cells if cell not in still_open]
        return "allowed_code", (reply.target if reply.target in allowed else allowed[0],)
    proof, won, lost = Proof(_bitboards(position.geometry)), lead + cost > _MOST_UNFORCED_LEAD, lead == -1
    with suppress(TooLongError):
        if won and proof.is_lost(node_of(instead)) and not proof.is_lost(node_of(following)):
            return "missed_forced_win", (best.target,)
        if (
            lost
            and (win := proof.quickest_win(node_of(following)))
            and not proof.quickest_win(node_of(instead))
        ):
            return "allowed_forced_win", (move_of(win, following).target,)
    threats = () if reply.removals else _threats(following, reply)
    if len(threats) > 1 and all(len(_threats(instead, answer)) < 2 for answer in instead.legal_moves()):
        return "allowed_two_threats", threats[:2]
    if len(threats := _threats(position, best)) > 1 >= len(_threats(position, move)):
        return "missed_two_threats", threats[:2]
    if lead >= -_EVEN:
        return "lead_shrank" if lead > _EVEN else "lead_lost", ()
    return "fell_behind" if lead + cost >= -_EVEN else "further_behind", ()


def _threats(position: Position, move: Move) -> tuple[Cell, ...]:
    """Where the mover could complete a code next, if nothing were done about it."""
    return _code_cells(position.after(move).after(PASS))


def _best_reply(position: Position) -> Move:
    bitboards, node = _bitboards(position.geometry), node_of(position)
    if not (turns := candidates(bitboards, node, safe=False)):
        return PASS
    search = Search(bitboards, Budget(nodes=_NODES_FOR_A_REPLY), draw=0)
    return move_of(search.best_turn(node, dict.fromkeys(turns, 0), _MOST_DEPTH), position)


def _code_cells(position: Position) -> tuple[Cell, ...]:
    return tuple(sorted({move.target for move, _ in position.coding_moves()}))
