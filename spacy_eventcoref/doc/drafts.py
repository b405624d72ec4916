"""A document and its annotation in character offsets, before it has tokens."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from .layers import LAYERS, Chain, Layer, Standing
from .state import Meta

Range: TypeAlias = tuple[int, int]
"""Characters from start to end; the end is exclusive."""

Outcome: TypeAlias = Literal["repaired", "left out", "not aligned"]


class Note(NamedTuple):
    """Something that could not be taken as it stood. `reason` is fixed text, so notes add up."""

    outcome: Outcome
    reason: str
    place: str


@dataclass(slots=True)
class DraftMention:
    """An entity mention or a trigger. With an empty id it is given one."""

    id: str
    parts: list[Range]
    label: str = ""
    head: Range | None = None
    """The last word in this range becomes the head."""
    realis: str | None = None
    negated: bool | None = None
    score: float | None = None
    link_score: float | None = None
    standing: Standing | None = None

    @property
    def extent(self) -> Range:
        return min(start for start, _ in self.parts), max(end for _, end in self.parts)


@dataclass(slots=True)
class DraftArgument:
    """Without an extent of its own, an argument covers its entity mention."""

    trigger_id: str
    role: str
    extent: Range | None = None
    entity_id: str | None = None
    score: float | None = None


@dataclass(slots=True)
class Draft:
    """What every reader produces; `building.build_doc` makes the Doc."""

    origin: str
    """The file or record, for messages."""
    text: str
    meta: Meta
    tokens: list[Range] | None = None
    sentences: list[Range] | None = None
    entities: list[DraftMention] = field(default_factory=list)
    entity_chains: list[Chain] = field(default_factory=list)
    triggers: list[DraftMention] = field(default_factory=list)
    arguments: list[DraftArgument] = field(default_factory=list)
    event_chains: list[Chain] = field(default_factory=list)
    tags: dict[Range, str] = field(default_factory=dict)
    lemmas: dict[Range, str] = field(default_factory=dict)
    named_entities: list[tuple[Range, str]] | None = None
    kb_ids: dict[Range, str] = field(default_factory=dict)
    """Of the named entities."""
    state: dict[str, Any] = field(default_factory=dict)
    """The report and pins of a record."""
    notes: list[Note] = field(default_factory=list)

    def note(self, outcome: Outcome, reason: str, what: str) -> None:
        self.notes.append(Note(outcome, reason, f"{self.origin}: {what}"))

    def add_fillers_as_entities(self, labels: dict[Range, str] | None = None) -> None:
        """Give each argument an entity mention, for corpora that mark no other entities."""
        ids = {entity.extent: entity.id for entity in self.entities}
        for argument in self.arguments:
            extent = argument.extent
            if extent is None or argument.entity_id:
                continue
            if extent not in ids:
                ids[extent] = f"filler{extent[0]}-{extent[1]}"
                label = (labels or {}).get(extent, "")
                self.entities.append(DraftMention(ids[extent], [extent], label))
            argument.entity_id = ids[extent]


def marked_layers(drafts: Collection[Draft], *, has_triggers: bool = False) -> list[Layer]:
    """For a format that declares no layers: one counts as annotated if any document has it."""
    present = {
        "entity_mentions": any(draft.entities for draft in drafts),
        "entity_coref": any(draft.entity_chains for draft in drafts),
        "event_triggers": has_triggers or any(draft.triggers for draft in drafts),
        "event_arguments": any(draft.arguments for draft in drafts),
        "event_coref": any(draft.event_chains for draft in drafts),
    }
    return [layer for layer in LAYERS if present[layer]]
