"""Candidates and greedy decoders, against their plain definitions."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref.arrays import pair_dot
from spacy_eventcoref.doc.layers import Mention
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.doc.scores import LinkScores, MentionScores, certain_scores
from spacy_eventcoref.pipeline.greedy import choose_links, choose_mentions
from spacy_eventcoref.scorers.classic.features.nearby import NearbyArguments, NearbyPairs

VOCAB = spacy.blank("en").vocab


def each_word(doc):
    return certain_scores(doc, [Mention(f"m{i}", i, i + 1) for i in range(len(doc))])


@given(st.lists(st.sampled_from("abc"), max_size=30), *[st.integers(0, 3)] * 3)
def test_pairs_are_the_window_the_opening_and_the_matches(words, window, matches, opening):
    doc = Doc(VOCAB, words=words)
    first, second = NearbyPairs(window=window, matches=matches, opening=opening)(
        Reading(doc), each_word(doc)
    )
    expected = []
    for later, word in enumerate(words):
        same = [earlier for earlier in range(later) if words[earlier] == word]
        indexed = same[:1] + same[-matches:] if matches else []
        expected += [
            (earlier, later)
            for earlier in range(later)
            if later - earlier <= window or earlier < opening or earlier in indexed
        ]
    assert list(zip(first.tolist(), second.tolist(), strict=True)) == expected


def test_arguments_come_from_neighbouring_sentences():
    doc = Doc(VOCAB, words=list("abcdefgh"), sent_starts=[True, False] * 4)
    trigger = certain_scores(doc, [Mention("t", 2, 3)])
    assert NearbyArguments()(Reading(doc), trigger, each_word(doc))[1].tolist() == [
        0,
        1,
        2,
        3,
        4,
        5,
    ]
    assert NearbyArguments(sentences=0)(Reading(doc), trigger, each_word(doc))[1].tolist() == [2, 3]


def test_dot_products_of_a_long_text_equal_the_plain_ones():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(700, 4)).astype(np.float32)
    first, second = random.integers(0, 700, (2, 9000))
    expected = (vectors[first] * vectors[second]).sum(axis=1)
    assert pair_dot(vectors, first, second) == pytest.approx(expected, abs=1e-4)


@given(st.integers(0, 999), st.integers(0, 8), st.sampled_from(["best", "closest"]), st.booleans())
def test_each_mention_takes_its_best_or_closest_antecedent(seed, size, strategy, same_label):
    random = np.random.default_rng(seed)
    second, first = np.tril_indices(size, -1)
    probabilities = random.random(len(first))
    mentions = [Mention(str(i), i, i + 1, random.choice(["A", "B"])) for i in range(size)]
    scores = LinkScores(
        [m.id for m in mentions], first, second, probabilities, 0.5, strategy, same_label
    )
    kept = [mention for mention in mentions if random.random() < 0.8]
    chain_of = {}
    for later in kept:
        offers = [
            (p if strategy == "best" else a, mentions[a].id)
            for a, b, p in zip(first, second, probabilities, strict=True)
            if b == later.start and p > 0.5 and mentions[a] in kept
            if mentions[a].label == later.label or not same_label
        ]
        chain_of[later.id] = chain_of[max(offers)[1]] if offers else []
        chain_of[later.id].append(later.id)
    expected = {tuple(chain) for chain in chain_of.values() if len(chain) > 1}
    assert set(map(tuple, choose_links(scores, kept)[0])) == expected


def test_the_likelier_of_two_overlapping_triggers_wins_but_a_span_may_have_two_subtypes():
    probabilities = np.array([[0.4, 0.6, 0], [0.1, 0.9, 0], [0.3, 0, 0.7], [0.8, 0.2, 0]])
    starts, ends = np.array([0, 1, 1, 5]), np.array([2, 3, 3, 6])
    scores = MentionScores(list("abcd"), starts, ends, starts, ["Die", "Attack"], probabilities)
    assert [(m.id, m.label) for m in choose_mentions(scores, nested=False)] == [
        ("b", "Die"),
        ("c", "Attack"),
    ]
    assert [m.id for m in choose_mentions(scores, nested=True)] == ["a", "b", "c"]
