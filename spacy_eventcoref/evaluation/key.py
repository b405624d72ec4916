"""One document's gold annotation, ready to count any number of predictions."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from spacy.tokens import Doc

from ..doc.groups import annotated_layers, read_annotation
from ..doc.layers import MENTIONS_OF, Annotation, Chain, ChainLayer, Layer, Mention, MentionLayer
from ..doc.state import read_meta
from ..errors import EventCorefError
from ..metrics.coreference import CoreferenceCounts, count_coreference
from ..metrics.counts import Counts, MatchCounts, count_matches
from .matching import GoldItems, Item
from .placing import Placer

Match: TypeAlias = Literal["exact", "head"]

_CHAINS_OF = {mentions: chains for chains, mentions in MENTIONS_OF.items()}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What counts as right."""

    match: Match = "exact"
    typed: bool = False
    """Whether a trigger needs the right subtype: by itself, in a chain and under an argument."""
    singletons: bool = True
    """Whether mentions that are in no chain count in coreference."""
    given: frozenset[Layer] = frozenset()
    """The layers taken from the gold. Their mentions keep their ids, and match by them."""

    def __post_init__(self) -> None:
        if self.match not in ("exact", "head"):
            raise EventCorefError(f"Spans match by 'exact' or 'head', not by {self.match!r}.")


class _Matching(NamedTuple):
    predicted: list[Item]
    gold: GoldItems
    twins: dict[int, int]


