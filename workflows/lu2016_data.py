"""The experiments of Lu et al. (2016): which documents train, tune and test which component."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Final, Literal

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_eventcoref.doc.groups import annotated_layers, read_annotation, write_annotation
from spacy_eventcoref.doc.state import edit_meta, read_meta
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats import read_corpus
from spacy_eventcoref.formats.chains import chains_of
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.formats.source import SPLITS, shuffled

FOLDS: Final = 5

Splits = Mapping[str, Sequence[Doc]]

_SHORTEST_TELLING_SENTENCE = 20


@dataclass(frozen=True)
class Experiment:
    name: str
    protocol: Literal["kbp", "ace"]
    rounds: Sequence[Splits]
    """One division of the corpus, or one for each fold."""
    upstream: Mapping[str, Splits] = field(default_factory=dict)
    """The components that learn from another corpus (footnote 5)."""
    roles: Sequence[str] | None = None
    """Those of formula 7, where the corpus lacks the paper's."""


@dataclass(frozen=True)
class _OpenCorpus:
    upstream: Mapping[str, str]
    roles: Sequence[str]


_CASIE_ROLES = ("Attacker", "Victim", "Discoverer", "Releaser", "Vulnerable_System")
_CEC_ROLES = ("Subject", "Object")

OPEN_CORPORA: Final = {
    "en": {
        "casie": _OpenCorpus({"entity_coref": "meantime"}, _CASIE_ROLES),
        "meantime": _OpenCorpus({}, ("Arg0", "Arg1")),
    },
    "zh": {
        "cec": _OpenCorpus({"entity_coref": "umr", "event_coref": "umr"}, _CEC_ROLES),
        "umr": _OpenCorpus({"entity_mentions": "cec", "event_arguments": "cec"}, _CEC_ROLES),
    },
}


def open_experiment(language: str, name: str, folder: Path) -> Experiment:
    """English corpora keep their own splits, as KBP does. Chinese ones are cross-validated."""

    def splits(corpus: str) -> Splits:
        return {x: read_docs(folder / f"{corpus}-{x}.spacy", Vocab()) for x in SPLITS}

    corpus, own = OPEN_CORPORA[language][name], splits(name)
    upstream = {component: splits(other) for component, other in corpus.upstream.items()}
    if language == "en":
        return Experiment(name, "kbp", [own], upstream, corpus.roles)
    everything = [doc for docs in own.values() for doc in docs]
    return Experiment(name, "ace", list(five_folds(everything)), upstream, corpus.roles)


def kbp_experiment(train: Path, test: Path, rich_ere: Iterable[Path]) -> Experiment:
    """30 training documents tune. Entities and arguments are learned from Rich ERE."""
    own = {split: _licensed("kbp", train, split=split) for split in ("train", "dev")}
    own["test"] = _licensed("kbp", test)
    held_out = {_id(doc) for doc in (*own["dev"], *own["test"])}
    if shared := held_out.intersection(map(_id, own["train"])):
        raise InputError(
            f"{train} and {test} both hold {min(shared)}. Name the training and the test release."
        )
    # The releases overlap, and no held-out text may train a component.
    others = {_id(doc): doc for folder in rich_ere for doc in _licensed("ere", folder)}
    ere = next(five_folds([doc for name, doc in others.items() if name not in held_out]))
    upstream = {"train": [*ere["train"], *ere["test"]], "dev": ere["dev"]}
    components = ("entity_mentions", "entity_coref", "event_arguments")
    return Experiment("kbp2015", "kbp", [own], dict.fromkeys(components, upstream))


def ace_experiment(folder: Path) -> Experiment:
    documents = _licensed("ace", folder, lang="zh", heads=True)
    return Experiment("ace2005", "ace", list(five_folds(documents)))


def five_folds(documents: Sequence[Doc]) -> Iterator[Splits]:
    """Three parts to train, one to tune and one to test. Copies of a text stay in one part."""
    by_id = {_id(doc): doc for doc in documents}
    groups = {group[0]: group for group in chains_of(_copies(by_id))}
    if len(groups) < FOLDS:
        raise InputError(
            f"{FOLDS} folds need {FOLDS} different documents, but there are {len(groups)}. Check "
            "that you named the whole corpus."
        )
    order = shuffled(groups)
    parts = [[by_id[x] for first in order[n::FOLDS] for x in groups[first]] for n in range(FOLDS)]
    for fold in range(FOLDS):
        test, dev, *train = parts[fold:] + parts[:fold]
        yield {"train": [doc for part in train for doc in part], "dev": dev, "test": test}


def sample(documents: Sequence[Doc], size: int | None) -> list[Doc]:
    chosen = set(shuffled(map(_id, documents))[:size])
    return [doc for doc in documents if _id(doc) in chosen]


def write_documents(documents: Sequence[Doc], path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=map(_annotated_part, documents)).to_disk(path)
    return str(path)


def _annotated_part(doc: Doc) -> Doc:
    """Text after the last annotated sentence is never scored, and would only enlarge the MLN."""
    meta, gold = read_meta(doc), read_annotation(doc)
    last = max((end for _, end in meta.get("sentences", ())), default=len(doc.text))
    ends = [found.end for found in (*gold.entities, *gold.triggers, *gold.arguments)]
    size = max([sum(token.idx < last for token in doc), *ends])
    if size == len(doc):
        return doc
    part = doc[:size].as_doc()
    write_annotation(part, gold, annotated_layers(doc))
    edit_meta(part).update(meta)
    return part


def _copies(documents: Mapping[str, Doc]) -> Iterator[tuple[str, str]]:
    """Each document with itself, and with those that hold half of the shorter one's sentences."""
    sentences = {
        name: {x for x in re.split(r"[。.\n]", doc.text) if len(x) >= _SHORTEST_TELLING_SENTENCE}
        for name, doc in documents.items()
    }
    yield from zip(documents, documents, strict=True)
    for (first, these), (second, those) in combinations(sentences.items(), 2):
        if 2 * len(these & those) >= min(len(these), len(those)) > 0:
            yield first, second


def _licensed(format: str, folder: Path, **options: object) -> list[Doc]:
    """The releases have a few wrong offsets; the reader warns of each kind that it leaves out."""
    return read_corpus(format, folder.expanduser(), skip_misaligned=True, **options)


def _id(doc: Doc) -> str:
    """Some Rich ERE releases add a suffix to the id that KBP uses."""
    return read_meta(doc)["id"].removesuffix("-kbp")
