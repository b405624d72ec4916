"""The whole recipe on a tiny encoder: lessons, a teacher with adapters, and its ONNX student."""

from dataclasses import replace

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Config

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.building import build_doc
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.errors import ModelError
from spacy_eventcoref.scorers.network.encoder import FineTunedEncoder, mark_numbers
from spacy_eventcoref.scorers.network.scorer import NetworkScorer
from spacy_eventcoref.training.network.lessons import read_lessons
from workflows import network, train
from workflows.english_labels import fully_labelled
from workflows.inline_labels import stand_off, unmarked

TEXTS = [
    "{Rebels|per:r} <attacked|Attack #a Attacker-Rebels Target+Homs> {Homs|pla}. {The "
    "<raid|Attack #a>|eve} <killed|Die Victim+men Cause-raid> {two men|per}. "
    "{They|:r} <fled|Other>.",
    "{Police|org} <arrested|Arrest-Jail #a Agent-Police Person+Moen> {Ada Moen|per:m}. "
    "{She|:m} did not <resist|Other neg Agent-She> {the <arrest|Arrest-Jail #a>|eve}.",
]
PLAIN = [unmarked(text) for text in TEXTS]


@pytest.fixture(scope="module")
def work(tmp_path_factory, encoder, pytestconfig):
    folder, vocab = tmp_path_factory.mktemp("network"), spacy.blank("en").vocab
    drafts = [
        fully_labelled("news", plain, stand_off(f"{number}-{copy}", plain, inline))
        for number, (plain, inline) in enumerate(zip(PLAIN, TEXTS, strict=True))
        for copy in range(4)
    ]
    DocBin(docs=[build_doc(vocab, draft) for draft in drafts]).to_disk(folder / "train.spacy")
    design = {"repo": str(encoder), "layers": 2, "window": 60}
    recipe = {"encoder_rate": 1e-3, "head_rate": 4e-3, "share_pieces": 1, "last": ["news"]}
    recipe["passes"] = {"news": 8}
    ontology = str(pytestconfig.rootpath / "assets" / "ontology" / "news.json")
    config = {
        "paths": {"base": "en_core_web_md", "ontology": ontology},
        "teacher": recipe | {"design": design | {"frozen": 1, "rank": 2}},
        "student": recipe | {"design": design, "imitation": 0.5},
    }
    Config(config).to_disk(folder / "network.cfg")
    for stage, annotator in (("teacher", None), ("student", str(folder / "teacher.msgpack"))):
        arguments = folder / "network.cfg", stage
        corpora, distil = [folder / "train.spacy"], bool(annotator)
        network.lessons(*arguments, corpora, folder / stage, annotator, distil, folder / "cache", 1)
        network.train(*arguments, folder / stage, folder / f"{stage}.msgpack")
    return folder


def pipeline(work, stage):
    nlp = network._parser(work / "network.cfg")
    for layer in LAYERS:
        component = nlp.add_pipe(
            layer, config={"scorer": {"@misc": "eventcoref.network_scorer.v1"}}
        )
        component.initialize(list, nlp=nlp, network=str(work / f"{stage}.msgpack"))
    return nlp


def trainer(work, stage):
    from spacy_eventcoref.scorers.network.bert import Design
    from spacy_eventcoref.training.network.trainer import Recipe, Trainer

    settings = Config().from_disk(work / "network.cfg")[stage]
    recipe = Recipe(**settings | {"design": Design(**settings["design"])})
    recipe = replace(recipe, passes={"news": 1}, shares=2)
    return Trainer(
        recipe, list(read_lessons(work / stage)), network._ontology(work / "network.cfg")
    )


@pytest.mark.parametrize("stage", ["teacher", "student"])
def test_the_network_learns_all_five_layers(work, stage):
    attack, death, _ = (found := pipeline(work, stage)(PLAIN[0])._.eventcoref).events
    assert [mention.trigger.text for mention in attack.mentions] == ["attacked", "raid"]
    assert (attack.subtype, death.subtype) == ("Conflict.Attack", "Life.Die")
    assert {a.role: a.span.text for a in death.arguments} == {"Cause": "raid", "Victim": "two men"}
    assert [span.text for span in found.entities[0].mentions] == ["Rebels", "They"]


def test_a_teacher_saves_only_its_adapters(work):
    saved = srsly.msgpack_loads(NetworkScorer.read(work / "teacher.msgpack").encoder.content)
    matrices = {name.rpartition(".")[2] for name, x in saved["trained"].items() if x.ndim == 2}
    assert matrices == {"marks", "down", "up"}
    assert not any("layer.0" in name for name in saved["trained"])


def test_the_onnx_graph_computes_what_was_trained(work, tmp_path):
    student, scorer = trainer(work, "student"), NetworkScorer()
    student.train(tmp_path / "checkpoint")
    scorer.set_state(student.network())
    ids, marks = np.arange(5, 45), np.arange(160).reshape(40, 4) % (1 + len(student.marks))
    expected = student.bert.encode(ids, marks)
    assert np.abs(scorer.encoder.runner()(ids, marks) - expected).max() < 0.05 * expected.std()


