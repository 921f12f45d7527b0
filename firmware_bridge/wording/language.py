"""Fills a message's parameters into its template, in one language.

A parameter's name says how it is worded:

    side, *_side             the player's name, or else East or West
    stone, *_stone, stones   the kind of stone
    n                        a number, which also chooses the plural form

A message inside a message is worded too, and a tuple becomes "a, b and c". A template may ask for a style:

    {cells:or}  {acts:then}  {items:commas}  {parts:spaces}   other ways to join a tuple
    {n:words}                                                 "two" for 2
    {why:capital}                                             with a capital, to begin a sentence
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from firmware_bridge.message import Message, Translatable
from firmware_bridge.wording.english import TEMPLATES

Names = Mapping[str, str | Message]
"""The players' names by side. A side with none goes by East or West."""

FIELD = re.compile(r"\{(\w+)(?::(\w+))?\}")
JOINS = ("or", "then", "commas", "spaces")
STYLES = (*JOINS, "words", "capital")

_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_BEGINS_WITH_CELL = re.compile(r"[a-z][0-9]")


@dataclass(frozen=True)
class Language:
    code: str = "en"
    templates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The plural forms of each key. What is missing here is said in English."""
    plural_form: Callable[[int], int] = lambda n: int(n != 1)
    texts: Mapping[str, str] = field(default_factory=dict)
    """Texts that have no key, by their English."""

    def translate(self, text: str) -> str:
        """For a text of hw/ or web/. One that the catalogue does not hold stays as it is."""
        if not isinstance(text, Translatable):
            return text
        params = {name: self.translate(it) if isinstance(it, str) else it for name, it in text.params.items()}
        return FIELD.sub(lambda match: str(params[match[1]]), self.texts.get(text.template, text.template))

    def say(self, message: Message, names: Names | None = None) -> str:
        if message.key == "verbatim":
            return self.translate(message.params["text"])

        def fill(match: re.Match[str]) -> str:
            name, style = match.groups()
            text = self._word(name, message.params[name], style, names or {})
            # A cell's name keeps its small letter.
            return (
                text[:1].upper() + text[1:]
                if style == "capital" and not _BEGINS_WITH_CELL.match(text)
                else text
            )

        return FIELD.sub(fill, self._template(message.key, message.params.get("n", 1)))

    def _template(self, key: str, n: int = 1) -> str:
        if forms := self.templates.get(key):
            return forms[min(self.plural_form(n), len(forms) - 1)]
        english = TEMPLATES[key]
        return english if isinstance(english, str) else english[n != 1]

    def _word(self, name: str, value: Any, style: str | None, names: Names) -> str:
        if isinstance(value, Message):
            return self.say(value, names)
        if isinstance(value, tuple):
            return self._joined([self._word(name, item, None, names) for item in value], style)
        sort = name.rpartition("_")[2]
        if sort == "side":
            player = names.get(value) or Message(f"side.{value}")
            return self.say(player) if isinstance(player, Message) else isolated(player)
        if sort in ("stone", "stones"):
            return self._if_known(f"stone.{value or 'unknown'}", value)
        return self._if_known(f"number.{value}", value) if style == "words" else str(value)

    def _if_known(self, key: str, otherwise: object) -> str:
        return self._template(key) if key in TEMPLATES else str(otherwise)

    def _joined(self, items: list[str], style: str | None) -> str:
        if style in ("spaces", "commas") or len(items) < 2:
            return (" " if style == "spaces" else ", ").join(items)
        key = f"list.{style if style in JOINS else 'and'}"
        return self.say(Message(key, first=", ".join(items[:-1]), last=items[-1]))


ENGLISH = Language()


def fields(template: str) -> set[str]:
    return {name for name, _ in FIELD.findall(template)}


def without_direction_controls(text: str) -> str:
    return _DIRECTION_CONTROLS.sub("", text)


def isolated(name: str) -> str:
    """A name that cannot turn the sentence around it round, even if it is written from right to left."""
    name = without_direction_controls(name)
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in name)
    return f"\u2068{name}\u2069" if right_to_left else name
