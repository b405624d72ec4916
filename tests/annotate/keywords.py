"""A pipeline that loads in no time: it finds events by keyword, and misbehaves on request."""

import os
import time
from pathlib import Path

from spacy.language import Language

from spacy_eventcoref.doc.groups import mention_ids, write_annotation
from spacy_eventcoref.doc.layers import Annotation, Argument, Mention
from spacy_eventcoref.errors import ModelError

SUBTYPES = {
    "attacked": "Conflict.Attack",
    "attack": "Conflict.Attack",
    "killed": "Life.Die",
    "flambé": "Other",
}


class KeywordEvents:
    """The word before a trigger is its Agent, and triggers of one subtype corefer."""

    layer = "event_arguments"
    labels = ("Agent", "Place")

    def __call__(self, doc):
        misbehave(doc.text)
        words = [token for token in doc if token.lower_ in SUBTYPES]
        ids = mention_ids("event_triggers", [(word.i, word.i + 1) for word in words])
        found = Annotation()
        chains = {}
        for word, name in zip(words, ids, strict=True):
            subtype = SUBTYPES[word.lower_]
            found.triggers.append(Mention(name, word.i, word.i + 1, subtype, word.i, score=0.5))
            chains.setdefault(subtype, []).append(name)
            if not word.is_sent_start:
                found.arguments.append(Argument(name, "Agent", word.i - 1, word.i))
        found.event_chains = list(chains.values())
        write_annotation(doc, found, ["event_triggers", "event_arguments", "event_coref"])
        return doc


def misbehave(text):
    if "RAISE" in text:
        raise RuntimeError("on request")
    if "UNFITTED" in text:
        raise ModelError("It has not been fitted.")
    if "EXIT" in text:
        os._exit(1)
    if "WAIT" in text and (folder := os.environ.get("KEYWORDS_FOLDER")):
        Path(folder, f"waiting-{os.getpid()}").touch()
        while not Path(folder, "go").exists():
            time.sleep(0.02)
        Path(folder, "gone").touch()


@Language.factory("keyword_events")
def make_keyword_events(nlp, name):
    if folder := os.environ.get("KEYWORDS_FOLDER"):
        with Path(folder, "loads").open("a") as loads:
            print(os.getpid(), file=loads)
    return KeywordEvents()
