"""What the heads are told of Chinese, which has no inflection, capitals or need of a subject."""

from collections.abc import Callable
from typing import Final

import numpy as np
from spacy.tokens import Doc

from ...arrays import Hashes, Ints
from ...doc.scores import MentionScores
from ...doc.tokens import TokenTable, is_among, string_ids
from ..classic.features.columns import Columns, bucket, hash_strings

_ENGLISH_RELATIONS: Final = {
    "compound": ("compound:nn", "name"),
    "poss": ("nmod:assmod", "nmod:poss"),
    "amod": ("amod:ordmod",),
    "aux": ("aux:asp", "aux:ba", "aux:modal", "aux:prtmod"),
    "nsubj": ("nsubj:xsubj",),
}
_CLAUSE_ENDS: Final = ("，", "；", "：", "。", "！", "？")
_OPENERS: Final = {"）": "（", "”": "“", "’": "‘", "》": "《", "】": "【", "]": "["}


def in_english_terms(relations: Hashes) -> Hashes:
    """The dependency labels by which the shared features know these relations."""
    for english, own in _ENGLISH_RELATIONS.items():
        relations = np.where(is_among(relations, *own), string_ids(english)[0], relations)
    return relations


def balanced(doc: Doc, start: int, anchor: int, end: int) -> tuple[int, int]:
    """A phrase with half a pair of brackets, as 本日（27日, takes the other half or loses it."""
    opened: list[int] = []
    for token in doc[start:end]:
        if token.text in _OPENERS.values():
            opened.append(token.i)
        elif opened and _OPENERS.get(token.text) == doc[opened[-1]].text:
            opened.pop()
        elif token.text in _OPENERS:
            start, end = (token.i + 1, end) if token.i < anchor else (start, min(end, token.i))
    for place in reversed([place for place in opened if start <= place < end]):
        if end < len(doc) and _OPENERS.get(doc[end].text) == doc[place].text:
            end += 1
        else:
            start, end = (max(start, place + 1), end) if place < anchor else (start, place)
    return start, end


def role_features(
    table: TokenTable, entities: MentionScores, triggers: Ints, words: Ints
) -> Hashes:
    """A clause without a subject takes an earlier one's, so these place a filler by clauses."""
    ends_clause = is_among(table.lower, *_CLAUSE_ENDS)
    clause = np.cumsum(ends_clause)
    starts = np.arange(table.size)
    starts[entities.heads] = entities.starts
    before = table.neighbour(starts[words], -1)
    opens = np.where(before < 0, 2, ends_clause[before])
    subjects = np.cumsum(is_among(table.dep, "nsubj", "nsubjpass"))
    rivals: Ints = (subjects[triggers] - subjects[words]).clip(-1, 3)
    clauses = (clause[triggers] - clause[words]).clip(-3, 6)
    is_passive = np.cumsum(is_among(table.lower, "被", "遭"))
    passive_between = is_passive[triggers] > is_passive[words]
    columns = Columns(len(words))
    columns.category("clauses", clauses, opens, table.dep[words])
    columns.category("subjects between", rivals, clauses.clip(max=2), table.dep[words])
    columns.category("word before", table.lower[before], clauses == 0, words < triggers)
    columns.category("word after", table.lower[table.neighbour(words, 1)], words < triggers)
    columns.category("passive between", passive_between, clauses.clip(0, 2), rivals)
    return columns.rows().sparse


def link_features(table: TokenTable, mentions: MentionScores, first: Ints, second: Ints) -> Hashes:
    """A short form keeps some of the characters: 北大 of 北京大学, 王某 of 王海, 死 of 死亡."""
    doc = table.doc
    texts = [doc[start:end].text for start, end in zip(mentions.starts, mentions.ends, strict=True)]
    pairs = [(texts[one], texts[other]) for one, other in zip(first, second, strict=True)]

    def compared(compare: Callable[[str, str], int]) -> Ints:
        return np.array([compare(*pair) for pair in pairs], dtype=np.int64)

    likeness, shared = compared(_likeness), compared(lambda a, b: len({*a} & {*b}))
    sizes = np.array([len({*text}) for text in texts], dtype=np.int64)
    opener, last = (hash_strings(text[place] for text in texts) for place in (0, -1))
    same_ends = opener[first] == opener[second], last[first] == last[second]
    columns = Columns(len(first))
    columns.category("likeness", likeness, bucket(sizes[first]), bucket(sizes[second]))
    columns.category("likeness ends", likeness, *same_ends)
    columns.category("shared", 4 * shared // sizes[first], 4 * shared // sizes[second], *same_ends)
    columns.category("later opener character", opener[second], same_ends[1])
    return columns.rows().sparse


def _likeness(earlier: str, later: str) -> int:
    """0 for none, 1 for the same, then for each order: inside the other, or spread over it."""
    if earlier == later:
        return 1
    for rank, (short, long) in enumerate(((later, earlier), (earlier, later)), start=1):
        if short[0] in long:
            remaining = iter(long)
            if all(character in remaining for character in short):
                return 2 * rank + (short in long)
    return 0
