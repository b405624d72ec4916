import re
from xml.sax.saxutils import escape

import pytest

from spacy_eventcoref.errors import InputError

from .reading import entities, events, ids, quoted, read, roles, triggers, write

SGM = """<DOC>
<DOCID> NEWS_1 </DOCID>
<DATETIME> 2004-03-09T10:00:00 </DATETIME>
<BODY>
<HEADLINE>
Raid on depot
</HEADLINE>
<TEXT>
<POST>
<POSTER> mira </POSTER>
<QUOTE PREVIOUSPOST="
Not counted.
">
Smith &amp; Sons said that the old São Tomé/Príncipe militia opened
fire on Monday, killing a guard. They fled.
</POST>
</TEXT>
</BODY>
</DOC>
"""


def charseq(sgm, tag, words, shift=0):
    start = re.sub(r"<[^>]*>", "", sgm).index(words) + shift
    text = escape(words.replace("&amp;", "&"))
    return (
        f'<{tag}><charseq START="{start}" END="{start + len(words) - 1}">{text}</charseq></{tag}>'
    )


def entity(sgm, name, label, *mentions):
    inner = "".join(
        f'<entity_mention ID="{name}-{n}">{charseq(sgm, "extent", extent)}'
        f"{charseq(sgm, 'head', head)}</entity_mention>"
        for n, (extent, head) in enumerate(mentions, start=1)
    )
    return f'<entity ID="{name}" TYPE="{label}">{inner}</entity>'


def trigger(sgm, name, words, shift=0, **arguments):
    inner = "".join(
        f'<event_mention_argument REFID="{filler}" ROLE="{role}"/>'
        for role, filler in arguments.items()
    )
    return (
        f'<event_mention ID="{name}">{charseq(sgm, "anchor", words, shift)}{inner}</event_mention>'
    )


def event(label, *mentions, facts='MODALITY="Asserted" POLARITY="Positive" TENSE="Past"'):
    kind, subtype = label.split(".")
    return f'<event TYPE="{kind}" SUBTYPE="{subtype}" {facts}>{"".join(mentions)}</event>'


def apf(*elements):
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
        f"<source_file><document>{''.join(elements)}</document></source_file>"
    )


MILITIA = "the old São Tomé/Príncipe militia"
APF = apf(
    entity(SGM, "E1", "ORG", (MILITIA, "militia"), ("They", "They")),
    entity(SGM, "E2", "ORG", ("Smith &amp; Sons", "Smith &amp; Sons")),
    f'<timex2><timex2_mention ID="T1">{charseq(SGM, "extent", "Monday")}</timex2_mention></timex2>',
    event(
        "Conflict.Attack",
        trigger(SGM, "V1", "Raid"),
        trigger(SGM, "V2", "opened\nfire", Attacker="E1-1", Time="T1"),
    ),
    event(
        "Life.Die",
        trigger(SGM, "V3", "killing", Agent="E1-2"),
        facts='MODALITY="Asserted" POLARITY="Negative"',
    ),
)


def read_one(folder, sgm=SGM, annotation=APF, **options):
    write(folder, {"un/timex2norm/N1.sgm": sgm, "un/timex2norm/N1.apf.xml": annotation})
    (doc,), reasons = read("ace", folder, **options)
    return doc, reasons


def test_offsets_count_everything_but_tags(tmp_path):
    doc, reasons = read_one(tmp_path)
    assert doc.text == re.sub(r"<[^>]*>", "", SGM)
    assert not reasons
    meta = doc._.eventcoref.meta
    assert (meta["id"], meta["genre"], meta["date"]) == ("N1", "un", "2004-03-09")
    assert quoted(doc, meta["headline"]) == "Raid on depot"
    assert meta["posts"][0]["author"] == "mira"


def test_slashes_accents_and_escapes_do_not_shift_a_mention(tmp_path):
    doc, _ = read_one(tmp_path)
    assert entities(doc) == [["Smith &amp; Sons"], [MILITIA, "They"], ["Monday"]]
    assert entities(read_one(tmp_path, heads=True)[0])[1] == ["militia", "They"]


def test_two_events_in_one_sentence_and_an_argument_in_the_next_are_all_kept(tmp_path):
    doc, _ = read_one(tmp_path)
    assert events(doc) == [["Raid", "opened\nfire"], ["killing"]]
    attack, death = triggers(doc)["V2"], triggers(doc)["V3"]
    assert roles(attack) == [("Attacker", MILITIA), ("Time", "Monday")]
    assert roles(death) == [("Agent", "They")]
    assert (attack.subtype, attack.realis, attack.negated) == ("Conflict.Attack", "actual", False)
    assert (death.realis, death.negated) == ("other", True)


def test_a_trigger_may_start_before_its_sentence_and_inside_a_token(tmp_path):
    across = apf(event("Life.Die", trigger(SGM, "V1", "ard. They ")))
    doc, reasons = read_one(tmp_path, annotation=across)
    assert events(doc) == [["ard. They"]]
    assert reasons == ["white space trimmed from a span", "token split for a span"]


