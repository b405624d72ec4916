"""One run, from its inputs to its output."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from ..errors import InputError
from .documents import Document
from .job import Job, Result
from .journal import START_AGAIN
from .outputs import Output
from .workers import Workers, annotate_in_order, get_frame

_NEED_DISTINCT_IDS = ("tbf", "tbf-kbp", "conll")


@dataclass
class Run:
    job: Job
    output: Output
    tell: Callable[[str], None]
    advance: Callable[[], object]
    """Called after each document."""
    annotated: int = 0
    resumed: int = 0
    failed: int = 0
    has_begun: bool = False
    """Whether the output was touched."""
    _ids: set[int] = field(default_factory=set)
    _doubts: set[str] = field(default_factory=set)

    def go(self, inputs: Iterable[Document | InputError], hire: Callable[[], Workers]) -> None:
        documents = self._readable(inputs)
        first = list(islice(documents, 1))
        if not first:
            if self.failed:
                return
            self.tell("warning: the input holds no documents.")
        job = replace(self.job, fields=tuple(first[0].fields if first else ()))
        documents = chain(first, documents)
        self._skip_finished(documents)
        with closing(hire()) as workers:
            opening, ending = get_frame(workers, job)
            self.output.begin(opening)
            self.has_begun = True
            for document, annotated in annotate_in_order(workers, job, documents):
                result = self._checked_for_repeats(document, annotated)
                if not self.output.has_room_for(result.piece):
                    self._fail(
                        f"A DocBin holds no more, so {document.place} and all after it were left "
                        "out. Annotate those into another file, or use --format jsonl."
                    )
                    break
                self.output.write(document.digest(), result.piece, result.failure)
                for warning in result.warnings:
                    self.tell(f"warning: {warning}")
                for doubt in result.doubts:
                    self._doubt(document, doubt)
                if result.failure:
                    self._fail(result.failure)
                else:
                    self.annotated += 1
                self.advance()
        self.output.end(ending)

    def _readable(self, inputs: Iterable[Document | InputError]) -> Iterator[Document]:
        for found in inputs:
            if isinstance(found, InputError):
                self._fail(str(found))
            else:
                yield found

    def _skip_finished(self, documents: Iterator[Document]) -> None:
        for digest, failure in self.output.finished_earlier():
            document = next(documents, None)
            if document is None or document.digest() != digest:
                how = f"has changed at {document.place}" if document else "has become shorter"
                raise InputError(f"Cannot resume: the input {how}. {START_AGAIN}")
            if failure:
                self._fail(failure)
            else:
                self._is_repeat(document)
                self.resumed += 1
            self.advance()

    def _checked_for_repeats(self, document: Document, result: Result) -> Result:
        if result.failure or not self._is_repeat(document):
            return result
        problem = f"the id {document.id!r} is that of an earlier document"
        remedy = "Give each its own, or name another field with --id-field."
        if self.job.format in _NEED_DISTINCT_IDS:
            failure = f"{document.place}: {problem}, which {self.job.format} forbids. {remedy}"
            return Result(failure=failure)
        self._doubt(document, f"{problem}. {remedy}", kind="id")
        return result

    def _is_repeat(self, document: Document) -> bool:
        """TBF writes spaces as underscores, so ids that differ only in those count as one."""
        gap = "_" if self.job.format.startswith("tbf") else " "
        known = len(self._ids)
        self._ids.add(hash(gap.join(str(document.id).split())))
        return len(self._ids) == known

    def _doubt(self, document: Document, doubt: str, kind: str = "") -> None:
        if (kind or doubt) not in self._doubts:
            self._doubts.add(kind or doubt)
            self.tell(f"warning: {document.place}: {doubt} Later cases are not named.")

    def _fail(self, message: str) -> None:
        self.failed += 1
        self.tell(f"error: {message}")
