"""Rich ERE, KBP event hoppers and TBF."""

import pytest

from spacy_eventcoref.errors import EventCorefError, InputError
from spacy_eventcoref.formats.tbf import write_tbf

from .reading import entities, events, ids, quoted, read, roles, triggers, write

SOURCE = """<doc id="f1">
<headline>Arrest at the docks</headline>
<post author="olu" datetime="2013-05-02T08:00:00" id="p1">
<quote orig_author="kim">They <quote>jailed</quote> him?</quote>
I hear R&D's chief was detained & killed for $90. <img src="x.png"/>
</post>
</doc>"""


def span(words):
    return f'offset="{SOURCE.index(words)}" length="{len(words)}"'


def mention(name, words, label="justice.arrestjail", inner=""):
    kind, subtype = label.split(".")
    return (
        f'<event_mention id="{name}" type="{kind}" subtype="{subtype}" realis="actual">'
        f"<trigger {span(words)}>{words}</trigger>{inner}</event_mention>"
    )


def hoppers(*chains):
    return f"<hoppers>{''.join(f'<hopper>{chain}</hopper>' for chain in chains)}</hoppers>"


ARGUMENTS = '<em_arg role="person" entity_mention_id="m1"/><em_arg role="money" filler_id="f1"/>'
HOPPERS = hoppers(
    mention("em1", "Arrest")
    + mention("em2", "detained", inner=ARGUMENTS)
    + mention("em3", "jailed"),
    mention("em4", "killed", "life.die"),
    mention("em5", "killed", "conflict.attack"),
)
CHIEF = "R&D's chief"
ERE = f"""<deft_ere doc_id="f1-kbp"><entities>
<entity type="PER"><entity_mention id="m1" {span(CHIEF)}>
<mention_text>R&amp;D's chief</mention_text><nom_head {span("chief")}>chief</nom_head>
</entity_mention></entity>
<entity type="PER">
<entity_mention id="m2" {span("olu")}><mention_text>olu</mention_text></entity_mention>
<entity_mention id="m3" {span("I")}><mention_text>I</mention_text></entity_mention></entity>
</entities><fillers><filler id="f1" type="money" {span("$90")}>$90</filler></fillers>
{HOPPERS}</deft_ere>"""


@pytest.mark.parametrize("suffix", [".txt", ".xml", ".mpdf.xml", ".cmp.txt", ".mp.txt"])
def test_rich_ere_keeps_raw_offsets_whatever_the_suffix_of_the_source(tmp_path, suffix):
    write(tmp_path, {f"source/f1{suffix}": SOURCE, "ere/f1-kbp.rich_ere.xml": ERE})
    (doc,), reasons = read("ere", tmp_path)
    assert (len(doc.text), reasons) == (len(SOURCE), [])
    assert "<" not in doc.text
    assert events(doc) == [["Arrest", "jailed", "detained"], ["killed"], ["killed"]]
    assert entities(doc) == [["olu", "I"], [CHIEF], ["$90"]]
    arrest = triggers(doc)["em2"]
    assert (arrest.subtype, arrest.trigger.start_char) == (
        "Justice.Arrest-Jail",
        SOURCE.index("detained"),
    )
    assert roles(arrest) == [("Person", CHIEF), ("Money", "$90")]
    meta = doc._.eventcoref.meta
    assert quoted(doc, meta["headline"]) == "Arrest at the docks"
    assert (meta["genre"], meta["date"], meta["posts"][0]["author"]) == (
        "forum",
        "2013-05-02",
        "olu",
    )


def test_skipped_quotations_are_unannotated_and_their_gold_is_counted(tmp_path):
    write(tmp_path, {"f1.txt": SOURCE, "f1.rich_ere.xml": ERE})
    (doc,), reasons = read("ere", tmp_path, skip_quotes=True)
    assert reasons == ["mention inside a skipped quotation"]
    annotated = "".join(quoted(doc, stretch) for stretch in doc._.eventcoref.meta["sentences"])
    assert "detained" in annotated
    assert "him?" not in annotated


