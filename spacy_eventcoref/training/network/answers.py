"""What a document's labels say about the options of each question.

A label may list alternatives, as "Other|Disaster.Natural", and an empty one allows any. The roles
in `meta["fields"]["unmarked_roles"]` may have fillers that the document does not mark.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Ints
from ...doc.gold import TrainingDoc
from ...doc.heads import span_head
from ...doc.layers import MENTIONS_OF, ChainLayer, Mention, MentionLayer
from ...doc.reading import Reading
from ...doc.state import read_meta
from ...doc.tokens import is_among
from ...scorers.classic.modality import allowed_modalities
from ...scorers.network.fillers import FILLED_BY_A_TRIGGER

Answers = tuple[Bools, Bools]
"""The known options, and the correct ones."""


def allowed(label: str, labels: Sequence[str]) -> Bools:
    """Over "none" and the labels."""
    names = label.split("|") if label else labels
    return np.array([False, *(name in names for name in labels)])


def gold_anchors(
    item: TrainingDoc, reading: Reading, layer: MentionLayer, words: Ints
) -> dict[int, Mention]:
    """A word anchors the shortest mention that it heads. "A and B" is left the conjunction."""
    free, anchored = set(words.tolist()), {}
    is_conjunction, is_chinese = is_among(reading.tokens.dep, "cc"), item.doc.lang_ == "zh"
    heads = zip(item.gold.mentions(layer), item.gold_heads(layer).tolist(), strict=True)
    for mention, head in sorted(heads, key=lambda pair: pair[0].end - pair[0].start):
        # In Chinese the last conjunct is the head.
        beside = range(head, mention.start, -1) if is_chinese else range(head, mention.end)
        others = [word for word in beside if is_conjunction[word]]
        if head not in words:
            others = list(reversed(range(mention.start, mention.end)))
        for word in [word for word in (head, *others) if word in free][:1]:
            free.remove(word)
            anchored[word] = mention
    return anchored


def label_answers(
    item: TrainingDoc,
    layer: MentionLayer,
    words: Ints,
    anchored: dict[int, Mention],
    labels: Sequence[str],
) -> Answers:
    correct = np.ones((len(words), 1 + len(labels)), dtype=bool)
    if layer in item.layers:
        if not item.is_partial(layer):
            correct[item.annotated[words], 1:] = False
        for word, mention in anchored.items():
            correct[np.searchsorted(words, word)] = allowed(mention.label, labels)
    return np.ones_like(correct), correct


def bounds_answers(options: Ints, mentions: Sequence[Mention | None]) -> Answers:
    edges = [edge for m in mentions for edge in ((m.start, m.end - 1) if m else (-2, -2))]
    correct = options == np.array(edges, dtype=np.int64)[:, None]
    return (options >= 0) & correct.any(axis=1, keepdims=True), correct


def modality_answers(mentions: Sequence[Mention | None]) -> Answers:
    correct = allowed_modalities(mentions)
    return np.ones_like(correct), correct


def link_answers(
    item: TrainingDoc, reading: Reading, layer: ChainLayer, options: Ints, anaphors: Ints
) -> Answers:
    mentions = item.gold.mentions(MENTIONS_OF[layer]) if layer in item.layers else []
    number = {mention.id: position for position, mention in enumerate(mentions)}
    for members in item.gold.chains(layer) if mentions else ():
        number.update(dict.fromkeys(members, number[members[0]]))
    chain_of = np.array([*number.values(), -1])
    twins = item.twins(MENTIONS_OF[layer], reading.mentions(MENTIONS_OF[layer]))
    chain = np.append(chain_of[twins if mentions else np.full(len(twins), -1)], -1)
    own = chain[anaphors][:, None]
    known = (chain[options] >= 0) & (own >= 0)
    correct = known & (chain[options] == own)
    known[:, 0] = own[:, 0] >= 0
    correct[:, 0] = known[:, 0] & ~correct.any(axis=1)
    return known, correct


def role_answers(
    item: TrainingDoc,
    reading: Reading,
    triggers: Sequence[Mention | None],
    pairs: tuple[Ints, Ints],
    offered: Bools,
    roles: Sequence[str],
) -> Answers:
    """`triggers` has the gold mention of each row whose arguments are labelled."""
    trigger_rows, words = pairs
    is_partial, table = item.is_partial("event_arguments"), reading.tokens
    unmarked = read_meta(item.reference).get("fields", {}).get("unmarked_roles", ())
    correct = offered.copy()
    is_labelled = np.array([trigger is not None for trigger in triggers], dtype=bool)
    correct[is_labelled[trigger_rows], 1:] &= is_partial or np.isin(roles, unmarked)
    trigger_row = {trigger.id: row for row, trigger in enumerate(triggers) if trigger}
    stands_for = {
        is_event: np.append(mentions.heads, -1)[mentions.rows_of_words(table.size)]
        for is_event, mentions in ((False, reading.entities), (True, reading.triggers))
    }
    fillers: dict[int, Bools] = {}
    for argument in item.gold.arguments:
        if (row := trigger_row.get(argument.trigger_id)) is None:
            continue
        word = span_head(item.doc, argument.start, argument.end)
        head = stands_for[argument.role == FILLED_BY_A_TRIGGER][word]
        own, wanted = trigger_rows == row, allowed(argument.role, roles)
        for choice in np.flatnonzero(own & (words == (word if head < 0 else head))).tolist():
            # A corpus that marks few fillers may pass over a pronoun for a name further off.
            if is_partial and table.sentence[word] != table.sentence[reading.triggers.heads[row]]:
                continue
            if (wanted & offered[choice]).any():
                fillers[choice] = fillers.get(choice, False) | (wanted & offered[choice])
                if "|" not in argument.role and argument.role:
                    correct[own] &= ~wanted
    for choice, wanted in fillers.items():
        correct[choice] = wanted
    return offered, correct
