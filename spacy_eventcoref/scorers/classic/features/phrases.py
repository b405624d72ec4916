"""Project phrases with Penn labels from a dependency parse.

The relations are those of spaCy's English and Chinese pipelines and of Universal Dependencies.
"""

from collections.abc import Iterator
from typing import TypeAlias

from spacy.tokens import Span, Token

Phrase: TypeAlias = tuple[str, int, int]
"""Label, start token, end token."""

_LABELS = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X"), "NP"),
    **dict.fromkeys(("VERB", "AUX"), "VP"),
    "ADP": "PP",
    "SCONJ": "PP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
}
_INSIDE_A_NOUN_PHRASE = {"compound", "flat", "fixed", "name", "det", "predet", "nummod", "poss"}
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl", "top", "xsubj"}
_AUXILIARIES = {"aux", "auxpass", "cop"}
_BESIDE_A_PREDICATE = _SUBJECTS | {"mark", "advcl", "advmod", "obl", "parataxis", "discourse"}
_COORDINATION = {"conj", "cc", "preconj"}


def project_phrases(sentence: Span) -> list[Phrase]:
    """Parents come first. Of two phrases that crossing arcs make cross, the later is left out."""
    words = [token for token in sentence if not (token.is_space or _is_punctuation(token))]
    dependents: dict[int, list[Token]] = {word.i: [] for word in words}
    order: list[Token] = []
    for word in words:
        head = next((above for above in word.ancestors if above.i in dependents), None)
        (order if head is None else dependents[head.i]).append(word)
    for word in order:
        order.extend(dependents[word.i])
    extents: dict[int, tuple[int, int]] = {}
    phrases = []
    for word in reversed(order):
        start, end = word.i, word.i + 1
        for label, members in _layers(word, dependents[word.i]):
            start = min([start, *(extents[member.i][0] for member in members)])
            end = max([end, *(extents[member.i][1] for member in members)])
            phrases.append((label, start, end))
        extents[word.i] = start, end
    return list(_nested(list(dict.fromkeys(reversed(phrases)))))


def _is_punctuation(token: Token) -> bool:
    return token.dep_ == "punct" or token.pos_ == "PUNCT"


def _relation(token: Token) -> str:
    return "poss" if token.dep_ == "nmod:poss" else token.dep_.partition(":")[0]


def _layers(word: Token, dependents: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The word's phrases from the inside out, each with the dependents that it adds."""
    label = _LABELS.get(word.pos_, "XP")
    layers: dict[str, list[Token]] = {}
    is_predicate = any(_relation(dependent) == "cop" for dependent in dependents)
    for dependent in dependents:
        layers.setdefault(_layer(word, label, dependent, is_predicate), []).append(dependent)
    if dependents or _stands_alone(word, label):
        yield label, layers.get("core", [])
    outer = {"modifiers": label, "conjuncts": label, "case": "PP", "verbs": "VP"}
    for name, outer_label in {**outer, "clause": "S", "mark": "SBAR"}.items():
        if name in layers:
            yield outer_label, layers[name]


def _stands_alone(word: Token, label: str) -> bool:
    """Whether a word with no dependents is a phrase, as "she" is and "her" in "her cat" is not."""
    if label != "NP":
        return label == "VP" and _relation(word) not in _AUXILIARIES
    return _relation(word) not in _INSIDE_A_NOUN_PHRASE


def _layer(word: Token, label: str, dependent: Token, is_predicate: bool) -> str:
    relation, precedes = _relation(dependent), dependent.i < word.i
    if relation == "mark" and precedes:
        return "mark"
    if relation in _AUXILIARIES and label != "VP":
        return "verbs"
    if relation in _SUBJECTS or (is_predicate and relation in _BESIDE_A_PREDICATE and precedes):
        return "clause"
    if label == "VP":
        return "clause" if precedes and relation not in (*_AUXILIARIES, "neg") else "core"
    if relation in _COORDINATION:
        return "conjuncts"
    # The English possessive ending belongs to its noun phrase; an adposition does not.
    if relation == "case" and dependent.tag_ != "POS":
        return "case"
    if label != "NP" or precedes or relation in (*_INSIDE_A_NOUN_PHRASE, "case"):
        return "core"
    return "modifiers"


def _nested(phrases: list[Phrase]) -> Iterator[Phrase]:
    open_ends: list[int] = []
    for label, start, end in sorted(phrases, key=lambda phrase: (phrase[1], -phrase[2])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            open_ends.append(end)
            yield label, start, end
