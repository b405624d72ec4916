"""One reading of a Doc: its tokens, and what earlier components or the caller say about it."""

import hashlib
import zlib
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import Any, Final, TypeVar, cast

import numpy as np
from spacy.tokens import Doc

from ..arrays import Ints
from ..errors import MissingAnnotationError, RetokenizedError, check_version
from .groups import Groups
from .layers import Annotation, Argument, Layer, Mention, MentionLayer
from .scores import ArgumentScores, LinkScores, MentionScores, Table, certain_scores
from .state import Meta
from .tokens import TokenTable

SCORES_FORMAT_VERSION: Final = 2
"""Version 1 has no `tokenization`, and no fillers but entity mentions."""

EXTENSIONS: Final[dict[Layer, str]] = {
    "entity_mentions": "eventcoref_entity_scores",
    "entity_coref": "eventcoref_entity_link_scores",
    "event_triggers": "eventcoref_trigger_scores",
    "event_arguments": "eventcoref_argument_scores",
    "event_coref": "eventcoref_event_link_scores",
}

_T = TypeVar("_T")
_Table = TypeVar("_Table", MentionScores, LinkScores, ArgumentScores)


class Reading:
    """A component makes one for each Doc, and hands it to all that it calls.

    Each part is read when first asked for, and never again. For training on gold input, `gold`
    stands in for the Doc's own annotation.
    """

    def __init__(self, doc: Doc, gold: Annotation | None = None) -> None:
        self.doc, self._gold = doc, gold
        self._derived: dict[object, Any] = {}

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.doc)

    @property
    def meta(self) -> Meta:
        return cast(Meta, self.groups.state.get("meta", {}))

    @property
    def predicted(self) -> "Reading":
        """The reading without the gold."""
        return self if self._gold is None else Reading(self.doc)

    @cached_property
    def tokens(self) -> TokenTable:
        return TokenTable(self.doc)

    def derive(self, build: Callable[["Reading"], _T]) -> _T:
        """What `build` makes of this reading, computed once."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(_T, self._derived[build])

    def mentions(self, layer: MentionLayer) -> MentionScores:
        return self.entities if layer == "entity_mentions" else self.triggers

    @cached_property
    def entities(self) -> MentionScores:
        """The accepted entity mentions: joint inference does not revise them."""
        if self._gold is not None:
            return certain_scores(self.doc, self._gold.entities)
        scores = self._candidates("entity_mentions")
        return scores.take(scores.accepted())

    @cached_property
    def triggers(self) -> MentionScores:
        """All trigger candidates, rejected ones too."""
        if self._gold is not None:
            return certain_scores(self.doc, self._gold.triggers)
        return self._candidates("event_triggers")

    @cached_property
    def entity_of(self) -> Ints:
        """For each entity mention, the row of the first mention of its chain."""
        row_of = {mention_id: row for row, mention_id in enumerate(self.entities.ids)}
        gold = self._gold
        first = np.arange(len(row_of))
        for chain in self.groups.chains("entity_coref") if gold is None else gold.entity_chains:
            rows = [row_of[member] for member in chain if member in row_of]
            first[rows] = min(rows, default=0)
        return first

    @cached_property
    def arguments(self) -> ArgumentScores:
        """Argument scores whose indices are the rows of `triggers` and `entities`."""
        if self._gold is not None:
            return self._certain(self._gold.arguments)
        table = self.stored("event_arguments", ArgumentScores)
        ids = self.triggers.ids, self.entities.ids
        if table and (table.trigger_ids, table.entity_ids) == ids:
            return table
        return self._certain(self.groups.arguments())

    def is_given(self, layer: MentionLayer) -> bool:
        """Whether the caller supplied or edited the layer's spans, which then stand as they are."""
        return bool(self.groups.state.get("scored", {}).get(layer) != self._fingerprint(layer))

    def stored(self, layer: Layer, kind: type[_Table]) -> _Table | None:
        """The layer's table. None if the layer was never scored; an error if the table was lost."""
        if layer not in self.groups.state.get("scored", {}):
            return None
        saved = self.doc._.get(EXTENSIONS[layer])
        if saved is None:
            raise MissingAnnotationError(
                f"This Doc has lost the scores of '{layer}' (doc._.{EXTENSIONS[layer]}). Save it "
                "with DocBin(store_user_data=True), or run the whole pipeline on it again."
            )
        # A DocBin turns lists into tuples.
        values: dict[str, Any] = {k: list(v) if type(v) is tuple else v for k, v in saved.items()}
        check_version(values.pop("format_version", None), SCORES_FORMAT_VERSION, "A score table")
        if values.pop("tokenization", self._tokenization) != self._tokenization:
            raise RetokenizedError
        return kind(**values)

    def store(self, layer: Layer, table: Table) -> None:
        values = {field.name: getattr(table, field.name) for field in fields(table)}
        stamp = {"format_version": SCORES_FORMAT_VERSION, "tokenization": self._tokenization}
        self.doc._.set(EXTENSIONS[layer], stamp | values)
        self.groups.edit_state().setdefault("scored", {})[layer] = ""

    def write_chosen(self, layer: MentionLayer, mentions: list[Mention]) -> None:
        """Write mentions chosen from the table, and note that they are ours, not the caller's."""
        self.groups.write_mentions(layer, mentions)
        self.groups.state.setdefault("scored", {})[layer] = self._fingerprint(layer)

    def check_pins(self) -> None:
        """Pins count tokens. Once the spans are rewritten, nothing would show that those moved."""
        if self.groups.state.get("pins"):
            self.groups.annotation()
            saved = self.doc._.get(EXTENSIONS["event_triggers"]) or {}
            if saved.get("tokenization", self._tokenization) != self._tokenization:
                raise RetokenizedError

    @cached_property
    def _tokenization(self) -> int:
        return zlib.crc32(self.doc.to_array("LENGTH").astype("<u4").tobytes())

    def _fingerprint(self, layer: MentionLayer) -> str:
        spans = repr(sorted(self.groups.spans(layer)))
        return hashlib.blake2b(spans.encode(), digest_size=8).hexdigest()

    def _candidates(self, layer: MentionLayer) -> MentionScores:
        """Given spans are certain of their own labels."""
        table = None if self.is_given(layer) else self.stored(layer, MentionScores)
        return certain_scores(self.doc, self.groups.mentions(layer)) if table is None else table

    def _certain(self, arguments: list[Argument]) -> ArgumentScores:
        trigger_row = {mention_id: row for row, mention_id in enumerate(self.triggers.ids)}
        offsets = zip(self.entities.starts.tolist(), self.entities.ends.tolist(), strict=True)
        entity_row = {span: row for row, span in enumerate(offsets)}
        found = sorted(
            (trigger_row[a.trigger_id], entity_row[a.start, a.end], a.role)
            for a in arguments
            if a.trigger_id in trigger_row and (a.start, a.end) in entity_row
        )
        roles = sorted({role for _, _, role in found})
        probabilities = np.zeros((len(found), 1 + len(roles)), dtype=np.float32)
        probabilities[np.arange(len(found)), [1 + roles.index(role) for _, _, role in found]] = 1
        return ArgumentScores(
            self.triggers.ids,
            self.entities.ids,
            np.array([trigger for trigger, _, _ in found], dtype=np.int32),
            np.array([entity for _, entity, _ in found], dtype=np.int32),
            roles,
            probabilities,
            {},
        )
