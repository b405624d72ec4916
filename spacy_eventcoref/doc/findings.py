"""`doc._.eventcoref`, and the other Doc extensions."""

from types import EllipsisType
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import EventCorefError
from .groups import Groups
from .pins import (
    Target,
    add_pins,
    as_target_span,
    describe_pin,
    link_pin,
    read_pins,
    remove_pins,
    subtype_pins,
)
from .reading import EXTENSIONS, Reading
from .records import to_dict
from .resolved_text import resolved_text
from .state import Meta, edit_meta, edit_state, read_state
from .table import event_row
from .views import Entity, Event, mention_at, read_entities, read_events


class Findings:
    """The view behind `doc._.eventcoref`. Each property reads the span groups as they are now."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc

    @property
    def entities(self) -> list[Entity]:
        """Every entity, singletons too, in text order."""
        return read_entities(Groups(self._doc))

    @property
    def events(self) -> list[Event]:
        """Every event, singletons too, in text order."""
        groups = Groups(self._doc)
        return read_events(groups, read_entities(groups))

    def entity_of(self, words: Token | Span) -> Entity | None:
        """The entity of the shortest mention that these words are, head or lie in."""
        if not isinstance(words, Token | Span):
            raise EventCorefError(f"entity_of takes a Token or a Span, not {words!r}.")
        if isinstance(words, Span) and not len(words):
            return None
        groups = Groups(self._doc)
        mention = mention_at(groups, as_target_span(self._doc, words))
        entities = read_entities(groups) if mention else []
        return next((x for x in entities if any(m.id_ == mention for m in x.mentions)), None)

    def resolved_text(self) -> str:
        """The text with names for the pronouns that we are sure of, but for those in quotations."""
        return resolved_text(self._doc)

    @property
    def report(self) -> dict[str, Any]:
        """What the last joint inference did; empty if there was none."""
        report: dict[str, Any] = read_state(self._doc).get("report", {})
        return report

    @property
    def meta(self) -> Meta:
        """Facts about the document. Change it in place or assign a new dict."""
        return edit_meta(self._doc)

    @meta.setter
    def meta(self, meta: Meta) -> None:
        edit_state(self._doc)["meta"] = dict(meta)

    @property
    def pins(self) -> list[str]:
        """The pinned facts, in words."""
        reading = Reading(self._doc)
        reading.check_pins()
        return [describe_pin(self._doc, pin) for pin in read_pins(reading.groups)]

    def pin(
        self,
        mention: Target,
        other: Target | None = None,
        *,
        corefer: bool = True,
        subtype: str | EllipsisType | None = ...,
    ) -> None:
        """Fix a fact for the next time that `joint_mln` runs on this Doc.

        `pin(a, b)` and `pin(a, b, corefer=False)` take two event or two entity mentions.
        `pin(a, subtype="Life.Die")` makes a trigger of any span; `pin(a, subtype=None)` removes it.
        """
        reading = Reading(self._doc)
        if other is not None and subtype is ...:
            add_pins(reading.groups, [link_pin(reading, mention, other, corefer=corefer)])
        elif other is None and not isinstance(subtype, EllipsisType):
            add_pins(reading.groups, subtype_pins(reading, mention, subtype))
        else:
            raise EventCorefError("Pin either two mentions, or one mention with subtype=.")

    def unpin(self, mention: Target | None = None) -> None:
        """Remove the pins that involve a mention or, by default, all pins."""
        remove_pins(Groups(self._doc), mention)

    def to_dict(self) -> dict[str, Any]:
        """The JSONL record, in character offsets. `spacy_eventcoref.from_dict` reads it back."""
        return to_dict(self._doc)

    def table(self) -> list[dict[str, Any]]:
        """One flat dict per event, with columns for each role, ready for a DataFrame."""
        events = self.events
        roles = sorted({argument.role for event in events for argument in event.arguments})
        return [event_row(event, roles) for event in events]


def register_extensions() -> None:
    """Add `doc._.eventcoref` and the score tables. Call it to read saved Docs with no pipeline."""
    if not Doc.has_extension("eventcoref"):
        Doc.set_extension("eventcoref", getter=Findings)
    for name in EXTENSIONS.values():
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
