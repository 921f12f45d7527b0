"""The board's own sound."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "finding.subject.speech": "Speech",
    "sound.muted": "The board is muted. Hold both gold buttons again to undo that.",
    "sound.unmuted": "The board is no longer muted.",
    "sound.buzzer_failed": "The buzzer cannot be played ({detail}). Check sound.buzzer in the settings.",
    "sound.speech.missing": "The board cannot speak until these packages are installed: {detail}.",
    "sound.speech.no_speaker": "The board finds no loudspeaker to speak on ({detail}).",
    "sound.speech.failed": "The board's speech has failed ({detail}).",
}
