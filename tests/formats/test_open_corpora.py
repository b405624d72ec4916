"""Each reader of an open corpus, on a small file written for the test."""

import json

import pytest

from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats import read_corpus

from .reading import entities, events, ids, quoted, read, roles, triggers, write


def cat(sentences, markables, relations):
    words = [(n, word) for n, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = [f'<token t_id="{i}" sentence="{n}">{w}</token>' for i, (n, w) in enumerate(words)]
    marked = [
        f'<{tag} m_id="{name}">'
        + "".join(f'<token_anchor t_id="{anchor}"/>' for anchor in anchors)
        + f"</{tag.split()[0]}>"
        for name, (tag, *anchors) in markables.items()
    ]
    related = [
        f"<{tag}>"
        + "".join(f'<source m_id="{source}"/>' for source in sources)
        + f'<target m_id="{target}"/></{tag.split()[0]}>'
        for tag, *sources, target in relations
    ]
    return (
        f"<Document>{''.join(tokens)}<Markables>{''.join(marked)}</Markables>"
        f"<Relations>{''.join(related)}</Relations></Document>"
    )


def test_ecbplus_keeps_the_mentions_of_validated_sentences(tmp_path):
    markables = {
        "1": ("HUMAN_PART_PER", 0),
        "2": ("ACTION_OCCURRENCE", 1, 3),
        "3": ("NEG_ACTION_OCCURRENCE", 5),
        "4": ("ACTION_OCCURRENCE", 8),
        "9": ("ACTION_OCCURRENCE",),
    }
    relations = [('CROSS_DOC_COREF note="A"', n, "9") for n in "234"]
    files = {
        "deep/ECB+/36/36_1ecb.xml": cat(
            ["Police took him in", "The arrest .", "The raid ."], markables, relations
        ),
        "ECBplus_coreference_sentences.csv": "Topic,File,Sentence Number\n36,1ecb,0\n36,1ecb,1",
    }
    with pytest.warns(UserWarning, match="1 left out: mention outside the validated sentences"):
        (doc,) = read_corpus("ecbplus", write(tmp_path, files), split="test")
    assert (events(doc), entities(doc)) == ([["took him in", "arrest"]], [["Police"]])
    assert [mention.negated for mention in triggers(doc).values()] == [False, True]
    stretches = doc._.eventcoref.meta["sentences"]
    assert [quoted(doc, s) for s in stretches] == ["Police took him in", "The arrest."]
    with pytest.raises(InputError, match="holds no train document"):
        read("ecbplus", tmp_path, split="train")


def test_meantime_takes_labels_from_instances(tmp_path):
    facts = 'certainty="CERTAIN" time="FUTURE" polarity="POS" special_cases="NONE"'
    markables = {
        "1": ('ENTITY_MENTION head="maker"', 0, 1, 2),
        "2": (f"EVENT_MENTION {facts}", 4),
        "8": ('ENTITY ent_type="ORG"',),
        "9": ('EVENT class="OTHER"',),
    }
    relations = [
        ("REFERS_TO", "1", "8"),
        ("REFERS_TO", "2", "9"),
        ('HAS_PARTICIPANT sem_role="Arg0"', "2", "1"),
    ]
    write(tmp_path, {"corpus_gm/7_a.xml": cat(["Car maker Volta to close"], markables, relations)})
    (doc,), _ = read("meantime", tmp_path, split="dev")
    (close,) = triggers(doc).values()
    assert (close.subtype, close.realis) == ("OTHER", "other")
    assert roles(close) == [("Arg0", "Car maker Volta")]
    assert (close.arguments[0].entity.label, doc._.eventcoref.meta["genre"]) == ("ORG", "gm")


def test_casie_repairs_offsets_and_types_its_fillers(tmp_path):
    def span(name, start, text, **more):
        return {
            "index": name,
            "startOffset": start,
            "endOffset": start + len(text),
            "text": text,
        } | more

    victim = span("T2", 0, "A bank", role={"type": "Victim"}, type="Organization")
    event = {"index": "E1", "type": "Attack", "subtype": "Databreach", "realis": "Actual"}
    event |= {"nugget": span("T1", 8, "was hacked"), "argument": [victim]}
    article = {"content": "A bank was hacked.", "cyberevent": {"hopper": [{"events": [event]}]}}
    write(tmp_path, {"annotation/12.json": json.dumps(article), "split1/dev.txt": "12.txt\n"})
    (doc,), reasons = read("casie", tmp_path, split="dev")
    assert (events(doc), reasons) == ([["was hacked"]], ["offsets moved to the quoted text"])
    assert triggers(doc)["E1"].arguments[0].entity.label == "Organization"


def test_gvc_moves_the_date_to_meta(tmp_path):
    sentences = ["2016-01-05", "Man shot", "He died . //n", "The shooting ."]
    rows = [
        f"0/5/a\t{n}\t{i}\t{word}\t-"
        for n, sentence in enumerate(sentences)
        for i, word in enumerate(sentence.split())
    ]
    shared = {"conll_doc_key": "0/5/a", "tokens_number": [1], "coref_chain": "c"}
    mentions = [{"mention_id": f"m{n}", "sent_id": n, **shared} for n in (1, 3)]
    write(tmp_path, {"dataset.conll": "\n".join(rows), "event_mentions.json": json.dumps(mentions)})
    (doc,), _ = read("gvc", tmp_path)
    assert doc.text == "Man shot\n\nHe died.\n\nThe shooting."
    assert (events(doc), doc._.eventcoref.meta["date"]) == ([["shot", "shooting"]], "2016-01-05")


def oneie(words, **fields):
    event = {"id": "e", "event_type": "Motion", "trigger": {"start": 1, "end": 2, "text": words[1]}}
    event["arguments"] = [{"entity_id": "m", "role": "Theme"}]
    mentions = [{"id": "m", "start": 0, "end": 1}, {"id": "n", "start": 2, "end": 3}]
    record = {"tokens": words, "entity_mentions": mentions, "event_mentions": [event], **fields}
    return json.dumps(record) + "\n"


def test_geneva_keeps_a_test_sentence_out_of_training(tmp_path):
    ran, left = oneie(["Jo", "ran", "."], wnd_id="a"), oneie(["Jo", "left", "."], wnd_id="b")
    write(tmp_path, {"test.json": ran, "lr/train-s1.json": ran + left, "lr/train-s2.json": left})
    assert [ids("geneva", tmp_path, split=split) for split in ("train", "test")] == [["b"], ["a"]]


def test_wikievents_joins_the_entity_chains(tmp_path):
    sentences = [[[["Jo", 0, 2], ["hid", 3, 6], ["herself", 7, 14]], "Jo hid herself"]]
    files = {
        "dev.jsonl": oneie(["Jo", "hid", "herself"], doc_id="d", sentences=sentences),
        "coref/dev.jsonlines": json.dumps({"doc_key": "d", "clusters": [["m", "n"]]}),
    }
    (doc,), _ = read("wikievents", write(tmp_path, files))
    assert (entities(doc), roles(triggers(doc)["e"])) == ([["Jo", "herself"]], [("Theme", "Jo")])


def test_maven_restores_case_from_the_sentences(tmp_path):
    mention = {"id": "m", "trigger_word": "fell", "sent_id": 0, "offset": [3, 4]}
    record = {"id": "d", "tokens": [["``", "troy", "''", "fell"]], "sentences": ['"Troy" fell']}
    with pytest.raises(InputError, match="unlabelled"):
        read("maven-ere", write(tmp_path, {"valid.jsonl": json.dumps(record)}))
    record["events"] = [{"type": "Conquering", "mention": [mention]}]
    write(tmp_path, {"valid.jsonl": json.dumps(record)})
    (doc,), _ = read("maven-ere", tmp_path, split="dev")
    assert (doc.text, events(doc)) == ('"Troy" fell', [["fell"]])


def test_cec_drops_pretty_printing_and_shares_arguments(tmp_path):
    xml = """<Body><Title>仓库 起火</Title><Content><Paragraph><Sentence>
        <Event eid="e1"><Participant sid="s1,s2">消防员</Participant>
            <Denoter type="movement">赶到</Denoter></Event>并
        <Event eid="e2"><Denoter type="operation">扑灭</Denoter>
            <Object oid="o2">大火</Object></Event>。
    </Sentence></Paragraph></Content></Body>"""
    (doc,), _ = read("cec", write(tmp_path, {"火灾/a.xml": xml}))
    assert doc.text == "仓库起火\n\n消防员赶到并扑灭大火。"
    assert events(doc) == [["赶到"], ["扑灭"]]
    assert roles(triggers(doc)["e2"]) == [("Subject", "消防员"), ("Object", "大火")]


def test_umr_links_through_unaligned_variables(tmp_path):
    umr = """Words: 火箭 发射 了
        (s1x / 发射-01 :ARG1 (s1y / 火箭))
        s1x: 2-2
        s1y: 1-1
        Words: 升空 成功
        (s2x / 成功-01 :ARG1 (s2y / 升空-01) :ARG2 (s2e / event))
        s2x: 2-2
        s2y: 1-1
        s2e: 0-0
        :coref ((s1x :same-event s2e) (s2e :same-event s2y))"""
    (doc,), reasons = read("umr", write(tmp_path, {"a.umr": umr}))
    assert (events(doc), reasons) == ([["发射", "升空"], ["成功"]], ["variable aligned to no word"])


def test_ontogum_joins_three_files(tmp_path):
    words = [("Bo", "(1)"), ("hurt", "_"), ("himself", "(1)")]
    rows = [f"{n}\t{w}\t{w.lower()}\tX\t_\t_\t0\t_\t_\t_" for n, (w, _) in enumerate(words, 1)]
    chains = [f"{n}\t{word}\t{cell}" for n, (word, cell) in enumerate(words)]
    files = {
        "splits.md": "## dev\n\n  * GUM_vlog_a\n",
        "dep/GUM_vlog_a.conllu": "\n".join(["# speaker = Al", *rows]),
        "const/GUM_vlog_a.ptb": "(ROOT (S (NP-SBJ (NNP Bo)) (VBD\n hurt) (PRP himself)))",
        "coref/ontogum/GUM_vlog_a.conll": "\n".join(
            ["# begin document", *chains, "# end document"]
        ),
    }
    (doc,), _ = read("ontogum", write(tmp_path, files), split="dev")
    meta = doc._.eventcoref.meta
    assert (entities(doc), meta["speakers"][0]["speaker"]) == ([["Bo", "himself"]], "Al")
    assert meta["trees"] == [["TOP", 0, 3], ["S", 0, 3], ["NP", 0, 1]]
    assert ids("gum", tmp_path, all_genres=True) == ["GUM_vlog_a"]
    with pytest.raises(InputError, match="holds no document"):
        read("gum", tmp_path)
