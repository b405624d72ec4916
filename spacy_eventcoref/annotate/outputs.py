"""Where the pieces of a run's output go."""

import gzip
import os
import struct
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias

from filelock import FileLock, Timeout

from ..errors import EventCorefError, InputError
from . import journal

IfExists: TypeAlias = Literal["refuse", "overwrite", "resume"]


class Output:
    """Standard output, or a device or named pipe: there is no going back to it."""

    def __init__(self, path: Path | None, format: str, name: Path | None = None) -> None:
        self._path, self._is_docbin = path, format == "spacy"
        self._name = name or path or "standard output"
        self._is_zipped = path is not None and path.suffix.lower() == ".gz" and not self._is_docbin
        self._files = ExitStack()
        self._pieces: IO[bytes]

    def finished_earlier(self) -> Iterator[tuple[str, str | None]]:
        """The digest and failure of each document that an earlier run dealt with."""
        return iter(())

    def begin(self, opening: bytes) -> None:
        if self._is_docbin:
            self._pieces = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        else:
            self._pieces = self._destination()
        self._append(opening)

    def has_room_for(self, piece: bytes) -> bool:
        if not self._is_docbin:
            return True
        from .docbins import CAPACITY

        return self._pieces.tell() + len(piece) <= CAPACITY

    def write(self, digest: str, piece: bytes, failure: str | None) -> None:
        self._append(piece)

    def end(self, closing: bytes) -> None:
        self._append(closing)
        if self._is_docbin:
            from .docbins import join

            with self.naming_failures():
                destination = self._destination()
                destination.writelines(join(self._pieces))
                destination.flush()

    def close(self) -> None:
        # Each write was flushed, so a failure here has been reported already.
        with suppress(OSError):
            self._files.close()

    def _destination(self) -> IO[bytes]:
        return sys.stdout.buffer if self._path is None else self._open(self._path, "wb")

    def _open(self, path: Path, mode: str) -> IO[bytes]:
        return self._files.enter_context(path.open(mode))

    def _append(self, piece: bytes) -> bytes:
        # A gzip file may have many members, and is whole after each.
        stored = gzip.compress(piece, mtime=0) if self._is_zipped and piece else piece
        with self.naming_failures():
            self._pieces.write(stored)
            self._pieces.flush()
        return stored

    @contextmanager
    def naming_failures(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise EventCorefError(f"Cannot write to {self._name}: {error.strerror}.") from None


class FileOutput(Output):
    """A file, with a hidden journal beside it. A DocBin's pieces wait in a hidden file too."""

    def __init__(
        self, path: Path, format: str, if_exists: IfExists, settings: dict[str, Any]
    ) -> None:
        super().__init__(path, format)
        self._file, self._settings = path, {"format": format, **settings}
        self._journal_path = self._beside("journal")
        self._pieces_path = self._beside("docs") if self._is_docbin else path
        self._journal: IO[bytes]
        has_journal = self._journal_path.is_file()
        if if_exists == "refuse" and (
            path.exists() or (has_journal and self._pieces_path.exists())
        ):
            found = "exists" if path.exists() else "was begun by an earlier run"
            resume = ", or --resume to continue its run" if has_journal else ""
            raise InputError(f"{path} {found}. Add --overwrite to replace it{resume}.")
        if if_exists == "resume" and path.exists() and path.stat().st_size and not has_journal:
            raise InputError(
                f"{path} cannot be resumed: {self._journal_path.name} is not beside it. "
                + journal.START_AGAIN
            )
        self._lock()
        resumes = if_exists == "resume" and has_journal
        self._reopens = resumes and path.is_file() and not self._pieces_path.is_file()
        """A finished DocBin has no hidden file of pieces any more."""
        self._continues = self._reopens or (resumes and self._pieces_path.is_file())

    def finished_earlier(self) -> Iterator[tuple[str, str | None]]:
        if self._continues:
            self._journal = self._open(self._journal_path, "r+b")
            self._pieces = self._split() if self._reopens else self._open(self._pieces_path, "r+b")
            entries = journal.replay(self._journal, self._pieces, self._settings, self._file)
            # The first piece is the opening.
            if next(entries, None) is None:
                self._continues = False
                self._journal.close()
                self._pieces.close()
            yield from entries
            if self._continues and self._reopens and self._journal.read(1) + self._pieces.read(1):
                raise journal.changed(self._file)

    def begin(self, opening: bytes) -> None:
        with self.naming_failures():
            if self._continues and self._reopens:
                self._pieces.close()
                self._beside("docs.new").replace(self._pieces_path)
                self._pieces = self._open(self._pieces_path, "a+b")
                return
            if self._continues:
                self._journal.truncate()
                self._pieces.truncate()
                return
            # The journal comes first and whole, so that a kill at any point can be resumed.
            draft = self._beside("journal.new")
            draft.write_bytes(journal.first_line(self._settings))
            draft.replace(self._journal_path)
            self._journal = self._open(self._journal_path, "ab")
            self._pieces = self._open(self._pieces_path, "w+b")
        self.write("", opening, None)

    def write(self, digest: str, piece: bytes, failure: str | None) -> None:
        stored = self._append(piece)
        with self.naming_failures():
            self._journal.write(journal.entry_line(digest, stored, failure))
            self._journal.flush()

    def end(self, closing: bytes) -> None:
        super().end(closing)
        if self._is_docbin:
            self._pieces.close()
            self._pieces_path.unlink()

    def _split(self) -> IO[bytes]:
        from .docbins import split

        draft = self._beside("docs.new")
        self._files.callback(draft.unlink, missing_ok=True)
        with self.naming_failures():
            pieces = self._open(draft, "w+b")
            # What is no DocBin gives too few pieces, which the journal then shows.
            with suppress(zlib.error, ValueError, LookupError, TypeError, struct.error):
                pieces.writelines(split(self._file.read_bytes()))
            pieces.seek(0)
        return pieces

    def _beside(self, suffix: str) -> Path:
        return journal.beside(self._file, suffix)

    def _lock(self) -> None:
        path = self._beside("lock")
        lock = FileLock(path)
        with self.naming_failures(), suppress(Timeout):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        if not lock.is_locked:
            raise InputError(f"Another run is writing {self._file}. Wait for it, or stop it.")
        self._files.callback(path.unlink, missing_ok=True)
        self._files.callback(lock.release)


@contextmanager
def written_whole(path: Path | None, *, is_file: bool) -> Iterator[Output]:
    """For an output that cannot be resumed: a file takes its name only once it is complete."""
    target = path.resolve() if path and is_file else None
    draft = target and target.with_name(f".{os.getpid()}.{target.name}")
    try:
        with closing(Output(draft or path, "text", name=path)) as output:
            with output.naming_failures():
                if draft:
                    draft.parent.mkdir(parents=True, exist_ok=True)
                output.begin(b"")
            yield output
        if draft and target:
            draft.replace(target)
    finally:
        if draft and draft.is_file():
            draft.unlink()
