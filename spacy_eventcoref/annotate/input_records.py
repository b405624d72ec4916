"""The document in a record: a JSON object, or a table's row."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..values.spellings import Order
from .documents import MAX_CHARACTERS, Document, too_long
from .streams import UNDECODED

_ABSENT = object()


@dataclass(frozen=True)
class FieldNames:
    """Dots lead into nested objects, as in article.text."""

    text: str = "text"
    id: str | None = None
    """None takes "id" where there is one, and else the record's file and line."""
    date: str | None = None
    """None takes "date" where there is one."""
    date_order: Order | None = None


def check_decoded(text: str, place: str) -> None:
    if UNDECODED.search(text):
        raise InputError(
            f"{place}: the encoding is ambiguous, or some bytes are damaged. Name the encoding "
            "with --encoding (such as cp1252 or gb18030)."
        )


def matching(keys: Iterable[str], wanted: str) -> str | None:
    """The key itself, else one that differs only in case or the spaces around it."""
    close = [key for key in keys if key.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in close else next(iter(close), None)


def document_of(record: Any, place: str, default_id: str, names: FieldNames) -> Document:
    if not isinstance(record, dict):
        raise InputError(f'{place} is no JSON object. Write {{"{names.text}": "..."}}.')
    record_id, fields = _take(record, names.id or "id")
    if record_id in (_ABSENT, None, ""):
        if names.id is not None:
            raise InputError(f"{place} has no {names.id!r}. Add one, or correct --id-field.")
        record_id = default_id
    else:
        if type(record_id) not in (str, int):
            record_id = json.dumps(record_id, ensure_ascii=False)
        place += f", id {record_id!r}"
    text, fields = _take(fields, names.text)
    if text is _ABSENT:
        raise InputError(
            f"{place} has no field {names.text!r}, only {_paths(record)}. Name the field that "
            "holds the text with --text-field."
        )
    if not isinstance(text, str):
        raise InputError(f"{place}: {names.text!r} must be a string, not {json.dumps(text)[:40]}.")
    if len(text) > MAX_CHARACTERS:
        raise too_long(place)
    try:
        f"{text}{record_id}".encode()
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(f"{place} has {half}, half of a surrogate pair. Remove it.") from None
    return Document(record_id, text, place, fields)


def field_at(record: dict[str, Any], path: str) -> Any:
    value, _ = _take(record, path)
    return None if value is _ABSENT else value


def _take(record: dict[str, Any], path: str) -> tuple[Any, dict[str, Any]]:
    """A field's value, and the record without it. A name that itself has a dot comes first."""
    rest = dict(record)
    if (key := matching(rest, path)) is not None:
        return rest.pop(key), rest
    outer, dot, inner = path.partition(".")
    key = matching(rest, outer)
    if not dot or key is None or not isinstance(rest[key], dict):
        return _ABSENT, rest
    value, rest[key] = _take(rest[key], inner)
    if value is not _ABSENT and not rest[key]:
        del rest[key]
    return value, rest


def _paths(record: dict[str, Any], depth: int = 3) -> list[str]:
    paths = []
    for key, value in record.items():
        inner = _paths(value, depth - 1) if depth and isinstance(value, dict) else []
        paths += [f"{key}.{path}" for path in inner] or [key]
    return paths
