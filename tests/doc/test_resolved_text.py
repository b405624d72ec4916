"""`resolved_text`, `entity_of`, `kb_id` and speakers."""

import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_eventcoref import EventCorefError, from_dict

VOCAB = spacy.blank("en").vocab
MARK = re.compile(r"\[(\d)(\??) ([^\]]+)\]")


def marked(text, *more):
    """Mentions as [1 words], by entity. [1? words] is a doubtful member. `more` are nested ones."""
    entities, bare = {}, MARK.sub(r"\3", text)
    for found in MARK.finditer(text):
        start = len(MARK.sub(r"\3", text[: found.start()]))
        mention = {"start": start, "text": found[3], "chain_score": 0.6 if found[2] else 0.99}
        mention["is_name"] = found[3].split()[-1] in ("Berg", "Acme", "'s")
        entities.setdefault(found[1], []).append(mention)
    chains = [*entities.values(), *([{"text": words}] for words in more)]
    return from_dict(
        VOCAB, {"text": bare, "entities": [{"label": "person", "mentions": x} for x in chains]}
    )


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("[1 Jo Berg] left.  [1 She]\nwas ill.", "Jo Berg left.  Jo Berg\nwas ill."),
        ("[1 Acme] cut [1 its] staff.", "Acme cut Acme's staff."),
        ("[1 Jo Berg] won. The prize is [1 hers].", "Jo Berg won. The prize is Jo Berg's."),
        ("[1 Jo Berg] left. [1? She] was ill.", "Jo Berg left. She was ill."),
        ("[1 Jo Berg] hurt [1 herself].", "Jo Berg hurt herself."),
        ("[1 A man] fell. [1 He] hurt [1 his] leg.", "A man fell. He hurt his leg."),
        ("[1 Acme] say [1 they]'ve lost.", "Acme say Acme have lost."),
        (
            "[1 Former mayor Jo van Berg] left. [1 She] cried.",
            "Former mayor Jo van Berg left. Jo van Berg cried.",
        ),
        (
            "'I said 'no' and [1 she] left,' [1 Jo Berg] said.",
            "'I said 'no' and she left,' Jo Berg said.",
        ),
        ("[1 He] left before [1 he] ate.", "He left before he ate."),
        ("[1 Acme] said [1 we] won.", "Acme said we won."),
        (
            '"[1 I] lost [1 my] job," [1 Jo Berg] said. [1 She] cried.',
            '"I lost my job," Jo Berg said. Jo Berg cried.',
        ),
        (
            "[1 Jo Berg]: ‘the staffs' pay is [1 my] job,’ [1 she] said.",
            "Jo Berg: ‘the staffs' pay is my job,’ Jo Berg said.",
        ),
        ("[1 Acme] has the workers' vote, [1 it] said.", "Acme has the workers' vote, Acme said."),
    ],
)
def test_pronouns_give_way_to_sure_names(text, resolved):
    assert marked(text)._.eventcoref.resolved_text() == resolved


def test_her_is_possessive_where_it_opens_a_phrase():
    doc = marked("[1 Jo Berg] sold [1 her] car. We paid [1 her].", "her car")
    assert doc._.eventcoref.resolved_text() == "Jo Berg sold Jo Berg's car. We paid Jo Berg."


@given(st.text("ab \n'\"‘’.«I", max_size=30))
def test_a_text_without_entities_stays(text):
    doc = from_dict(VOCAB, {"text": text, "entities": []})
    assert doc._.eventcoref.resolved_text() == text


def test_entity_of_takes_the_shortest_mention():
    doc = marked("[1 The mayor of Oslo] left, and [1 she] cried.", "Oslo")
    found = doc._.eventcoref
    for words in (doc[0], doc[1], doc[:2], doc[:4], doc[7], doc[7:8]):
        assert found.entity_of(words).main.text == "The mayor of Oslo"
    assert found.entity_of(doc[3]).main.text == "Oslo"
    assert [found.entity_of(x) for x in (doc[4], doc[:], doc[:8], doc[2:2])] == [None] * 4
    for wrong, message in (("she", "a Token or a Span"), (marked("[1 Acme]")[0], "another Doc")):
        with pytest.raises(EventCorefError, match=message):
            found.entity_of(wrong)


def test_an_entity_takes_the_id_of_its_own_name_and_the_record_keeps_it():
    doc = marked("[1 The Bank of Acme] hired [2 Ann and Jo Berg]. [1 It] pays [3 Oslo].", "Acme")
    names = [(1, 4, "Q1"), (7, 9, "Q2"), (12, 13, "NIL")]
    doc.ents = [Span(doc, start, end, "NAME", kb_id=kb_id) for start, end, kb_id in names]
    record = doc._.eventcoref.to_dict()
    for own in (doc, from_dict(VOCAB, record)):
        assert [entity.kb_id for entity in own._.eventcoref.entities] == ["Q1", None, None, None]
    assert (record["format_version"], record["entities"][0]["kb_id"]) == (3, "Q1")


TURNS = [
    ("Ana Reyes", "I resigned on Monday."),
    ("Tom Weller", 'I was arrested in Leeds. A guard told me, "I am sorry."'),
    ("Ana Reyes", "Police questioned me as well."),
]


def transcript(nlp, layout):
    text, speakers = "", []
    for name, words in TURNS:
        line = layout.format(name=name, surname=name.split()[1].upper(), words=words)
        speakers.append({"start": len(text), "end": len(text + line), "speaker": name})
        text += line
    doc = nlp.make_doc(text)
    doc._.eventcoref.meta["speakers"] = speakers
    return nlp(doc)


@pytest.mark.parametrize(
    "layout", ["{words} ", "  {words}\n", "{name}: {words}\n", "{surname}: {words}\n"]
)
def test_i_is_the_speaker_of_the_turn(english, layout):
    doc = transcript(english, layout)
    found = doc._.eventcoref
    ana, tom, told, quoted, again = (found.entity_of(x) for x in doc if x.text in ("I", "me"))
    assert (ana.speaker, tom.speaker, quoted.speaker) == ("Ana Reyes", "Tom Weller", None)
    assert (ana.id, tom.id) == (again.id, told.id)
    assert (
        'Tom Weller was arrested in Leeds. A guard told Tom Weller, "I am' in found.resolved_text()
    )
    row = next(row for row in found.table() if row["trigger"] == "arrested")
    assert "weller" in row["Person"].lower()


def test_a_malformed_turn_is_named(english):
    doc = english.make_doc("I left.")
    doc._.eventcoref.meta["speakers"] = ["Ana"]
    with pytest.raises(EventCorefError, match=r"holds 'Ana'\. Give each turn"):
        english(doc)
