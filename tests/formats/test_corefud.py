import pytest

from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.errors import InputError

from .reading import entities, read, write


def conllu(*rows, fields="eid-etype-head-other"):
    """Each row is 'id form parent misc'; an empty one ends the sentence."""
    lines = ["# newdoc id = d1", f"# global.Entity = {fields}"]
    for row in rows:
        node, form, parent, misc = row.split() or [""] * 4
        lines.append(row and "\t".join([node, form, "_", "X", "_", "_", parent, "_", "_", misc]))
    return "\n".join(lines)


def read_one(folder, *rows, **options):
    (doc,), reasons = read("corefud", write(folder, {"a.conllu": conllu(*rows, **options)}))
    return doc, reasons


def test_fields_are_read_as_declared_and_heads_come_from_the_tree(tmp_path):
    doc, _ = read_one(
        tmp_path,
        "1-2 Ida's _ _",
        "1 Ida 3 Entity=(1-new-object(2-new-person)",
        "2 's 1 _",
        "3 boat 0 _",
        "4 there 3 Entity=1)|SpaceAfter=No|Bridge=2<1",
        "5 . 3 _",
        fields="GRP-infstat-etype",
    )
    assert doc.text == "Ida's boat there."
    found = [(m.label, doc[m.head].text) for m in Groups(doc).mentions("entity_mentions")]
    assert found == [("object", "boat"), ("person", "Ida")]
    assert not doc.has_annotation("DEP")


def test_the_parts_of_a_discontinuous_mention_are_one_mention(tmp_path):
    doc, reasons = read_one(
        tmp_path,
        "1 men 0 Entity=(e1[1/2]-person-2)",
        "2 came 0 _",
        "3 armed 0 Entity=(e1[2/2]-person-2)",
        "4 stray 0 Entity=(e2[2/2]-x-1)",
        "5 lone 0 Entity=(e3[1/2]-x-1)",
    )
    first, *others = Groups(doc).mentions("entity_mentions")
    assert (first.parts, first.head, len(others)) == (((0, 1), (2, 3)), 2, 2)
    assert reasons == ["stray part made a mention", "mention kept without a missing part"]


def test_a_mention_may_close_in_the_next_sentence(tmp_path):
    doc, _ = read_one(tmp_path, "1 Dr. 0 Entity=(e1--2", "", "1 Wu 0 Entity=e1)")
    assert (entities(doc), len(list(doc.sents))) == ([["Dr. Wu"]], 2)


def test_empty_nodes_count_for_the_head_but_are_no_words(tmp_path):
    doc, reasons = read_one(
        tmp_path,
        "0.1 PRO _ Entity=(e1-person-1)",
        "1 the 2 Entity=(e1-person-3",
        "1.1 sang _ _",
        "2 tenor 0 Entity=e1)",
    )
    (mention,) = Groups(doc).mentions("entity_mentions")
    assert (doc.text, mention.parts, mention.head) == ("the tenor", (), 1)
    assert reasons == ["mention of empty nodes only"]


def test_two_mentions_of_one_span_stay_in_their_own_entities(tmp_path):
    doc, _ = read_one(
        tmp_path, "1 Oslo 0 Entity=(e1-place-1)(e2-org-1)", "2 it 1 Entity=(e2-org-1)"
    )
    assert entities(doc) == [["Oslo"], ["Oslo", "it"]]


@pytest.mark.parametrize(
    ("misc", "message"), [("Entity=(e1-x-1", "never closes"), ("Entity=e1)", "none is open")]
)
def test_unbalanced_mentions_name_their_line(tmp_path, misc, message):
    with pytest.raises(InputError, match=rf"a\.conllu, line 3: .*{message}"):
        read_one(tmp_path, f"1 word 0 {misc}")


def test_the_files_of_the_corefud_scorer_lose_no_mention_unreported(shared):
    paths = [p for p in (shared / "scoring/corefud-files").glob("*/**/*") if p.is_file()]
    assert len(paths) > 100
    for path in paths:
        docs, reasons = read("corefud", path)
        cells = [row.partition("Entity=")[2] for row in path.read_text("utf-8").split("\n")]
        keys = [opening.split("-")[0] for cell in cells for opening in cell.split("(")[1:]]
        expected = sum("[" not in key or "[1/" in key for key in keys)
        found = sum(len(doc.spans["entity_mentions"]) for doc in docs)
        assert found + reasons.count("mention of empty nodes only") == expected, path
