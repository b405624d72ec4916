"""Join the public corpora and the model-labelled assets into the English model's training data."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import spacy
import typer
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_eventcoref.doc.building import build_doc
from spacy_eventcoref.doc.drafts import Draft
from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.doc.state import edit_meta, read_meta
from spacy_eventcoref.formats.files import read_docs

from . import english_mappings as mappings
from .english_labels import ASSETS, fully_labelled, labelled, read_labels, with_entities, written
from .english_mappings import mapped, widened
from .news_texts import news_texts
from .overlap import HeldOut
from .script import run
from .sources import CORPORA, NEWS_TEXTS, locate

ENGLISH = (
    *("ecbplus", "meantime", "gum", "gvc", "gvc-train", "geneva", "gap", "qanom", "timeset"),
    *("wikievents", "wikievents-train", "hieve", "m2e2"),
)
WRITTEN_DEV_EVERY = 12


def built(vocab: Vocab, drafts: Iterable[Draft], source: str | None = None) -> Iterator[Doc]:
    for draft in drafts:
        draft.meta["source"] = source or draft.meta["source"]
        yield build_doc(vocab, draft)
        for note in (note for note in draft.notes if note.outcome != "repaired"):
            typer.echo(f"{note.outcome}: {note.reason} ({note.place})", err=True)


def write_split(path: Path, docs: Iterable[Doc], held_out: Container[str] = ()) -> None:
    kept, tokens, dropped = [], Counter[str](), Counter[str]()
    for doc in docs:
        if doc.text in held_out:
            dropped[read_meta(doc)["source"]] += 1
        else:
            kept.append(doc)
            tokens[read_meta(doc)["source"]] += len(doc)
    DocBin(docs=kept).to_disk(path)
    for source, count in tokens.items():
        overlap = f"; {dropped[source]} texts left out as held out" if dropped[source] else ""
        typer.echo(f"{path.stem}, {source}: {count:,} tokens{overlap}", err=True)


class Parts:
    """The converted corpora, and the news articles."""

    def __init__(self, corpus: Path, downloads: Path, vocab: Vocab) -> None:
        self.corpus, self.vocab = corpus, vocab
        self.texts = news_texts(*(locate(source, downloads) for source in NEWS_TEXTS))
        self.news, self.corrected = read_labels("news"), read_labels("corrected")
        self.news_dev = (ASSETS / "labels" / "news-dev.txt").read_text(encoding="utf-8").split()
        self.written = [
            fully_labelled("written", x["text"], x) for x in read_labels("written").values()
        ]

    def docs(self, name: str, split: str = "train") -> list[Doc]:
        return read_docs(self.corpus / f"{name}-{split}.spacy", self.vocab)

    def articles(self, names: Iterable[str]) -> Iterator[Draft]:
        return (fully_labelled("news", self.texts[name], self.news[name]) for name in names)

    def built(self, drafts: Iterable[Draft], source: str | None = None) -> Iterator[Doc]:
        return built(self.vocab, drafts, source)

    def held_out_texts(self) -> Iterator[str]:
        """TimeSET has no training split, so its development split serves as one."""
        yield from (self.texts[name] for name in self.news_dev)
        for name in ENGLISH:
            for split in {*CORPORA[name].splits} - {"train", "dev" if name == "timeset" else ""}:
                yield from (doc.text for doc in self.docs(name, split))


def training_docs(parts: Parts) -> Iterator[Doc]:
    yield from parts.built(parts.articles(sorted(parts.news.keys() - {*parts.news_dev})))
    yield from parts.built(x for n, x in enumerate(parts.written) if n % WRITTEN_DEV_EVERY)
    corrected = parts.corrected.items()
    yield from parts.built(fully_labelled("corrected", parts.texts[n], x) for n, x in corrected)
    texts = {read_meta(doc)["id"]: doc.text for doc in parts.docs("wikievents-train")}
    wire = read_labels("wikievents").items()
    yield from parts.built(fully_labelled("wire", texts[name], labels) for name, labels in wire)
    ecbplus, whole = parts.docs("ecbplus"), read_labels("ecbplus-articles")
    yield from parts.built(widened(labelled(ecbplus, read_labels("ecbplus"), {})))
    ecbplus = [doc for doc in ecbplus if read_meta(doc)["id"] in whole]
    yield from parts.built(widened(with_entities(labelled(ecbplus, {}, whole))), "ecbplus-articles")
    for name in ("meantime", "gvc"):
        drafts = labelled(parts.docs(name), read_labels(name), {})
        yield from parts.built(widened(with_entities(drafts)))
    yield from parts.built(widened(labelled(parts.docs("gum"), {}, read_labels("gum"))))
    for name in ("stories", "articles"):
        yield from parts.built(widened(with_entities(written(name))))
    for name, split, mapping in (
        ("wikievents-train", "train", mappings.wikievents_mapping()),
        ("qanom", "train", mappings.untyped_mapping("who", when="Time")),
        ("timeset", "dev", mappings.untyped_mapping("ARG0", TIMEX="Time")),
    ):
        yield from parts.built(mapped(parts.docs(name, split), mapping), name)
    yield from parts.docs("gap")
    for doc in parts.docs("gvc-train"):
        edit_meta(doc).update(source="gvc-train", layers=["event_coref"])
        groups = Groups(doc)
        untyped = [replace(trigger, label="") for trigger in groups.mentions("event_triggers")]
        groups.write_mentions("event_triggers", untyped)
        yield doc


def unlabelled_docs(parts: Parts) -> Iterator[Doc]:
    """For the teacher to label. Of most of these ECB+ articles, training has only the opening."""
    whole = read_labels("ecbplus-articles")
    known = parts.news.keys() | parts.corrected.keys()
    texts = {name: text for name, text in parts.texts.items() if name not in known}
    texts |= {
        n: doc.text for doc in parts.docs("ecbplus") if (n := read_meta(doc)["id"]) not in whole
    }
    drafts = (Draft(name, text, {"id": name, "layers": []}) for name, text in texts.items())
    return parts.built(drafts, "unlabelled")


def dev_docs(parts: Parts) -> Iterator[Doc]:
    yield from parts.built(parts.articles(parts.news_dev))
    yield from parts.built(parts.written[::WRITTEN_DEV_EVERY])
    yield from parts.docs("gum", "dev")
    whole = read_labels("tuning")
    yield from parts.built(
        fully_labelled("written", x["text"], x) for x in whole.values() if "text" in x
    )
    for name in ("ecbplus", "meantime", "gvc", "gvc-train"):
        for doc in parts.docs(name, "dev"):
            meta = edit_meta(doc)
            meta["layers"] = ["event_triggers", "event_coref"]
            yield doc
            if labels := whole.get(meta["id"]):
                yield from parts.built(
                    [fully_labelled(f"{meta['source']}-whole", doc.text, labels)]
                )


def checking_docs(parts: Parts) -> Iterator[Doc]:
    """Test articles with every fact labelled. They serve for reporting alone."""
    whole = read_labels("checking")
    for name in ("hieve", "m2e2"):
        texts = {read_meta(doc)["id"]: doc.text for doc in parts.docs(name, "test")}
        own = sorted(texts.keys() & whole.keys())
        yield from parts.built(fully_labelled(f"{name}-whole", texts[x], whole[x]) for x in own)


def main(corpus: Path = Path("corpus"), downloads: Path = Path("downloads")) -> None:
    """Write en-train, en-unlabelled, en-dev and en-test. The first two repeat no held-out text."""
    parts = Parts(corpus, downloads, spacy.blank("en").vocab)
    held_out = HeldOut(parts.held_out_texts())
    for split, build in {
        "train": training_docs,
        "unlabelled": unlabelled_docs,
        "dev": dev_docs,
        "test": checking_docs,
    }.items():
        is_learned = split in ("train", "unlabelled")
        write_split(corpus / f"en-{split}.spacy", build(parts), held_out if is_learned else ())


if __name__ == "__main__":
    run(main)