class Key:
    """Counts annotations that are in the token offsets of `doc`. It writes to neither Doc.

    `doc` has the reference's text, in any tokenisation; its parse gives the heads. A layer that the
    reference does not annotate gives empty counts.
    """

    def __init__(self, reference: Doc, doc: Doc, rules: Rules | None = None) -> None:
        self.rules = rules or Rules()
        self.layers = annotated_layers(reference)
        self._partial = set(read_meta(reference).get("partial_layers", ()))
        self._placer = Placer(reference, doc, by_head=self.rules.match == "head")
        self._gold = read_annotation(reference)
        self._gold_items = {
            layer: {m.id: self._placer.gold(m) for m in self._gold.mentions(layer)}
            for layer in _CHAINS_OF
        }
        self._gold_arguments = [
            (trigger_id, self._placer.gold(filler)) for trigger_id, filler in _fillers(self._gold)
        ]
        self._indexes: dict[tuple[MentionLayer, bool, bool], GoldItems] = {}

    def is_partial(self, layer: Layer) -> bool:
        """Whether only some mentions are marked, so that a prediction elsewhere is ignored."""
        if layer == "entity_coref" or layer == "event_coref":
            return not self._partial.isdisjoint((layer, MENTIONS_OF[layer]))
        return layer in self._partial

    def count(self, annotation: Annotation, layer: Layer) -> Counts:
        """The layer's main counts under the rules."""
        if layer == "entity_coref" or layer == "event_coref":
            return self.count_chains(annotation, layer)
        if layer == "event_arguments":
            return self.count_arguments(annotation)
        return self.count_mentions(annotation, layer)

    def count_mentions(
        self, annotation: Annotation, layer: MentionLayer, *, typed: bool | None = None
    ) -> MatchCounts:
        """By default triggers are typed as the rules say, and entities are not."""
        if layer not in self.layers:
            return MatchCounts()
        typed = self._is_typed(layer) if typed is None else typed
        return _count(self._match(annotation, layer, typed, partial=self.is_partial(layer)))

    def count_chains(self, annotation: Annotation, layer: ChainLayer) -> CoreferenceCounts:
        if layer not in self.layers:
            return CoreferenceCounts()
        mentions = MENTIONS_OF[layer]
        predicted, gold, twins = self._match(
            annotation,
            mentions,
            self._is_typed(mentions),
            partial=self.is_partial(layer),
            singletons=self.rules.singletons,
        )
        names = (twins.get(index, -1 - index) for index in range(len(predicted)))
        key = _partition(gold.items, range(len(gold.items)), self._gold.chains(layer))
        response = _partition(predicted, names, annotation.chains(layer))
        if not self.rules.singletons:
            response = [chain for chain in response if len(chain) > 1]
        return count_coreference(key, response)

    def trigger_twins(self, annotation: Annotation) -> tuple[list[str], dict[str, str | None]]:
        """The ids of the gold triggers; and of the predicted ones that count, with their twins."""
        predicted, gold, twins = self._match(
            annotation, "event_triggers", self.rules.typed, partial=self.is_partial("event_coref")
        )
        names = [item.id for item in gold.items]
        return names, {
            item.id: names[twins[index]] if index in twins else None
            for index, item in enumerate(predicted)
        }

    def count_arguments(self, annotation: Annotation, *, typed: bool = True) -> MatchCounts:
        """An argument needs the right span and trigger and, if `typed`, the right role."""
        if "event_arguments" not in self.layers:
            return MatchCounts()
        gold_scopes, scopes = self._trigger_scopes(annotation)
        gold = GoldItems(self._scoped(self._gold_arguments, gold_scopes, typed))
        fillers = [(tied, self._placer.predicted(filler)) for tied, filler in _fillers(annotation)]
        predicted = self._scoped(fillers, scopes, typed)
        if self.is_partial("event_arguments"):
            predicted = [item for item in predicted if gold.near(item)]
        return _count(_Matching(predicted, gold, gold.match(predicted, typed=typed)))

    def count_realis(self, annotation: Annotation) -> MatchCounts:
        """Over the triggers that have a realis in the gold: `predicted` is how many were found."""
        if "event_triggers" not in self.layers:
            return MatchCounts()
        predicted, gold, twins = self._match(annotation, "event_triggers", self.rules.typed)
        wanted = {trigger.id: trigger.realis for trigger in self._gold.triggers}
        found = {trigger.id: trigger.realis for trigger in annotation.triggers}
        pairs = [(wanted[gold.items[i].id], found[predicted[j].id]) for j, i in twins.items()]
        right = [realis == answer for realis, answer in pairs if realis is not None]
        with_realis = sum(wanted[item.id] is not None for item in gold.items)
        return count_matches(correct=sum(right), predicted=len(right), gold=with_realis)

    def _is_typed(self, layer: MentionLayer) -> bool:
        return self.rules.typed and layer == "event_triggers"

    def _match(
        self,
        annotation: Annotation,
        layer: MentionLayer,
        typed: bool,
        *,
        partial: bool = False,
        singletons: bool = True,
    ) -> _Matching:
        chains = _CHAINS_OF[layer]
        if (layer, typed, singletons) not in self._indexes:
            items = self._gold_items[layer].values()
            scored = self._scored(items, self._gold.chains(chains), typed, singletons)
            self._indexes[layer, typed, singletons] = GoldItems(scored)
        gold = self._indexes[layer, typed, singletons]
        found = self._predicted_items(annotation, layer)
        predicted = self._scored(found, annotation.chains(chains), typed, singletons)
        if partial:
            # A singleton of the gold is marked text too: linking it is an error.
            marked = gold if singletons else self._match(Annotation(), layer, typed).gold
            predicted = [item for item in predicted if marked.near(item)]
        return _Matching(predicted, gold, gold.match(predicted, typed=typed))

    def _predicted_items(self, annotation: Annotation, layer: MentionLayer) -> list[Item]:
        items = [self._placer.predicted(mention) for mention in annotation.mentions(layer)]
        if layer not in self.rules.given:
            return items
        # A given span that covers part of a token has grown to the token; it is still that span.
        gold = self._gold_items[layer]
        return [gold.get(item.id, item)._replace(label=item.label) for item in items]

    def _scored(
        self, items: Iterable[Item], chains: list[Chain], typed: bool, singletons: bool
    ) -> list[Item]:
        """The mentions that count. Without types a span is one mention, in its longest chain."""
        kept = [item for item in items if self._placer.is_annotated(item)]
        if not typed and len({item.extent for item in kept}) < len(kept):
            length = {member: len(chain) for chain in chains for member in chain}
            best: dict[Hashable, Item] = {}
            for item in sorted(kept, key=lambda item: (-length.get(item.id, 1), item.label)):
                best.setdefault(item.extent, item)
            kept = [item for item in kept if best[item.extent] is item]
        if singletons:
            return kept
        groups = _partition(kept, range(len(kept)), chains)
        return [kept[i] for i in sorted(i for group in groups if len(group) > 1 for i in group)]

    def _trigger_scopes(self, annotation: Annotation) -> tuple[dict[str, int], dict[str, int]]:
        """Number the gold and the predicted triggers that count, twins alike."""
        typed, layer = self.rules.typed, "event_triggers"
        predicted, gold, twins = self._match(
            annotation, "event_triggers", typed, partial=layer in self._partial
        )

        def number(kept: Iterable[tuple[Item, int]], every: Iterable[Item]) -> dict[str, int]:
            # Without types, the mentions of one span pool their arguments.
            scopes = {item.id if typed else item.extent: scope for item, scope in kept}
            names = ((item.id, item.id if typed else item.extent) for item in every)
            return {mention_id: scopes[name] for mention_id, name in names if name in scopes}

        numbered_gold = ((item, index) for index, item in enumerate(gold.items))
        numbered = ((item, twins.get(index, -1 - index)) for index, item in enumerate(predicted))
        return (
            number(numbered_gold, self._gold_items["event_triggers"].values()),
            number(numbered, self._predicted_items(annotation, "event_triggers")),
        )

    def _scoped(
        self, fillers: list[tuple[str, Item]], scopes: dict[str, int], typed: bool
    ) -> list[Item]:
        """The distinct arguments that count, each in the scope of its trigger."""
        items = (
            Item("", item.extent, item.head, item.label if typed else "", scopes[trigger_id])
            for trigger_id, item in fillers
            if trigger_id in scopes and self._placer.is_annotated(item)
        )
        return list({(item.scope, item.extent, item.label): item for item in items}.values())


def _count(matching: _Matching) -> MatchCounts:
    predicted, gold, twins = matching
    return count_matches(correct=len(twins), predicted=len(predicted), gold=len(gold.items))


def _fillers(annotation: Annotation) -> list[tuple[str, Mention]]:
    """Each argument as its trigger's id and a mention whose label is the role."""
    heads = {(entity.id, entity.start, entity.end): entity.head for entity in annotation.entities}
    return [
        (
            a.trigger_id,
            Mention("", a.start, a.end, a.role, heads.get((a.entity_id or "", a.start, a.end))),
        )
        for a in annotation.arguments
    ]


def _partition(items: Iterable[Item], names: Iterable[int], chains: list[Chain]) -> list[list[int]]:
    """The items' names, grouped by chain, singletons too."""
    chain_of = {member: number for number, chain in enumerate(chains) for member in chain}
    groups: dict[int | str, list[int]] = {}
    for item, name in zip(items, names, strict=True):
        groups.setdefault(chain_of.get(item.id, item.id), []).append(name)
    return list(groups.values())
