import pickle

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_eventcoref
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.errors import ModelError
from spacy_eventcoref.formats.files import write_docs
from spacy_eventcoref.training.parsed import ParsedCorpus
from tests.pipeline import corpus
from workflows import transformer_train, transformer_tune

pytest.importorskip("spacy_transformers")

# No warm-up and no sparse features: what is learnt, is learnt through `nlp.update`.
LEARNER = {"@misc": "eventcoref.listening_learner.v1", "epochs": 0, "min_count": 10**6}


def listening(layer):
    if layer in ("entity_mentions", "event_triggers"):
        learners = {"learner": LEARNER, "boundary_learner": LEARNER, "modality_learner": None}
        return {"detector": learners}
    return {"learner": {**LEARNER, "product": 16}}


def pipeline(encoder):
    nlp = corpus.base()
    config = {
        "model": {"@architectures": "eventcoref.transformer.v1", "name": str(encoder)},
        "set_extra_annotations": {"@misc": "eventcoref.token_vectors.v1"},
    }
    nlp.add_pipe("transformer", config=config).initialize(list)
    return nlp


def update(nlp, examples, optimizer):
    frozen = nlp.pipe_names[: nlp.pipe_names.index("transformer")]
    annotates = [name for name in LAYERS[:-1] if name in nlp.pipe_names]
    return nlp.update(examples, sgd=optimizer, exclude=frozen, annotates=annotates)


def examples_of(nlp, **meta):
    references = corpus.references(nlp.vocab, **meta)[::2]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in references]
    return ParsedCorpus(lambda nlp: examples, "transformer")(nlp)


def torch_model(nlp):
    return nlp.get_pipe("transformer").model.transformer


def used_parameters(model):
    # The pooler reads a whole sequence, and no component uses it.
    return [parameter for name, parameter in model.named_parameters() if "pooler" not in name]


@pytest.fixture(scope="module")
def tuned(encoder):
    fix_random_seed(0)
    nlp = pipeline(encoder)
    corpus.fit(nlp, corpus.references(nlp.vocab), configs={x: listening(x) for x in LAYERS})
    examples = examples_of(nlp)
    before = nlp.evaluate(examples)
    optimizer = Adam(0.001, use_averages=False)
    losses = [update(nlp, examples, optimizer) for _ in range(50)]
    return nlp, examples, before, losses


@pytest.mark.parametrize("layer", LAYERS)
def test_each_components_gradient_reaches_the_encoder(tuned, layer):
    nlp, examples, _, _ = tuned
    learners = {name: nlp.get_pipe(name).scorer.learners.values() for name in LAYERS}

    def gradients(factor):
        for name in LAYERS:
            for learner in learners[name]:
                learner.grad_factor = factor * (name == layer)
        torch_model(nlp).zero_grad()
        update(nlp, examples, False)
        return [bool(parameter.grad.any()) for parameter in used_parameters(torch_model(nlp))]

    assert not any(gradients(0.0))
    assert all(gradients(1.0))


def test_overfits_a_tiny_corpus(tuned, encoder):
    nlp, examples, before, losses = tuned
    after = nlp.evaluate(examples)
    for score in ("entity_mentions_f", "event_triggers_f", "event_arguments_f"):
        assert before[score] < 0.5 and after[score] == 1
    assert after["entity_coref_conll"] == after["event_coref_conll"] == 1
    assert sum(losses[-1][x] for x in LAYERS) < sum(losses[0][x] for x in LAYERS) / 20
    models = torch_model(nlp), type(torch_model(nlp)).from_pretrained(encoder)
    pairs = zip(*map(used_parameters, models), strict=True)
    assert not any(now.equal(pretrained) for now, pretrained in pairs)


def test_saves_and_reloads(tuned, tmp_path):
    nlp, examples, _, _ = tuned
    nlp.to_disk(tmp_path)
    text = examples[0].reference.text
    expected = nlp(text)
    for copy in (spacy_eventcoref.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        doc = copy(text)
        np.testing.assert_allclose(doc.tensor, expected.tensor, atol=1e-5)
        found, wanted = (x._.eventcoref.events for x in (doc, expected))
        assert [[m.trigger.text for m in event.mentions] for event in found] == [
            [m.trigger.text for m in event.mentions] for event in wanted
        ]
        assert len(read_annotation(doc).arguments) == 2


def test_documents_without_gold_teach_nothing(tuned):
    nlp = tuned[0]
    empty = Example(nlp.make_doc(""), nlp.make_doc(""))
    losses = update(nlp, [*examples_of(nlp, layers=[]), empty], False)
    assert losses == dict.fromkeys(["transformer", *LAYERS], 0)


def test_update_before_initialize_is_refused():
    triggers = spacy.blank("en").add_pipe("event_triggers", config=listening("event_triggers"))
    with pytest.raises(ModelError, match="initialize"):
        triggers.update([])


def test_the_workflow_trains_and_tunes(encoder, tmp_path, pytestconfig, monkeypatch):
    data = tmp_path / "tiny.spacy"
    references = corpus.references(spacy.blank("en").vocab)
    write_docs(data, references)
    # Choosing a GPU would affect every later test.
    for script in (transformer_train, transformer_tune):
        monkeypatch.setattr(script, "prefer_gpu", lambda: False)
    config = pytestconfig.rootpath / "configs/transformer.cfg"
    transformer_train.main(config, tmp_path, str(data), str(data), encoder=str(encoder), steps=2)
    transformer_tune.main(tmp_path / "model-best", tmp_path / "tuned", str(data), solves=200)
    nlp = spacy_eventcoref.load(tmp_path / "tuned")
    assert "threshold" in nlp.get_pipe("event_coref").tuned
    found = nlp(references[0].text)._.eventcoref
    assert found.report["status"] == "optimal"
    assert [[m.trigger.text for m in e.mentions] for e in found.events] == [["attacked", "attack"]]
