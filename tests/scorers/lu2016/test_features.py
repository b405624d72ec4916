"""The features of Tables 2 and 3, on parses written by hand."""

import numpy as np
import pytest
import srsly
from spacy.strings import hash_string

from spacy_eventcoref.doc.layers import Annotation, Argument, Mention
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.scorers.classic.features.columns import Columns, hash_strings
from spacy_eventcoref.scorers.classic.parts import Spans
from spacy_eventcoref.scorers.lu2016 import syntax
from spacy_eventcoref.scorers.lu2016 import word_features as words
from spacy_eventcoref.scorers.lu2016.entity_pair_features import EntityPairFeatures
from spacy_eventcoref.scorers.lu2016.event_pair_features import (
    ChineseEventPairFeatures,
    EnglishEventPairFeatures,
)
from spacy_eventcoref.scorers.lu2016.role_features import RoleFeatures

from .documents import annotated, parsed, training, word

BOUGHT = "Ana/NNP/nsubj/1 bought/VBD/ROOT/1/buy old/JJ/amod/3 cars/NNS/dobj/1/car"
PURCHASED = "She/PRP/nsubj/1 purchased/VBD/ROOT/1/purchase farms/NNS/dobj/1/farm"
RAID = "王芳/NR/nsubj/2 昨天/NN/dep/2 袭击/VV/ROOT/2 北京市/NR/dobj/2"


def has(rows, row, name, *values):
    """Whether the row has the spelled-out feature, or the category with these values."""
    if not values:
        return hash_string(name) in rows.sparse[row].tolist()
    columns = Columns(1)
    columns.category(
        name, *(hash_strings([x]) if isinstance(x, str) else np.array([x]) for x in values)
    )
    return columns.rows().sparse[0, 0] in rows.sparse[row]


def of_words(features, doc):
    heads = np.arange(len(doc))
    return features(Reading(doc), Spans(heads, heads + 1, heads))


def of_first_pair(features, doc, layer="event_triggers", gold=None):
    reading = Reading(doc, gold)
    return features(reading, reading.mentions(layer), np.array([0]), np.array([1]))


def test_english_entity_features(wordnet):
    doc = parsed(BOUGHT, PURCHASED)
    rows = of_words(words.EnglishEntityFeatures(wordnet=wordnet), doc)
    assert [has(rows, row, "noun phrase", True) for row in range(4)] == [True, False, True, True]
    assert [row for row in range(7) if has(rows, row, "pronoun", True)] == [4]
    assert [row for row in range(7) if has(rows, row, "capitalized", True)] == [0, 4]
    assert has(rows, 1, "word 3 2", "bought", "old", "cars")
    assert not has(rows, 3, "word 1 3", "she")
    assert has(rows, 3, f"synset 3 {words.lineage(doc[3], wordnet)[3]}")


def test_english_trigger_features(wordnet):
    rows = of_words(words.EnglishTriggerFeatures(wordnet=wordnet), parsed(BOUGHT))
    assert has(rows, 1, "lemma 2 2", "buy", "old")
    assert has(rows, 1, "tag", "VBD")
    assert has(rows, 1, "phrase_type", "VP")
    assert has(rows, 1, "phrase_structure", "VP→VBD NP")
    assert has(rows, 1, "path_to_root", "VBD↑VP↑S↑TOP")
    assert has(rows, 1, "depth", 3)


def test_chinese_word_features_read_the_lists_and_the_nearest_entities():
    entities = [word(0, "PER"), word(1, "TIME"), word(3, "GPE")]
    corpus = [training(parsed(RAID, lang="zh"), entities=entities, triggers=[word(2, "Attack")])]
    doc = annotated(parsed(RAID.replace("王芳", "王强"), lang="zh"), entities=entities)
    found = []
    for kind in (words.ChineseEntityFeatures, words.ChineseTriggerFeatures):
        trained, loaded = kind(), kind()
        trained.prepare(corpus * 2, "event_triggers")
        loaded.set_state(srsly.msgpack_loads(srsly.msgpack_dumps(trained.get_state())))
        found.append(of_words(loaded, doc))
    entity, trigger = found
    assert (has(entity, 0, "in surnames"), has(entity, 0, "in persons")) == (True, False)
    assert has(entity, 3, "in gpe_suffixes")
    assert has(trigger, 2, "predicate", True)
    assert has(trigger, 2, "synonyms", "Attack")
    assert has(trigger, 2, "tag 3 0", "NN", "VV", "NR")
    assert has(trigger, 2, "side True text TIME 昨天")
    assert has(trigger, 2, "side False tree GPE")
    assert has(trigger, 2, "nearest tree GPE")


