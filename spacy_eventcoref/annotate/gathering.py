"""The articles for `link`: records and Docs as they are, and texts after they are annotated."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tqdm import tqdm

from ..errors import EventCorefError, InputError
from ..incidents.limits import check_size
from .documents import Document
from .earlier_outputs import is_earlier_output
from .input_files import InputFiles
from .job import Job
from .workers import Workers, annotate_in_order, get_frame

if TYPE_CHECKING:
    from spacy.vocab import Vocab

    from ..incidents.reports import Article


@dataclass
class Gathering:
    job: Job
    hire: Callable[[], Workers]
    tell: Callable[[str], None]
    failed: int = 0
    _count: int = 0
    _characters: int = 0
    _doubts: set[str] = field(default_factory=set)

    def articles(self, inputs: InputFiles) -> list["Article"]:
        """All the input is read first, so that too large a one is refused before any work."""
        with tempfile.TemporaryFile() as records, tempfile.TemporaryFile() as texts:
            docbins = [path for path in inputs.paths if path.suffix.lower() == ".spacy"]
            for path in inputs.paths:
                for document in () if path in docbins else self._documents(inputs, path):
                    self._admit(len(document.text))
                    pickle.dump(document, records if _is_record(document) else texts)
            saved = [article for path in docbins for article in self._saved(path, inputs)]
            if not (self._count or self.failed):
                self.tell("warning: the input holds no documents.")
            found = chain(saved, map(self._article, _unspooled(records)), self._annotated(texts))
            progress = tqdm(found, total=self._count, unit=" documents", leave=False, disable=None)
            return [article for article in progress if article]

    def _documents(self, inputs: InputFiles, path: Path) -> Iterator[Document]:
        if not inputs.kind and is_earlier_output(path, but_records=True):
            self._fail(
                f"{path} is an output that cannot be linked. Give the texts, or what `annotate` "
                "writes with --format jsonl."
            )
            return
        for found in replace(inputs, paths=[path]):
            if isinstance(found, InputError):
                self._fail(str(found))
            else:
                yield found

    def _admit(self, characters: int) -> None:
        self._count += 1
        self._characters += characters
        check_size(self._count, self._characters)

    def _saved(self, path: Path, inputs: InputFiles) -> Iterator["Article"]:
        from ..doc.state import edit_meta
        from ..formats.files import read_docs
        from ..incidents.linking import annotated_article
        from .input_dates import dated

        try:
            docs = read_docs(path, self._vocab)
        except InputError as error:
            self._fail(str(error))
            return
        for doc in docs:
            self._admit(len(doc.text))
        metas = [*map(edit_meta, docs)]
        stand_ins = (
            Document(
                meta.get("id", f"{path}:{n}"), "", f"{path}, document {n}", meta.get("fields", {})
            )
            for n, meta in enumerate(metas, start=1)
        )
        for doc, meta, own in zip(docs, metas, dated(stand_ins, inputs.names), strict=True):
            assert isinstance(own, Document)
            if own.date and (inputs.names.date or "date" not in meta):
                meta["date"] = own.date
            try:
                yield annotated_article(doc, str(own.id))
            except EventCorefError as error:
                self._fail(f"{own.place}: {error}")

    def _annotated(self, texts: IO[bytes]) -> Iterator["Article | None"]:
        if not texts.tell():
            return
        with closing(self.hire()) as workers:
            get_frame(workers, self.job)
            for document, result in annotate_in_order(workers, self.job, _unspooled(texts)):
                for doubt in sorted({*result.warnings, *result.doubts} - self._doubts):
                    self._doubts.add(doubt)
                    self.tell(f"warning: {document.place}: {doubt} Later cases are not named.")
                if result.failure:
                    self._fail(result.failure)
                else:
                    yield self._article(replace(document, fields=json.loads(result.piece)))

    def _article(self, document: Document) -> "Article | None":
        from ..doc.record_parsing import record_doc
        from ..doc.state import edit_meta
        from ..incidents.linking import annotated_article

        record: dict[str, Any] = {**document.fields, "text": document.text, "report": None}
        try:
            doc = record_doc(self._vocab, record, document.place)
        except InputError as error:
            self._fail(str(error))
            return None
        if document.date:
            edit_meta(doc)["date"] = document.date
        try:
            return annotated_article(doc, str(document.id))
        except EventCorefError as error:
            self._fail(f"{document.place}: {error}")
            return None

    @cached_property
    def _vocab(self) -> "Vocab":
        import spacy

        return spacy.blank("en").vocab

    def _fail(self, message: str) -> None:
        self.failed += 1
        self.tell(f"error: {message}")


def _is_record(document: Document) -> bool:
    return "format_version" in document.fields or isinstance(document.fields.get("events"), list)


def _unspooled(file: IO[bytes]) -> Iterator[Document]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
