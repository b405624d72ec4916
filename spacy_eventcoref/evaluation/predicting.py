"""Run a pipeline over a corpus, once, keeping what each system to be compared decided."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, Final

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..doc.groups import Groups, annotated_layers, read_annotation, write_annotation
from ..doc.layers import LAYERS, MENTIONS_OF, NEEDS, Annotation, Layer, Mention, MentionLayer
from ..doc.projection import project
from ..doc.state import read_meta
from ..doc.unannotated import input_doc
from ..errors import EventCorefError, MissingAnnotationError, ModelError
from .baselines import same_lemma
from .summaries import labels_are_known

_JOINT: Final = "joint_mln"
_BATCH_SIZE: Final = 16


@dataclass(frozen=True)
class Prediction:
    """One document's outputs."""

    reference: Doc
    doc: Doc
    systems: dict[str, Annotation]
    """`same_lemma`, `pipeline` and, if the model has joint inference, `joint`."""


@dataclass(frozen=True)
class Run:
    """A pipeline's outputs on a corpus. For cross-validation, join the folds' predictions."""

    predictions: list[Prediction]
    layers: list[Layer]
    """The layers that were predicted or given."""
    given: list[Layer]
    relabelled: list[Layer]
    """The given layers whose labels the model predicted."""
    known_subtypes: bool
    """Whether the corpus's subtypes are the model's."""


def predict(nlp: Language, references: Sequence[Doc], *, gold: Iterable[Layer] = ()) -> Run:
    """Annotate the references' texts afresh, but for the `gold` layers and those that they need."""
    if not references:
        raise EventCorefError("The corpus holds no documents. Convert it again.")
    names = _component_names(nlp)
    if not names.keys() & set(LAYERS):
        raise ModelError(
            f"The pipeline has none of the components {', '.join(LAYERS)}. "
            "Name a model that has, such as 'en'."
        )
    components: dict[str, Any] = {factory: nlp.get_pipe(name) for factory, name in names.items()}
    given = _given_layers(references, set(gold))
    foreign = [
        layer
        for layer in MENTIONS_OF.values()
        if layer in components and not labels_are_known(references, layer, components[layer].labels)
    ]
    relabelled = [layer for layer in foreign if layer in given]
    skipped = [layer for layer in given if layer not in relabelled]
    keys = {layer: components[layer].key for layer in given if layer in components}
    inputs = (_input(nlp, reference, given, relabelled, keys) for reference in references)
    predictions = []
    with ExitStack() as changes:
        for layer in relabelled:
            changes.callback(setattr, components[layer], "keep_spans", components[layer].keep_spans)
            components[layer].keep_spans = True
        disabled = [names[factory] for factory in (*skipped, _JOINT) if factory in names]
        docs = nlp.pipe(inputs, batch_size=_BATCH_SIZE, disable=disabled)
        progress = tqdm(docs, total=len(references), unit="doc", leave=False, disable=None)
        for reference, doc in zip(references, progress, strict=True):
            greedy = read_annotation(doc)
            systems = {"same_lemma": same_lemma(doc, greedy), "pipeline": greedy}
            if _JOINT in components:
                systems["joint"] = read_annotation(components[_JOINT](doc))
            predictions.append(Prediction(reference, doc, systems))
    layers = [layer for layer in LAYERS if layer in components or layer in given]
    return Run(predictions, layers, given, list(relabelled), "event_triggers" not in foreign)


def _component_names(nlp: Language) -> dict[str, str]:
    """The enabled components' names, by the layer that they write or else by their factory."""
    return {
        getattr(component, "layer", nlp.get_pipe_meta(name).factory): name
        for name, component in nlp.pipeline
    }


def _given_layers(references: Sequence[Doc], gold: set[Layer]) -> list[Layer]:
    if not gold <= set(LAYERS):
        raise EventCorefError(f"{sorted(gold)} are not all layers: use {', '.join(LAYERS)}.")
    everywhere = set(LAYERS)
    for number, reference in enumerate(references, start=1):
        layers = annotated_layers(reference)
        everywhere.intersection_update(layers)
        if lacking := sorted(gold.difference(layers)):
            raise MissingAnnotationError(
                f"Document {read_meta(reference).get('id', number)} has no gold {lacking[0]} to "
                f"give to the model. It annotates: {', '.join(layers) or 'nothing'}."
            )
    needed = {need for layer in gold for need in NEEDS.get(layer, ())}
    return [layer for layer in LAYERS if layer in gold | (needed & everywhere)]


def _input(
    nlp: Language,
    reference: Doc,
    given: list[Layer],
    relabelled: list[MentionLayer],
    span_keys: dict[Layer, str],
) -> Doc:
    doc = input_doc(nlp, reference)
    for layer, key in span_keys.items():
        Groups(doc).set_key(layer, key)
    if given:
        gold = project(reference, doc)
        for layer in relabelled:
            gold.mentions(layer)[:] = map(_bare, gold.mentions(layer))
        write_annotation(doc, gold, given)
    return doc


def _bare(mention: Mention) -> Mention:
    return replace(mention, label="", realis=None, negated=None)
