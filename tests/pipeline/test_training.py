import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.cli.init_config import fill_config
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_eventcoref
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.errors import MissingAnnotationError, ModelError
from spacy_eventcoref.hub import base_pipeline
from spacy_eventcoref.training.session import session_of, training_docs

from . import corpus

TEXT = "Eva Stone attacked the bank. She regretted the attack. The weather was mild."


@pytest.fixture(scope="module")
def trained():
    nlp = corpus.base()
    return corpus.fit(nlp, corpus.references(nlp.vocab))


@pytest.fixture(scope="module")
def parser():
    return corpus.base()


@pytest.fixture
def base(parser):
    names = list(parser.component_names)
    yield parser
    for name in set(parser.component_names) - set(names):
        parser.remove_pipe(name)


def chains(doc):
    return [(e.subtype, [m.trigger.text for m in e.mentions]) for e in doc._.eventcoref.events]


def test_learns_all_five_layers(trained):
    found = trained(TEXT)._.eventcoref
    (event,) = found.events
    assert (event.subtype, [m.trigger.text for m in event.mentions]) == (
        "Attack",
        ["attacked", "attack"],
    )
    assert {(a.role, a.span.text) for a in event.arguments} == {
        ("Agent", "Eva Stone"),
        ("Target", "the bank"),
    }
    assert [span.text for span in found.entities[0].mentions] == ["Eva Stone", "She"]
    assert (event.mentions[0].realis, event.mentions[0].negated) == ("actual", None)
    assert event.mentions[0].link_score is None
    assert event.mentions[1].link_score > 0.5


def test_two_subtypes_on_one_span_are_two_events(trained):
    doc = trained("Tom Adler killed the guard. He regretted the killing. The weather was mild.")
    assert sorted(chains(doc)) == [
        ("Attack", ["killed", "killing"]),
        ("Die", ["killed", "killing"]),
    ]


def test_predict_leaves_the_doc_alone(trained):
    doc = trained(TEXT)
    before = doc.to_bytes()
    for name in LAYERS:
        trained.get_pipe(name).predict(doc)
    assert doc.to_bytes() == before


def test_scores_reach_spacy_evaluate(trained):
    examples = [Example(trained.make_doc(d.text), d) for d in corpus.references(trained.vocab)]
    scores = trained.evaluate(examples)
    for name in LAYERS:
        for key in trained.get_pipe_meta(name).default_score_weights:
            assert scores[key] > 0.9


def test_two_layers_train_alone_and_keys_are_settings(base):
    names = ["event_triggers", "event_coref"]
    configs = {
        "event_triggers": {"spans_key": "nuggets"},
        "event_coref": {"clusters_prefix": "hop"},
    }
    doc = corpus.fit(base, corpus.references(base.vocab, layers=names), names, configs)(TEXT)
    assert set(doc.spans) == {"eventcoref", "nuggets", "hop_1"}
    assert chains(doc) == [("Attack", ["attacked", "attack"])]


def test_unannotated_sentences_give_no_negatives(base):
    docs = corpus.references(base.vocab)
    for doc in docs[1:]:
        doc.spans["event_triggers"] = [s for s in doc.spans["event_triggers"] if s.start < 4]
        doc._.eventcoref.meta["sentences"] = [[0, doc.text.index(".") + 1]]
    doc = corpus.fit(base, docs, ["event_triggers"])(TEXT)
    assert [span.text for span in doc.spans["event_triggers"]] == ["attacked", "attack"]


def test_a_partial_corpus_gives_no_negatives(base):
    docs = corpus.references(base.vocab)
    for doc in docs[1:]:
        doc.spans["event_triggers"] = [s for s in doc.spans["event_triggers"] if s.start < 4]
        doc._.eventcoref.meta["partial_layers"] = ["event_triggers"]
    doc = corpus.fit(base, docs, ["event_triggers"])(TEXT)
    assert [span.text for span in doc.spans["event_triggers"]] == ["attacked", "attack"]


