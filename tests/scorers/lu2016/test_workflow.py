"""The workflow, on tiny corpora in the licensed formats and in the open corpora's place."""

import json
from importlib.util import find_spec

import pytest
import spacy
import typer
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.state import edit_meta, read_meta
from spacy_eventcoref.errors import InputError
from workflows import lu2016, lu2016_data
from workflows.lu2016 import Lang

from ...formats import test_ace as ace
from ...formats.reading import write
from ...pipeline import corpus
from .documents import VOCABS

NAMES = ["Ana", "Tom", "Lena", "Ivo", "Mira", "Olu"]


def ids(documents):
    return {read_meta(doc)["id"] for doc in documents}


def ere_files(numbers, kind):
    files = {}
    for number in numbers:
        name = NAMES[number % len(NAMES)]
        text = f"{name} attacked depot {number}. Rain fell. {name} resigned after the raid."

        def at(words, start=0, text=text):
            return f'offset="{text.index(words, start)}" length="{len(words)}"'

        def mention(words, label, inner=""):
            kind, subtype = label.split(".")
            return (
                f'<event_mention id="{words}" type="{kind}" subtype="{subtype}" realis="actual">'
                f"<trigger {at(words)}>{words}</trigger>{inner}</event_mention>"
            )

        people = "".join(
            f'<entity_mention id="m{start}" {at(name, start)}><mention_text>{name}</mention_text>'
            "</entity_mention>"
            for start in (0, 9)
        )
        is_rich = kind == "rich_ere"
        attacker = '<em_arg role="attacker" entity_mention_id="m0"/>' * is_rich
        entities = f'<entities><entity type="PER">{people}</entity></entities>' * is_rich
        attack = mention("attacked", "conflict.attack", attacker)
        attack += mention("raid", "conflict.attack")
        resignation = mention("resigned", "personnel.endposition")
        files[f"d{number}.txt"] = text
        files[f"d{number}.{kind}.xml"] = (
            f"<deft_ere>{entities}<hoppers><hopper>{attack}</hopper>"
            f"<hopper>{resignation}</hopper></hoppers></deft_ere>"
        )
    return files


@pytest.fixture(scope="module")
def kbp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kbp")
    write(folder / "train", ere_files(range(38), "event_hoppers"))
    write(folder / "test", ere_files(range(40, 43), "event_hoppers"))
    write(folder / "ere", ere_files(range(35, 52), "rich_ere"))
    return folder


def run(folder, language, name, **options):
    lu2016.main(language, output=folder / "training", results=folder / "results", **options)
    result = json.loads((folder / "results" / f"lu2016-{name}.json").read_text(encoding="utf-8"))
    return result, spacy.load(folder / "training" / f"lu2016-{name}" / "round-1" / "model")


@pytest.mark.usefixtures("wordnet")
def test_the_kbp_protocol_learns_a_regular_corpus_and_prints_the_tables(kbp, tmp_path, capsys):
    folders = {"kbp_train": "train", "kbp_test": "test", "rich_ere": "ere"}
    options = {name: str(kbp / folder) for name, folder in folders.items()}
    result, nlp = run(tmp_path, Lang.en, "kbp2015", dev_docs=4, **options)
    assert result["test"] == {"documents": 3, "event mentions": 9, "links": 3}
    for system in ("baseline", "mln", "tuned"):
        assert result["systems"][system]["event_coref"]["avg"] == 1
    assert result["tuned"][0]["eta1"] in (0.1, 0.25, 0.5, 0.75, 1.0)
    printed = capsys.readouterr().out
    assert "| MUC |" + " 100.00 |" * 9 in printed
    assert "| Triggers |" + " 100.00 |" * 6 in printed
    assert nlp.get_pipe("event_coref").threshold == 0.5
    found = nlp("Ana attacked depot 9. Rain fell. Ana resigned after the raid.")._.eventcoref
    assert [len(event.mentions) for event in found.events] == [2, 1]
    assert [(a.role, a.span.text) for a in found.events[0].arguments] == [("Attacker", "Ana")]
    assert nlp("")._.eventcoref.events == []


def test_no_held_out_kbp_document_trains_an_upstream_component(kbp):
    experiment = lu2016_data.kbp_experiment(kbp / "train", kbp / "test", [kbp / "ere"])
    (own,) = experiment.rounds
    assert [len(own[split]) for split in ("train", "dev", "test")] == [8, 30, 3]
    upstream = set().union(*map(ids, experiment.upstream["event_arguments"].values()))
    assert upstream == {f"d{n}" for n in range(35, 52)} - ids(own["dev"]) - ids(own["test"])
    with pytest.raises(InputError, match="both hold"):
        lu2016_data.kbp_experiment(kbp / "train", kbp / "train", [kbp / "ere"])


