import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.scorers.classic.learners.rows import Vocabulary

HASHES = st.integers(0, 2**64 - 1) | st.sampled_from([0, 1, 2, 2**63, 2**64 - 1])


@given(st.sets(HASHES), st.lists(HASHES))
def test_lookup_agrees_with_a_dict(known, others):
    number = {key: position for position, key in enumerate(sorted(known))}
    vocabulary = Vocabulary(np.array(sorted(known), dtype=np.uint64))
    keys = [*others, *known]
    columns = vocabulary.columns(np.array(keys, dtype=np.uint64)[:, None])
    assert columns[:, 0].tolist() == [number.get(key, -1) for key in keys]
