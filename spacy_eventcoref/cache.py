"""Downloaded folders. Each is whole or is fetched again, whatever interrupted or damaged it."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

Checksums: TypeAlias = Mapping[str, str | None]
"""The SHA-256 of each file by its relative path; None where it only has to exist."""

_RECORD = ".checksums.json"


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def cache_folder() -> Path:
    """The folder in EVENTCOREF_CACHE, else the user's usual cache."""
    chosen = os.environ.get("EVENTCOREF_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("spacy-eventcoref")


def checksum(path: Path) -> str:
    from pooch import file_hash

    return str(file_hash(str(path)))


def checksums(paths: Iterable[Path], root: Path) -> dict[str, str]:
    return {p.relative_to(root).as_posix(): checksum(p) for p in sorted(paths) if p.is_file()}


def find_flaw(folder: Path, expected: Checksums | None = None) -> Path | None:
    """The first file that is missing or changed. `expected` serves a folder with no record."""
    if not folder.is_dir():
        return folder
    if (folder / _RECORD).is_file():
        try:
            expected = dict(json.loads((folder / _RECORD).read_bytes()))
        except (ValueError, TypeError):
            return folder / _RECORD
    for name, sha256 in (expected or {}).items():
        if not (folder / name).is_file() or (sha256 and checksum(folder / name) != sha256):
            return folder / name
    return None


def ensure_folder(
    target: Path, build: Callable[[Path], Path], expected: Checksums | None = None
) -> Path:
    """Create or mend `target` once, even if several processes ask at the same time.

    `build` gets an empty folder to work in, and returns the folder in it that becomes `target`.
    """
    if find_flaw(target, expected) is None:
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
        if flaw := find_flaw(target, expected):
            if target.exists():
                announce(f"{flaw} is damaged or missing, so {target.name} is fetched again.")
            # A killed process may have left its work behind.
            shutil.rmtree(workspace, ignore_errors=True)
            (workspace / "new").mkdir(parents=True)
            built = build(workspace / "new")
            record = json.dumps(checksums(built.rglob("*"), built), indent=1)
            (built / _RECORD).write_text(record, encoding="utf-8")
            if os.path.lexists(target):
                target.rename(workspace / "old")
            built.rename(target)
    finally:
        shutil.rmtree(workspace, ignore_errors=True)
        lock.release()
    return target
