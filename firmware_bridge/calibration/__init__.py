"""From a wired board to its first game: calibrating and diagnosis, for terminal and phone alike."""
