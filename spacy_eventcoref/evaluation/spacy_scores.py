"""Scores in the flat form that `spacy train` and `spacy evaluate` expect."""

from collections.abc import Iterable

from spacy.training import Example

from ..doc.groups import annotated_layers, read_annotation
from ..doc.layers import MENTIONS_OF, Layer
from ..doc.reading import Reading
from ..metrics.coreference import METRICS
from .key import Key, Match, Rules
from .summaries import labels_are_known, summarise


def score_layer(
    examples: Iterable[Example],
    layer: Layer,
    *,
    match: Match = "exact",
    typed: bool | None = None,
    singletons: bool = True,
) -> dict[str, float | None]:
    """Every value is None if no reference annotates the layer.

    Span layers give `LAYER_p`, `_r`, `_f`, `_typed_f` and `_untyped_f`; chain layers give
    `LAYER_conll`, `_avg` and each metric's F1, as in `_muc_f`. By default a trigger needs the right
    subtype if the references use the model's labels.
    """
    examples = [example for example in examples if layer in annotated_layers(example.reference)]
    if typed is None:
        tables = (Reading(example.predicted).triggers for example in examples)
        labels = {label for table in tables for label in table.labels}
        references = (example.reference for example in examples)
        typed = labels_are_known(references, "event_triggers", labels)
    rules = Rules(match=match, typed=typed, singletons=singletons)
    pairs = [(Key(e.reference, e.predicted, rules), read_annotation(e.predicted)) for e in examples]
    summary = summarise(pairs, layer)
    whole = ("conll", "avg") if layer in MENTIONS_OF else ("p", "r", "f")
    nested = METRICS if layer in MENTIONS_OF else ("typed", "untyped")
    scores = {f"{layer}_{name}": summary[name] if summary else None for name in whole}
    return scores | {f"{layer}_{n}_f": summary[n]["f"] if summary else None for n in nested}
