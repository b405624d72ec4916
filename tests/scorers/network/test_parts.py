"""The parts of the network that need no weights."""

from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from spacy_eventcoref.scorers.network import marginals
from spacy_eventcoref.scorers.network.pieces import Splitter
from spacy_eventcoref.scorers.network.words import ParsedTable, Words
from spacy_eventcoref.training.network.calibration import fit_scaling


def random_choices(seed, size):
    """For each mention, the probability of each antecedent and, last, of none."""
    random = np.random.default_rng(seed)
    return [random.dirichlet(np.full(mention + 1, 0.5)) for mention in range(size)]


def as_pairs(choices):
    pairs = sorted(combinations(range(len(choices)), 2), key=lambda pair: pair[::-1])
    first, second = np.array(pairs).T
    return first, second, np.array([choices[later][earlier] for earlier, later in pairs])


@given(st.integers(0, 1000), st.integers(2, 5))
def test_pair_probabilities_are_sums_over_all_choices_of_antecedents(seed, size):
    choices = random_choices(seed, size)
    first, second, chosen = as_pairs(choices)
    expected = np.zeros(len(first))
    for antecedents in product(*(range(mention + 1) for mention in range(size))):
        root = list(range(size))
        for mention, antecedent in enumerate(antecedents):
            root[mention] = root[antecedent]
        weight = prod(own[antecedent] for own, antecedent in zip(choices, antecedents, strict=True))
        expected += weight * (np.array(root)[first] == np.array(root)[second])
    found = marginals.coreference_probabilities(first, second, chosen)
    assert found == pytest.approx(expected, abs=1e-5)


def test_stretches_of_a_long_text_carry_their_pairs_over(monkeypatch):
    pairs = as_pairs(random_choices(0, 20))
    whole = marginals.coreference_probabilities(*pairs)
    monkeypatch.setattr(marginals, "_MENTIONS_AT_ONCE", 3)
    assert marginals.coreference_probabilities(*pairs) == pytest.approx(whole, abs=1e-5)


@pytest.fixture(scope="module")
def splitter():
    pieces = ["[CLS]", "[SEP]", "[UNK]", "a", "##a", "."]
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(pieces[:2])
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    return Splitter(tokenizer.to_str().encode(), window=16)


WORDS = st.sampled_from(["a", "aaa", ".", "", "[SEP]", "a" * 40])


@given(st.lists(st.tuples(WORDS, st.booleans()), max_size=40))
def test_every_word_lies_in_a_window_that_fits(splitter, tokens):
    texts = [text for text, _ in tokens]
    sentences = np.cumsum([starts for _, starts in tokens], dtype=int)
    pieces = splitter(Words(texts, sentences, np.zeros((len(texts), 0))))
    assert sum(pieces.lengths) == len(pieces.ids)
    assert all(2 < length <= 18 for length in pieces.lengths)
    assert (pieces.first >= 0).tolist() == [bool(text) for text in texts]
    words = np.flatnonzero(pieces.first >= 0)
    assert pieces.tokens[pieces.first[words]].tolist() == words.tolist()
    assert (pieces.ids[pieces.tokens >= 0] > 1).all()


def test_windows_end_with_sentences(splitter):
    texts = ["a", "a", "a", "a", "."] * 7
    pieces = splitter(Words(texts, np.arange(35) // 5, np.zeros((35, 0))))
    assert sorted(pieces.lengths) == [12, 12, 17]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"I left," Moen said. Hale added: "I stayed."', ["Moen", "Hale"]),
        ('Moen was angry. "I left.\n\n"I will not return." Hale stayed.', ["Moen", "Moen"]),
        ("Ada Moen: I left.\nHale: I stayed.", ["Moen", "Hale"]),
        ("I left.", [None]),
    ],
)
def test_speakers_are_found(english, text, speakers):
    doc = english(
        text, disable=english.pipe_names[english.pipe_names.index("eventcoref_encoder") :]
    )
    found = ParsedTable(doc).speech.speaker[[token.i for token in doc if token.text == "I"]]
    assert [doc[word].text if word >= 0 else None for word in found.tolist()] == speakers


def test_calibration_undoes_a_known_distortion():
    random = np.random.default_rng(0)
    logits = random.normal(size=(4000, 3)) * 2
    drawn = (softmax(logits, axis=1).cumsum(axis=1) < random.random((4000, 1))).sum(axis=1)
    correct = drawn[:, None] == np.arange(3)
    too_sure = 2 * (logits - np.array([0, 0.5, 0.5]))
    assert fit_scaling([(too_sure, np.ones_like(correct), correct)]) == pytest.approx(
        (0.5, 0.5), abs=0.1
    )