def test_a_student_learns_to_give_its_teachers_vectors(work, tmp_path):
    import torch

    student = trainer(work, "student")
    lesson, pieces = student.lessons[0], student.pieces[0]

    def distance():
        marks = mark_numbers(student.marks, lesson.words.marks, pieces)
        vectors = student.bert.encode(pieces.ids, marks)[[*pieces.first, 0]]
        return student._imitation.loss(torch.tensor(vectors), lesson).item()

    before = distance()
    student.train(tmp_path / "checkpoint")
    assert distance() < before


def test_the_encoder_is_the_published_one(encoder):
    import torch
    from transformers import AutoModel

    from spacy_eventcoref.scorers.network.bert import Bert, Design

    bert, ids = Bert(Design(str(encoder), layers=2, window=60)), np.arange(5, 30)
    bert.load({"marks": np.zeros((1, bert.width))})
    expected = AutoModel.from_pretrained(encoder)(torch.tensor(ids[None])).last_hidden_state[0]
    found = bert.encode(ids, np.zeros((25, 1), dtype=int))
    assert found == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_stopped_training_goes_on_to_the_same_weights(work, tmp_path):
    whole = trainer(work, "teacher")
    assert whole.train(tmp_path / "whole")
    assert not trainer(work, "teacher").train(tmp_path / "parts", deadline=0)
    resumed = trainer(work, "teacher")
    assert resumed.train(tmp_path / "parts")
    for name in whole.trained:
        expected, found = (x.bert.weights[name].detach().cpu().numpy() for x in (whole, resumed))
        assert found == pytest.approx(expected, abs=1e-5)


def test_lessons_that_exist_are_not_made_again(work):
    def times():
        return {path.name: path.stat().st_mtime_ns for path in (work / "teacher").iterdir()}

    (work / "teacher" / "outdated.msgpack").touch()
    kept = {name: time for name, time in times().items() if name != "outdated.msgpack"}
    corpora = [work / "train.spacy"]
    network.lessons(
        work / "network.cfg", "teacher", corpora, work / "teacher", cache=work / "cache", workers=1
    )
    assert times() == kept


def test_the_english_config_assembles_a_network(work, pytestconfig):
    import typer

    config = Config().from_disk(pytestconfig.rootpath / "configs" / "en.cfg", interpolate=False)
    config["initialize"]["components"]["joint_mln"]["max_solves"] = 200
    config.to_disk(work / "en.cfg", interpolate=False)
    corpus = str(work / "train.spacy")
    with pytest.raises(typer.Exit) as ended:
        train.main(work / "en.cfg", work / "en", corpus, corpus, network=work / "student.msgpack")
    assert ended.value.exit_code == 0
    assert len(list((work / "en").rglob("encoder-*"))) == 1
    assert spacy.load(work / "en")(PLAIN[1])._.eventcoref.events[0].subtype == "Justice.Arrest-Jail"


def test_a_component_works_and_saves_in_another_pipeline(work, tmp_path):
    source, nlp = pipeline(work, "student"), network._parser(work / "network.cfg")
    nlp.add_pipe("event_triggers", source=source)
    nlp.to_disk(tmp_path / "alone")
    docs = source(PLAIN[0]), spacy.load(tmp_path / "alone")(PLAIN[0])
    expected, found = ([span.label_ for span in doc.spans["event_triggers"]] for doc in docs)
    assert found == expected != []


def test_a_missing_or_damaged_encoder_is_named(work, tmp_path):
    nlp = pipeline(work, "student")
    for layer in ("entity_mentions", "event_triggers"):
        nlp.get_pipe(layer).to_disk(tmp_path / layer)
    (file,) = tmp_path.rglob("encoder-*")
    with pytest.raises(ModelError, match=r"encoder-0\.msgpack is damaged"):
        FineTunedEncoder.from_state({"shared_file": "encoder-0.msgpack", "content": file})
    file.unlink()
    with pytest.raises(ModelError, match="Copy the pipeline's whole folder"):
        nlp.get_pipe("event_triggers").from_disk(tmp_path / "event_triggers")


def test_fitting_a_component_again_learns_the_users_labels(work):
    nlp = pipeline(work, "student")
    record = {"text": PLAIN[0], "events": [{"subtype": "Raid", "mentions": [{"text": "raid"}]}]}
    examples = [Example(nlp.make_doc(PLAIN[0]), from_dict(nlp.vocab, record))]
    nlp.get_pipe("event_triggers").initialize(lambda: examples, nlp=nlp)
    other = pipeline(work, "student").get_pipe("event_triggers")
    assert other.from_bytes(nlp.get_pipe("event_triggers").to_bytes()).labels == ("Raid",)


def test_a_result_does_not_depend_on_the_batch(work):
    nlp = pipeline(work, "student")
    texts = [PLAIN[0], "", " ".join(PLAIN * 6), "\n", PLAIN[1]]
    together = [doc._.eventcoref.to_dict() for doc in nlp.pipe(texts)]
    assert together == [nlp(text)._.eventcoref.to_dict() for text in texts]
