"""Every text that a catalogue must hold, gathered from the source."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file

from firmware_bridge.wording.english import TEMPLATES

ROOT = Path(__file__).parents[2]
_PAGE_CALLS = {"t": None, "tn": (1, 2), "tp": ((1, "c"), 2)}


class Text(NamedTuple):
    context: str | None
    forms: tuple[str, ...]
    on_page: bool = False


@cache
def texts():
    """By context and English. A template of nothing but fields and punctuation has an entry too."""
    found = [Text(key, _forms(english)) for key, english in TEMPLATES.items()]
    for path in sorted(
        [*ROOT.glob("hw/**/*.py"), *ROOT.glob("web/*.py"), *ROOT.glob("firmware_bridge/simulation/*.py")]
    ):
        if "translatable(" in path.read_text():
            calls = extract_from_file("python", path, {"translatable": None})
            found += [Text(None, (text,)) for _, text, _, _ in calls]
    for path in sorted(ROOT.glob("web/page/**/*.js")):
        calls = extract_from_file("javascript", path, _PAGE_CALLS, options={"parse_template_string": True})
        found += [Text(context, _forms(text), on_page=True) for _, text, _, context in calls]
    return {(text.context, text.forms[0]): text for text in sorted(found, key=_fullest_last)}


def _fullest_last(text):
    return text.on_page, len(text.forms)


def _forms(english):
    return (english,) if isinstance(english, str) else tuple(english)
