"""A tiny corpus with all five layers, made from one template."""

import re
from itertools import product

import spacy
from spacy.training import Example

import spacy_eventcoref
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.hub import base_pipeline

PEOPLE = [("Ana Brisk", "She"), ("Tom Adler", "He"), ("Lena Voss", "She"), ("Ivo Marsh", "He")]
DEEDS = [
    ("attacked", "attack", ["Attack"], "the bank"),
    ("bought", "purchase", ["Buy"], "the farm"),
    ("killed", "killing", ["Die", "Attack"], "the guard"),
]


def record(person, pronoun, verb, noun, subtypes, thing):
    text = f"{person} {verb} {thing}. {pronoun} regretted the {noun}. The weather was mild."

    def at(words, **more):
        start = re.search(rf"\b{words}\b", text).start()
        return {"start": start, "end": start + len(words), **more}

    arguments = [
        at(person, role="Agent", mention="person"),
        at(thing, role="Target", mention="thing"),
    ]
    return {
        "text": text,
        "meta": {"id": f"{person} {verb}", "layers": list(LAYERS)},
        "entities": [
            {"label": "person", "mentions": [at(person, id="person"), at(pronoun)]},
            {"label": "thing", "mentions": [at(thing, id="thing")]},
        ],
        "events": [
            {
                "subtype": subtype,
                "mentions": [
                    at(verb, realis="actual", arguments=arguments),
                    at(noun, realis="actual"),
                ],
            }
            for subtype in subtypes
        ],
    }


def references(vocab, **meta):
    docs = [
        spacy_eventcoref.from_dict(vocab, record(*person, *deed))
        for person, deed in product(PEOPLE, DEEDS)
    ]
    for doc in docs:
        doc._.eventcoref.meta.update(meta)
    return docs


def base():
    return spacy.load(base_pipeline("en_core_web_md"), exclude=["ner"])


def fit(nlp, docs, names=LAYERS, configs=None, **settings):
    """Add the named components to a pipeline that has a parser, and fit them one after another."""
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    for name in names:
        component = nlp.add_pipe(name, config=(configs or {}).get(name, {}))
        component.initialize(lambda: examples, nlp=nlp, **settings)
    return nlp
