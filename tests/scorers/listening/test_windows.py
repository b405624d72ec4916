import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.errors import EventCorefError

from ..conftest import POSITIONS

windows = pytest.importorskip("spacy_eventcoref.scorers.listening.windows")


@pytest.fixture(scope="module")
def nlp(encoder):
    nlp = spacy.blank("en")
    config = {
        "model": {"@architectures": "eventcoref.transformer.v1", "name": str(encoder)},
        "set_extra_annotations": {"@misc": "eventcoref.token_vectors.v1"},
    }
    nlp.add_pipe("transformer", config=config)
    nlp.initialize()
    return nlp


@given(st.lists(st.integers(0, 12), max_size=60), st.integers(1, 20), st.integers(0, 10))
def test_windows_cover_every_token_and_fit(sizes, stride, overlap):
    window = stride + overlap
    ranges = list(windows.strided_windows(np.array(sizes, dtype=int), window, stride))
    assert {token for start, end in ranges for token in range(start, end)} == set(range(len(sizes)))
    assert all(sum(sizes[start:end]) <= window or end - start == 1 for start, end in ranges)
    assert ranges == sorted(set(ranges))


def test_windows_overlap_and_the_last_is_full():
    ranges = windows.strided_windows(np.ones(22, dtype=int), 10, 8)
    assert list(ranges) == [(0, 10), (8, 18), (12, 22)]


def test_no_piece_of_a_long_text_is_cut(nlp):
    doc = nlp("The file 9f86d081884c7d659a2feaa0c55ad015 was encrypted overnight. " * 30)
    data = doc._.trf_data
    assert data.wordpieces.input_ids.shape[1] <= POSITIONS
    assert all(count >= len(t) for count, t in zip(data.align.lengths, doc, strict=True))
    assert doc.tensor.shape == (len(doc), 32)
    assert doc.tensor.any(axis=1).all()


def test_a_token_longer_than_a_window_costs_its_neighbours_nothing(nlp):
    doc = nlp(f"Before {'x' * 90} after")
    assert doc.tensor.any(axis=1).all()
    assert doc._.trf_data.align.lengths[-1] == len("after")


def test_empty_texts_among_others(nlp):
    docs = list(nlp.pipe(["", "One.", " \n", ""]))
    assert [len(doc.tensor) for doc in docs] == [0, 2, 1, 0]
    np.testing.assert_allclose(docs[1].tensor, nlp("One.").tensor, atol=1e-5)


def test_a_stride_that_skips_text_is_refused():
    with pytest.raises(EventCorefError, match="stride <= window"):
        windows.build_encoder("any", window=100, stride=101)
