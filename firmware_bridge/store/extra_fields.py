"""The fields of a dataclass that have no column of their own, as JSON and back."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, get_type_hints

import msgspec

_type_hints = cache(get_type_hints)


def extra_json(record: Any, columns: Collection[str], **more: object) -> str:
    """A field that takes no part in comparisons is not kept."""
    names = (field.name for field in fields(record) if field.compare and field.name not in columns)
    return msgspec.json.encode({name: getattr(record, name) for name in names} | more).decode()


def extra_fields(record_type: type, extra: Mapping[str, Any]) -> dict[str, Any]:
    """Each value checked against its annotation. A field that was not stored keeps its default."""
    types = _type_hints(record_type, include_extras=True) if extra else {}
    return {name: msgspec.convert(value, types[name]) for name, value in extra.items() if name in types}
