"""The fields of a JSONL record, which may be written by hand. The context is the record's text."""

import re
import unicodedata
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from .drafts import Range
from .layers import Layer
from .offsets import is_whole_words, recounted
from .validation import JsonObject, Whole

_COUNTING = "Offsets count characters from 0, and the end is exclusive."


def _inside(extent: Range, info: ValidationInfo) -> Range:
    size = len(str(info.context))
    if not 0 <= extent[0] < extent[1] <= size:
        raise ValueError(f"{list(extent)} is no span of a text of {size} characters. {_COUNTING}")
    return extent


def _whole_characters(text: str) -> str:
    if half := re.search("[\ud800-\udfff]", text):
        raise ValueError(f"there is half of a surrogate pair at {half.start()}. Remove it.")
    return text


Text = Annotated[str, BeforeValidator(lambda x: _whole_characters(x) if type(x) is str else x)]
_Extent = Annotated[Range, AfterValidator(_inside)]
_Realis = Annotated[
    Literal["actual", "generic", "other"], BeforeValidator(lambda x: str(x).lower())
]


class Span(JsonObject):
    start: Whole | None = None
    end: Whole | None = None
    text: str | None = None

    @property
    def extent(self) -> Range | None:
        """None where other fields stand in for it."""
        if self.start is None or self.end is None or not self.is_needed():
            return None
        return self.start, self.end

    def is_needed(self) -> bool:
        return True

    @model_validator(mode="after")
    def _locate(self, info: ValidationInfo) -> "Span":
        """From start and end, checked against the span's text; or from that text alone."""
        text, start, quoted = str(info.context), self.start, self.text
        if not self.is_needed():
            return self
        if quoted and start is None and self.end is None:
            self.start, self.end = _only_occurrence(text, quoted)
            return self
        if start is None or (self.end is None and not quoted):
            raise ValueError(
                f'the field "{"start" if start is None else "end"}" is missing. Add it.'
            )
        end = start + len(quoted or "") if self.end is None else self.end
        _check_units(text, (start, end), quoted)
        found = text[slice(*_inside((start, end), info))]
        if self.end is None:
            self.end = end
        if quoted not in (None, found) and _composed(quoted or "") != _composed(found):
            raise ValueError(
                f"the text at [{start}, {end}] is {found!r}, not {quoted!r}. {_COUNTING}"
            )
        return self


class Name(Span):
    label: str
    kb_id: str = ""


class Argument(Span, extra="forbid"):
    role: str
    mention: str | None = None
    entity: Any = None
    value: Any = None
    score: float | None = None

    def is_needed(self) -> bool:
        return self.mention is None or self.start is not None


class Mention(Span, extra="forbid"):
    id: Any = None
    parts: list[_Extent] = []
    head: _Extent | None = None
    realis: _Realis | None = None
    negated: bool | None = None
    score: float | None = None
    link_score: float | None = None
    chain_score: float | None = None
    is_name: bool = False

    def is_needed(self) -> bool:
        return not self.parts


class EntityMention(Mention):
    label: str | None = None


class EventMention(Mention):
    subtype: str | None = None
    arguments: list[Argument] | None = None


class Entity(JsonObject, extra="forbid"):
    id: Any = None
    label: str = ""
    main: Any = None
    kb_id: Any = None
    mentions: list[EntityMention] = Field(min_length=1)


class Event(JsonObject, extra="forbid"):
    id: Any = None
    subtype: str = ""
    mentions: list[EventMention] = Field(min_length=1)


class Meta(JsonObject):
    layers: list[Layer] | None = None
    partial_layers: list[Layer] = []
    sentences: list[Range] = []
    headline: Range | None = None
    incidents: dict[str, str | int] = {}


class Record(JsonObject):
    """Top-level fields that are not ours are the caller's own, and are passed over."""

    text: Text
    meta: Meta = Meta()
    report: dict[str, Any] | None = None
    pins: list[dict[str, Any]] | None = None
    tokens: list[Range] | None = None
    sentences: list[_Extent] | None = None
    tags: list[str] = []
    lemmas: list[str] = []
    names: list[Name] | None = None
    entities: list[Entity] | None = None
    events: list[Event] | None = None

    @model_validator(mode="after")
    def _check(self) -> "Record":
        if self.events is None and self.entities is None:
            raise ValueError('the field "events" is missing. Add it, as a list.')
        for name, values in (("tags", self.tags), ("lemmas", self.lemmas)):
            if values and len(values) != len(self.tokens or ()):
                raise ValueError(f'"{name}" needs one entry for each of the "tokens".')
        return self


def _check_units(text: str, extent: Range, quoted: str | None) -> None:
    """After an emoji, a browser's offsets would mark a piece of the word and of the next."""
    found = text[slice(*extent)]
    if quoted == found or (quoted is None and is_whole_words(text, extent)):
        return
    for unit, meant in recounted(text, extent):
        words = text[slice(*meant)]
        if is_whole_words(text, meant) and quoted in (None, words):
            raise ValueError(
                f"the text at {list(extent)} is {found!r}. It seems that the offsets count {unit}, "
                f"and mean {words!r}: write {list(meant)}. If {found!r} is meant, add it as "
                f'"text". {_COUNTING}'
            )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _only_occurrence(text: str, quoted: str) -> Range:
    forms = {quoted, unicodedata.normalize("NFD", quoted), _composed(quoted)}
    words = "|".join(map(re.escape, sorted(forms)))
    # Whole words first, so that "he" is not found in "the"; Chinese has no word edges.
    for pattern in (rf"(?<!\w)(?:{words})(?!\w)", words):
        found = [match.span() for match in islice(re.finditer(pattern, text), 5)]
        if len(found) == 1:
            return found[0]
        if found:
            starts = ", ".join(str(start) for start, _ in found)
            raise ValueError(f'{quoted!r} occurs more than once (at {starts}). Add its "start".')
    raise ValueError(f"{quoted!r} is not in the text. Copy it exactly.")
