"""Fetch files so that a folder is either complete or absent, whatever interrupts it."""

import os
import shutil
import sys
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from filelock import FileLock, Timeout
from tqdm import tqdm

from ..errors import EventCorefError

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 20


class DownloadError(EventCorefError):
    """A source could not be reached, or did not send what was asked for."""


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def downloads_are_off() -> bool:
    switches = (os.environ.get(name, "") for name in ("EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"))
    return any(value.lower() in ("1", "true", "yes", "on") for value in switches)


def ensure_folder(target: Path, build: Callable[[Path], Path]) -> Path:
    """Create `target` once, even if several processes ask at the same time.

    `build` gets an empty folder to work in, and returns the folder in it that becomes `target`.
    """
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        announce(f"Waiting for another process that is downloading {target.name}.")
        lock.acquire()
    workspace = target.with_name(f"{target.name}.partial")
    try:
        if not target.is_dir():
            # A killed process may have left its work behind.
            shutil.rmtree(workspace, ignore_errors=True)
            workspace.mkdir()
            build(workspace).rename(target)
    finally:
        shutil.rmtree(workspace, ignore_errors=True)
        lock.release()
    return target


def download(url: str, path: Path) -> Path:
    """Save `url` as `path`, with a progress bar on a terminal. A full disk stays an OSError."""
    try:
        response = urlopen(url, timeout=_TIMEOUT_SECONDS)
    except (OSError, HTTPException) as error:
        raise _failure(url, error) from error
    size = int(response.headers.get("Content-Length", 0))
    progress = tqdm(total=size or None, unit="B", unit_scale=True, leave=False, disable=None)
    with response, progress, path.open("wb") as file:
        while True:
            try:
                chunk = response.read(_CHUNK_BYTES)
            except (OSError, HTTPException) as error:
                raise _failure(url, error) from error
            if not chunk:
                break
            file.write(chunk)
            progress.update(len(chunk))
        if file.tell() < size:
            raise DownloadError(f"{url} ended after {file.tell()} of {size} bytes")
    return path


def _failure(url: str, error: Exception) -> DownloadError:
    is_wrapped = isinstance(error, URLError) and not isinstance(error, HTTPError)
    reason = error.args[0] if is_wrapped else error
    return DownloadError(f"{url} could not be fetched ({reason})")
