"""Backups, the table key, and pairing at the table."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "backup.not_one": "This file is not a backup of Maya Bridge, or it is damaged.",
    "backup.newer": "This backup was made by a newer Maya Bridge. Upgrade this one first.",
    "backup.stranger": "This file holds {file}, which no backup has.",
    "backup.too_large": "A backup may have at most {packed} MiB, and {unpacked} MiB when it is unpacked.",
    "backup.member_too_large": "In a backup, {file} may have at most {kib} KiB.",
    "backup.damaged": "The games in this backup are damaged: {problem}.",
    "backup.misfit": "The settings or the calibration in this backup do not fit this board ({problem}).",
    "backup.other_board": (
        "This backup seems to be another board's: its calibration has other wires or readings than this "
        "board's own."
    ),
    "backup.would_uncalibrate": (
        "This backup has no calibration, and this board's own does not fit its settings."
    ),
    "backup.own_settings_damaged": (
        "This board's own settings file cannot be read, so only the games can be restored until it is mended."
    ),
    "backup.lacks_board": ("The backup holds only the games, because the board's settings cannot be read."),
    "backup.lacks_calibration": "The backup holds no calibration, because the board's cannot be used.",
    "backup.lacks_games": ("The saved games are damaged, so the backup has only those that could be read."),
    "backup.stand_in_settings": (
        "The board's settings are damaged, so the backup has those that stand in for them."
    ),
    "backup.stand_in_calibration": (
        "The board's calibration cannot be used, so the backup has the last good one."
    ),
    "backup.has_only_games": ("It holds no settings and no calibration, so the board's stay as they were."),
    "backup.has_no_calibration": "It holds no calibration, so the board's stays as it was.",
    "backup.not_kept": "The board has no kept copy of that name.",
    "backup.no_room": (
        "The board keeps at most {n} copies of what was replaced, and each has games that no other has. "
        "Save one under Backup and delete it there, and then restore again."
    ),
    "backup.games_left_out": (
        "{n} game in it is damaged, and has been left out.",
        "{n} games in it are damaged, and have been left out.",
    ),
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
