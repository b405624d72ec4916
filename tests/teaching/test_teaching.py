"""`teach` and `suggest`, on the examples of the manual."""

import json
import pickle

import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

import spacy_eventcoref
from spacy_eventcoref import EventCorefError, teach
from spacy_eventcoref.cli import app
from spacy_eventcoref.formats.examples import read_examples
from spacy_eventcoref.training.teaching.suggesting import suggest

DIVIDEND = (
    "Halden Mining declared a dividend of $30 million on Tuesday. "
    "The dividend will be paid in June."
)
OUTAGES = [
    "The website suffered an outage on Monday.",
    "An outage left 4,000 homes in the dark.",
    "Engineers blamed the outage on a faulty switch.",
]


def example(text, subtype, word, **mention):
    return {"text": text, "events": [{"subtype": subtype, "mentions": [{"text": word, **mention}]}]}


def events(doc, *subtypes):
    return [
        (
            x.subtype,
            [m.trigger.text for m in x.mentions],
            {a.role: a.span.text for a in x.arguments},
        )
        for x in doc._.eventcoref.events
        if x.subtype in subtypes
    ]


@pytest.fixture(scope="module")
def folder(pytestconfig):
    return pytestconfig.rootpath / "examples" / "teaching"


@pytest.fixture(scope="module")
def taught(english, folder):
    return teach(english, folder / "payouts.jsonl")


@pytest.fixture(scope="module")
def taught_twice(taught):
    """Inside a host, with triggers alone and a new role for a built-in subtype."""
    host = spacy.blank("en")
    host.add_pipe("eventcoref").nlp = taught
    examples = [example(text, "Outage", "outage") for text in OUTAGES]
    for firm, reason in (("Acme", "debts"), ("Voss", "weak sales"), ("Orbis", "a fall in orders")):
        text, arguments = (
            f"{firm} laid off 90 workers because of {reason}.",
            [{"role": "Reason", "text": reason}],
        )
        examples.append(example(text, "Business.Layoff", "laid off", arguments=arguments))
    with pytest.warns(UserWarning) as caught:
        return teach(host, examples), [str(warning.message) for warning in caught]


def test_a_taught_event_has_roles_a_chain_scores_and_values(taught):
    doc = taught(DIVIDEND)
    ((_, mentions, facts),) = events(doc, "Dividend")
    assert (mentions, facts["Company"], facts["Amount"]) == (
        ["dividend"] * 2,
        "Halden Mining",
        "$30 million",
    )
    event = next(x for x in doc._.eventcoref.events if x.subtype == "Dividend")
    amount = next(fact for fact in event.arguments if fact.role == "Amount")
    assert 0.3 < amount.score <= event.score < 1
    assert amount.value == {"amount": 30_000_000, "currency": "USD"}
    assert taught.get_pipe("joint_mln").explain(doc, *event.mentions).corefer


def test_taught_events_form_incidents(taught):
    texts = [
        "Halden Mining announced a share buyback of $400 million on 4 March 2024.",
        "On 4 March 2024 Halden Mining began a $400 million buyback of its shares.",
    ]
    incidents = spacy_eventcoref.link([taught(text) for text in texts])
    assert [len(x.events) for x in incidents if x.subtype == "Buyback"] == [2]


def test_it_keeps_what_the_model_knew_and_leaves_the_original(english, taught, story):
    assert taught(story)._.eventcoref.table() == english(story)._.eventcoref.table()
    assert "Dividend" not in english.get_pipe("event_triggers").labels
    assert "taught" not in english.meta


def test_a_taught_trigger_replaces_only_an_untyped_one(english, taught):
    text = "Dunmore Rail bought back $50 million of its shares. Its payout to shareholders rose."
    before, after = (
        {(m.head.text, m.subtype) for x in nlp(text)._.eventcoref.events for m in x.mentions}
        for nlp in (english, taught)
    )
    assert after - before == {("bought", "Buyback"), ("payout", "Dividend")}
    assert {subtype for _, subtype in before - after} <= {"Other"}
    assert {word for word, subtype in after if subtype == "Other"} == {"rose"}
    assert len({subtype for word, subtype in after if word == "bought"}) == 2


def test_it_reports_cross_validated_figures(taught):
    figures = taught.meta["taught"]
    assert [figures[x]["triggers"]["count"] for x in ("Buyback", "Dividend")] == [10, 12]
    assert all(0.6 < x["recall"] <= 1 for own in figures.values() for x in own.values())


def test_pins_given_spans_and_white_space(taught):
    doc = taught(DIVIDEND.replace(" ", "  ") + "\n")
    assert [x[:2] for x in events(doc, "Dividend")] == [("Dividend", ["dividend"] * 2)]
    doc._.eventcoref.pin(next(x for x in doc if x.text == "declared"), subtype="Buyback")
    assert len(events(taught(doc), "Buyback")) == 1
    doc, triggers = taught.make_doc(DIVIDEND), taught.get_pipe("event_triggers")
    doc.spans["event_triggers"] = [Span(doc, 4, 5)]
    triggers.keep_spans = True
    try:
        assert [x.subtype for x in taught(doc)._.eventcoref.events] == ["Dividend"]
    finally:
        triggers.keep_spans = False


