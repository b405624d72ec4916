"""Join the public corpora and the model-labelled assets into the Chinese model's training data."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_eventcoref.doc.drafts import Draft, DraftMention
from spacy_eventcoref.formats.files import read_docs

from .chinese_texts import chinese_texts, english_side, uner_sentences
from .english_corpus import WRITTEN_DEV_EVERY, built, write_split
from .english_labels import ASSETS, fully_labelled, read_labels
from .english_mappings import mapped, ontology
from .overlap import HeldOut
from .script import run
from .sources import CHINESE_TEXTS, locate

GCDT_DEV = ("gcdt-hubei", "gcdt-tiktok")
_NAME_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place"}


def labelled_drafts(texts: dict[str, str]) -> Iterator[Draft]:
    for part in ("news", "written", "sentences"):
        for name, labels in read_labels(f"zh/{part}").items():
            yield fully_labelled(f"zh-{part}", labels.get("text") or texts[name], labels)


def unlabelled_drafts() -> Iterator[Draft]:
    """Model-written news, for the teacher to label."""
    for path in sorted((ASSETS / "texts" / "zh").glob("*.txt")):
        _, *texts = re.split(r"^===$", path.read_text(encoding="utf-8"), flags=re.M)
        for number, text in enumerate(texts, start=1):
            name = f"{path.stem}-{number}"
            yield Draft(name, text.strip(), {"id": name, "source": "zh-unlabelled", "layers": []})


def is_dev(draft: Draft, english_dev: list[str]) -> bool:
    """A translation is held out with its original, which the teacher may not read either."""
    if draft.meta["source"] == "zh-written":
        return int(draft.origin.rpartition("-")[2]) % WRITTEN_DEV_EVERY == 0
    return english_side(draft.origin) in english_dev or draft.origin in GCDT_DEV


def fewfc_drafts(docs: Iterable[Doc]) -> Iterator[Draft]:
    types = ontology("fewfc")["types"]
    for draft in mapped(
        docs, lambda name: ("|".join(types[name]["subtypes"]), types[name]["roles"])
    ):
        # A purchase is both an investment and a transfer of shares. The narrower label stays.
        widest_first = sorted(draft.triggers, key=lambda trigger: -trigger.label.count("|"))
        draft.triggers = [*{trigger.extent: trigger for trigger in widest_first}.values()]
        kept = {trigger.id for trigger in draft.triggers}
        draft.arguments = [x for x in draft.arguments if x.trigger_id in kept]
        yield draft


def uner_drafts(folder: Path) -> Iterator[Draft]:
    """UNER marks names alone, and not the phrases around them."""
    for name, text, names in uner_sentences(folder):
        draft = Draft(name, text, {"id": name, "source": "uner", "layers": ["entity_mentions"]})
        draft.meta["partial_layers"] = ["entity_mentions"]
        draft.entities = [DraftMention("", [span], _NAME_TYPES[kind]) for span, kind in names]
        yield from [draft] if names else []


def main(corpus: Path = Path("corpus"), downloads: Path = Path("downloads")) -> None:
    """Write zh-train, zh-unlabelled and zh-dev. The first two repeat no text that is checked on."""
    vocab = spacy.blank("zh").vocab
    folders = {source.folder: locate(source, downloads) for source in CHINESE_TEXTS}
    english_dev = (ASSETS / "labels" / "news-dev.txt").read_text(encoding="utf-8").split()
    train: list[Draft] = []
    dev: list[Draft] = []
    for draft in labelled_drafts(chinese_texts(folders.__getitem__)):
        (dev if is_dev(draft, english_dev) else train).append(draft)
    whole = {draft.text for draft in train}
    partial = [
        *fewfc_drafts(read_docs(corpus / "fewfc-train.spacy", vocab)),
        *uner_drafts(folders["uner-chinese"]),
    ]
    train += [draft for draft in partial if draft.text not in whole]
    checked = [
        corpus / f"{name}-{split}.spacy"
        for name in ("cec", "umr")
        for split in ("train", "dev", "test")
    ]
    checked += [corpus / f"fewfc-{split}.spacy" for split in ("dev", "test")]
    texts = [doc.text for path in checked for doc in read_docs(path, vocab)]
    held_out = HeldOut([*texts, *(draft.text for draft in dev)])
    write_split(corpus / "zh-train.spacy", built(vocab, train), held_out)
    write_split(corpus / "zh-unlabelled.spacy", built(vocab, unlabelled_drafts()), held_out)
    write_split(corpus / "zh-dev.spacy", built(vocab, dev))


if __name__ == "__main__":
    run(main)
