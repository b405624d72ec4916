import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.formats.layout import detokenize


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("`` We do n't know , '' Li 's aide said .", "\"We don't know,\" Li's aide said."),
        ("It ' s a six - year deal ( $ 1 , 500 ) .", "It's a six-year deal ($1,500)."),
        ("A well-known cook - a ' star ' - left .", "A well-known cook - a 'star' - left."),
        ('He said " no " on May 2 , 2009 .', 'He said "no" on May 2, 2009.'),
        ("Port shut | Ships wait . | Crews rest .", "Port shut\n\nShips wait. Crews rest."),
    ],
)
def test_words_read_like_text(words, text):
    assert detokenize([sentence.split() for sentence in words.split("|")]).text == text


@given(st.lists(st.lists(st.sampled_from(["", "a", "s", "7", ".", ",", '"', "-", "(", "x y"]))))
def test_every_word_stands_at_its_range(sentences):
    layout = detokenize(sentences)
    words = [word for sentence in sentences for word in sentence]
    assert [layout.text[start:end] for start, end in layout.words] == words
