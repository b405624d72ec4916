"""From a corpus's keys and predictions to the scores of a layer."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..doc.groups import Groups
from ..doc.layers import Annotation, Layer, MentionLayer
from ..metrics.coreference import CoreferenceCounts
from ..metrics.counts import MatchCounts
from ..metrics.kbp import canonical_label
from .key import Key

# A test set may hold a few subtypes that training never saw, or mentions with no type.
_SHARE_OF_KNOWN_LABELS = 0.9


def labels_are_known(references: Iterable[Doc], layer: MentionLayer, labels: Iterable[str]) -> bool:
    """Whether the corpus uses these labels, on nine mentions in ten."""
    known = {canonical_label(label) for label in labels if label}
    mentions = (mention for doc in references for mention in Groups(doc).mentions(layer))
    found = [canonical_label(mention.label) in known for mention in mentions]
    return bool(found) and sum(found) >= _SHARE_OF_KNOWN_LABELS * len(found)


def summarise(pairs: Sequence[tuple[Key, Annotation]], layer: Layer) -> dict[str, Any] | None:
    """The layer's scores over the documents that annotate it; None if none does."""
    pairs = [(key, annotation) for key, annotation in pairs if layer in key.layers]
    if not pairs:
        return None
    partial = all(key.is_partial(layer) for key, _ in pairs)
    facts = {"documents": len(pairs), "partial": partial}
    if layer == "entity_coref" or layer == "event_coref":
        counts = (key.count_chains(annotation, layer) for key, annotation in pairs)
        return {**sum(counts, CoreferenceCounts()).scores(), **facts}

    def span_scores(typed: bool) -> dict[str, Any]:
        total = MatchCounts()
        for key, annotation in pairs:
            if layer == "event_arguments":
                total += key.count_arguments(annotation, typed=typed)
            else:
                total += key.count_mentions(annotation, layer, typed=typed)
        scores: dict[str, Any] = {**total.scores(), "gold": total.gold}
        if partial:
            # Where only some mentions are marked, false ones cannot be told from unmarked ones.
            scores.update(p=None, f=None)
        return scores

    variants = {"typed": span_scores(True), "untyped": span_scores(False)}
    is_typed = layer == "event_arguments" or (layer == "event_triggers" and pairs[0][0].rules.typed)
    summary = {**variants["typed" if is_typed else "untyped"], **variants, **facts}
    if layer == "event_triggers":
        realis = sum((key.count_realis(annotation) for key, annotation in pairs), MatchCounts())
        if realis.gold:
            summary["realis"] = {"accuracy": realis.scores()["p"], "r": realis.scores()["r"]}
    return summary
