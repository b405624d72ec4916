"""Turn a parsed document into a lesson.

Features of a later layer read the earlier ones. An earlier model, the annotator, supplies those:
the layers that a corpus lacks, and the mistakes that the network will meet in use.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...doc.gold import TrainingDoc
from ...doc.groups import text_order
from ...doc.layers import MENTIONS_OF, ChainLayer, Mention, MentionLayer
from ...doc.reading import Reading
from ...doc.scores import MentionScores, certain_scores
from ...pipeline.greedy import choose_links, choose_mentions
from ...scorers.classic.learners.rows import one_hot
from ...scorers.network import questions
from ...scorers.network.scorer import NetworkScorer
from ...scorers.network.words import ParsedTable, Words
from . import answers
from .lessons import Exercise, Lesson

_Exercises = Iterator[tuple[str, Exercise]]
_GIVEN_ENTITIES_EVERY = 4
"""Callers may supply entity mentions, which are then certain of their types."""


@dataclass(frozen=True)
class Ontology:
    labels: dict[str, list[str]]
    """By layer."""
    subtype_roles: dict[str, list[str]]

    @classmethod
    def of(cls, entity_types: list[str], roles: dict[str, list[str]]) -> "Ontology":
        labels = {
            "entity_mentions": sorted(entity_types),
            "event_triggers": sorted(roles),
            "event_arguments": sorted({role for own in roles.values() for role in own}),
        }
        return cls(labels, {subtype: sorted(own) for subtype, own in sorted(roles.items())})


def prepare_lesson(
    item: TrainingDoc,
    ontology: Ontology,
    annotator: NetworkScorer | None = None,
    *,
    distil: bool = False,
    keep_vectors: bool = False,
) -> Lesson:
    """With `distil`, the annotator is the teacher, and its answers are part of the lesson."""
    table = ParsedTable(item.doc)
    reading = questions.with_table(Reading(item.doc, item.gold), table)
    if annotator is not None:
        _annotate(item, reading, annotator)
    exercises = {}
    for name, exercise in _exercises(item, reading, ontology):
        if distil and annotator is not None and len(exercise.question.pointers):
            taught = annotator.answer(name, reading, exercise.question)
            exercises[name] = replace(exercise, taught=taught)
        elif exercise.is_labelled:
            exercises[name] = exercise
    vectors = annotator.encoder(item.doc)[:-1].astype("f2") if annotator and keep_vectors else None
    return Lesson(item.source, Words.of(table), exercises, vectors)


def _annotate(item: TrainingDoc, reading: Reading, annotator: NetworkScorer) -> None:
    entities = _mentions(item, reading, annotator, "entity_mentions")
    reading.entities = annotator.label_mentions(reading, entities, "entity_mentions")
    if len(item.doc) % _GIVEN_ENTITIES_EVERY == 0:
        best = 1 + reading.entities.probabilities[:, 1:].argmax(axis=1)
        certain = one_hot(best, 1 + len(reading.entities.labels))
        reading.entities.probabilities = certain.astype(np.float32)
    triggers = _mentions(item, reading, annotator, "event_triggers")
    reading.triggers = annotator.label_mentions(reading, triggers, "event_triggers")
    (links,) = annotator.score_links([reading], "entity_coref")
    chains, _ = choose_links(links, choose_mentions(reading.entities, nested=True))
    row_of = {name: row for row, name in enumerate(links.ids)}
    reading.entity_of = np.arange(len(row_of))
    for chain in chains:
        reading.entity_of[[row_of[name] for name in chain]] = row_of[chain[0]]
    (reading.arguments,) = annotator.score_arguments([reading])


def _mentions(
    item: TrainingDoc, reading: Reading, annotator: NetworkScorer, layer: MentionLayer
) -> MentionScores:
    """The gold mentions and the annotator's, one of them where they share a head."""
    (scores,) = annotator.score_mentions([reading], layer)
    found = choose_mentions(scores, nested=layer == "entity_mentions")
    heads = item.gold_heads(layer).tolist()
    gold = [replace(m, head=head) for m, head in zip(item.gold.mentions(layer), heads, strict=True)]
    # Corpora that mark only some entities draw their spans by rules of their own.
    prefers_gold = layer == "event_triggers" or _is_complete(item, layer)
    preferred, rest = (gold, found) if prefers_gold else (found, gold)
    taken = {mention.head for mention in preferred}
    mentions = sorted(preferred + [m for m in rest if m.head not in taken], key=text_order)
    return certain_scores(item.doc, [replace(m, id=str(n)) for n, m in enumerate(mentions)])


