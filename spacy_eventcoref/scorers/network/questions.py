"""What each head is asked. The features are those of the classic scorer, and a few more."""

from copy import copy
from dataclasses import replace
from typing import Final, cast

import numpy as np

from ...arrays import Bools, Ints, ranges
from ...doc.layers import MENTIONS_OF, ChainLayer, MentionLayer
from ...doc.lexicon import GENDERED
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ...doc.tokens import TokenTable, is_among
from ..classic.features.columns import Columns, bucket
from ..classic.features.entity_pairs import EntityPairFeatures
from ..classic.features.event_pairs import EventPairFeatures
from ..classic.features.nearby import NearbyPairs, WordCandidates
from ..classic.features.roles import RoleFeatures
from ..classic.features.words import (
    ModalityFeatures,
    WordFeatures,
    boundary_candidates,
    boundary_features,
)
from ..classic.learners.rows import Rows, one_hot
from ..classic.modality import MODALITIES
from ..classic.parts import Spans
from . import chinese
from .head import Question
from .words import ParsedTable

EVENT_ROLES: Final = ("Cause", "Crime")
"""The roles that a trigger can fill."""

_REACH: Final[dict[MentionLayer, int]] = {"entity_mentions": 4, "event_triggers": 2}
_CHINESE_REACH: Final[dict[MentionLayer, int]] = {"entity_mentions": 14, "event_triggers": 2}
"""Its phrases grow to the left only, and their parse is often wrong."""
_FILLERS_A_SIDE = 18

candidate_words = WordCandidates(skip=[])
antecedents = NearbyPairs(window=40)


def with_table(reading: Reading, table: ParsedTable) -> Reading:
    """The reading that the functions below take."""
    reading = copy(reading)
    reading.tokens = table
    return reading


def ask_labels(reading: Reading, words: Ints, label_count: int) -> Question:
    """Whether each word anchors a mention, and of which label."""
    rows = WordFeatures(static_vectors=False)(reading, Spans(words, words + 1, words))
    return about_words(rows, np.ones((len(words), 1 + label_count), dtype=bool))


def ask_modality(reading: Reading, heads: Ints) -> Question:
    rows = ModalityFeatures()(reading, Spans(heads, heads + 1, heads))
    return about_words(rows, np.ones((len(heads), len(MODALITIES)), dtype=bool))


