"""The linking features a to k of Li (2012), section 4.2."""

from dataclasses import replace

import numpy as np

from ...arrays import Hashes, Ints
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ..classic.features.columns import Columns, bucket
from ..classic.learners.rows import Rows
from ..classic.parts import PairFeatures
from .profiles import Profiles

_REACH = 3


class LinkFeatures(PairFeatures):
    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows:
        spans = Profiles(reading, mentions.starts, mentions.ends)
        rows = _of_pairs(spans, first, second).rows()
        antecedents = _of_one(spans, "antecedent").rows().sparse[first]
        anaphors = _of_one(spans, "anaphor").rows().sparse[second]
        return replace(rows, sparse=np.hstack([rows.sparse, antecedents, anaphors]))


def _of_one(spans: Profiles, side: str) -> Columns:
    """Features c, e, f and g of either mention, and h or i."""
    columns = Columns(len(spans.spans))
    word, tag = spans.tokens.lower, spans.node_tag
    predicates, roles = spans.predicates_and_roles
    columns.category(f"{side} tag", spans.tag, spans.is_leaf)
    columns.category(f"{side} name", spans.name)
    columns.category(f"{side} path", spans.path)
    columns.category(f"{side} is predicate", spans.is_predicate)
    columns.bag(f"{side} predicate", roles != 0, predicates, roles)
    columns.bag(f"{side} role", roles != 0, roles)
    columns.bag(f"{side} words", spans.words >= 0, word[spans.words])
    columns.bag(f"{side} tags", spans.words >= 0, tag[spans.words])
    around = spans.neighbours(_REACH)
    places = np.broadcast_to(np.arange(2 * _REACH), around.shape)
    for name, values in (("words", word[around]), ("tags", tag[around])):
        columns.bag(f"{side} {name} around", around >= 0, places, values)
        columns.category(f"{side} two {name}", values[:, _REACH - 1], values[:, _REACH])
    return columns


def _of_pairs(spans: Profiles, first: Ints, second: Ints) -> Columns:
    columns = Columns(len(first))
    word, tag = spans.tokens.lower, spans.node_tag
    head_word, head_tag = word[spans.heads], tag[spans.heads]
    sentence = spans.tokens.sentence[spans.starts]
    distance = bucket(sentence[second] - sentence[first])
    same_speaker = spans.speaker[first] == spans.speaker[second]
    same_head = head_word[first] == head_word[second]
    same_text = spans.text[first] == spans.text[second]

    columns.category("a source", spans.of_document("source")[second])
    columns.category("a genre", spans.of_document("genre")[second])
    columns.category("a speaker", spans.speaker[second])
    columns.category("a same speaker", same_speaker, same_text, head_word[second])
    columns.category("b distance", distance, same_head)
    columns.category("b distance and tag", distance, same_head, head_tag[second])
    for name, values in (("d tags", spans.tag), ("e names", spans.name), ("f paths", spans.path)):
        columns.category(name, values[first], values[second])
        columns.category(f"{name} identical", values[first] == values[second])
    columns.category("e names of heads", spans.head_name[first], spans.head_name[second], same_head)
    columns.category("hi words", head_word[first], head_word[second])
    columns.category("hi tags", head_tag[first], head_tag[second], same_head)
    columns.category("hi tag and word", head_tag[first], head_word[second], same_head)

    shared = _shared(word[spans.words], first, second)
    sizes = (spans.words >= 0).sum(axis=1)
    covers = shared >= sizes[first], shared >= sizes[second]
    columns.category("j shared", shared, *covers)
    columns.category("j shared and tag", shared, *covers, same_head, head_tag[second])
    columns.category("j identical", same_text, same_head, head_tag[second])
    columns.category("j identical and first word", same_text, same_head, word[spans.starts][second])
    # The words of a mention that holds the other are trivially shared.
    columns.category("j nested", spans.starts[second] < spans.ends[first], head_tag[second])
    columns.category("k shared around", _shared(word[spans.neighbours(_REACH)], first, second))
    return columns


def _shared(words: Hashes, first: Ints, second: Ints) -> Ints:
    """How many of the second row's words occur in the first row. Zeros are padding."""
    earlier, later = words[first], words[second]
    found = np.zeros(later.shape, dtype=bool)
    for column in earlier.T:
        found |= later == column[:, None]
    counts: Ints = (found & (later != 0)).sum(axis=1)
    return counts