@pytest.mark.skipif(not find_spec("spacy_pkuseg"), reason="needs the extra zh")
def test_the_ace_protocol_runs_on_chinese(tmp_path):
    for number in range(10):
        body = f"警方逮捕了{number + 2}名男子。记者说,工厂发生爆炸以后,他们被捕。"
        sgm = f"<DOC><TEXT>\n{body}\n</TEXT></DOC>"
        apf = ace.apf(
            ace.entity(sgm, "E1", "PER", ("男子", "男子"), ("他们", "他们")),
            ace.entity(sgm, "E2", "ORG", ("警方", "警方")),
            ace.event(
                "Justice.Arrest-Jail",
                ace.trigger(sgm, "V1", "逮捕", Person="E1-1", Agent="E2-1"),
                ace.trigger(sgm, "V2", "被捕", Person="E1-2"),
            ),
            ace.event("Conflict.Attack", ace.trigger(sgm, "V3", "爆炸")),
        )
        write(tmp_path / "ace" / "Chinese", {f"c{number}.sgm": sgm, f"c{number}.apf.xml": apf})
    write(tmp_path, {"lists/pronouns.txt": "他们\n她们\n"})
    options = {"ace": str(tmp_path / "ace"), "lexicons": str(tmp_path / "lists")}
    result, nlp = run(tmp_path, Lang.zh, "ace2005", folds=1, **options)
    assert (result["protocol"], result["test"]["documents"]) == ("ace", 2)
    assert result["systems"]["mln"]["event_coref"]["conll"] == 1
    assert nlp.get_pipe("entity_mentions").scorer.features.lists["pronouns"] == {"他们", "她们"}
    assert nlp.get_pipe("event_triggers").scorer.fitted == ["labels"]
    events = nlp(body)._.eventcoref.events
    assert [[m.trigger.text for m in e.mentions] for e in events] == [["逮捕", "被捕"], ["爆炸"]]


def test_an_open_corpus_borrows_the_layer_that_it_lacks(tmp_path):
    for name in ("casie", "meantime"):
        for split in ("train", "dev", "test"):
            documents = corpus.references(VOCABS["en"], source=name, genre=split)
            DocBin(docs=documents).to_disk(tmp_path / f"{name}-{split}.spacy")
    experiment = lu2016_data.open_experiment("en", "casie", tmp_path)
    paths = lu2016._write_splits(experiment, experiment.rounds[0], tmp_path / "out", {})
    found = {}
    for name, path in paths.items():
        meta = read_meta(next(DocBin().from_disk(path).get_docs(VOCABS["en"])))
        found[name] = meta["source"], meta["genre"]
    assert found == {
        **{split: ("casie", split) for split in ("train", "dev", "test")},
        **{f"entity_coref_{split}": ("meantime", split) for split in ("train", "dev")},
    }


def test_text_after_the_annotated_sentences_is_cut_and_the_annotation_kept(tmp_path):
    doc = corpus.references(VOCABS["en"])[0]
    end = doc.text.index(" The weather")
    edit_meta(doc)["sentences"] = [[0, end]]
    path = lu2016_data.write_documents([doc], tmp_path / "cut.spacy")
    (cut,) = DocBin().from_disk(path).get_docs(VOCABS["en"])
    assert cut.text.strip() == doc.text[:end]
    assert (read_annotation(cut), read_meta(cut)) == (read_annotation(doc), read_meta(doc))


@given(st.lists(st.integers(0, 12), min_size=5, max_size=25).filter(lambda x: len(set(x)) >= 5))
def test_each_document_is_tested_once_and_never_with_a_copy_in_training(stories):
    documents = []
    for number, story in enumerate(stories):
        doc = Doc(
            VOCABS["en"], words=[f"Title {number}", ".", f"The long body of the story {story}"]
        )
        edit_meta(doc)["id"] = str(number)
        documents.append(doc)
    folds = list(lu2016_data.five_folds(documents))
    assert sorted(int(x) for fold in folds for x in ids(fold["test"])) == [*range(len(stories))]
    for fold in folds:
        parts = [{stories[int(x)] for x in ids(part)} for part in fold.values()]
        assert all(parts)
        assert sum(map(len, parts)) == len(set(stories))


@pytest.mark.parametrize(
    ("language", "options", "message"),
    [
        (Lang.en, {"kbp_train": "train"}, "needs all of"),
        (Lang.en, {"ace": "ace"}, "with zh"),
        (Lang.zh, {"only": "casie"}, "cec or umr"),
    ],
)
def test_a_wrong_call_is_refused(language, options, message):
    with pytest.raises(typer.BadParameter, match=message):
        lu2016.main(language, **options)
