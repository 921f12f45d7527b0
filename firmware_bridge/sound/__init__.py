"""What the board itself sounds: the table's views go in, and tunes and sentences come out."""

from firmware_bridge.sound.cues import TUNES, Cue, Cues, Tune

__all__ = ["TUNES", "Cue", "Cues", "Tune"]
