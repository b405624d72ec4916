from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats.conll_syntax import parse_conll
from spacy_eventcoref.formats.tbf_syntax import parse_tbf

CONLL = """\
#begin document (news/a (b)); part 002
# a comment
a  0  0  甲\u3000乙  (1|(1)
a  0  1  (7)  1)

#\t(2)
#end document
"""
TBF = """\
#BeginOfDocument d1
run\td1\tE1\t4,8;13,16\tmade way\tMove\tActual\t0.9
run\td1\tE2\tt3,t5\ttrip\tMove\tOther
@After\tA1\tE1,E2
@Coreference\tC1\tE1, E2
#EndOfDocument
"""


def test_conll_rows_and_nested_mentions():
    (document,) = parse_conll(CONLL, "a.conll")
    assert (document.name, document.part) == ("news/a (b)", 2)
    assert [[row.line for row in rows] for rows in document.sentences] == [[3, 4], [6]]
    assert document.sentences[0][0].columns[3] == "甲\u3000乙"
    assert document.chains == [[(0, 1), (0, 2)], [(2, 3)]]


def test_tbf_spans_and_chains():
    (document,) = parse_tbf(TBF, "a.tbf")
    first, second = document.mentions
    assert first.character_ranges() == [(4, 8), (13, 16)]
    assert (second.character_ranges(), second.token_ids()) == (None, ["t3", "t5"])
    assert document.chains == [["E1", "E2"]]


@given(st.data(), st.sampled_from([(parse_conll, CONLL), (parse_tbf, TBF)]))
def test_a_damaged_file_parses_or_names_a_line(data, sample):
    parse, text = sample
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    try:
        documents = parse(text[:start] + data.draw(st.text("()|#@\t\n 1")) + text[end:], "file")
    except InputError as error:
        assert str(error).split(":")[1].isdecimal()
    else:
        assert len(documents) <= 1
