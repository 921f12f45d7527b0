"""Why the board cannot be played on just now. A `detail` is a technical report, which stays English."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "hardware.missing": "The board cannot be read, and Set-up on the phone can help. {cause}",
    "hardware.uncalibrated": "This board has yet to learn its sensors and stones. Open Set-up on the phone.",
    "hardware.calibrating": "The board is being set up. Play goes on when Set-up is closed.",
    "hardware.reopening": "The board is taking on its new settings.",
    "hardware.misconfigured": (
        "A file must be mended on the Pi, by whoever looks after the board. "
        "Play then starts by itself. {detail}"
    ),
    "hardware.old_settings": "The settings cannot be read, so the last good ones are in use. {detail}",
    "hardware.old_calibration": (
        "The calibration cannot be used, so the last good one stands in. Set-up can save a new one. {detail}"
    ),
    "hardware.restoring": "A backup is being restored. Play goes on in a moment.",
    "hardware.changing": "The board is being opened afresh. Try again in a moment.",
}
