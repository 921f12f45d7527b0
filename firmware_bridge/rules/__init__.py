"""The rules of Maya Code: platform, position, legal moves, outcome and notation."""

from firmware_bridge.rules.errors import IllegalMoveError, MalformedError
from firmware_bridge.rules.game import Game, Result
from firmware_bridge.rules.move import PASS, Move
from firmware_bridge.rules.platform import Cell, Platform
from firmware_bridge.rules.position import Claim, Position, perft
from firmware_bridge.rules.record import MAX_RECORD_BYTES, read_record, write_record
from firmware_bridge.rules.set_position import Entry, SetPosition
from firmware_bridge.rules.setup import GOLD, GOLD_RESERVE, SIDES, TRIBAL_RESERVE, Setup, Side, Stone, other

__all__ = [
    "GOLD",
    "GOLD_RESERVE",
    "MAX_RECORD_BYTES",
    "PASS",
    "SIDES",
    "TRIBAL_RESERVE",
    "Cell",
    "Claim",
    "Entry",
    "Game",
    "IllegalMoveError",
    "MalformedError",
    "Move",
    "Platform",
    "Position",
    "Result",
    "SetPosition",
    "Setup",
    "Side",
    "Stone",
    "other",
    "perft",
    "read_record",
    "write_record",
]
