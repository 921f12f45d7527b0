"""What the board asks, the answers that it offers, and how it corrects itself."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "question.landing": "Did {side} {readings}?",
    "question.landing.or": "{first}, or {last}",
    "question.landing.place": "place {stone} on {cell}",
    "question.landing.step": "step from {origin} to {cell}",
    "question.landing.removing": "{turn}, and remove the stone on {cells}",
    "question.landing.moved": "move it there from {origin}",
    "question.which_stone": "Which stone did {side} place on {cell}?",
    "question.which_stone_or_whose": (
        "Which stone did {side} place on {cell}? If it is {other_side}'s, lift it: it is {side}'s turn."
    ),
    "question.removed_or_stepped": "Was the {stone} on {cell} removed, or stepped to {target}?",
    "question.flickering_removal": (
        "The sensor on {cell} flickers. Did {side} remove the {stone} there after playing on {target}?"
    ),
    "question.put_back": "Was the {stone} put back on {cell}, or is this {side}'s turn?",
    "question.removal": "Did {side} remove the {stone} on {cell} after playing on {target}?",
    "question.unwatched": "The board did not see that happen.",
    "question.by_button": (
        "With no phone, press one of {side}'s buttons twice. From the left they say: {answers:or}."
    ),
    "option.no": "No",
    "option.no_turn": "No turn was played",
    "option.theirs": "It is {side}'s",
    "option.stone": "{stone:capital}",
    "option.no_stone": "No stone is on {cell}",
    "option.ignore": "No: ignore {cell}",
    "option.placed": "Placed {stone} on {cell}",
    "option.stepped_from": "Stepped from {origin}",
    "option.stepped_to": "Stepped to {cell}",
    "option.came_from": "It came from {origin}",
    "option.removed": "Removed",
    "option.new_turn": "{side}'s turn",
    "option.put_back": "Put back",
    "reread.turn": "The board has to correct {side}'s turn.",
    "notice.too_late_to_rename": (
        "That was too late to rename the stone on {cell}. If it is {stone}, name it {stone} once more."
    ),
    "reread.put_back": "The {stone} on {cell} was put back.",
}
