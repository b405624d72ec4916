"""Worker processes on this machine."""

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from loky import ProcessPoolExecutor

from ..errors import EventCorefError
from .workers import GLANCE_SECONDS, Pool, WorkerDied

_T = TypeVar("_T")

_FEEDER_SECONDS = 10


class Processes(Pool):
    """Results come back in files.

    All workers share the pool's pipe. One that is killed halfway through a long reply, as when
    memory runs out, leaves the pool waiting for the rest for ever; a short reply is written whole.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._replies = Path(tempfile.mkdtemp(prefix="eventcoref-"))
        # loky replaces a worker that has grown, as after a long document. Nothing is lost by it.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while")
        self._pool = self._new_pool()

    def count(self) -> int:
        return self._count

    def submit(self, task: Callable[[], _T]) -> Callable[[], _T]:
        reply = self._replies / uuid4().hex
        with _interrupts_held():
            try:
                future = self._pool.submit(_reply_in, reply, task)
            except BrokenProcessPool:
                broken, self._pool = self._pool, self._new_pool()
                _shut_down(broken)
                future = self._pool.submit(_reply_in, reply, task)
        return partial(_collect, future, reply)

    def close(self) -> None:
        try:
            _shut_down(self._pool)
        finally:
            shutil.rmtree(self._replies, ignore_errors=True)

    def _new_pool(self) -> Any:
        return ProcessPoolExecutor(
            self._count,
            context=multiprocessing.get_context("spawn"),
            initializer=_start_child,
            initargs=(self._replies,),
        )


def _shut_down(pool: Any) -> None:
    """Kill the workers, and wait for the thread that feeds them, which loky leaves running.

    That thread may be the one to free the queue's semaphores. If Python ends halfway through
    that, it warns the user of a leak.
    """
    tasks = pool._call_queue
    pool.shutdown(kill_workers=True)
    # A write that no worker will read now fails, where it would block.
    tasks._reader.close()
    if tasks._thread is not None:
        tasks._thread.join(_FEEDER_SECONDS)


def _reply_in(reply: Path, task: Callable[[], object]) -> None:
    result = pickle.dumps(task())
    try:
        reply.write_bytes(result)
    except OSError as error:
        raise EventCorefError(
            f"A worker cannot write to {reply.parent}: {error.strerror}. Make room there, or set "
            "TMPDIR to another folder."
        ) from None


def _collect(future: "futures.Future[None]", reply: Path) -> Any:
    while not futures.wait([future], GLANCE_SECONDS).done:
        pass
    try:
        future.result()
        return pickle.loads(reply.read_bytes())
    except BrokenProcessPool:
        raise WorkerDied from None
    finally:
        reply.unlink(missing_ok=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child started meanwhile is deaf to Ctrl-C from its first moment; its parent reports it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_child(replies: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_end_with, args=(parent, replies), daemon=True).start()


def _end_with(parent: Any, replies: Path) -> None:
    """A killed run must leave no worker behind, and none of its results."""
    parent.join()
    shutil.rmtree(replies, ignore_errors=True)
    os._exit(1)
