import pytest
import spacy
from spacy.tokens import Doc, Span

import spacy_eventcoref
from spacy_eventcoref.errors import InputError, MissingAnnotationError

VOCAB = spacy.blank("en").vocab


def entity_doc(text, *mentions):
    entity = {"label": "thing", "mentions": [{"text": mention} for mention in mentions]}
    return spacy_eventcoref.from_dict(VOCAB, {"text": text, "events": [], "entities": [entity]})


@pytest.mark.parametrize(
    ("text", "mentions", "main"),
    [
        ("He, the mayor, is Carl Denton", ["He", "the mayor", "Carl Denton"], "Carl Denton"),
        ("Okafor won: Grace Lin smiled", ["Okafor", "Grace Lin"], "Grace Lin"),
        ("She quit as a judge", ["She", "a judge"], "a judge"),
        ("it and the country are the US", ["it", "the country", "the US"], "the US"),
        ("9 died: nine soldiers", ["9", "nine soldiers"], "nine soldiers"),
        ("Rebels met the armed rebels", ["Rebels", "the armed rebels"], "the armed rebels"),
    ],
)
def test_the_main_mention_is_the_most_telling(text, mentions, main):
    (entity,) = entity_doc(text, *mentions)._.eventcoref.entities
    assert entity.main.text == main


def test_an_event_merges_its_arguments_and_resolves_them():
    record = {
        "text": "Ana Brisk led dozens of men out. She regrets the march.",
        "entities": [{"mentions": [{"text": "Ana Brisk"}, {"id": "she", "text": "She"}]}],
        "events": [
            {
                "subtype": "March",
                "mentions": [
                    {
                        "text": "led",
                        "arguments": [
                            {"role": "id", "text": "dozens of men"},
                            {"role": "id", "text": "men"},
                        ],
                    },
                    {"text": "march", "arguments": [{"role": "Leader", "mention": "she"}]},
                ],
            }
        ],
    }
    found = spacy_eventcoref.from_dict(VOCAB, record)._.eventcoref
    (event,) = found.events
    assert [[a.span.text for a in m.arguments] for m in event.mentions] == [
        ["dozens of men", "men"],
        ["She"],
    ]
    (row,) = found.table()
    assert (row["id"], row["mentions"]) == ("event-1", "led; march")
    assert (row["Leader"], row["role_id"]) == ("Ana Brisk", "dozens of men")


def test_span_groups_made_by_hand_are_read():
    doc = Doc(VOCAB, words=["fire", "blaze", "flood"])
    doc.spans["event_triggers"] = [Span(doc, word, word + 1, "Disaster") for word in (2, 0, 1)]
    doc.spans["event_clusters_1"] = [doc[0:1], doc[1:2]]
    events = doc._.eventcoref.events
    assert [[m.trigger.text for m in e.mentions] for e in events] == [["fire", "blaze"], ["flood"]]
    doc.spans["event_arguments"] = [Span(doc, 0, 1, "Cause")]
    with pytest.raises(MissingAnnotationError, match="tied to no trigger"):
        doc._.eventcoref.table()


def test_meta_is_settable_and_survives():
    doc = Doc(VOCAB, words=["Hello"])
    doc._.eventcoref.meta = {"id": "a"}
    doc._.eventcoref.meta["genre"] = "news"
    assert Doc(VOCAB).from_bytes(doc.to_bytes())._.eventcoref.meta == {"id": "a", "genre": "news"}


def test_a_doc_of_a_newer_format_is_refused():
    doc = entity_doc("A word", "word")
    doc.spans["eventcoref"].attrs["format_version"] = 99
    with pytest.raises(InputError, match="Upgrade"):
        doc._.eventcoref.table()
