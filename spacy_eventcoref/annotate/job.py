"""What a worker does, be it this process, a child or a member of a cluster."""

import os
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..doc.selection import Selection
from ..errors import EventCorefError, ModelError
from .documents import Document

if TYPE_CHECKING:
    from spacy.language import Language

    from .writers import Writer

_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
_CLOSING_TAG = re.compile(r"</[A-Za-z][\w:-]*>")
_HAS_MARKUP = (
    "The text holds tags, which are read as words. Remove them or, if the whole file is a web "
    "page, give --input-format html."
)
# A Dask worker may have several threads; a pipeline and its vocabulary serve one at a time.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, slots=True)
class Result:
    piece: bytes = b""
    """The document's part of the output."""
    failure: str | None = None
    warnings: Sequence[str] = ()
    doubts: Sequence[str] = ()
    """Warnings that may hold of a whole corpus: a run gives each once."""


@dataclass(frozen=True)
class Job:
    model: str
    model_stamp: float
    """When the model was saved, so that a cluster's workers notice a newer one."""
    format: str
    fields: tuple[str, ...] = ()
    offline: bool = False
    selection: Selection = field(default_factory=Selection)
    details: bool = True
    """False to continue a CSV file that was begun without the columns of values and sources."""

    @classmethod
    def of(cls, model: str, format: str, *, offline: bool) -> "Job":
        config = Path(model, "config.cfg")
        if model in ("en", "en_trf", "zh") or not config.is_file():
            return cls(model, 0, format, offline=offline)
        # A cluster's workers have working folders of their own.
        return cls(str(Path(model).resolve()), config.stat().st_mtime, format, offline=offline)

    def frame(self) -> tuple[bytes, bytes]:
        """What the output has before and after its documents."""
        with _ONE_AT_A_TIME:
            nlp, writer = self._tools()
            self._check_subtypes(nlp)
            return _encoded(writer.opening), _encoded(writer.closing)

    def annotate(self, documents: Sequence[Document]) -> list[Result]:
        with _ONE_AT_A_TIME:
            nlp, writer = self._tools()
            # Without the zone, every new word stays in the vocabulary for good.
            with nlp.memory_zone():
                outcomes = [
                    _attempt(nlp, writer, self.selection, document) for document in documents
                ]
            _forget_lemmas(nlp)
        results = []
        for outcome in outcomes:
            if isinstance(outcome, ModelError):
                raise outcome
            results.append(outcome)
        return results

    def _tools(self) -> tuple["Language", "Writer"]:
        nlp = _pipeline(self.model, self.model_stamp, self.offline)

        from .writers import writer_for

        return nlp, writer_for(self.format, nlp, self.fields, details=self.details)

    def _check_subtypes(self, nlp: "Language") -> None:
        from .writers import labels_of

        known = labels_of(nlp, "event_triggers")
        if known and (complaint := self.selection.complaint(known, "the model")):
            raise EventCorefError(f"--subtype {complaint}")


@lru_cache(maxsize=2)
def _pipeline(model: str, stamp: float, offline: bool) -> "Language":
    """Loaded once a process, and held to one thread: the workers are the parallelism."""
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"), TOKENIZERS_PARALLELISM="false")

    from threadpoolctl import threadpool_limits

    from ..loading import load

    nlp = load(model, offline=offline)
    # A Dask worker has imported numpy before the settings above could count.
    threadpool_limits(1)
    return nlp


def _attempt(
    nlp: "Language", writer: "Writer", selection: Selection, document: Document
) -> Result | ModelError:
    """Raises nothing, since an exception would leave spaCy's memory zone open."""
    from ..doc.cleaning import clean
    from ..doc.filtering import keep_selected
    from ..doc.state import edit_meta
    from ..pipeline.language import LanguageWarning, doubt_about_language
    from .restoring import restore

    try:
        with warnings.catch_warnings(record=True) as caught:
            # The component warns once a process; the run warns once, and names the document.
            warnings.simplefilter("ignore", LanguageWarning)
            cleaned = clean(document.text)
            doc = restore(nlp(cleaned.text), cleaned, document.text)
            edit_meta(doc)["id"] = str(document.id)
            if document.date:
                edit_meta(doc)["date"] = document.date
            keep_selected(doc, selection)
            piece = _encoded(writer.piece(doc, document))
        doubts = [doubt_about_language(doc), _CLOSING_TAG.search(document.text) and _HAS_MARKUP]
        return Result(
            piece, warnings=[str(w.message) for w in caught], doubts=list(filter(None, doubts))
        )
    except ModelError as error:
        return ModelError(str(error))
    except Exception as error:  # Whatever one document sets off must not end the run.
        kind = "" if isinstance(error, EventCorefError) else f"{type(error).__name__}: "
        return Result(failure=f"{document.place}: {kind}{' '.join(str(error).split())}")


def _forget_lemmas(nlp: "Language") -> None:
    """The lemmatizer remembers every word that it saw, memory zone or not."""
    from spacy.pipeline import Lemmatizer

    from ..pipeline.finding import model_of

    for _, component in model_of(nlp).pipeline:
        if isinstance(component, Lemmatizer):
            component.cache.clear()


def _encoded(piece: str | bytes) -> bytes:
    # Half a surrogate pair in a passed-through field goes out as it came: as a JSON escape.
    return piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace")
