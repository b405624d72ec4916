"""The workers of a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib import import_module
from typing import Any, TypeVar

from ..errors import EventCorefError
from .workers import Pool, WorkerDied

_T = TypeVar("_T")

_RECOUNT_SECONDS = 5


class Cluster(Pool):
    """Documents and results travel through the scheduler, so the workers need no shared disk."""

    def __init__(self, address: str) -> None:
        try:
            dask = import_module("distributed")
        except ImportError:
            raise EventCorefError(
                "--scheduler needs Dask. Run: pip install 'spacy-eventcoref[dask]'"
            ) from None
        # What matters of its log reaches the user as an error of ours.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self._killed = dask.KilledWorker
        try:
            self._client = dask.Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise EventCorefError(
                f"No Dask scheduler answers at {address} ({error}). Check the address."
            ) from None
        self._count, self._counted_at = len(self._client.nthreads()), time.monotonic()
        if not self._count:
            warnings.warn(f"{address} has no workers yet; waiting for one.", stacklevel=1)

    def count(self) -> int:
        """Workers come and go."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._count = len(self._connected(self._client.nthreads))
            self._counted_at = time.monotonic()
        return max(self._count, 1)

    def submit(self, task: Callable[[], _T]) -> Callable[[], _T]:
        future = self._connected(lambda: self._client.submit(task, pure=False))
        return lambda: self._connected(future.result)

    def close(self) -> None:
        self._client.close()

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
