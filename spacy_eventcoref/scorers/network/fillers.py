"""From roles scored on words to the spans that fill them."""

import numpy as np

from ...arrays import Floats, Ints, group_starts
from ...doc.reading import Reading
from ...doc.scores import ArgumentScores
from ...doc.tokens import TokenTable, is_among

FILLED_BY_A_TRIGGER = "Cause"


def argument_table(
    reading: Reading,
    trigger_rows: Ints,
    words: Ints,
    probabilities: Floats,
    roles: list[str],
    subtype_roles: dict[str, list[str]],
) -> ArgumentScores:
    """A word stands for its entity mention if it has one, and else for its own short phrase."""
    table, triggers, entities = reading.tokens, reading.triggers, reading.entities
    entity = entities.rows_of_words(table.size)[words]
    event = triggers.rows_of_words(table.size)[words]
    is_cause = np.array(roles)[probabilities[:, 1:].argmax(axis=1)] == FILLED_BY_A_TRIGGER
    is_event = (event >= 0) & (is_cause | (entity < 0))
    spans = short_phrases(table, words)
    spans[is_event] = np.column_stack([triggers.starts, triggers.ends])[event[is_event]]
    # Of the words that stand for one mention, the likeliest speaks for it.
    named = np.flatnonzero((entity >= 0) & ~is_cause)
    named = named[np.lexsort((probabilities[named, 0], entity[named], trigger_rows[named]))]
    named = named[group_starts(trigger_rows[named] * len(entities) + entity[named])]
    other = np.where(is_cause, is_event, entity < 0) & (event != trigger_rows)
    return ArgumentScores(
        triggers.ids,
        entities.ids,
        trigger_rows[named].astype(np.int32),
        entity[named].astype(np.int32),
        roles,
        _pooled(reading, trigger_rows[named], entity[named], probabilities[named]),
        subtype_roles,
        other_fillers=np.column_stack([trigger_rows, spans])[other].astype(np.int32),
        other_probabilities=probabilities[other],
    )


def _pooled(reading: Reading, triggers: Ints, mentions: Ints, probabilities: Floats) -> Floats:
    """Labels mark one of "the mayor, Jo Berg", so the two split a role's probability. Join it."""
    table, heads = reading.tokens, reading.entities.heads[mentions]
    row_of = {pair: row for row, pair in enumerate(zip(triggers, heads, strict=True))}
    roles, entity = probabilities[:, 1:].copy(), reading.entity_of[mentions]
    for row in np.flatnonzero(is_among(table.dep, "appos")[heads]).tolist():
        other = row_of.get((triggers[row], table.head[heads[row]]))
        if other is not None and entity[row] == entity[other]:
            either, leads = 1 - (1 - roles[row]) * (1 - roles[other]), roles[row] > roles[other]
            roles[row], roles[other] = either * leads, either * ~leads
    roles /= roles.sum(axis=1, keepdims=True).clip(min=1)
    return np.column_stack([(1 - roles.sum(axis=1)).clip(min=1e-6), roles])


def short_phrases(table: TokenTable, words: Ints) -> Ints:
    """Each word with the modifiers before it, as (start, end)."""
    children = table.children[words]
    modifies = is_among(table.dep, "det", "poss", "amod", "compound", "nummod", "nmod", "quantmod")
    starts = np.where(modifies[children], table.edges[0][children], table.size).min(axis=1)
    return np.column_stack([np.minimum(starts, words), words + 1])
