"""Every message's key, and its English. A pair is a singular and a plural, chosen by the parameter `n`."""

from firmware_bridge.wording.english import (
    access,
    electronics,
    faults,
    grammar,
    hardware,
    learning,
    play,
    questions,
    refusals,
    review,
    rules,
    sensors,
    setup,
    sound,
    storage,
)

TEMPLATES: dict[str, str | tuple[str, str]] = {
    **electronics.TEMPLATES,
    **access.TEMPLATES,
    **faults.TEMPLATES,
    **grammar.TEMPLATES,
    **hardware.TEMPLATES,
    **learning.TEMPLATES,
    **play.TEMPLATES,
    **questions.TEMPLATES,
    **refusals.TEMPLATES,
    **review.TEMPLATES,
    **rules.TEMPLATES,
    **sensors.TEMPLATES,
    **setup.TEMPLATES,
    **sound.TEMPLATES,
    **storage.TEMPLATES,
}
