"""What is wrong on the platform, and the way back."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "fault.rule": "{why:capital}.",
    "fault.platform_turned": "The sun platform is turned round. Lift it off, and put it back the right way.",
    "fault.platform_off": "The platform is empty. Put it back as it was, or begin a new game on it.",
    "fault.half_opened": (
        "To begin a new game, {side} places the next stone. To go on with the old one, put it back as it was."
    ),
    "fault.knocked": "Stones were knocked out of place.",
    "fault.unfinished_game": "A game is unfinished. Put its stones back to resume it, or start a new game.",
    "fault.differs": "The stones on the platform differ from the game.",
    "fault.wrong_kind": "The stone on {cell} should be {stone}.",
    "fault.removal_first": "{side}'s removal comes first. {side} has completed {demand}.",
    "fault.too_many_off": "Too many stones are off. {side} has completed {demand}.",
    "fault.already_played": "The stone on {cell} has been played, and only undo takes it back.",
    "fault.computer_removes": "The computer removes {cells}.",
    "fault.not_computers_move": "That is not the computer's move.",
    "fault.computer_thinking": "The computer is still thinking.",
    "fault.named_out_of_turn": (
        "{other_side} has named a stone, but it is {side}'s turn. If {side} has played and a sensor missed "
        "it, enter that turn on the phone."
    ),
    "fault.two_stones": "A turn places or steps only one stone.",
    "fault.stone_missing": "A stone is missing, and the turn cannot count until it is back.",
    "fault.unearned_removal": "No code has earned the removal of the {stone} on {cell}.",
    "fault.two_steps": "A turn steps only one stone.",
    "fault.opposing_lifted": "The {stone} on {cell} may leave the platform only for a code of {side}'s.",
    "fault.stuck_sensor": "If {cells} is right as it is, its sensor is stuck: ignore it on the phone.",
    "fix.move": "Move the {stone} from {origin} back to {cell}.",
    "fix.lift": "Lift the {stone} from {cell}.",
    "fix.sink": "Sink the {stone} from {cell} in the chamber.",
    "fix.from_chamber": "Take the {stone} out of the chamber and put it on {cell}.",
    "fix.from_reserve": "Take the {stone} from the reserve and put it on {cell}.",
    "fix.put": "Put the {stone} back on {cell}.",
    "fix.left": ("Then {n:words} more thing to put right.", "Then {n:words} more things to put right."),
    "fix.to_reserve": (
        "Return the {stone} from the chamber to {side}'s reserve.",
        "Return {n:words} {stone} stones from the chamber to {side}'s reserve.",
    ),
    "fix.to_chamber": (
        "Put one {stone} stone from {side}'s reserve into the chamber.",
        "Put {n:words} {stone} stones from {side}'s reserve into the chamber.",
    ),
    "fix.all_right": "The platform is right again.",
}
