"""The mention detection features a to j of Li (2012), section 3.2."""

import numpy as np

from ...arrays import Hashes, Ints
from ...doc.reading import Reading
from ..classic.features.columns import Columns, bucket, hash_strings
from ..classic.learners.rows import Rows
from ..classic.parts import SpanFeatures, Spans
from .profiles import Profiles


class MentionFeatures(SpanFeatures):
    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        profiles, columns = Profiles(reading, spans.starts, spans.ends), Columns(len(spans))
        for add in (_setting, _node, _enclosure, _parent, _siblings, _children, _neighbours):
            add(columns, profiles)
        return columns.rows()


def _setting(columns: Columns, spans: Profiles) -> None:
    columns.category("a source", spans.of_document("source"), spans.tag)
    columns.category("a genre", spans.of_document("genre"), spans.tag)
    columns.category("a speaker", spans.speaker)


def _node(columns: Columns, spans: Profiles) -> None:
    predicates, roles = spans.predicates_and_roles
    columns.category("b level", bucket(spans.node_depth[spans.nodes]), spans.tag)
    columns.category("c name", spans.name, spans.tag)
    columns.category("c name of head", spans.head_name, spans.tag)
    columns.bag("d predicate", roles != 0, predicates, roles)
    columns.bag("d role", roles != 0, roles)
    columns.category("e path", spans.path)


def _enclosure(columns: Columns, spans: Profiles) -> None:
    # The paper asks whether the span is part of a mention, which only the gold can tell. Sharing
    # its head with a larger phrase is the sign of that which the tree gives.
    parents = spans.node_parent[spans.nodes]
    parent_heads = np.array([spans.trees.head(node) if node >= 0 else -1 for node in parents])
    heads_parent = parent_heads == spans.heads
    columns.category("f heads its parent", heads_parent, spans.tag, spans.node_tag[parents])
    columns.category("f in name", spans.in_name, spans.tag)
    columns.category("f in argument", spans.in_argument, spans.tag)


def _family(spans: Profiles) -> tuple[Ints, Ints, Ints]:
    """Each node's left and right sibling, or -1, and how many children its parent has."""
    family = np.full((3, len(spans.trees)), -1)
    for children in filter(None, spans.trees.children):
        family[:, children] = (
            [-1, *children[:-1]],
            [*children[1:], -1],
            [len(children)] * len(children),
        )
    left, right, size = family[:, spans.nodes]
    return left, right, size


def _parent(columns: Columns, spans: Profiles) -> None:
    parents = spans.node_parent[spans.nodes]
    tag = spans.node_tag[parents]
    left, right, size = _family(spans)
    columns.category("g tag", tag)
    columns.category("g name", spans.node_name[parents])
    columns.category("g children", bucket(size), tag)
    columns.category("g position", left < 0, right < 0, tag, spans.tag)
    columns.category("g tags", tag, spans.tag)


def _siblings(columns: Columns, spans: Profiles) -> None:
    left, right, _ = _family(spans)
    for side, sibling in (("left", left), ("right", right)):
        columns.category(f"h {side} tag", spans.node_tag[sibling])
        columns.category(f"h {side} name", spans.node_name[sibling])
        columns.category(f"h {side} tags", spans.node_tag[sibling], spans.tag)
    columns.category("h tags", spans.node_tag[left], spans.tag, spans.node_tag[right])


def _token_columns(spans: Profiles) -> dict[str, Hashes]:
    tokens = spans.tokens
    return {
        "word": tokens.lower,
        "tag": spans.node_tag,
        "lemma": tokens.lemma,
        **spans.token_senses,
    }


def _children(columns: Columns, spans: Profiles) -> None:
    columns.category("i length", bucket(spans.length), spans.tag)
    for name, values in _token_columns(spans).items():
        inside = values[spans.words]
        columns.bag(f"i {name}", (inside != 0) & ~spans.is_leaf[:, None], inside)
        columns.category(f"i head {name}", values[spans.heads], spans.tag)
    columns.category("i first word", spans.tokens.lower[spans.starts], spans.tag)
    for side, words in (("left", spans.starts), ("right", spans.ends - 1)):
        pairs = zip(spans.nodes.tolist(), words.tolist(), strict=True)
        paths = hash_strings(spans.trees.path(node, word) or "" for node, word in pairs)
        columns.category(f"i {side} path", paths)


def _neighbours(columns: Columns, spans: Profiles) -> None:
    before, after = spans.neighbours(1).T
    for name, values in _token_columns(spans).items():
        columns.category(f"j {name} before", values[before], spans.is_leaf)
        columns.category(f"j {name} after", values[after], spans.is_leaf)
    tag = spans.node_tag
    columns.category("j tags around", tag[before], tag[after], spans.tag)
    columns.category("j tags at start", tag[before], tag[spans.starts], spans.is_leaf)
    columns.category("j tags at end", tag[spans.ends - 1], tag[after], spans.is_leaf)
