"""Carries out a phone's command, or refuses it before anything has changed."""

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message
from firmware_bridge.reconcile.acts import Press
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.rules import Cell, Move
from firmware_bridge.sensing import Cells
from firmware_bridge.table import commands, words
from firmware_bridge.table.carrying_on import carry_on
from firmware_bridge.table.referee import Referee
from firmware_bridge.table.seating import reseat


def admit(command: commands.Command, referee: Referee, *, online: bool) -> None:
    """Refuses a command that has no place just now."""
    commands.require_game(command.game, referee.saved_state.on_show.number)
    if referee.coach_in_charge:
        referee.coach_in_charge.vet(command)
    if isinstance(command, commands.CarryOn) and not online:
        raise BridgeError(Message("refused.carry_on_offline"))


def obey(command: commands.Command, referee: Referee, sensors: Cells | None) -> None:
    """`sensors` is None while there are no readings."""
    admit(command, referee, online=sensors is not None)
    match command:
        case commands.Exercise(name):
            (referee.coach or referee.new_coach(referee)).begin(name)
        case commands.Undo():
            referee.undo()
        case commands.Redo():
            referee.redo()
        case commands.NewGame():
            referee.new_game()
        case commands.Answer():
            question = referee.seen.status.question
            option = chosen(referee, question, command)
            assert question
            referee.answer(question, option)
        case commands.Name(side, stone):
            if stone not in referee.game.setup.code(side):
                raise BridgeError(Message("refused.no_such_stone", side=side, typed=quoted(stone)))
            referee.name(Press(referee.now, side, stone))
        case commands.EnterMove(text):
            _enter(referee, sensors, Move.parse(text))
        case commands.CarryOn(turn, board, reserves):
            carry_on(referee, turn, board, reserves)
        case commands.IgnoreCell(cell, on):
            if cell not in referee.game.setup.platform:
                raise BridgeError(Message("refused.no_such_cell", typed=quoted(cell)))
            if on:
                referee.ignore([cell])
            elif sensors and cell in sensors.broken:
                raise BridgeError(Message("refused.still_broken", cell=cell))
            elif cell in referee.ignored.cells:
                read_again(referee, sensors, cell)
        case commands.Resign() | commands.Draw() if not referee.game.moves:
            raise BridgeError(Message("refused.no_game"))
        case commands.Resign(side):
            referee.go_on_with(referee.game.resign(side))
            referee.restore()
        case commands.Draw():
            referee.go_on_with(referee.game.agree_draw())
            referee.restore()
        case commands.Hint():
            if referee.adviser.for_computer or referee.seen.restoring:
                raise BridgeError(Message("refused.hint_not_now"))
            if referee.seen.unfinished:
                raise BridgeError(Message("refused.hint_too_late"))
            referee.adviser.want(referee.game, "strong", for_computer=False)
        case _:
            setup, referee.saved_state = referee.game.setup, reseat(referee.saved_state, command)
            referee.aside = referee.aside and reseat(referee.aside, command)
            if referee.game.setup != setup:
                referee.restore()


def chosen(referee: Referee, question: Question | None, answer: commands.Answer) -> Option:
    if question is None or answer.question not in (None, referee.questions):
        raise BridgeError(Message("refused.question_closed"))
    if answer.option >= len(question.options):
        raise BridgeError(Message("refused.no_such_option", last=len(question.options) - 1))
    return question.options[answer.option]


def read_again(referee: Referee, sensors: Cells | None, cell: Cell) -> None:
    """With no readings, the first ones will show whether the cell is as the reader has it."""
    referee.ignored.discard(cell)
    if sensors:
        referee.reconciler.read_again(sensors.sighting(referee.now, cell))


def _enter(referee: Referee, sensors: Cells | None, move: Move) -> None:
    """Takes the players' word for a turn, and stops reading those of its cells that disagree with it."""
    if referee.clearing:
        raise BridgeError(Message("refused.clear_first"))
    position = referee.game.play(move).position
    if referee.adviser.for_computer and move != referee.adviser.move:
        raise BridgeError(Message("fault.not_computers_move"))
    board, standing = position.board(), dict(referee.seen.standing)
    cells = [cell for cell in (move.origin, move.target, *move.removals) if cell]
    if sensors:
        # The turn may have been entered before its stones were moved.
        wrong = {cell for cell in cells if cell in sensors.doubtful or (cell in standing) != (cell in board)}
        referee.ignore(wrong, words.see_that(position, sorted(wrong)))
    for cell in {*cells, *referee.ignored.cells}:
        standing.pop(cell, None)
        standing |= {cell: board[cell]} if cell in board else {}
    referee.play(move)
    referee.restore(standing, position.sunk())
    if not referee.clearing:
        referee.reconciler.wonder()
