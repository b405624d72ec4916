import json

import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_eventcoref.cli import app
from spacy_eventcoref.doc.layers import Annotation, Mention
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.evaluation.across import CorpusKey
from spacy_eventcoref.evaluation.key import Rules
from spacy_eventcoref.formats import read_corpus
from tests.incidents.articles import bombing

from .documents import annotated

LAYERS = ["event_triggers", "event_coref"]


def with_triggers(*places, **meta):
    triggers = [Mention(f"t{at}", at, at + 1) for at in places]
    return annotated("raid and ambush today", Annotation(triggers=triggers), LAYERS, **meta)


def test_scores_by_hand():
    references = [with_triggers(0, 2, incidents={"t0": "raid", "t2": "ambush"}) for _ in range(2)]
    key = CorpusKey(references, [with_triggers(0, 2), with_triggers(0, 3)], Rules(typed=False))
    right = key.scores([[(0, "t0"), (1, "t0")], [(0, "t2"), (1, "t3")]])
    assert (right["muc"]["r"], right["muc"]["p"], right["conll_found"]) == (0.5, 0.5, 1)
    apart = key.scores([[(0, "t0")], [(1, "t0")], [(0, "t2")], [(1, "t3")]])
    assert apart["conll_found"] == pytest.approx((0 + 0.8 + 2 / 3) / 3)


def test_evaluate_scores_across_documents_and_hides_the_answers(english, tmp_path):
    docs = [bombing("a", "2024-03-05"), bombing("b", "2024-03-06"), bombing("c", "2024-05-07")]
    for doc, incident in zip(docs, ("march", "march", "may"), strict=True):
        found = doc._.eventcoref
        found.meta["incidents"] = {
            x.mentions[0].id: f"{incident} {x.subtype}" for x in found.events
        }
    assert "incidents" not in input_doc(english, docs[0])._.eventcoref.meta
    DocBin(docs=docs).to_disk(tmp_path / "corpus.spacy")
    command = ["evaluate", "en", str(tmp_path / "corpus.spacy"), "--gold", "triggers"]
    scores = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["incidents"]
    assert scores["muc"]["r"] == 1
    assert "incidents, across documents" in CliRunner().invoke(app, command).stdout


@pytest.mark.parametrize("name", ["ecbplus", "gvc"])
def test_the_readers_keep_chains_across_documents(shared, name):
    documents = {}
    for doc in read_corpus(name, shared / "corpora" / name, split="dev"):
        meta, ids = doc._.eventcoref.meta, {span.id_ for span in doc.spans["event_triggers"]}
        assert meta["incidents"].keys() <= ids
        for incident in meta["incidents"].values():
            documents.setdefault(incident, set()).add(meta["id"])
    assert sum(len(own) > 1 for own in documents.values()) > 10
