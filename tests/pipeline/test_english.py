"""The shipped model, as a user meets it."""

import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import spacy_eventcoref
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.errors import MissingAnnotationError, ModelError


def record(doc):
    return doc._.eventcoref.to_dict()


def event_with(doc, word):
    (event,) = [e for e in doc._.eventcoref.events if word in [m.head.text for m in e.mentions]]
    return event


def assert_consistent(doc):
    """The hard formulas, and the promises of the view."""
    found = doc._.eventcoref
    mentions = [mention for event in found.events for mention in event.mentions]
    assert len({mention.id for mention in mentions}) == len(doc.spans["event_triggers"])
    assert sum(len(mention.arguments) for mention in mentions) == len(doc.spans["event_arguments"])
    assert sum(len(entity.mentions) for entity in found.entities) == len(
        doc.spans["entity_mentions"]
    )
    assert all(m.subtype == event.subtype for event in found.events for m in event.mentions)
    assert all(len(group) > 1 for key, group in doc.spans.items() if "clusters" in key)
    assert (found.report["status"], found.report["gap"]) == ("optimal", 0)


def test_reads_a_news_story(english, story):
    doc = english(story)
    assert_consistent(doc)
    attack = event_with(doc, "attacked")
    assert attack.subtype == "Conflict.Attack"
    assert len(attack.mentions) > 1
    assert not any(mention.negated for mention in attack.mentions)
    assert {"Attacker", "Target", "Time"} <= {argument.role for argument in attack.arguments}
    resignation = event_with(doc, "resigned")
    assert [mention.head.text for mention in resignation.mentions] == ["resigned", "resignation"]
    (person,) = [argument for argument in resignation.arguments if argument.role == "Person"]
    assert "Solberg" in person.span.text
    row = next(row for row in doc._.eventcoref.table() if row["id"] == resignation.id)
    assert (row["Person"], row["mention_count"]) == (person.span.text, 2)


def test_an_apposition_fills_its_role_once(english):
    scores = Reading(english("Rebels killed the mayor, Jo Berg.")).arguments
    victims = scores.probabilities[:, 1 + scores.roles.index("Victim")]
    assert victims.max() > 0.9
    assert victims.sum() < 1.1


def test_a_disaster_is_the_cause_of_its_deaths(english):
    doc = english("An earthquake struck the coast on Monday. The quake killed nine people.")
    assert event_with(doc, "quake").subtype == "Disaster.Natural"
    facts = {a.role: a.span.text for a in event_with(doc, "killed").arguments}
    assert (facts["Cause"], facts["Victim"]) == ("quake", "nine people")


@pytest.mark.parametrize(
    ("text", "realis", "negated"),
    [
        ("The rebels attacked the town.", "actual", False),
        ("The rebels did not attack the town.", "other", True),
        ("The rebels didnt attack the town.", "other", True),
        ("The rebels may attack the town.", "other", False),
    ],
)
def test_realis_and_negation(english, text, realis, negated):
    ((mention,),) = [event.mentions for event in english(text)._.eventcoref.events]
    assert (mention.realis, mention.negated) == (realis, negated)


@pytest.mark.parametrize("text", ["", " ", "\n\n", "Hi", "😀 🎉", "The sky is blue.", "\x00"])
def test_texts_without_events(english, text):
    doc = english(text)
    assert_consistent(doc)
    assert (doc.text, doc._.eventcoref.events, doc._.eventcoref.table()) == (text, [], [])


PIECES = [
    "police",
    "shot",
    "him",
    "The attack",
    "killed",
    "Ana",
    ".",
    ",",
    '"',
    "\n",
    "\n\n",
    "é",
    "😀",
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join))
def test_any_text_gives_a_consistent_result(english, text):
    doc = english(text)
    assert_consistent(doc)
    assert record(spacy_eventcoref.from_dict(english.vocab, record(doc))) == record(doc)


def test_a_doc_can_be_processed_twice(english, story):
    doc = english(story)
    first, keys = record(doc), set(doc.spans)
    assert (record(english(doc)), set(doc.spans)) == (first, keys)


def test_takes_text_in_tokens(english):
    doc = english(Doc(english.vocab, words=["Police", "arrested", "Anne-Marie Holt", "."]))
    assert event_with(doc, "arrested").subtype == "Justice.Arrest-Jail"


