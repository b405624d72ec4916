"""Write what linking and teaching need of Chinese into the library, from the training corpus."""

import json
from dataclasses import asdict
from pathlib import Path

import spacy
import srsly

from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.incidents.linker import CHINESE_LEXICON, LINKER_FORMAT_VERSION
from spacy_eventcoref.loading import SHIPPED

from .incident_lexicon import build_lexicon
from .script import run

_BACKGROUND_EVERY = 7


def main(corpus: Path = Path("corpus/zh-train.spacy")) -> None:
    """The linker's lexicon, and the general news that teaching learns against."""
    docs = read_docs(corpus, spacy.blank("zh").vocab)
    whole = [doc for doc in docs if read_meta(doc)["source"] in ("zh-news", "zh-written")]
    events = []
    for doc in whole:
        gold = read_annotation(doc)
        words = {trigger.id: doc[trigger.start : trigger.end].text for trigger in gold.triggers}
        events += [[words[name] for name in chain] for chain in gold.event_chains]
    lexicon = build_lexicon((doc.text for doc in whole), events, "zh")
    saved = {"format_version": LINKER_FORMAT_VERSION, "lexicon": asdict(lexicon)}
    srsly.write_msgpack(CHINESE_LEXICON, saved)
    # The package holds no text of a public corpus.
    written = [doc.text for doc in whole if read_meta(doc)["source"] == "zh-written"]
    background = json.dumps(written[::_BACKGROUND_EVERY], ensure_ascii=False, indent=0)
    (SHIPPED / "teaching" / "zh.json").write_text(background, encoding="utf-8")


if __name__ == "__main__":
    run(main)
