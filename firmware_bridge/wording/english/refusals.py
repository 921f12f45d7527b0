"""Why the table does not carry out a command."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "refused.no_such_stone": "{side} has no {typed} stones.",
    "refused.no_such_cell": "This platform has no cell {typed}.",
    "refused.no_game": "No game is being played.",
    "refused.hint_not_now": "A hint is for a person's turn.",
    "refused.hint_too_late": "A hint comes before the stone is played.",
    "refused.question_closed": "That question is no longer open.",
    "refused.no_such_option": "The question has options 0 to {last}.",
    "refused.clear_first": "Clear the platform first, or ignore the cells that only seem to hold a stone.",
    "refused.carry_on_offline": "The board cannot see the stones just now.",
    "position.no_such_kind": "The set has no {stone} stones. Its stones are {stones}.",
    "position.too_many": "That takes {count} {stone} stones, and the set has {most} to play with.",
    "refused.nothing_to_undo": "There is no turn to take back.",
    "refused.nothing_to_redo": "There is nothing to play again.",
    "refused.other_game": "That was meant for another game, so nothing was done.",
    "refused.swap_too_late": "Sides can be swapped only before a game's first stone.",
    "refused.colours_too_late": "Colours can be chosen only before a game's first stone.",
    "refused.share_colours": "Share out {stones:commas}: two for each side.",
    "refused.not_answering": "the board is not answering: try again",
    "refused.games_unreadable": "the saved games cannot be read: {cause}",
    "refused.name": "A name is one line of text, without control characters.",
}