@pytest.mark.parametrize(
    ("phrase", "entity_type", "expected"),
    [
        ("She/PRP/ROOT/0", "", ("singular", "feminine", "animate")),
        ("they/PRP/ROOT/0", "", ("plural", "", "")),
        ("Mr./NNP/compound/1 Adler/NNP/ROOT/1", "PER", ("singular", "masculine", "animate")),
        ("his/PRP/poss/1 banks/NNS/ROOT/1", "ORG", ("plural", "neuter", "inanimate")),
        ("他们/PN/ROOT/0", "", ("plural", "masculine", "animate")),
        ("三/NN/nummod/1 工人/NN/ROOT/1", "PER", ("plural", "", "animate")),
        ("工人/NN/ROOT/0", "PER", ("", "", "animate")),
    ],
)
def test_number_gender_and_animacy(phrase, entity_type, expected):
    head = parsed(phrase, lang="en" if phrase.isascii() else "zh")[-1]
    found = syntax.number(head), syntax.gender(head, entity_type), syntax.animacy(head, entity_type)
    assert found == expected


def test_entity_pair_features_tell_unknown_from_disagreeing():
    doc = annotated(parsed(BOUGHT, PURCHASED), entities=[word(0, "PER"), word(4, "PER")])
    rows = of_first_pair(EntityPairFeatures(), doc, "entity_mentions")
    assert has(rows, 0, "same number", True, True)
    assert has(rows, 0, "same gender", False, False)
    assert has(rows, 0, "anaphor pronoun", True)
    assert has(rows, 0, "subject", True)
    assert has(rows, 0, "same string", False)
    assert has(rows, 0, "sentences", 1)


def test_role_features():
    doc = annotated(parsed(BOUGHT), entities=[Mention("m", 2, 4, "VEH")], triggers=[word(1, "Buy")])
    reading, first = Reading(doc), np.array([0])
    rows = RoleFeatures()(reading, reading.triggers, reading.entities, first, first)
    assert has(rows, 0, "subtype head", "Buy", "cars")
    assert has(rows, 0, "subtype entity type", "Buy", "VEH")
    assert has(rows, 0, "entity left tag", "bought", "VBD")
    assert has(rows, 0, "trigger right tag", "old", "JJ")
    assert has(rows, 0, "phrase path", "NP↑VP↓VBD")


PURCHASES = [word(1, "Trade.Buy"), word(5, "Trade.Acquire")]


def purchases(**meta):
    return annotated(
        parsed(BOUGHT, PURCHASED, **meta),
        entities=[word(0, "PER"), word(3, "VEH"), word(4, "PER")],
        entity_chains=[["PER0", "PER4"]],
        triggers=PURCHASES,
        arguments=[
            Argument("Trade.Buy1", "Buyer", 0, 1),
            Argument("Trade.Buy1", "Thing", 3, 4),
            Argument("Trade.Acquire5", "Buyer", 4, 5),
        ],
    )


@pytest.mark.parametrize("gold", [None, Annotation(triggers=PURCHASES)])
def test_english_event_pair_features_also_for_gold_triggers_without_arguments(gold, wordnet):
    rows = of_first_pair(EnglishEventPairFeatures(wordnet=wordnet), purchases(), gold=gold)
    expected = [
        *("same type True", "same subtype False", "same lemma False", "same synset True"),
        *("shared role True", "same head False", "same chain True"),
        *("only first Thing", "only first count 1", "only second count 0"),
    ]
    assert [name for name in expected if not has(rows, 0, name)] == []


def test_headline_and_forum_features(wordnet):
    features = EnglishEventPairFeatures(wordnet=wordnet)
    assert has(of_first_pair(features, purchases(headline=[0, 19])), 0, "headline and opening", 1)
    assert has(of_first_pair(features, purchases()), 0, "headline and opening", 0)
    assert has(of_first_pair(features, purchases(genre="forum")), 0, "same sentence text", 0)
    quoted = annotated(parsed(BOUGHT, BOUGHT, genre="forum"), triggers=PURCHASES)
    assert has(of_first_pair(features, quoted), 0, "same sentence text", 1)


def test_only_another_document_vouches_for_a_pair_of_triggers():
    triggers = [word(2, "Attack"), word(4, "Attack")]
    one, other = (parsed(RAID, f"突袭/VV/ROOT/0 {x}/PU/punct/0", lang="zh") for x in "。!")
    corpus = [
        training(doc, triggers=triggers, event_chains=[["Attack2", "Attack4"]])
        for doc in (one, other)
    ]

    def rows(train, doc):
        trained, loaded = ChineseEventPairFeatures(), ChineseEventPairFeatures()
        trained.prepare(train, "event_coref")
        loaded.set_state(srsly.msgpack_loads(srsly.msgpack_dumps(trained.get_state())))
        return of_first_pair(loaded, annotated(doc.copy(), triggers=triggers))

    assert has(rows(corpus[:1], one), 0, "linked in training False")
    assert has(rows(corpus[:1], other), 0, "linked in training True")
    assert has(rows(corpus, one), 0, "linked in training True")
    assert has(rows(corpus, one), 0, "partial match True")
    assert has(rows(corpus, one), 0, "words between", 1)
