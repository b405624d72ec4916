"""How surely each mention belongs to its chain as users see it."""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints
from .layers import (
    MENTIONS_OF,
    Chain,
    ChainLayer,
    Mention,
    Standing,
    commonest_label,
    with_singletons,
)
from .naming import find_names, main_mention
from .pins import Pin
from .reading import Reading
from .scores import LinkScores, MentionScores, as_score


def find_standings(
    reading: Reading,
    layer: ChainLayer,
    table: LinkScores,
    chains: list[Chain],
    pins: Collection[Pin] = (),
) -> dict[str, Standing]:
    """The mentions must be written already. Pinned links are certain."""
    groups = with_singletons(reading.groups.mentions(MENTIONS_OF[layer]), chains)
    names: set[str] = set()
    if layer == "entity_coref":
        groups = [group for group in groups if len(group) > 1]
        names = names.union(*(find_names(reading.doc, group) for group in groups))
        anchors = [main_mention(reading.doc, group, names) for group in groups]
    else:
        anchors = [group[0] for group in groups]
    row_of = {mention_id: row for row, mention_id in enumerate(table.ids)}
    anchor_of = np.arange(len(row_of))
    for group, anchor in zip(groups, anchors, strict=True):
        if len(group) > 1:
            anchor_of[[row_of[mention.id] for mention in group]] = row_of[anchor.id]
    pinned = [
        sorted(row_of[mention["id"]] for mention in pin["mentions"])
        for pin in pins
        if pin["layer"] == layer
        and pin["value"]
        and all(m["id"] in row_of for m in pin["mentions"])
    ]
    linked = dict(zip(table.ids, _to_anchors(table, anchor_of, pinned).tolist(), strict=True))
    shares = _subtype_shares(reading.triggers, groups) if layer == "event_coref" else {}
    standings = {}
    for mention in (mention for group in groups for mention in group):
        score = as_score(linked.get(mention.id, 1.0) * (shares.get(mention.id) or 1.0))
        standings[mention.id] = Standing(score, mention.id in names)
    return standings


def _subtype_shares(triggers: MentionScores, events: list[list[Mention]]) -> dict[str, float]:
    """How likely each trigger is to have its event's subtype."""
    shares = dict(zip(triggers.ids, triggers.label_shares(), strict=True))
    return {
        mention.id: float(shares[mention.id][triggers.labels.index(subtype)])
        for event in events
        if (subtype := commonest_label(event)) in triggers.labels
        for mention in event
        if mention.id in shares
    }


def _to_anchors(table: LinkScores, anchor_of: Ints, pinned: list[list[int]]) -> Floats:
    """Each mention's pair with its anchor if that was scored, else the likeliest path there."""
    size = len(anchor_of)
    inside = np.flatnonzero(anchor_of[table.first] == anchor_of[table.second])
    sure = np.array(pinned, dtype=np.int64).reshape(-1, 2)
    pairs = np.vstack([sure, np.column_stack([table.first, table.second])[inside]])
    probabilities = np.append(np.ones(len(sure)), table.probabilities[inside])
    _, kept = np.unique(pairs[:, 0] * size + pairs[:, 1], return_index=True)
    (first, second), probabilities = pairs[kept].T, probabilities[kept]
    reached: Floats = np.where(anchor_of == np.arange(size), 1.0, np.nan)
    is_free = ~np.isin(anchor_of[first], anchor_of[sure])
    for own, other in ((first, second), (second, first)):
        direct = is_free & (anchor_of[own] == other)
        reached[own[direct]] = probabilities[direct]
    if (far := np.isnan(reached)).any():
        lengths = -np.log(probabilities.clip(1e-9, 1 - 1e-9))
        rows = first.searchsorted(np.arange(size + 1))
        costs = csr_matrix((lengths, second, rows), (size, size))
        reached[far] = np.exp(-dijkstra(costs, False, np.unique(anchor_of), min_only=True))[far]
    return reached