def test_folds_give_later_components_output_from_models_that_never_saw_the_document(base):
    docs = corpus.references(base.vocab)
    odd = spacy_eventcoref.from_dict(
        base.vocab, corpus.record("Ana Brisk", "She", "sued", "lawsuit", ["Sue"], "the bank")
    )
    corpus.fit(base, [*docs, odd], ["event_triggers"], folds=2)
    example = Example(base.make_doc(odd.text), odd)
    (item,) = training_docs(base, None, [example], lambda item: True)
    assert "Sue" in dict(chains(base(odd.text)))
    assert "Sue" not in {span.label_ for span in item.doc.spans["event_triggers"]}


@pytest.mark.parametrize("name", LAYERS)
def test_an_unfitted_component_says_so_and_still_saves(name):
    nlp = spacy.blank("en")
    component = nlp.add_pipe(name)
    component.from_bytes(component.to_bytes())
    with pytest.raises(ModelError, match=f"'{name}' has not been fitted"):
        nlp("Some text.")
    with pytest.raises(MissingAnnotationError, match="No training document has gold"):
        nlp.initialize()


@pytest.mark.parametrize(
    ("disabled", "message"),
    [
        ("parser", "token.dep"),
        ("event_triggers", "event_triggers"),
        ("entity_mentions", "entity_m"),
    ],
)
def test_a_missing_upstream_annotation_is_named(trained, disabled, message):
    with pytest.raises(MissingAnnotationError, match=message):
        trained(TEXT, disable=[disabled])


def test_components_pickle_for_workers(trained):
    doc = trained(TEXT, disable=["event_coref"])
    assert chains(pickle.loads(pickle.dumps(trained.get_pipe("event_coref")))(doc)) == chains(
        trained(TEXT)
    )


def test_damaged_and_newer_files_are_told_apart(trained, tmp_path):
    component = trained.get_pipe("event_coref")
    data = component.to_bytes()
    flipped = data[:-100] + bytes([data[-100] ^ 1]) + data[-99:]
    for damaged in (data[: len(data) // 2], flipped, b""):
        with pytest.raises(ModelError, match="damaged"):
            component.from_bytes(damaged)
    with pytest.raises(ModelError, match="Upgrade"):
        component.from_bytes(srsly.msgpack_dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="missing"):
        component.from_disk(tmp_path)


def test_spacy_train_fits_a_pipeline(tmp_path, pytestconfig):
    DocBin(docs=corpus.references(spacy.blank("en").vocab)).to_disk(tmp_path / "tiny.spacy")
    command = [
        sys.executable,
        "-m",
        "spacy",
        "train",
        pytestconfig.rootpath / "configs" / "custom.cfg",
    ]
    command += ["--output", tmp_path, "--paths.base", base_pipeline("en_core_web_md")]
    command += ["--paths.train", tmp_path / "tiny.spacy", "--paths.dev", tmp_path / "tiny.spacy"]
    subprocess.run(command, check=True, capture_output=True)
    nlp = spacy_eventcoref.load(tmp_path / "model-best")
    assert chains(nlp(TEXT)) == [("Attack", ["attacked", "attack"])]
    assert nlp.meta["performance"]["event_triggers_f"] > 0.9


@pytest.mark.parametrize("kept", [0, 100])
def test_a_damaged_parse_in_the_cache_is_named_and_made_again(base, tmp_path, kept):
    def parse():
        session = session_of(base)
        session.documents.clear()
        session.cache = tmp_path
        try:
            examples = [Example(base.make_doc(TEXT), base.make_doc(TEXT))]
            (item,) = training_docs(base, None, examples, lambda item: True)
        finally:
            session.cache = None
        return [token.dep_ for token in item.doc]

    whole = parse()
    (path,) = tmp_path.glob("*/*")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.warns(UserWarning, match=f"{path.name} is damaged"):
        assert parse() == whole
    assert path.stat().st_size > kept


def test_a_filled_config_passes_spacys_check(pytestconfig, tmp_path):
    config = spacy.util.load_config(pytestconfig.rootpath / "configs" / "custom.cfg")
    config["paths"]["base"] = str(base_pipeline("en_core_web_md"))
    config.to_disk(tmp_path / "partial.cfg", interpolate=False)
    fill_config(tmp_path / "full.cfg", tmp_path / "partial.cfg", silent=True)
    paths = dict.fromkeys(("paths.train", "paths.dev"), "absent.spacy")
    debug_config(tmp_path / "full.cfg", overrides=paths)
    assert spacy.util.load_config(tmp_path / "full.cfg")["components"]["joint_mln"]["work_limit"]