def ask_bounds(reading: Reading, layer: MentionLayer, anchors: Ints) -> tuple[Question, Ints]:
    """For each anchor, its phrase's first word and then its last. Also gives each option's word."""
    table = cast(ParsedTable, reading.tokens)
    # The conjunction anchors "A and B", whose words hang under A.
    is_conjunction = is_among(table.dep, "cc")[anchors] & (table.head[anchors] >= 0)
    roots = np.where(is_conjunction, table.head[anchors], anchors)
    reach = (_CHINESE_REACH if table.is_chinese else _REACH)[layer]
    groups, words = boundary_candidates(table, roots, reach)
    if table.is_chinese:
        # Only a conjunction has the end of its phrase far ahead.
        is_near = (words <= anchors[groups // 2] + 1) | is_conjunction[groups // 2]
        groups, words = groups[is_near], words[is_near]
    rows = boundary_features(table, roots, groups, words)
    rows.pointers[:, 0] = anchors[groups // 2]
    options = _options(groups, words, 2 * len(anchors))
    return about_words(rows, options >= 0, ranks=True), options


def ask_roles(
    reading: Reading, triggers: MentionScores, roles: list[str], subtype_roles: dict[str, list[str]]
) -> tuple[Question, Ints, Ints]:
    """The role of each nearby word. Also gives each choice's trigger row and word."""
    takes = [subtype_roles.get(label, roles) for label in triggers.best_labels()]
    offered = np.array([[True, *(role in own for role in roles)] for own in takes], dtype=bool)
    offered = offered.reshape(len(triggers), 1 + len(roles))
    takes_events = np.asarray(offered[:, 1:][:, np.isin(roles, EVENT_ROLES)].any(axis=1))
    fillers, trigger_rows, filler_rows = _fillers(reading, triggers, takes_events)
    rows = RoleFeatures()(reading, triggers, fillers, trigger_rows, filler_rows)
    table, words = cast(ParsedTable, reading.tokens), fillers.heads[filler_rows]
    if table.is_chinese:
        more = chinese.role_features(table, reading.entities, triggers.heads[trigger_rows], words)
        rows = replace(rows, sparse=np.hstack([rows.sparse, more]))
    return about_words(rows, offered[trigger_rows]), trigger_rows, words


def ask_links(
    reading: Reading, layer: ChainLayer, first: Ints, second: Ints
) -> tuple[Question, Ints]:
    """The antecedent of each mention in `second`. Also gives each option's mention."""
    mentions, table = reading.mentions(MENTIONS_OF[layer]), cast(ParsedTable, reading.tokens)
    if layer == "entity_coref":
        rows = EntityPairFeatures()(reading, mentions, first, second)
        more = _agreement(table, mentions, first, second)
        sparse, dense = np.hstack([rows.sparse, more.sparse]), np.hstack([rows.dense, more.dense])
        rows = replace(rows, sparse=sparse, dense=dense)
        items = np.column_stack([mentions.heads, mentions.starts, mentions.ends - 1])
    else:
        rows, items = EventPairFeatures()(reading, mentions, first, second), mentions.heads[:, None]
    if table.is_chinese:
        alike = chinese.link_features(table, mentions, first, second)
        rows = replace(rows, sparse=np.hstack([rows.sparse, alike]))
    anaphors, groups = np.unique(second, return_inverse=True)
    options = _options(groups, first, len(anaphors))
    used, pointers = np.unique(np.column_stack([first, second]), return_inverse=True)
    pointers = pointers.reshape(len(first), 2)
    offered = (options >= 0) | (np.arange(options.shape[1]) == 0)
    return Question(items[used], pointers, rows.sparse, rows.dense, offered, True), options


def about_words(rows: Rows, offered: Bools, *, ranks: bool = False) -> Question:
    words, pointers = np.unique(rows.pointers, return_inverse=True)
    pointers = pointers.reshape(rows.pointers.shape)
    return Question(words[:, None], pointers, rows.sparse, rows.dense, offered, ranks)


def _options(groups: Ints, values: Ints, count: int) -> Ints:
    """Each group's values in a row, after a place for "none" and padded with -1."""
    ranks = np.arange(len(groups)) - np.searchsorted(groups, groups)
    options = np.full((count, 2 + ranks.max(initial=0)), -1)
    options[groups, 1 + ranks] = values
    return options


def _fillers(
    reading: Reading, triggers: MentionScores, takes_events: Bools
) -> tuple[MentionScores, Ints, Ints]:
    """Any nominal word of the trigger's sentence, and the mentions of the two beside it."""
    table = reading.tokens
    kinds = entity_kinds(reading)
    is_nominal = nominal_words(table)
    is_event = np.isin(np.arange(table.size + 1), triggers.heads)
    words = np.flatnonzero((kinds > 0) | is_nominal | is_event)
    middle, own = np.searchsorted(words, triggers.heads), table.sentence[triggers.heads]
    low = np.searchsorted(table.sentence[words], own - 1)
    high = np.searchsorted(table.sentence[words], own + 1, side="right")
    trigger_rows, rows = ranges(
        np.maximum(low, middle - _FILLERS_A_SIDE), np.minimum(high, middle + _FILLERS_A_SIDE + 1)
    )
    word = words[rows]
    wanted = (kinds[word] > 0) | (is_event[word] & takes_events[trigger_rows])
    wanted |= is_nominal[word] & (table.sentence[word] == own[trigger_rows])
    return as_fillers(reading, words), trigger_rows[wanted], rows[wanted]


def nominal_words(table: TokenTable) -> Bools:
    is_nominal = is_among(table.pos, "NOUN", "PROPN", "PRON", "NUM")
    is_nominal &= ~(is_among(table.dep, "compound") & is_among(table.pos, "PROPN", "NUM"))
    if table.doc.lang_ == "zh":
        is_nominal &= ~is_among(table.dep, "compound", "compound:nn", "mark:clf")
    return is_nominal & ~is_among(table.dep, "nummod")


def entity_kinds(reading: Reading) -> Ints:
    """For each token, the label's column of the entity mention that it heads, or 0."""
    kinds = np.zeros(reading.tokens.size + 1, dtype=np.int64)
    kinds[reading.entities.heads] = reading.entities.best_columns()
    return kinds


def as_fillers(reading: Reading, words: Ints) -> MentionScores:
    labels = ["", *reading.entities.labels]
    shares = one_hot(1 + entity_kinds(reading)[words], 1 + len(labels)).astype(np.float32)
    return MentionScores([""] * len(words), words, words + 1, words, labels, shares)


def _agreement(table: ParsedTable, mentions: MentionScores, first: Ints, second: Ints) -> Rows:
    """Speakers, gender and given names."""
    heads, speech = mentions.heads, table.speech
    form = np.where(is_among(table.pos[heads], "PRON"), table.lower[heads], table.pos[heads])
    speaker, quotation, turn = speech.speaker[heads], speech.quotation[heads], speech.turn[heads]
    named_like, spoken_by = table.lower[heads], table.lower[speaker]
    before = table.neighbour(heads, -1)
    titles = np.column_stack([heads, before, table.neighbour(heads, -2)])
    titles = np.where(titles >= mentions.starts[:, None], titles, -1)
    gender = sum(
        number * is_among(table.lower, *words)[titles].any(axis=1)
        for number, words in enumerate(GENDERED, start=1)
    )
    given_name = np.where(is_among(table.pos[titles[:, 1]], "PROPN"), table.lower[before], 0)
    same_head = named_like[first] == named_like[second]
    same_speaker = spoken_by[first] == spoken_by[second]
    is_speaker = (heads[first] == speaker[second]) + 2 * (heads[second] == speaker[first])
    like_speaker = (named_like[first] == spoken_by[second]) + 2 * (
        named_like[second] == spoken_by[first]
    )
    quoted = (quotation[first] > 0) + 2 * (quotation[second] > 0)
    quotations = np.where(quoted == 3, quotation[second] - quotation[first], -1).clip(max=3)
    turns = np.where(turn[second] > 0, turn[second] - turn[first], -1).clip(max=3)
    gender = np.asarray(gender)
    columns = Columns(len(first))
    columns.category("earlier speaks", is_speaker, like_speaker, quoted, form[second])
    columns.category("later speaks", is_speaker, like_speaker, quoted, form[first])
    columns.category("quotations", quotations, same_speaker, same_head, form[second])
    columns.category("turns", turns, same_speaker, like_speaker, form[first], form[second])
    columns.category("genders", gender[first], gender[second], same_head)
    columns.category(
        "given names",
        given_name[first] > 0,
        given_name[second] > 0,
        given_name[first] == given_name[second],
        same_head,
    )
    columns.category("words between", bucket(np.abs(heads[second] - heads[first])), form[second])
    columns.number(is_speaker > 0, like_speaker > 0, gender[first] * gender[second] == 2)
    return columns.rows()
