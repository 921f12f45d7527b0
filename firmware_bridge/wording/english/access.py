"""Backups, the table key, and pairing at the table."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "backup.not_one": "This file is not a backup of Maya Bridge, or it is damaged.",
    "backup.newer": "This backup was made by a newer Maya Bridge. Upgrade this one first.",
    "backup.stranger": "This file holds {file}, which no backup has.",
    "backup.too_large": "A backup may have at most {packed} MiB, and {unpacked} MiB when it is unpacked.",
    "backup.member_too_large": "In a backup, {file} may have at most {kib} KiB.",
    "backup.damaged": "The games in this backup are damaged: {problem}.",
    "backup.misfit": "The settings or the calibration in this backup do not fit this board ({problem}).",
    "backup.failed": "That could not be done: {problem}",
    "pairing.key_lost": "The table key was lost, so every phone must pair again. Use the menu for that.",
    "pairing.offline": "The board cannot read its cells just now. Scan the card, or ask for a paired phone.",
    "pairing.crowded": "This takes {n} empty cells. Lift some stones off the platform first.",
    "pairing.busy": "Another phone is pairing. Try again in a minute.",
    "pairing.needs_rest": (
        "An earlier try held up the game. Leave the stones alone for a minute and try again.",
        "An earlier try held up the game. Leave the stones alone for {n} minutes and try again.",
    ),
}
