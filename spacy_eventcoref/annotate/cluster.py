"""The workers of a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib import import_module
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from ..errors import EventCorefError
from .workers import GLANCE_SECONDS, Pool, WorkerDied

_T = TypeVar("_T")

_RECOUNT_SECONDS = 2
_SECONDS_FOR_ANOTHER_WORKER = 60
# A cluster that scales on demand starts its first machine only when there is work.
_SECONDS_FOR_THE_FIRST_WORKER = 900


class Cluster(Pool):
    """Documents and results travel through the scheduler, so the workers need no shared disk."""

    def __init__(self, address: str, patience: int | None = None) -> None:
        try:
            dask = import_module("distributed")
        except ImportError:
            raise EventCorefError(
                "--scheduler needs Dask. Run: pip install 'spacy-eventcoref[dask]'"
            ) from None
        # What matters of its log reaches the user as an error of ours.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._patience = address, patience
        self._killed = dask.KilledWorker
        try:
            self._client = dask.Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise EventCorefError(
                f"No Dask scheduler answers at {address} ({error}). Check the address."
            ) from None
        self._count, self._counted_at = 0, float("-inf")
        self._has_had_workers = False
        self._deserted_at: float | None = None
        # Dask's own timeouts leave unfinished tasks behind. This pool's thread holds up no exit.
        self._fetcher = ThreadPool(1)

    def count(self) -> int:
        """Workers come and go."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._count = len(self._connected(self._client.nthreads))
            self._counted_at = time.monotonic()
            self._has_had_workers |= self._count > 0
        return max(self._count, 1)

    def submit(self, task: Callable[[], _T]) -> Callable[[], _T]:
        future = self._connected(lambda: self._client.submit(task, pure=False))
        return lambda: self._connected(lambda: self._result(future))

    def _result(self, future: Any) -> Any:
        fetching = self._fetcher.apply_async(future.result)
        fetching.wait(GLANCE_SECONDS)
        while not fetching.ready():
            self._check_for_workers()
            fetching.wait(GLANCE_SECONDS)
        self._deserted_at = None
        return fetching.get()

    def _check_for_workers(self) -> None:
        """Dask itself waits for a worker for ever, and says nothing."""
        self.count()
        if self._count:
            self._deserted_at = None
            return
        problem, seconds = (
            ("has lost its last worker", _SECONDS_FOR_ANOTHER_WORKER)
            if self._has_had_workers
            else ("has no workers yet", _SECONDS_FOR_THE_FIRST_WORKER)
        )
        seconds = self._patience or seconds
        if self._deserted_at is None:
            self._deserted_at = time.monotonic()
            warnings.warn(
                f"{self._address} {problem}; waiting up to {seconds} seconds for one.", stacklevel=1
            )
        elif time.monotonic() > self._deserted_at + seconds:
            raise EventCorefError(
                f"No worker joined {self._address} in {seconds} seconds. Start one, or wait "
                "longer with --worker-timeout."
            )

    def close(self) -> None:
        self._client.close()
        self._fetcher.terminate()

    def _connected(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except self._killed:
            raise WorkerDied from None
        except EventCorefError:
            raise
        except Exception as error:  # Dask passes on whatever a remote machine raised.
            if self._client.status != "running" or isinstance(error, CancelledError | OSError):
                problem = f"The connection to the scheduler at {self._address} was lost."
            else:
                reason = str(error).strip().partition("\n")[0].rstrip(".")
                problem = (
                    f"The cluster at {self._address} failed ({type(error).__name__}: {reason}). "
                    "Its scheduler and workers need this release of spacy-eventcoref."
                )
            raise EventCorefError(problem) from None
