"""The pipeline baseline: each layer decided on its own from its score table."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, group_starts
from ..doc.layers import Argument, Chain, Mention
from ..doc.scores import ArgumentScores, LinkScores, MentionScores, as_score

STRATEGIES = ("best", "closest")


def choose_mentions(scores: MentionScores, *, nested: bool) -> list[Mention]:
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
    labels = scores.best_labels()
    return [scores.mention(row, labels[row]) for row in rows.tolist()]


def choose_links(
    scores: LinkScores, mentions: list[Mention]
) -> tuple[list[Chain], dict[str, float]]:
    """Link each of the mentions to one antecedent; give the chains and each link's probability."""
    label_numbers: dict[str, int] = {}
    label_of = {m.id: label_numbers.setdefault(m.label, len(label_numbers)) for m in mentions}
    labels = np.array([label_of.get(mention_id, -1) for mention_id in scores.ids], dtype=np.int64)
    pairs = np.flatnonzero(scores.probabilities > scores.threshold)
    earlier, later = labels[scores.first[pairs]], labels[scores.second[pairs]]
    pairs = pairs[(earlier >= 0) & (later >= 0) & ((earlier == later) | (not scores.same_label))]
    preference = scores.probabilities[pairs] if scores.strategy == "best" else scores.first[pairs]
    pairs = pairs[np.lexsort((-scores.first[pairs], -preference, scores.second[pairs]))]
    chain_of: dict[int, Chain] = {}
    chains, link_scores = [], {}
    for pair in pairs[group_starts(scores.second[pairs])]:
        first, second = int(scores.first[pair]), int(scores.second[pair])
        if first not in chain_of:
            chain_of[first] = [scores.ids[first]]
            chains.append(chain_of[first])
        chain_of[second] = chain_of[first]
        chain_of[second].append(scores.ids[second])
        link_scores[scores.ids[second]] = as_score(scores.probabilities[pair])
    return chains, link_scores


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
    """Each pair that passes, with its trigger's id and its likeliest role, if that is permitted."""
    subtype_of = {trigger.id: trigger.label for trigger in triggers}
    for pair in np.flatnonzero(1 - probabilities[:, 0] > scores.threshold).tolist():
        trigger_id = scores.trigger_ids[trigger_rows[pair]]
        if trigger_id not in subtype_of:
            continue
        column = probabilities[pair, 1:].argmax()
        role = scores.roles[column]
        if role in scores.subtype_roles.get(subtype_of[trigger_id], scores.roles):
            yield pair, trigger_id, role, as_score(probabilities[pair, 1 + column])