def _is_complete(item: TrainingDoc, layer: MentionLayer) -> bool:
    return layer in item.layers and not item.is_partial(layer)


def _exercises(item: TrainingDoc, reading: Reading, ontology: Ontology) -> _Exercises:
    for chain_layer, layer in MENTIONS_OF.items():
        yield from _detection(item, reading, layer, ontology.labels[layer])
        yield from _linking(item, reading, chain_layer)
    twins = item.twins("event_triggers", reading.triggers).tolist()
    gold = [item.gold.triggers[twin] if twin >= 0 else None for twin in twins]
    question = questions.ask_modality(reading, reading.triggers.heads)
    yield "modality", Exercise(question, *answers.modality_answers(gold))
    yield from _roles(item, reading, gold, ontology)


def _detection(
    item: TrainingDoc, reading: Reading, layer: MentionLayer, labels: list[str]
) -> _Exercises:
    words = questions.candidate_words(reading).heads
    anchored = answers.gold_anchors(item, reading, layer, words)
    question = questions.ask_labels(reading, words, len(labels))
    yield layer, Exercise(question, *answers.label_answers(item, layer, words, anchored, labels))
    known = anchored if _is_complete(item, layer) else {}
    anchors = np.union1d(np.array([*known], dtype=np.int64), reading.mentions(layer).heads)
    question, options = questions.ask_bounds(reading, layer, anchors)
    mentions = [known.get(anchor) for anchor in anchors.tolist()]
    yield f"{layer}_bounds", Exercise(question, *answers.bounds_answers(options, mentions))


def _linking(item: TrainingDoc, reading: Reading, layer: ChainLayer) -> _Exercises:
    first, second = questions.antecedents(reading, reading.mentions(MENTIONS_OF[layer]))
    if len(first):
        question, options = questions.ask_links(reading, layer, first, second)
        found = answers.link_answers(item, reading, layer, options, np.unique(second))
        yield layer, Exercise(question, *found)


def _roles(
    item: TrainingDoc, reading: Reading, gold: list[Mention | None], ontology: Ontology
) -> _Exercises:
    """Roles are asked for under the likeliest of the subtypes that the labels allow."""
    subtypes, roles = ontology.labels["event_triggers"], ontology.labels["event_arguments"]
    triggers, chosen, labelled = reading.triggers, [], []
    for shares, mention in zip(triggers.probabilities.tolist(), gold, strict=True):
        likelihood = dict(zip(triggers.labels, shares[1:], strict=True))
        options = mention.label.split("|") if mention and mention.label else subtypes
        chosen.append(max(options, key=lambda subtype: likelihood.get(subtype, 0)))
        # Complete arguments were marked for the first of the alternatives.
        fits = chosen[-1] == options[0] or item.is_partial("event_arguments")
        labelled.append(mention if fits and "event_arguments" in item.layers else None)
    columns = np.array([1 + subtypes.index(subtype) for subtype in chosen], dtype=np.int64)
    certain = one_hot(columns, 1 + len(subtypes)).astype(np.float32)
    triggers = replace(triggers, labels=subtypes, probabilities=certain)
    question, rows, words = questions.ask_roles(reading, triggers, roles, ontology.subtype_roles)
    found = answers.role_answers(item, reading, labelled, (rows, words), question.offered, roles)
    yield "event_arguments", Exercise(question, *found)
