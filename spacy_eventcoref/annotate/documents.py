"""What a run reads."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Final

from ..errors import InputError

MAX_CHARACTERS: Final = 1_000_000
"""spaCy's own `max_length`. It is checked on reading, so that a refusal waits for no model."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str | int
    text: str
    place: str
    """The file and, for a record, its line and id: for messages."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The record's other fields, which pass through."""
    date: str | None = None
    """When it was written, in ISO 8601, as one of those fields says."""

    def digest(self) -> str:
        content = json.dumps([self.id, self.text, self.fields]).encode()
        return hashlib.blake2b(content, digest_size=8).hexdigest()


def too_long(place: str) -> InputError:
    return InputError(
        f"{place} is longer than the limit of {MAX_CHARACTERS:,} characters a document. "
        "Split it into several documents."
    )