def test_results_survive_serialisation(english, story):
    doc = english(story)
    assert record(Doc(english.vocab).from_bytes(doc.to_bytes())) == record(doc)
    (plain,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert record(plain) == record(doc)
    with pytest.raises(MissingAnnotationError, match="store_user_data"):
        english.get_pipe("joint_mln")(plain)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (whole,) = DocBin().from_bytes(data).get_docs(english.vocab)
    assert record(english.get_pipe("joint_mln")(whole)) == record(doc)


SPAWNED = """
import multiprocessing, sys, spacy, srsly
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    docs = spacy.load(sys.argv[1]).pipe([sys.argv[2], "", sys.argv[2]], n_process=2, batch_size=1)
    print(srsly.json_dumps([doc._.eventcoref.to_dict() for doc in docs]))
"""


def test_a_saved_pipeline_gives_the_same_in_spawned_workers(english, story, tmp_path):
    english.to_disk(tmp_path / "model")
    (tmp_path / "run.py").write_text(SPAWNED)
    command = [sys.executable, tmp_path / "run.py", tmp_path / "model", story]
    records = srsly.json_loads(subprocess.run(command, check=True, capture_output=True).stdout)
    expected = [record(english(text)) for text in (story, "", story)]
    assert records == srsly.json_loads(srsly.json_dumps(expected))


def test_a_group_may_be_filtered(english, story):
    doc = english(story)
    before = event_with(doc, "resigned").mentions[0]
    doc.spans["event_triggers"] = [s for s in doc.spans["event_triggers"] if s.text == "resigned"]
    ((after,),) = [event.mentions for event in doc._.eventcoref.events]
    assert (after.id, after.score, after.realis) == (before.id, before.score, before.realis)
    assert [a.span.text for a in after.arguments] == [a.span.text for a in before.arguments]


def test_given_spans_stand_as_they_are(english, story):
    doc = english.make_doc(story)
    words = [token.i for token in doc if token.text in ("resigned", "resignation", "parliament")]
    doc.spans["event_triggers"] = [Span(doc, word, word + 1, "Mine") for word in words]
    doc = english(doc, disable=["event_triggers"])
    assert [(s.start, s.label_) for s in doc.spans["event_triggers"]] == [
        (w, "Mine") for w in words
    ]
    assert_consistent(doc)


def test_keep_spans_predicts_only_labels(english, monkeypatch):
    monkeypatch.setattr(english.get_pipe("event_triggers"), "keep_spans", True)
    doc = english.make_doc("Police arrested him after he resigned.")
    doc.spans["event_triggers"] = [Span(doc, 1, 2, span_id="mine")]
    assert [(s.id_, s.label_) for s in english(doc).spans["event_triggers"]] == [
        ("mine", "Justice.Arrest-Jail")
    ]
    with pytest.raises(MissingAnnotationError, match="keep your spans"):
        english("No spans were given.")


def test_layout_ends_sentences_but_wrapping_does_not(english):
    text = (
        "Mayor quits\n"
        "The mayor of the city resigned on Monday after a long dispute with\n"
        "Governor Hale over the budget\n\nvoters will choose again."
    )
    assert [sentence[0].text for sentence in english(text).sents] == ["Mayor", "The", "voters"]


def test_the_first_word_after_a_headline_is_no_sentence_of_its_own(english):
    text = "Singer changes her name to Lo\n\nSinger Loretta Vane is changing her name."
    assert len(list(english(text).sents)) == 2


def test_an_unknown_model_is_a_clear_error():
    with pytest.raises(ModelError, match="There is no model 'fr'"):
        spacy_eventcoref.load("fr")


def test_every_entry_point_loads():
    points = distribution("spacy-eventcoref").entry_points
    assert {*LAYERS, "joint_mln"} <= {p.name for p in points if p.group == "spacy_factories"}
    assert all(callable(point.load()) for point in points)


def test_an_unrelated_pipeline_imports_nothing_heavy():
    heavy = ["pyscipopt", "sklearn", "onnxruntime", "pycrfsuite", "spacy_eventcoref.doc"]
    script = (
        f"import spacy, sys; spacy.blank('en'); print([m for m in {heavy} if m in sys.modules])"
    )
    output = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    )
    assert output.stdout.strip() == "[]"


def test_a_long_text_is_scored_in_parts_without_losing_a_pair(english, story, monkeypatch):
    doc, linker = english(story), english.get_pipe("entity_coref")
    whole = linker.predict(doc).probabilities
    monkeypatch.setattr("spacy_eventcoref.scorers.classic.pair_scorer._PAIRS_AT_ONCE", 200)
    assert len(whole) > 600
    assert linker.predict(doc).probabilities == pytest.approx(whole, abs=1e-4)


def test_an_explanation_names_the_dates_that_keep_two_events_apart(english):
    doc = english("A flood killed five on Tuesday. A flood killed 220,000 in 2004.")
    why = english.get_pipe("joint_mln").explain(doc, doc[2], doc[9])
    assert "kept apart: Time 2004 against Tuesday" in str(why)