@pytest.mark.parametrize("text", ["", " ", "Dividend", "...", "He slept."])
def test_tiny_texts(taught, text):
    assert taught(text).text == text


def test_teaching_again_adds_and_warns_of_few_examples(taught, taught_twice):
    nlp, warned = taught_twice
    assert nlp(DIVIDEND)._.eventcoref.table() == taught(DIVIDEND)._.eventcoref.table()
    ((_, _, facts),) = events(nlp("The bank suffered an outage on Friday."), "Outage")
    assert facts["Time"] == "Friday"
    assert set(facts) <= {"Agent", "Patient", "Time", "Place"}
    text = "Dunmore Rail laid off 200 drivers because of losses."
    ((_, _, before),), ((_, _, after),) = (
        events(x(text), "Business.Layoff") for x in (taught, nlp)
    )
    assert after == before | {"Reason": "losses"}
    assert any("Outage has too few examples: 3 triggers" in message for message in warned)
    assert set(nlp.meta["taught"]) == {"Buyback", "Dividend", "Outage", "Business.Layoff"}


def test_a_pickled_copy_agrees(taught):
    copy = pickle.loads(pickle.dumps(taught))
    assert copy(DIVIDEND)._.eventcoref.to_dict() == taught(DIVIDEND)._.eventcoref.to_dict()


def test_suggestions_are_new_doubtful_and_labelled(taught, folder):
    known = json.loads((folder / "payouts.jsonl").read_text().splitlines()[0])["text"]
    doubtful = "Quill Media will return $400 million to shareholders."
    text = f"It rained.  {doubtful} {known}"
    docs = suggest(taught, [("a", text), ("b", doubtful), ("c", "")], 5)
    assert [doc.text for doc in docs] == [doubtful, "It rained."]
    assert docs[0]._.eventcoref.meta["id"] == "a@12"
    assert {x.subtype for x in docs[0]._.eventcoref.events} <= {"Buyback", "Dividend"}


def test_corrections_of_suggestions_add_to_the_earlier_examples(taught, folder, tmp_path):
    model, chosen = str(tmp_path / "model"), tmp_path / "next.jsonl"
    taught.to_disk(model)
    options = ["--model", model, "--count", "3", "--format", "doccano", "-o", str(chosen)]
    assert (
        CliRunner().invoke(app, ["suggest", str(folder / "markets.txt"), *options]).exit_code == 0
    )
    # Every suggested label is struck out, so the file only says what is no event.
    lines = [json.loads(line) | {"entities": [], "relations": []} for line in chosen.open()]
    chosen.write_text("".join(json.dumps(line) + "\n" for line in lines))
    command = ["teach", str(chosen), model, "--model", model]
    assert "--overwrite" in CliRunner().invoke(app, command).output
    finished = CliRunner().invoke(app, [*command, "--overwrite"])
    assert finished.exit_code == 0, finished.output
    again = spacy_eventcoref.load(model)
    assert again.meta["taught"]["Dividend"]["triggers"]["count"] == 12
    assert len(events(again(DIVIDEND), "Dividend")) == 1
    before, after = (
        sum(len(events(nlp(x.text), "Buyback", "Dividend")) for x in read_examples(chosen))
        for nlp in (taught, again)
    )
    assert after < before


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "no examples"),
        ([{"text": "Calm.", "events": []}], "They mark no event"),
        ([example("He died.", "Life.Die", "died")], "has Life.Die already"),
        ([example("It fell.", "", "fell")], "Example 1: the event 'fell' has no \"subtype\""),
        ([{"text": "Calm.", "entities": []}], "does not mark events"),
        ([{"text": "Calm.", "events": [], "meta": {"subtypes": "Fall"}}], "Example 1: meta.* List"),
        ([example("It fell.", "Fall", "rose")], "Example 1, events.* not in the text"),
    ],
)
def test_useless_examples_are_refused(english, examples, message):
    with pytest.raises(EventCorefError, match=message):
        teach(english, examples)


def test_models_that_cannot_do_it_say_so(english):
    with pytest.raises(EventCorefError, match="eventcoref train"):
        teach(spacy.blank("en"), [example("It fell.", "Fall", "fell")])
    with pytest.raises(EventCorefError, match="taught no subtype"):
        suggest(english, [("a", "It fell.")], 1)


def test_a_folder_that_is_no_pipeline_is_never_replaced(folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    command = ["teach", str(folder / "payouts.jsonl"), str(tmp_path), "--overwrite"]
    assert "is no pipeline" in CliRunner().invoke(app, command).output
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
