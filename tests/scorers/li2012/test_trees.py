import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.scorers.classic.features.trees import trees_of

VOCAB = spacy.blank("en").vocab


def parsed(text):
    """From word/POS/relation/head, with heads counted from 0."""
    words, pos, deps, heads = zip(*(word.split("/") for word in text.split()), strict=True)
    return Doc(VOCAB, list(words), pos=list(pos), deps=list(deps), heads=list(map(int, heads)))


def brackets(doc):
    trees = trees_of(Reading(doc))

    def show(node):
        if trees.is_word(node):
            return doc[node].text
        return f"({trees.labels[node]} {' '.join(map(show, trees.children[node]))})"

    return [show(node) for node in range(len(doc), len(trees)) if trees.parents[node] < 0]


@pytest.mark.parametrize(
    ("parse", "tree"),
    [
        (
            "Her/PRON/poss/1 son/NOUN/nsubj/2 fled/VERB/ROOT/2 to/ADP/prep/2 Rome/PROPN/pobj/3 "
            "./PUNCT/punct/2",
            "(TOP (S (NP Her son) (VP fled (PP to (NP Rome)))) .)",
        ),
        (
            "Her/PRON/nmod:poss/1 son/NOUN/nsubj/2 fled/VERB/root/2 to/ADP/case/4 Rome/PROPN/obl/2",
            "(TOP (S (NP Her son) (VP fled (PP to (NP Rome)))))",
        ),
        (
            "he/PRON/nsubj/3 is/AUX/cop/3 the/DET/det/3 king/NOUN/root/3 of/ADP/case/5 "
            "Spain/PROPN/nmod/3",
            "(TOP (S (NP he) (VP is (NP (NP the king) (PP of (NP Spain))))))",
        ),
        (
            "cats/NOUN/ROOT/0 and/CCONJ/cc/0 dogs/NOUN/conj/0",
            "(TOP (NP (NP cats) and (NP dogs)))",
        ),
        (
            "警察/NOUN/nsubj/3 在/ADP/case/2 北京/PROPN/nmod:prep/3 逮捕/VERB/ROOT/3 "
            "了/PART/aux:asp/3 他/PRON/dobj/3",
            "(TOP (S (NP 警察) (PP 在 (NP 北京)) (VP 逮捕 了 (NP 他))))",
        ),
    ],
)
def test_phrases_are_projected_from_each_kind_of_parse(parse, tree):
    assert brackets(parsed(parse)) == [tree]


def test_without_syntax_each_sentence_is_flat_and_white_space_is_left_out():
    doc = Doc(VOCAB, ["Go", "\n", "home", "Now"], sent_starts=[True, False, False, True])
    assert brackets(doc) == ["(TOP Go home)", "(TOP Now)"]
    assert brackets(Doc(VOCAB, [])) == []


def test_given_trees_win_over_the_parse_even_when_they_come_later():
    doc = parsed("cats/NOUN/nsubj/1 purr/VERB/ROOT/1 Good/ADJ/ROOT/2")
    assert brackets(doc) == ["(TOP (S (NP cats) (VP purr)))", "(TOP Good)"]
    doc._.eventcoref.meta["trees"] = [["FRAG", 0, 2]]
    assert brackets(doc) == ["(FRAG cats purr)", "(TOP Good)"]


@pytest.mark.parametrize("bad", [["NP", 1, 3], ["NP", 2, 9], ["NP", 1], ["NP", "0", "1"]])
def test_a_malformed_constituent_is_named(bad):
    doc = Doc(VOCAB, ["a", "b", "c"])
    doc._.eventcoref.meta = {"id": "story", "trees": [["S", 0, 3], ["NP", 0, 2], bad]}
    with pytest.raises(InputError, match=r"'story': the constituent \['NP'"):
        trees_of(Reading(doc))


def test_lookup_paths_and_expansions(read):
    doc = read("en")[0]
    trees = trees_of(Reading(doc))
    place = trees.find(2, 4)
    assert trees.expansion(place) == "NP→DT NN"
    assert trees.labels[trees.find(0, 1)] == "NP"
    assert trees.find(1, 2) == 1
    assert trees.find(1, 3) is None
    assert trees.closest(2, 5) == place
    assert trees.depths[place] == 3
    assert trees.path(0, place) == "NNP↑NP↑S↓VP↓NP"
    assert trees.path(place, 2) == "NP↓DT"
    assert trees.path(0, 5) is None


@pytest.mark.parametrize(
    ("lang", "span", "noun", "verb"),
    [("en", (2, 4), 3, 1), ("zh", (3, 5), 4, 1), ("ar", (2, 4), 2, 0)],
)
def test_heads_are_found_from_labels_alone(read, lang, span, noun, verb):
    doc = read(lang)[0]
    trees = trees_of(Reading(doc))
    assert trees.span_head(*span) == noun
    assert trees.head(trees.lineage(0)[-1]) == verb


@given(st.data())
def test_any_parse_gives_nested_phrases_over_every_word(data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    heads = {w: data.draw(st.sampled_from(order[: max(i, 1)])) for i, w in enumerate(order)}
    pos = st.sampled_from(["NOUN", "VERB", "ADP", "ADJ", "PUNCT", "INTJ"])
    relations = st.sampled_from(["nsubj", "case", "cop", "mark", "conj", "det", "obl", "punct"])
    doc = parsed(
        " ".join(f"w/{data.draw(pos)}/{data.draw(relations)}/{heads[i]}" for i in sorted(order))
    )
    trees = trees_of(Reading(doc))
    for node in range(len(doc), len(trees)):
        start, end = trees.starts[node], trees.ends[node]
        below = [(trees.starts[child], trees.ends[child]) for child in trees.children[node]]
        assert [word for span in below for word in range(*span)] == list(range(start, end))
        assert start <= trees.head(node) < end
    assert all(trees.labels[trees.lineage(word)[-1]] == "TOP" for word in range(len(doc)))
