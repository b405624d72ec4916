import pytest

from spacy_eventcoref.errors import InputError

from .reading import entities, events, ids, read, roles, triggers, write

TEXT = "Lena fired Raj and Bo.\nShe never laid them off."
ANN = """T1\tPerson 0 4\tLena
T2\tPerson 11 14\tRaj
T3\tPerson 19 21\tBo
T4\tPerson 23 26\tShe
T5\tDismiss 5 10\tfired
T6\tDismiss 33 37;43 46\tlaid off
E1\tDismiss:T5 Agent:T1 Person:T2 Person2:T3
E2\tDismiss:T6 Arg1:T4 Cause:E1
A1\tRealis E1 Actual
A2\tNegation E2
R1\tCoreference Arg1:E2 Arg2:T5
R2\tEmploys Arg1:T1 Arg2:T2
*\tEquiv T1 T4
#1\tAnnotatorNotes T1\tthe manager
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_events_chains_and_attributes(tmp_path, line_end):
    files = {"a.TXT": TEXT.replace("\n", line_end), "a.ANN": ANN.replace("\n", line_end)}
    (doc,), reasons = read("brat", write(tmp_path, files))
    assert events(doc) == [["fired", "laid them off"]]
    assert entities(doc) == [["Lena", "She"], ["Raj"], ["Bo"]]
    first, second = triggers(doc).values()
    assert roles(first) == [("Agent", "Lena"), ("Person", "Raj"), ("Person", "Bo")]
    assert roles(second) == [("Cause", "fired"), ("Arg1", "She")]
    assert (first.realis, second.negated, len(second.parts)) == ("actual", True, 2)
    assert reasons == ["relation other than coreference"]


def test_layers_hold_for_the_corpus_and_folders_name_the_splits(tmp_path):
    write(
        tmp_path, {"train/a.txt": TEXT, "train/a.ann": ANN, "dev/a.txt": "Calm.", "dev/a.ann": ""}
    )
    (doc,), _ = read("brat", tmp_path, split="dev")
    assert len(doc._.eventcoref.meta["layers"]) == 5
    with pytest.warns(UserWarning, match=r"without \.ann.*b\.txt"):
        assert ids("brat", write(tmp_path, {"b.txt": "New."})) == ["dev/a", "train/a"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tPerson 0\tLena", "line 15 is no brat annotation"),
        ("T1\tPerson 0 4\tLena", "T1 occurs twice"),
        ("E9\tDismiss:T77", "line 15 refers to T77"),
        ("T9\tPerson 40 44\tLena", "T9 quotes 'Lena'"),
        ("A9\tRealis E2 Perhaps", "realis is 'perhaps'"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=rf"a\.ann.*{message}"):
        read("brat", write(tmp_path, {"a.txt": TEXT, "a.ann": ANN + line}))
