"""Docs with score tables written by hand, as the five classifiers would leave them."""

import numpy as np
import spacy

from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.doc.scores import (
    ArgumentScores,
    LinkScores,
    MentionScores,
)
from spacy_eventcoref.pipeline.greedy import choose_arguments, choose_links, choose_mentions

SUBTYPES = ["Attack", "Die", "Meet"]
ROLES = ["Attacker", "Victim", "Time"]
SUBTYPE_ROLES = {"Attack": ["Attacker", "Time"], "Die": ["Victim", "Time"]}
NLP = spacy.blank("en")


def joint(**config):
    return NLP.create_pipe("joint_mln", config=config)


def scored_doc(
    text, triggers, links=None, entities=(), entity_links=None, arguments=None, kind="X"
):
    """Mentions are named by id: "t3" is the word at 3, "t3-5" a span, "t3b" a second candidate.

    `triggers` and `arguments` give the probabilities of labels; the rest goes to None.
    """
    doc = NLP(text)
    chosen = _write_mentions(doc, "event_triggers", triggers, SUBTYPES)
    fillers = _write_mentions(doc, "entity_mentions", {x: {kind: 0.9} for x in entities}, [kind])
    _write_links(doc, "event_coref", list(triggers), links, chosen)
    _write_links(doc, "entity_coref", list(entities), entity_links, fillers)
    if arguments is not None:
        table = ArgumentScores(
            list(triggers),
            list(entities),
            np.array([list(triggers).index(t) for t, _ in arguments], dtype=np.int32),
            np.array([list(entities).index(a) for _, a in arguments], dtype=np.int32),
            ROLES,
            _probabilities(arguments, ROLES),
            SUBTYPE_ROLES,
        )
        Reading(doc).store("event_arguments", table)
        Groups(doc).write_arguments(choose_arguments(table, chosen, fillers))
    return doc


def random_doc(seed, size=8):
    rng = np.random.default_rng(seed)

    def shares(labels):
        return dict(zip(labels, rng.dirichlet([0.4] * (len(labels) + 1)), strict=False))

    def pairs(ids):
        return {
            (a, b): rng.random() for j, b in enumerate(ids) for a in ids[:j] if rng.random() < 0.7
        }

    triggers = {f"t{2 * i}": shares(SUBTYPES) for i in range(rng.integers(size + 1))}
    entities = [f"m{2 * i + 1}" for i in range(rng.integers(size + 1))]
    arguments = {(t, a): shares(ROLES) for t in triggers for a in entities if rng.random() < 0.3}
    text = " ".join(rng.choice(["hit", "shot", "two", "three"], 2 * size))
    return scored_doc(text, triggers, pairs(list(triggers)), entities, pairs(entities), arguments)


def events(doc):
    return [(x.subtype, *(m.id for m in x.mentions)) for x in doc._.eventcoref.events]


def entity_chains(doc):
    return [[span.id_ for span in entity.mentions] for entity in doc._.eventcoref.entities]


def _probabilities(items, labels):
    rows = np.array([[x.get(label, 0) for label in labels] for x in items.values()])
    rows = rows.reshape(-1, len(labels))
    return np.column_stack([(1 - rows.sum(axis=1)).clip(min=0), rows]).astype(np.float32)


def _write_mentions(doc, layer, items, labels):
    offsets = [[int(x) for x in name[1:].rstrip("b").split("-")] for name in items]
    starts = np.array([x[0] for x in offsets], dtype=np.int32)
    ends = np.array([x[1] if len(x) > 1 else x[0] + 1 for x in offsets], dtype=np.int32)
    table = MentionScores(
        list(items), starts, ends, ends - 1, labels, _probabilities(items, labels)
    )
    mentions = choose_mentions(table, nested=layer == "entity_mentions")
    Reading(doc).store(layer, table)
    Reading(doc).write_chosen(layer, mentions)
    return mentions


def _write_links(doc, layer, ids, links, mentions):
    if links is None:
        return
    row = {name: number for number, name in enumerate(ids)}
    pairs = sorted(links, key=lambda pair: (row[pair[1]], row[pair[0]]))
    first, second = (np.array([row[x[side]] for x in pairs], dtype=np.int32) for side in (0, 1))
    probabilities = np.array([links[pair] for pair in pairs], dtype=np.float32)
    table = LinkScores(ids, first, second, probabilities, same_label=layer == "event_coref")
    Reading(doc).store(layer, table)
    Groups(doc).write_chains(layer, *choose_links(table, mentions))
