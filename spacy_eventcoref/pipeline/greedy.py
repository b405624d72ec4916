"""The pipeline baseline: each layer decided on its own from its score table."""

import numpy as np

from ..arrays import group_starts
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
    subtype_of = {trigger.id: trigger.label for trigger in triggers}
    entity_of = {entity.id: entity for entity in entities}
    arguments = []
    for pair in np.flatnonzero(1 - scores.probabilities[:, 0] > scores.threshold):
        trigger_id = scores.trigger_ids[scores.triggers[pair]]
        entity = entity_of.get(scores.entity_ids[scores.entities[pair]])
        if entity is None or trigger_id not in subtype_of:
            continue
        column = scores.probabilities[pair, 1:].argmax()
        role, score = scores.roles[column], as_score(scores.probabilities[pair, 1 + column])
        if role in scores.subtype_roles.get(subtype_of[trigger_id], scores.roles):
            arguments.append(Argument(trigger_id, role, entity.start, entity.end, entity.id, score))
    return arguments + choose_other_arguments(scores, triggers)


def choose_other_arguments(scores: ArgumentScores, triggers: list[Mention]) -> list[Argument]:
    """The same for the fillers that are no entity mention."""
    if scores.other_fillers is None or scores.other_probabilities is None:
        return []
    subtype_of = {trigger.id: trigger.label for trigger in triggers}
    arguments = []
    for pair in np.flatnonzero(1 - scores.other_probabilities[:, 0] > scores.threshold):
        trigger, start, end = scores.other_fillers[pair].tolist()
        trigger_id, of_roles = scores.trigger_ids[trigger], scores.other_probabilities[pair, 1:]
        role, score = scores.roles[of_roles.argmax()], as_score(of_roles.max())
        if trigger_id in subtype_of and role in scores.subtype_roles.get(
            subtype_of[trigger_id], scores.roles
        ):
            arguments.append(Argument(trigger_id, role, start, end, None, score))
    return arguments
