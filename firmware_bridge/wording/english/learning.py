"""The first lesson and the puzzles."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "exercise.setup": "Setting up: {title}.",
    "exercise.lift": ("Lift the stone from {cells}.", "Lift the stones from {cells}."),
    "exercise.put": "Put {stone} on {cell}.",
    "exercise.more": ("Then {n:words} more stone.", "Then {n:words} more stones."),
    "exercise.returning": "Back to your game.",
    "exercise.game_back": "Your game goes on.",
    "exercise.reserve": "{side} has {counts} in reserve.",
    "exercise.count": "{n} {stone}",
    "exercise.unknown": "There is no lesson or puzzle {typed}.",
    "exercise.finish_turn": "Finish the turn first, or cancel it with undo.",
    "exercise.leave_first": "Leave the lesson or the puzzle first.",
    "exercise.put_back_first": "Put your game's stones back first.",
    "exercise.not_now": "No turn is to be played just now.",
    "lesson.title": "Lesson, step {number} of {steps}",
    "lesson.misfit": "The lesson needs the nine cells from b2 to d4, which this platform lacks.",
    "lesson.place": (
        "You play {left_stone} and {right_stone}. A turn can place a stone on any empty cell. Now {turn}."
    ),
    "lesson.place.reply": "Good. You move the computer's stones for it: {turn}.",
    "lesson.step": "A turn can step one of your stones instead, to any cell next to it. Now {turn}.",
    "lesson.step.straight": (
        "A turn can step one of your stones instead, one cell in a straight line. Now {turn}."
    ),
    "lesson.step.reply": (
        "Gold belongs to both: either side may place it or step it. For the computer, {turn}."
    ),
    "lesson.sink": "Your code is {left_stone}, gold and {right_stone} in a line. To complete it, {turn}.",
    "lesson.sink.remove": (
        "A code removes a stone. Lift the {their_stone} from {cells} and sink it in the chamber."
    ),
    "lesson.sink.reply": "That stone is gone for good. For the computer, {turn}.",
    "lesson.take": "A code may lie diagonally too. Now {turn}.",
    "lesson.take.remove": (
        "You may take gold instead of sinking. Take the gold from {cells} for your reserve."
    ),
    "lesson.win": (
        "Sink the last stone of a colour, and you win. "
        "Suppose this is the last {their_stone}: find the winning turn."
    ),
    "lesson.win.remove": "That makes two codes at once, and each removes a stone. Sink {cells}.",
    "lesson.name_it": "First press your button for {stone}, so that the board knows the stone.",
    "lesson.other_turn": "The lesson asks for another turn.",
    "lesson.other_removal": "A game allows that, but the lesson asks you to remove the other stone.",
    "lesson.no_win": "That does not win. Look for a gap between your two colours.",
    "lesson.done": "You win, and score a point for each gold on the platform. That is the whole game! "
    "Clear the platform to finish.",
    "puzzle.title": "Puzzle {number}",
    "puzzle.misfit": "The puzzles are made for the 5x5 platform, and this one is different.",
    "puzzle.diagonal_steps": "In puzzles, stones may step diagonally too.",
    "puzzle.code": (
        "{title}: complete a code in {n:words} turn.",
        "{title}: force a code in {n:words} turns.",
    ),
    "puzzle.win": ("{title}: win in {n:words} turn.", "{title}: force a win in {n:words} turns."),
    "puzzle.code.more": (
        "Right so far. Now complete the code.",
        "Right so far. Force a code in {n:words} more turns.",
    ),
    "puzzle.win.more": ("Right so far. Now win.", "Right so far. Force a win in {n:words} more turns."),
    "puzzle.no_code": "That completes no code.",
    "puzzle.both_colours_left": "That leaves the computer a stone of each colour.",
    "puzzle.not_that": "Not that.",
    "puzzle.code.no_threat": "That threatens no code.",
    "puzzle.win.no_threat": "That threatens no win.",
    "puzzle.answer": "The computer's answer: {turn}.",
    "puzzle.lost": "Then you have lost.",
    "puzzle.code.too_slow": "Then no code comes in time.",
    "puzzle.win.too_slow": "Then no win comes in time.",
    "puzzle.solved": "Solved! For the next puzzle, press a stone's button or clear the platform.",
    "puzzle.all_solved": "Solved, and so is every puzzle! Clear the platform to finish.",
}
