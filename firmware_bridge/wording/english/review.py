"""Why a turn was a mistake, and what would have been better."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "review.missed_win": "{side} could have won at once, with a code on {cells}.",
    "review.allowed_win": "This let {other_side} win with a code on {cells}.",
    "review.missed_forced_win": "{side} could have forced a win, beginning on {cells}.",
    "review.allowed_forced_win": "This let {other_side} force a win, beginning on {cells}.",
    "review.missed_code": "{side} missed a code on {cells}.",
    "review.missed_more_codes": "{side} could have completed more codes at once, on {cells}.",
    "review.wrong_removal": "The code was right, but removing {cells} would have gained more.",
    "review.allowed_code": "This let {other_side} complete a code on {cells}.",
    "review.allowed_two_threats": "This let {other_side} threaten two codes at once, on {cells}.",
    "review.missed_two_threats": "{side} could have threatened two codes at once, on {cells}.",
    "review.lead_shrank": "{side} is still ahead, but could have been further ahead.",
    "review.lead_lost": "The game is about even after this, and {side} could have been ahead.",
    "review.fell_behind": "{side} is behind after this, and need not have been.",
    "review.further_behind": "{side} is further behind after this than was necessary.",
    "review.better": "Better: {turn}.",
    "review.failed": "The review could not be worked out. Try again in a moment.",
}
