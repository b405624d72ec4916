"""Features of two event mentions: part (e) of both tables."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Span, Token

from ...arrays import Ints
from ...doc.gold import TrainingDoc
from ...doc.layers import Layer, event_type
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ..classic.features.columns import Columns, bucket
from ..classic.learners.rows import Rows
from ..classic.parts import PairFeatures
from . import syntax
from .wordnet import lineage

_SEVERAL_DOCUMENTS = 0


class Filler(NamedTuple):
    head: str
    chain: int
    modifiers: str


@dataclass(frozen=True, slots=True)
class Event:
    """What the features read of one event mention."""

    text: str
    lemma: str
    tag: str
    is_noun: bool
    number: str
    modifiers: str
    synsets: frozenset[str]
    subtype: str
    arguments: dict[str, list[Filler]]
    entity_chain: int | None
    """Where the trigger also heads an entity mention."""


@dataclass(kw_only=True)
class EventPairFeatures(PairFeatures):
    """The features that Tables 2(e) and 3(e) share."""

    linked: dict[str, int] = field(init=False, default_factory=dict)
    """The pairs of triggers that corefer in training, each with the document that shows it."""
    requires = ("DEP",)

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        self.linked = {}
        for item in train:
            document = get_string_id(item.doc.text)
            text_of = {m.id: _text(item.doc[m.start : m.end]) for m in item.gold.triggers}
            for chain in item.gold.event_chains:
                for first, second in combinations(chain, 2):
                    pair = _unordered(text_of[first], text_of[second])
                    if self.linked.setdefault(pair, document) != document:
                        self.linked[pair] = _SEVERAL_DOCUMENTS

    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows:
        events, document = self._events(reading, mentions), get_string_id(reading.doc.text)
        columns = Columns(len(first))
        pairs = zip(first.tolist(), second.tolist(), strict=True)
        columns.strings([self._describe(events[a], events[b], document) for a, b in pairs])
        sentences = reading.tokens.sentence[mentions.heads]
        columns.category("sentences", bucket(sentences[second] - sentences[first]))
        self._add_places(columns, reading, mentions.heads[first], mentions.heads[second])
        return columns.rows()

    def _describe(self, first: Event, second: Event, document: int) -> list[str]:
        # A training document must not vouch for its own links: new text has no such help.
        shown_by = self.linked.get(_unordered(first.text, second.text), document)
        return [
            *_type_features(first, second),
            *_trigger_features(first, second),
            f"linked in training {shown_by != document}",
            *self._language_features(first, second),
            *_argument_features(first, second),
        ]

    def get_state(self) -> dict[str, Any]:
        documents = np.array(list(self.linked.values()), dtype=np.uint64)
        return {"pairs": list(self.linked), "documents": documents}

    def set_state(self, state: dict[str, Any]) -> None:
        self.linked = dict(zip(state["pairs"], state["documents"].tolist(), strict=True))

    def _events(self, reading: Reading, mentions: MentionScores) -> list[Event]:
        doc = reading.doc
        arguments, chain_at = _arguments_and_chains(reading)
        events = []
        for row, subtype in enumerate(mentions.best_labels()):
            span, head = doc[mentions.starts[row] : mentions.ends[row]], doc[mentions.heads[row]]
            event = Event(
                text=_text(span),
                lemma=" ".join(token.lemma_.lower() or token.lower_ for token in span),
                tag=head.tag_,
                is_noun=syntax.is_noun(head),
                number=syntax.number(head),
                modifiers=syntax.modifiers(head),
                synsets=self._synsets(head),
                subtype=subtype,
                arguments=arguments.get((head.i, subtype), {}),
                entity_chain=chain_at.get(head.i),
            )
            events.append(event)
        return events

    def _synsets(self, head: Token) -> frozenset[str]:
        return frozenset()

    @abstractmethod
    def _language_features(self, first: Event, second: Event) -> Iterator[str]: ...

    @abstractmethod
    def _add_places(self, columns: Columns, reading: Reading, earlier: Ints, later: Ints) -> None:
        """The features of where the two head words stand."""


@dataclass(kw_only=True)
class EnglishEventPairFeatures(EventPairFeatures):
    """Table 2(e). A document is from a forum if its metadata has posts or that genre."""

    wordnet: str | None = None

    def _synsets(self, head: Token) -> frozenset[str]:
        return frozenset(lineage(head, self.wordnet)[:2])

    def _language_features(self, first: Event, second: Event) -> Iterator[str]:
        yield f"same synset {not first.synsets.isdisjoint(second.synsets)}"
        if first.is_noun and second.is_noun:
            is_entity = first.entity_chain is not None
            yield f"same entity {is_entity and first.entity_chain == second.entity_chain}"

    def _add_places(self, columns: Columns, reading: Reading, earlier: Ints, later: Ints) -> None:
        doc, table, meta = reading.doc, reading.tokens, reading.meta
        if meta.get("posts") or meta.get("genre") == "forum":
            texts = np.array([get_string_id(_text(s).strip()) for s in doc.sents], dtype=np.uint64)
            same = texts[table.sentence[earlier]] == texts[table.sentence[later]]
            columns.category("same sentence text", same)
            return
        start, end = meta.get("headline", (0, 0))
        offsets = doc.to_array("IDX")[table.words]
        in_headline = np.zeros(len(doc), dtype=bool)
        in_headline[table.words] = (start <= offsets) & (offsets < end)
        opening = table.sentence[table.words[offsets >= end][:1]]
        in_opening = np.isin(table.sentence[:-1], opening) & ~in_headline
        columns.category("headline and opening", in_headline[earlier] & in_opening[later])


class ChineseEventPairFeatures(EventPairFeatures):
    """Table 3(e)."""

    def _language_features(self, first: Event, second: Event) -> Iterator[str]:
        yield f"partial match {not set(first.text).isdisjoint(second.text)}"

    def _add_places(self, columns: Columns, reading: Reading, earlier: Ints, later: Ints) -> None:
        numbers = reading.tokens.word_number
        columns.category("words between", bucket(numbers[later] - numbers[earlier] - 1))


def _arguments_and_chains(
    reading: Reading,
) -> tuple[dict[tuple[int, str], dict[str, list[Filler]]], dict[int, int]]:
    """The fillers by trigger head, subtype and role; and the entity chains by head word.

    Gold triggers too get the predicted ones, since KBP 2015 annotates neither.
    """
    doc, predicted = reading.doc, reading.predicted
    source = predicted if len(predicted.entities) else reading
    entity_heads, chains = source.entities.heads.tolist(), source.entity_of.tolist()
    chain_at = dict(zip(entity_heads, chains, strict=True))
    table, subtypes = source.arguments, source.triggers.best_labels()
    arguments: dict[tuple[int, str], dict[str, list[Filler]]] = defaultdict(dict)
    for pair in np.flatnonzero(1 - table.probabilities[:, 0] > table.threshold):
        trigger, entity = table.triggers[pair], table.entities[pair]
        role, head = table.roles[table.probabilities[pair, 1:].argmax()], doc[entity_heads[entity]]
        roles = arguments[int(source.triggers.heads[trigger]), subtypes[trigger]]
        filler = Filler(head.lower_, chains[entity], syntax.modifiers(head))
        roles.setdefault(role, []).append(filler)
    return arguments, chain_at


def _text(span: Span) -> str:
    return span.text.lower()


def _unordered(first: str, second: str) -> str:
    return "\t".join(sorted((first, second)))


def _type_features(first: Event, second: Event) -> Iterator[str]:
    types = event_type(first.subtype), event_type(second.subtype)
    yield f"same type {types[0] == types[1]}"
    yield f"same subtype {first.subtype == second.subtype}"
    yield f"types {types[0]} {types[1]}"
    yield f"subtypes {first.subtype} {second.subtype}"


def _trigger_features(first: Event, second: Event) -> Iterator[str]:
    yield f"same trigger {first.text == second.text}"
    yield f"same lemma {first.lemma == second.lemma}"
    yield f"triggers {first.text}\t{second.text}"
    yield f"tags {first.tag} {second.tag}"
    if first.is_noun and second.is_noun:
        yield f"same number {first.number == second.number}"
        yield f"same modifiers {first.modifiers == second.modifiers}"


def _argument_features(first: Event, second: Event) -> Iterator[str]:
    shared = sorted(first.arguments.keys() & second.arguments.keys())
    yield f"shared role {bool(shared)}"
    pairs = [p for role in shared for p in product(first.arguments[role], second.arguments[role])]
    if pairs:
        yield f"same head {any(a.head == b.head for a, b in pairs)}"
        yield f"same chain {any(a.chain == b.chain for a, b in pairs)}"
        modified = [a.modifiers == b.modifiers for a, b in pairs if a.modifiers or b.modifiers]
        yield f"same argument modifiers {any(modified) if modified else None}"
    for name, event in (("first", first), ("second", second)):
        own = sorted(event.arguments.keys() - shared)
        yield from (f"only {name} {role}" for role in own)
        yield f"only {name} count {sum(len(event.arguments[role]) for role in own)}"
