"""What the board has to say, as data. firmware_bridge.wording makes the sentence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, init=False)
class Message:
    key: str
    params: Mapping[str, Any]
    """Text, numbers, None, other messages, and tuples of those."""

    def __init__(self, key: str, /, **params: Any) -> None:
        frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in params.items()}
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "params", frozen)

    def __hash__(self) -> int:
        return hash((self.key, frozenset(self.params.items())))

    def as_json(self) -> dict[str, Any]:
        return {"key": self.key, "params": {name: _json(value) for name, value in self.params.items()}}


def together(*messages: Message | None) -> Message:
    """Whole sentences, one after another. None is left out."""
    parts = tuple(_sentences(messages))
    return parts[0] if len(parts) == 1 else Message("sentences", parts=parts)


class Advised(str):
    """A text that a family may be shown, with `advice` that only the log and the terminal add to it."""

    advice = ""
    """Whole sentences, in English. Commands belong here, since nobody can type one into the page."""


class Translatable(Advised):
    """A text of hw/ or web/. Its English template is its key, and it keeps what was filled in."""

    template: str
    params: Mapping[str, object]

    def format(self, **params: object) -> "Translatable":  # type: ignore[override]
        text = Translatable(self.template.format(**params))
        text.template, text.params, text.advice = self.template, params, self.advice.format(**params)
        return text


def translatable(template: str, *, advice: str = "") -> Translatable:
    """Marks a text for the catalogues. It and its advice may have {fields}, to be filled in with `format`."""
    text = Translatable(template)
    text.template, text.params, text.advice = template, {}, advice
    return text


def advised(text: str, advice: str) -> str:
    """For a text that stays English."""
    if not advice:
        return text
    result = Advised(text)
    result.advice = advice
    return result


def advice_in(value: object) -> str:
    """That of a text or a message, and of all that is filled into it."""
    value = getattr(value, "message", value)  # A finished sentence remembers its message.
    parts = value if isinstance(value, tuple) else getattr(value, "params", {}).values()
    found = (value.advice if isinstance(value, Advised) else "", *map(advice_in, parts))
    return " ".join(dict.fromkeys(filter(None, found)))


def in_terminal(text: str) -> str:
    """With its advice."""
    advice = advice_in(text)
    return f"{text.removesuffix('.')}. {advice}" if advice else text


def with_full_stop(text: str) -> Translatable:
    """For a text that also serves inside others."""
    return translatable("{text}.").format(text=text)


def verbatim(text: str) -> Message:
    """For a text from hw/ or the operating system. It is translated only if it is translatable."""
    return Message("verbatim", text=text)


def _sentences(messages: Iterable[Message | None]) -> Iterable[Message]:
    for message in filter(None, messages):
        yield from message.params["parts"] if message.key == "sentences" else (message,)


def _json(value: Any) -> Any:
    if isinstance(value, Message):
        return value.as_json()
    if isinstance(value, Advised):
        return str(value)
    return [_json(item) for item in value] if isinstance(value, tuple) else value
