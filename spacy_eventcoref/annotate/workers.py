"""Spread a job over workers, and give the results back in the order of the input."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Final, TypeVar

from ..errors import ModelError
from .documents import Document
from .job import Job, Result

_T = TypeVar("_T")

GLANCE_SECONDS: Final = 0.25
"""No wait is longer: a Ctrl-C that reaches another thread does not wake the one that waits."""

_BATCH_CHARACTERS = 8_000


class WorkerDied(Exception):
    """A worker was lost while it held this task, so the task may be the cause."""


class Workers:
    """This process, as the only worker."""

    batch_size = 1
    batches_ahead = 1
    """For each worker."""

    def count(self) -> int:
        return 1

    def submit(self, task: Callable[[], _T]) -> Callable[[], _T]:
        """Start a task. Calling what comes back waits for its result."""
        return task

    def close(self) -> None:
        """Stop at once, dropping the tasks that are under way."""


class Pool(Workers):
    """Other processes: tasks are large enough to be worth sending, and a slow one idles nobody."""

    batch_size = 16
    batches_ahead = 8


def get_frame(workers: Workers, job: Job) -> tuple[bytes, bytes]:
    """The output's opening and closing. Getting them shows that the model loads."""
    for _ in range(2):
        with suppress(WorkerDied):
            # One for each worker, so that they load the model side by side.
            waits = [workers.submit(job.frame) for _ in range(workers.count())]
            return waits[0]()
    raise ModelError(
        f"A worker died while it loaded {job.model}. If memory is short, use fewer workers."
    )


def annotate_in_order(
    workers: Workers, job: Job, documents: Iterable[Document]
) -> Iterator[tuple[Document, Result]]:
    """Reads only as far ahead as keeps the workers busy."""
    under_way: deque[tuple[list[Document], Callable[[], list[Result]]]] = deque()

    def finish_first() -> Iterator[tuple[Document, Result]]:
        batch, wait = under_way.popleft()
        try:
            results = wait()
        except WorkerDied:
            results = [_alone(workers, job, document) for document in batch]
        return zip(batch, results, strict=True)

    for batch in _batches(documents, workers.batch_size):
        under_way.append((batch, workers.submit(partial(job.annotate, batch))))
        while len(under_way) >= workers.count() * workers.batches_ahead:
            yield from finish_first()
    while under_way:
        yield from finish_first()


def _alone(workers: Workers, job: Job, document: Document) -> Result:
    """Tell a document that kills its worker from those that were merely under way with it."""
    for _ in range(2):
        with suppress(WorkerDied):
            return workers.submit(partial(job.annotate, [document]))()[0]
    return Result(
        failure=f"{document.place}: its worker died each time. If memory ran out, split the "
        "document or use fewer workers."
    )


def _batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    for document in documents:
        batch.append(document)
        if len(batch) == size or sum(len(each.text) for each in batch) >= _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch
