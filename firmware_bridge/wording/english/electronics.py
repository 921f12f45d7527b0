"""Trouble with the buttons, the LEDs and the Pico that does not stop a game."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "electronics.stuck_button": (
        "{button:capital} is stuck down, and is ignored until it comes up. Check the button and its wires."
    ),
    "electronics.button.undo": "the undo button",
    "electronics.button.left": "{side}'s left button",
    "electronics.button.gold": "{side}'s gold button",
    "electronics.button.right": "{side}'s right button",
    "electronics.old_firmware": (
        "The Pico has older firmware, which cannot do all that this board needs. Set-up can update it."
    ),
    "electronics.leds_failed": "The LEDs have failed: {error}",
}
