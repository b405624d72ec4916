"""Score event coreference over a whole corpus, as if it were one document."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from spacy.tokens import Doc

from ..doc.groups import Groups, read_annotation
from ..doc.layers import with_singletons
from ..doc.state import read_meta
from ..metrics.coreference import count_coreference
from .key import Key, Rules

Trigger: TypeAlias = tuple[int, str]
"""A document's position in the corpus, and a trigger's id."""


def has_incidents(references: Iterable[Doc]) -> bool:
    return any("incidents" in read_meta(reference) for reference in references)


def gold_incidents(reference: Doc, position: int) -> dict[str, Hashable]:
    """Each trigger's incident. An event that `meta` does not name is one of its own."""
    groups, names = Groups(reference), read_meta(reference).get("incidents", {})
    found: dict[str, Hashable] = {}
    for chain in with_singletons(groups.mentions("event_triggers"), groups.chains("event_coref")):
        name = next((names[m.id] for m in chain if m.id in names), (position, chain[0].id))
        found |= dict.fromkeys((mention.id for mention in chain), name)
    return found


class CorpusKey:
    """The gold incidents of a corpus, ready to score any grouping of the Docs' triggers."""

    def __init__(self, references: Sequence[Doc], docs: Sequence[Doc], rules: Rules) -> None:
        self._singletons = rules.singletons
        self._gold: dict[Trigger, Hashable] = {}
        self._twins: dict[Trigger, Trigger] = {}
        self._partial = True
        for position, (reference, doc) in enumerate(zip(references, docs, strict=True)):
            key, incidents = Key(reference, doc, rules), gold_incidents(reference, position)
            wanted, twins = key.trigger_twins(read_annotation(doc))
            self._partial &= key.is_partial("event_coref")
            self._gold |= {(position, name): incidents[name] for name in wanted}
            for name, twin in twins.items():
                self._twins[position, name] = (position, twin) if twin else (-1 - position, name)

    def incident_of(self, trigger: Trigger) -> Hashable | None:
        """The gold incident of a predicted trigger, if it has a twin."""
        return self._gold.get(self._twins.get(trigger, (-1, "")))

    def scores(self, incidents: Iterable[Iterable[Trigger]]) -> dict[str, Any]:
        """The usual scores and, as `conll_found`, CoNLL on the gold triggers that were found."""
        response = [[self._twins[x] for x in own if x in self._twins] for own in incidents]
        found = self._gold.keys() & self._twins.values()
        among_found = [[trigger for trigger in own if trigger in found] for own in response]
        return {
            **self._scores(self._gold, response),
            "conll_found": self._scores(found, among_found)["conll"],
            "partial": self._partial,
        }

    def _scores(self, gold: Collection[Trigger], response: list[list[Trigger]]) -> dict[str, Any]:
        key = defaultdict(list)
        for trigger in sorted(gold):
            key[self._gold[trigger]].append(trigger)
        least = 1 if self._singletons else 2
        sides = ([own for own in side if len(own) >= least] for side in (key.values(), response))
        return count_coreference(*sides).scores()
