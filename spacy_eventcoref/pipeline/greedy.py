"""The pipeline baseline: each layer decided on its own from its score table."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, group_starts
from ..doc.layers import Argument, Chain, Mention
from ..doc.scores import ArgumentScores, LinkScores, MentionScores, as_score

STRATEGIES = ("best", "closest")


def choose_mentions(scores: MentionScores, *, nested: bool) -> list[Mention]:
    labels = scores.best_labels()
    return [
        scores.mention(row, labels[row]) for row in mention_rows(scores, nested=nested).tolist()
    ]


def mention_rows(scores: MentionScores, *, nested: bool) -> Ints:
    """The candidates above the threshold. Unless `nested`, the likelier of two overlapping wins.

    Two subtypes on the very same span, and spans that are certain, do not count as overlapping.
    """
    rows = scores.accepted()
    if not nested:
        owner: dict[int, tuple[int, int]] = {}
        kept = []
        for row in rows[np.argsort(scores.probabilities[rows, 0], kind="stable")]:
            span = int(scores.starts[row]), int(scores.ends[row])
            is_free = all(owner.get(token, span) == span for token in range(*span))
            if is_free or scores.probabilities[row, 0] == 0:
                owner.update(dict.fromkeys(range(*span), span))
                kept.append(row)
        rows = np.sort(np.array(kept, dtype=np.int64))
    return rows


def choose_links(
    scores: LinkScores, mentions: list[Mention]
) -> tuple[list[Chain], dict[str, float]]:
    """Link each of the mentions to one antecedent; give the chains and each link's probability."""
    label_numbers: dict[str, int] = {}
    label_of = {m.id: label_numbers.setdefault(m.label, len(label_numbers)) for m in mentions}
    labels = np.array([label_of.get(mention_id, -1) for mention_id in scores.ids], dtype=np.int64)
    chain_of: dict[int, Chain] = {}
    chains, link_scores = [], {}
    for pair in link_rows(scores, labels):
        first, second = int(scores.first[pair]), int(scores.second[pair])
        if first not in chain_of:
            chain_of[first] = [scores.ids[first]]
            chains.append(chain_of[first])
        chain_of[second] = chain_of[first]
        chain_of[second].append(scores.ids[second])
        link_scores[scores.ids[second]] = as_score(scores.probabilities[pair])
    return chains, link_scores


def link_rows(scores: LinkScores, labels: Ints) -> Ints:
    """The chosen pairs. `labels` numbers each candidate's label, and is -1 for no mention."""
    pairs = np.flatnonzero(scores.probabilities > scores.threshold)
    earlier, later = labels[scores.first[pairs]], labels[scores.second[pairs]]
    pairs = pairs[(earlier >= 0) & (later >= 0) & ((earlier == later) | (not scores.same_label))]
    preference = scores.probabilities[pairs] if scores.strategy == "best" else scores.first[pairs]
    pairs = pairs[np.lexsort((-scores.first[pairs], -preference, scores.second[pairs]))]
    return np.asarray(pairs[group_starts(scores.second[pairs])])


def choose_arguments(
    scores: ArgumentScores, triggers: list[Mention], entities: list[Mention]
) -> list[Argument]:
    """For each pair of the given mentions, the likeliest role if the pair passes the threshold."""
    entity_of = {entity.id: entity for entity in entities}
    arguments = []
    for pair, trigger_id, role, score in _roles(
        scores, scores.triggers, scores.probabilities, triggers
    ):
        if entity := entity_of.get(scores.entity_ids[scores.entities[pair]]):
            arguments.append(Argument(trigger_id, role, entity.start, entity.end, entity.id, score))
    return arguments + choose_other_arguments(scores, triggers)


def choose_other_arguments(scores: ArgumentScores, triggers: list[Mention]) -> list[Argument]:
    """The same for the fillers that are no entity mention."""
    fillers, probabilities = scores.other_fillers, scores.other_probabilities
    if fillers is None or probabilities is None:
        return []
    return [
        Argument(trigger_id, role, int(fillers[pair, 1]), int(fillers[pair, 2]), None, score)
        for pair, trigger_id, role, score in _roles(scores, fillers[:, 0], probabilities, triggers)
    ]


def _roles(
    scores: ArgumentScores, trigger_rows: Ints, probabilities: Floats, triggers: list[Mention]
) -> Iterator[tuple[int, str, str, float]]:
    """Each pair that passes, with its trigger's id, its role and that role's score."""
    subtype_of = {trigger.id: trigger.label for trigger in triggers}
    subtypes = [subtype_of.get(trigger_id) for trigger_id in scores.trigger_ids]
    columns = role_columns(scores, trigger_rows, probabilities, subtypes)
    for pair in np.flatnonzero(columns).tolist():
        column, trigger_id = columns[pair], scores.trigger_ids[trigger_rows[pair]]
        yield pair, trigger_id, scores.roles[column - 1], as_score(probabilities[pair, column])


def role_columns(
    scores: ArgumentScores, trigger_rows: Ints, probabilities: Floats, subtypes: list[str | None]
) -> Ints:
    """For each pair, the column of its likeliest role if it passes and may have that, else 0."""
    columns = np.zeros(len(probabilities), dtype=np.int64)
    pairs = np.flatnonzero(1 - probabilities[:, 0] > scores.threshold)
    best = probabilities[pairs, 1:].argmax(axis=1).tolist() if len(pairs) else []
    for pair, trigger, role in zip(pairs.tolist(), trigger_rows[pairs].tolist(), best, strict=True):
        subtype = subtypes[trigger]
        if subtype is not None and scores.roles[role] in scores.subtype_roles.get(
            subtype, scores.roles
        ):
            columns[pair] = 1 + role
    return columns
