import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.doc.scores import certain_scores
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.errors import MissingAnnotationError
from spacy_eventcoref.scorers.classic.parts import Spans
from spacy_eventcoref.scorers.li2012.constituents import BOUNDARIES_KEY, ConstituentCandidates
from spacy_eventcoref.scorers.li2012.link_features import LinkFeatures
from spacy_eventcoref.scorers.li2012.mention_features import MentionFeatures
from spacy_eventcoref.scorers.li2012.profiles import Profiles

NLP = spacy.blank("en")


def prepared(docs, min_count=2):
    candidates = ConstituentCandidates(min_count=min_count)
    candidates.prepare([TrainingDoc(doc, doc) for doc in docs], "entity_mentions")
    return candidates


def texts(doc, spans):
    return [doc[start:end].text for start, end in zip(spans.starts, spans.ends, strict=True)]


def all_features(doc, gold):
    mentions = certain_scores(doc, Groups(gold).mentions("entity_mentions"))
    spans = Spans(mentions.starts, mentions.ends, mentions.heads)
    second, first = np.tril_indices(len(mentions), -1)
    pairs = LinkFeatures()(Reading(doc), mentions, first, second)
    return MentionFeatures()(Reading(doc), spans).sparse, pairs.sparse


def test_candidates_have_the_tags_of_mentions_less_the_rare_ones(read):
    docs = read("en")
    phrases = ["Mara", "the harbour", "Rain", "night", "She", "the harbour", "her class"]
    assert sorted(texts(docs[0], prepared(docs)(Reading(docs[0])))) == sorted([*phrases, "her"])
    assert texts(docs[0], prepared(docs[:1])(Reading(docs[0]))) == phrases


def test_given_boundaries_are_candidates_though_no_constituents(read):
    docs = read("en")
    docs[0].spans[BOUNDARIES_KEY] = [docs[0][1:3]]
    spans = prepared(docs)(Reading(docs[0]))
    assert "visited the" in texts(docs[0], spans)
    assert np.all((spans.starts <= spans.heads) & (spans.heads < spans.ends))


def test_missing_syntax_is_reported(read):
    with pytest.raises(MissingAnnotationError, match="tagger and a parser"):
        prepared(read("en"))(Reading(NLP("Mara left.")))
    with pytest.warns(UserWarning, match="neither trees nor a dependency parse"):
        prepared([NLP("Mara left.")])


@pytest.mark.parametrize("lang", ["en", "zh", "ar"])
def test_no_feature_reads_the_gold(read, lang):
    gold = read(lang)[0]
    bare = input_doc(spacy.blank(lang), gold)
    assert not Groups(bare).mentions("entity_mentions")
    for blind, sighted in zip(all_features(bare, gold), all_features(gold, gold), strict=True):
        assert np.array_equal(blind, sighted)


@pytest.mark.parametrize("column", ["source", "genre", "speakers", "predicates", "trees", "names"])
def test_each_column_is_used_and_may_be_absent(read, column):
    gold = read("en")[0]
    doc = gold.copy()
    if column == "names":
        doc.ents = []
    else:
        del doc._.eventcoref.meta[column]
    for without, full in zip(all_features(doc, gold), all_features(gold, gold), strict=True):
        assert len(without) == len(full)
        assert set(without.flat) != set(full.flat)


@given(st.data())
def test_a_span_is_in_an_argument_if_a_longer_one_holds_it(data):
    doc = Doc(NLP.vocab, list("abcdef"))
    every = [(start, end) for start in range(6) for end in range(start + 1, 7)]
    outer = data.draw(st.lists(st.sampled_from(every), max_size=4))
    arguments = [["ARG1", *span] for span in outer]
    doc._.eventcoref.meta["predicates"] = [{"token": 0, "arguments": arguments}]
    expected = [any(s <= a and b <= e and (s, e) != (a, b) for s, e in outer) for a, b in every]
    assert Profiles(Reading(doc), *np.array(every).T).in_argument.tolist() == expected
