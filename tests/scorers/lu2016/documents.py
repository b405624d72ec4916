"""Parsed and annotated Docs, written out by hand."""

import spacy
from spacy.tokens import Doc

from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.groups import write_annotation
from spacy_eventcoref.doc.layers import LAYERS, Annotation, Mention
from spacy_eventcoref.doc.state import edit_meta

VOCABS = {"en": spacy.blank("en").vocab, "zh": spacy.blank("zh").vocab}
_POS = {"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "NR": "PROPN", "PRP": "PRON", "PN": "PRON"}
_POS |= {"VBD": "VERB", "VV": "VERB", "DT": "DET", "JJ": "ADJ", "AD": "ADV", "PU": "PUNCT"}


def parsed(*sentences, lang="en", **meta):
    """Each word is WORD/TAG/DEP/HEAD or WORD/TAG/DEP/HEAD/LEMMA; heads count within a sentence."""
    rows, heads = [], []
    for sentence in sentences:
        words = [word.split("/") for word in sentence.split()]
        heads += [len(rows) + int(word[3]) for word in words]
        rows += words
    doc = Doc(
        VOCABS[lang],
        words=[row[0] for row in rows],
        spaces=[lang == "en"] * len(rows),
        tags=[row[1] for row in rows],
        pos=[_POS[row[1]] for row in rows],
        deps=[row[2] for row in rows],
        heads=heads,
        lemmas=[row[4] if row[4:] else row[0] for row in rows],
    )
    edit_meta(doc).update(meta)
    return doc


def word(position, label):
    return Mention(f"{label}{position}", position, position + 1, label)


def annotated(doc, **layers):
    write_annotation(doc, Annotation(**layers), LAYERS)
    return doc


def training(doc, **layers):
    return TrainingDoc(doc, annotated(doc.copy(), **layers))