def test_hoppers_give_two_layers_and_outrank_nuggets(tmp_path):
    nuggets = f"<nuggets>{mention('em1', 'Arrest')}</nuggets>"
    write(tmp_path, {"f1.txt": SOURCE, "f1.event_nuggets.xml": nuggets})
    assert read("kbp", tmp_path)[0][0]._.eventcoref.meta["layers"] == ["event_triggers"]
    (doc,), _ = read("kbp", write(tmp_path, {"f1.event_hoppers.xml": HOPPERS}))
    assert doc._.eventcoref.meta["layers"] == ["event_triggers", "event_coref"]
    assert len(triggers(doc)) == 5


def test_files_for_one_source_are_joined_and_the_fitting_source_is_chosen(tmp_path):
    files = {
        "a/f1.cmp.txt": "Another version. " * 9 + SOURCE,
        "b/f1.mpdf.xml": SOURCE,
        "f1_0-50.rich_ere.xml": hoppers(mention("em1", "Arrest")),
        "f1_51-200.rich_ere.xml": hoppers(mention("em1", "detained")),
    }
    (doc,), reasons = read("ere", write(tmp_path, files))
    assert (events(doc), reasons) == ([["Arrest"], ["detained"]], [])


def test_dev_documents_are_drawn_from_the_training_release(tmp_path):
    for number in range(5):
        write(tmp_path, {f"d{number}.txt": "Calm.", f"d{number}.event_hoppers.xml": hoppers()})
    train, dev = (ids("kbp", tmp_path, split=split, dev_documents=2) for split in ("train", "dev"))
    assert (len(dev), sorted(train + dev)) == (2, ids("kbp", tmp_path))
    with pytest.raises(EventCorefError, match="without --split"):
        read("kbp", tmp_path, split="test")


TEXT = "Ana made her way home on a long trip."
TBF = """#BeginOfDocument d1
run\td1\tE1\t{}\tway made\tMovement_Transport-Person\tActual\t0.9
run\td1\tE2\t{}\tlong trip\tmovement_transportperson\tOther
@Coreference\tC1\tE1,E2
#EndOfDocument
"""


def table(prefix, included):
    words = [(word, TEXT.index(f"{word}")) for word in ("made", "her", "way", "long", "trip")]
    rows = [f"{prefix}{n}\t{w}\t{i}\t{i + len(w) - included} " for n, (w, i) in enumerate(words)]
    return "\n".join(["token_id\ttoken_str\ttkn_begin\ttkn_end", *rows])


def check_trip(doc):
    first, second = triggers(doc).values()
    assert [[part.text for part in m.parts] for m in (first, second)] == [
        ["made", "way"],
        ["long trip"],
    ]
    assert (first.subtype, second.subtype) == ("Movement.Transport-Person",) * 2
    assert (first.realis, second.realis, len(events(doc))) == ("actual", "other", 1)


def test_tbf_with_character_offsets(tmp_path):
    write(tmp_path, {"key/gold.tbf": TBF.format("4,8;13,16", "27,36"), "source/d1.txt": TEXT})
    with pytest.raises(InputError, match=r"no source text for document 'd1'.*--texts"):
        read("tbf", tmp_path / "key/gold.tbf")
    (doc,), _ = read("tbf", tmp_path / "key/gold.tbf", texts=tmp_path / "source")
    check_trip(doc)
    assert "\tE1\t4,8;13,16\tmade way\tMovement_Transport-Person\tActual\n" in write_tbf(doc)


@pytest.mark.parametrize(
    ("name", "prefix", "included"), [("d1.tab", "t", 1), ("d1.txt.tab", "", 0)]
)
def test_tbf_with_token_offsets(tmp_path, name, prefix, included):
    key = TBF.format(f"{prefix}0,{prefix}2", f"{prefix}3,{prefix}4")
    write(tmp_path, {"gold.tbf": key, "d1.txt": TEXT, name: table(prefix, included)})
    check_trip(read("tbf", tmp_path, token_offsets=True)[0][0])
    with pytest.raises(InputError, match=r"gold\.tbf.*E1"):
        read("tbf", tmp_path)


def test_many_mentions_of_one_span_are_read_without_enumerating_alignments(tmp_path):
    lines = [f"run\td1\tE{n}\t32,36\ttrip\tType{n % 2}\tActual" for n in range(200)]
    key = "\n".join(["#BeginOfDocument d1", *lines, "#EndOfDocument"])
    (doc,), _ = read("tbf", write(tmp_path, {"gold.tbf": key, "d1.txt": TEXT}))
    assert events(doc) == [["trip"]] * 200
