"""Small annotated Docs, with one token between spaces."""

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_eventcoref.doc.groups import write_annotation
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.doc.state import edit_meta


def plain(text, **attributes):
    return Doc(Vocab(), words=text.split(), **attributes)


def annotated(text, annotation, layers=LAYERS, **meta):
    doc = plain(text)
    write_annotation(doc, annotation, layers)
    edit_meta(doc).update(layers=list(layers), **meta)
    return doc
