"""Parse each training document once, however many components are fitted on it."""

import hashlib
import logging
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.gold import TrainingDoc
from ..doc.groups import read_annotation
from ..doc.state import read_meta
from ..doc.unannotated import input_doc
from ..pipeline.layer import LayerComponent

logger = logging.getLogger("spacy")


@dataclass
class Session:
    """What the components of one pipeline share while they are fitted."""

    corpora: dict[tuple[Path, int], list[Doc]] = field(default_factory=dict)
    """The gold Docs, by their file and the time that it was written."""
    documents: dict[bytes, TrainingDoc] = field(default_factory=dict)
    cache: Path | None = None

    def __reduce__(self) -> tuple[type["Session"], tuple[()]]:
        # A pipeline that is sent to a worker leaves its training data behind.
        return Session, ()


def session_of(nlp: Language) -> Session:
    """spaCy hands components nothing in common but the pipeline, so the session lives on that."""
    session: Session = vars(nlp).setdefault("_eventcoref_session", Session())
    return session


@dataclass
class CacheParses:
    """An `initialize.before_init` callback that keeps parses and token vectors between runs."""

    folder: str | None

    def __call__(self, nlp: Language) -> Language:
        session_of(nlp).cache = Path(self.folder) if self.folder else None
        return nlp


def training_docs(
    nlp: Language,
    component: object,
    examples: Iterable[Example],
    wanted: Callable[[TrainingDoc], bool],
) -> list[TrainingDoc]:
    """The wanted examples, annotated by everything that precedes `component` in the pipeline."""
    session = session_of(nlp)
    items = []
    for example in examples:
        reference = example.reference
        key = _digest(
            repr((reference.text, read_meta(reference), read_annotation(reference))).encode()
        )
        if key not in session.documents:
            session.documents[key] = TrainingDoc(
                input_doc(nlp, reference, example.predicted), reference
            )
        if wanted(session.documents[key]):
            items.append(session.documents[key])

    earlier = _earlier_components(nlp, component)
    own = [isinstance(pipe, LayerComponent) for _, pipe in earlier]
    base = earlier[: own.index(True)] if any(own) else earlier
    unparsed = [item for item in dict.fromkeys(items) if base and base[-1][0] not in item.applied]
    _parse(unparsed, base, session.cache)
    for item in items:
        stale = False
        for name, pipe in earlier[len(base) :]:
            stamp = getattr(pipe, "fit_stamp", name)
            stale = stale or item.applied.get(name) != stamp
            if stale:
                item.doc = pipe(item.doc)
                item.applied[name] = stamp
    return items


def _earlier_components(nlp: Language, component: object) -> list[tuple[str, Any]]:
    """spaCy disables frozen components while it initialises, so disabled ones must run too."""
    earlier = []
    for name, pipe in nlp.components:
        if pipe is component:
            break
        unfitted = isinstance(pipe, LayerComponent) and not pipe.is_fitted
        unused = unfitted or nlp.get_pipe_meta(name).factory == "senter"
        if not (name in nlp.disabled and unused):
            earlier.append((name, pipe))
    return earlier


def _parse(items: list[TrainingDoc], base: list[tuple[str, Any]], cache: Path | None) -> None:
    if not items:
        return
    files: dict[TrainingDoc, Path] = {}
    if cache is not None:
        weights = [p.to_bytes(exclude=["vocab"]) for _, p in base if hasattr(p, "to_bytes")]
        folder = cache / _digest(b"".join(weights)).hex()
        folder.mkdir(parents=True, exist_ok=True)
        files = {item: folder / _input_digest(item.doc).hex() for item in items}
    missing = []
    for item in items:
        if item in files and (cached := _cached(files[item], item.doc)) is not None:
            item.doc = cached
        else:
            missing.append(item)
        item.applied = {name: name for name, _ in base}
    logger.info("Parsing %d of %d documents", len(missing), len(items))
    docs: Iterable[Doc] = (item.doc for item in missing)
    for _, pipe in base:
        docs = pipe.pipe(docs, batch_size=16) if hasattr(pipe, "pipe") else map(pipe, docs)
    for item, doc in zip(missing, docs, strict=True):
        item.doc = doc
        if item in files:
            partial = files[item].with_suffix(f".{os.getpid()}")
            partial.write_bytes(doc.to_bytes())
            partial.replace(files[item])


def _cached(path: Path, plain: Doc) -> Doc | None:
    if not path.is_file():
        return None
    with suppress(Exception):  # msgpack, numpy and spaCy each fail in their own way.
        doc = Doc(plain.vocab).from_bytes(path.read_bytes())
        if doc.text == plain.text:
            return doc
    warnings.warn(f"{path} is damaged. Its document is parsed again.", stacklevel=1)
    return None


def _input_digest(doc: Doc) -> bytes:
    tokens = doc.to_array(["ORTH", "SPACY", "SENT_START", "TAG", "LEMMA"]).tobytes()
    return _digest(tokens + repr(read_meta(doc)).encode())


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