def test_body_only_counts_what_it_leaves_out(tmp_path):
    doc, reasons = read_one(tmp_path, body_only=True)
    assert events(doc) == [["opened\nfire"], ["killing"]]
    assert reasons == ["mention before the body"]


def test_line_ends_changed_by_copying_are_undone(tmp_path):
    doc, reasons = read_one(tmp_path, SGM.replace("\n", "\r\n"))
    assert (doc.text, reasons) == (read_one(tmp_path)[0].text, [])


def test_a_small_shift_is_repaired_and_a_large_one_names_file_and_id(tmp_path):
    shifted = apf(event("Life.Die", trigger(SGM, "V9", "killing", shift=2)))
    doc, reasons = read_one(tmp_path, annotation=shifted)
    assert (events(doc), reasons) == ([["killing"]], ["offsets moved to the quoted text"])
    wrong = apf(event("Life.Die", trigger(SGM, "V9", "killing", shift=-40)))
    with pytest.raises(InputError, match=r"N1\.apf\.xml: anchor of V9 quotes 'killing'"):
        read_one(tmp_path, annotation=wrong)
    doc, reasons = read_one(tmp_path, annotation=wrong, skip_misaligned=True)
    assert (events(doc), reasons) == ([], ["offsets do not match the quoted text"])


def test_chinese_loses_its_line_wrapping(tmp_path):
    sgm = (
        "<DOC>\n<HEADLINE>\n市场 爆炸\n</HEADLINE>\n<TEXT>\n<TURN><SPEAKER>记者</SPEAKER>\n"
        "\u3000New York 的市场发生爆\n炸。</TURN>\n</TEXT></DOC>"
    )
    annotation = apf(
        entity(sgm, "E1", "GPE", ("New York", "New York")),
        event("Conflict.Attack", trigger(sgm, "V1", "爆炸"), trigger(sgm, "V2", "爆\n炸")),
    )
    doc, _ = read_one(tmp_path, sgm, annotation, lang="zh")
    assert "New York的市场发生爆炸。" in doc.text
    assert (events(doc), entities(doc)) == ([["爆炸", "爆炸"]], [["New York"]])
    meta = doc._.eventcoref.meta
    assert quoted(doc, meta["headline"]) == "市场爆炸"
    assert meta["speakers"][0]["speaker"] == "记者"


def test_one_language_and_the_last_stage_are_read(tmp_path):
    sgm = "<DOC><TEXT>\nوقع الهجوم أمس.\n</TEXT></DOC>"
    stages = {
        "data/Arabic/nw/adj/A1": (sgm, apf(event("Conflict.Attack", trigger(sgm, "V1", "هجوم")))),
        "data/English/nw/adj/N1": (SGM, apf()),
        "data/English/nw/timex2norm/N1": (SGM, APF),
    }
    for name, (source, annotation) in stages.items():
        write(tmp_path, {f"{name}.sgm": source, f"{name}.apf.xml": annotation})
    assert [events(doc) for doc in read("ace", tmp_path, lang="ar")[0]] == [[["هجوم"]]]
    assert [len(triggers(doc)) for doc in read("ace", tmp_path)[0]] == [3]


def test_five_folds_test_each_document_once(tmp_path):
    for number in range(10):
        write(tmp_path, {f"N{number}.sgm": "<DOC>Calm.</DOC>", f"N{number}.apf.xml": apf()})
    everything = ids("ace", tmp_path)
    tested = [name for fold in range(5) for name in ids("ace", tmp_path, split="test", fold=fold)]
    assert sorted(tested) == everything
    parts = [ids("ace", tmp_path, split=split, fold=4) for split in ("train", "dev", "test")]
    assert [len(part) for part in parts] == [6, 2, 2]
    assert sorted(name for part in parts for name in part) == everything


@pytest.mark.parametrize(
    "declarations",
    [
        '<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;"><!ENTITY e "&b;&b;&b;&b;">',
        '<!ENTITY e SYSTEM "N1.sgm">',
    ],
)
def test_xml_entities_are_never_expanded(tmp_path, declarations):
    xml = f"<!DOCTYPE source_file [{declarations}]><source_file><document/>&e;</source_file>"
    with pytest.raises(InputError, match=r"N1\.apf\.xml declares XML entities"):
        read_one(tmp_path, annotation=xml)


def test_broken_xml_and_a_missing_source_are_named(tmp_path):
    with pytest.raises(InputError, match=r"N1\.apf\.xml is not well-formed XML: .*line \d"):
        read_one(tmp_path, annotation=APF[:-20])
    with pytest.raises(InputError, match=r"N2\.sgm does not exist"):
        read("ace", write(tmp_path / "other", {"N2.apf.xml": APF}))
