import pytest

from spacy_eventcoref.viewer.text import describe
from spacy_eventcoref.viewer.wording import describe_change

from . import documents
from .documents import build, event, mention

EXPECTED = """\
story: 3 events, 1 mentioned more than once (s1 is sentence 1)

Conflict.Attack, 2 mentions
  s2  On Monday rebels [attacked] a convoy.
  s3  Nobody was killed in the [ambush], which was a surprise to the...
      Attacker: rebels; Time: Monday

Life.Die
  s3  Nobody was [killed] in the ambush, which was a... (negated)

1 event of no listed type, mentioned once
  s1  rose  Patient: Prices

"""


def test_chains_come_first_and_nothing_is_dropped():
    assert describe(documents.story()) == EXPECTED


def test_no_events():
    assert describe(build("")) == "story: no events\n\n"


def test_a_text_cannot_steer_the_terminal():
    text = "\x1b[2J hit \u202e\x9b"
    doc = build(text, event("A", mention("hit", [("Agent", "\x1b[2J")])), name="\x1b]0;x\x07")
    assert all(line.isprintable() for line in describe(doc).split("\n"))


def test_a_trigger_in_parts_keeps_the_words_between():
    assert "They [took] the town [over] and" in describe(documents.overlapping())


@pytest.mark.parametrize(
    ("layer", "before", "after", "words"),
    [
        ("entity_coref", True, False, ("Parted entities", "")),
        ("event_triggers", None, "A", ("Added trigger", "A")),
        ("event_triggers", "A", "B", ("Changed subtype", "from A to B")),
        ("event_arguments", "Victim", None, ("Dropped argument", "Victim")),
    ],
)
def test_changes_in_words(layer, before, after, words):
    assert describe_change({"layer": layer, "before": before, "after": after}) == words
