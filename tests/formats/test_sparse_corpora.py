"""The corpora that mark only a part of what a text says."""

import json
import zipfile

import pytest

from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats import write_tbf

from .reading import entities, events, ids, read, roles, triggers, write

GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "one\tAda met Bea, and she sang.\tshe\t17\tAda\t0\tFALSE\tBea\t8\tTRUE\t-\n"
)
QANOM = (
    "qasrl_id,sentence,target_idx,is_verbal,answer_range,wh\n"
    's1,"Ada \'s arrest , on Monday , shook the building .",2,True,0:1~!~0:2,who\n'
    's1,"Ada \'s arrest , on Monday , shook the building .",2,True,4:6,when\n'
    's1,"Ada \'s arrest , on Monday , shook the building .",9,False,,\n'
)


def test_gap_links_the_pronoun_to_its_name(tmp_path):
    write(tmp_path, {"gap-development.tsv": GAP, "gap-test.tsv": GAP.replace("\none", "\ntwo")})
    (doc,), _ = read("gap", tmp_path, split="train")
    assert entities(doc) == [["Ada"], ["Bea", "she"]]
    assert ids("gap", tmp_path, split="test") == ["two"]


def test_a_bad_cell_is_named(tmp_path):
    write(tmp_path, {"gap-test.tsv": GAP.replace("17", "late")})
    with pytest.raises(InputError, match=r"gap-test\.tsv, line 2, column Pronoun-offset"):
        read("gap", tmp_path)


@pytest.mark.parametrize("zipped", [False, True])
def test_qanom_annotates_only_its_nouns(tmp_path, zipped):
    if zipped:
        with zipfile.ZipFile(tmp_path / "qanom_dataset.zip", "w") as archive:
            archive.writestr("annot.train.csv", QANOM)
    else:
        write(tmp_path, {"annot.train.csv": QANOM})
    (doc,), _ = read("qanom", tmp_path, split="train")
    assert roles(triggers(doc)["noun2"]) == [
        ("who", "Ada's"),
        ("who", "Ada"),
        ("when", "on Monday"),
    ]
    judged = [doc.text[start:end] for start, end in doc._.eventcoref.meta["sentences"]]
    assert (events(doc), judged) == ([["arrest"]], ["arrest", "building"])


def test_timeset_keeps_propbank_roles(tmp_path):
    spans = "T1\tevent 4 7\tmet\nT2\tentity 0 3\tAda\nT3\tentity 8 11\tBea\n"
    files = {"dev/a.txt": "Ada met Bea", "dev/a.ann": f"{spans}E1\tevent:T1 ARG0-:T2 ARG0-2:T3\n"}
    (doc,), _ = read("timeset", write(tmp_path, files), split="dev")
    assert roles(triggers(doc)["E1"]) == [("ARG0", "Ada"), ("ARG0", "Bea")]
    assert "event_triggers" in doc._.eventcoref.meta["partial_layers"]


def test_wikievents_train_places_its_strings(tmp_path):
    event = {
        "event_type": "Life.Die",
        "trigger": {"start_idx": 0, "text": "kil"},
        "arguments": [{"role": "Victim", "text": "Bel"}],
    }
    tokens = ["Bell", "left", ".", "They", "did", "kill", "Bell", "."]
    article = {"docid": "a", "tokens": tokens, "event_mentions": [event, event]}
    write(tmp_path, {"wiki-train-human.jsonl": json.dumps(article)})
    (doc,), _ = read("wikievents-train", tmp_path)
    ((argument,),) = [mention.arguments for mention in triggers(doc).values()]
    assert (events(doc), argument.span.start) == ([["kill"]], 6)


def test_hieve_chains_leave_sub_events_apart(tmp_path):
    mentions = "".join(
        f"<EventMentionInfo><ID>{n}</ID><AnchorText>{word}</AnchorText>"
        f"<Position>{start}</Position></EventMentionInfo>"
        for n, (word, start) in enumerate([("raid", 0), ("attack", 6), ("shot", 14)])
    )
    relations = "".join(
        f"<HierarchyRelationInfo><SuperEventID>0</SuperEventID><SubEventID>{n}</SubEventID>"
        f"<Type>{kind}</Type></HierarchyRelationInfo>"
        for n, kind in ((1, "Coref"), (2, "SuperSub"))
    )
    article = f"<ArticleInfo><Text>raid, attack, shot</Text>{mentions}{relations}</ArticleInfo>"
    (doc,), _ = read("hieve", write(tmp_path, {"article-1.xml": article}))
    assert events(doc) == [["raid", "attack"], ["shot"]]


def test_m2e2_puts_an_article_back_in_order(tmp_path):
    event = {
        "trigger": {"start": 1, "end": 2},
        "event_type": "Life:Die",
        "arguments": [{"role": "Victim", "start": 0, "end": 1}],
    }
    files = {
        f"text_{name}_event.json": json.dumps(
            [{"sentence_id": f"a_{number}", "words": words, "golden-event-mentions": found}]
        )
        for name, number, words, found in (
            ("multimedia", 10, ["Two", "died", "."], [event]),
            ("only", 9, ["Fire", "spread", "."], []),
        )
    }
    (doc,), _ = read("m2e2", write(tmp_path, files))
    (mention,) = triggers(doc).values()
    assert (doc.text, mention.subtype) == ("Fire spread. Two died.", "Life.Die")
    assert roles(mention) == [("Victim", "Two")]


def test_tbf_can_be_kept_to_the_subtypes_of_kbp(tmp_path):
    subtypes = {"hack breach": "Conflict.Cyberattack", "quake tremor": "Disaster.Natural"}
    found = [
        {"subtype": subtype, "mentions": [{"text": word} for word in words.split()]}
        for words, subtype in subtypes.items()
    ]
    record = {"id": "a", "text": "quake tremor hack breach", "events": found}
    (doc,), _ = read("jsonl", write(tmp_path, {"a.jsonl": json.dumps(record)}))
    lines = [line.split("\t") for line in write_tbf(doc, kbp_only=True).splitlines()[1:-1]]
    assert [line[4:6] for line in lines[:2]] == [[w, "Conflict_Attack"] for w in ("hack", "breach")]
    assert lines[2:] == [["@Coreference", "C1", "E1,E2"]]
