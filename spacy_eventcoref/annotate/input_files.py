"""Find the documents in files, folders and standard input."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from ..errors import InputError
from . import input_records
from .documents import Document
from .streams import Stream

STANDARD_INPUT: Final = Path("-")

_KINDS = {
    ".txt": "text",
    ".md": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}
_READERS = {"jsonl": input_records.read_json, "csv": input_records.read_csv}


@dataclass(frozen=True)
class InputFiles:
    paths: Sequence[Path]
    kind: str | None = None
    """text, jsonl or csv. None goes by the suffix, else by the first line."""
    names: input_records.FieldNames = field(default_factory=input_records.FieldNames)
    encoding: str | None = None
    output: os.stat_result | Path | None = None
    """A file to pass over in folders: the run must not read what it writes."""

    def __iter__(self) -> Iterator[Document | InputError]:
        """Every document in order, with an error in the place of each that cannot be read."""
        for path in self.paths:
            is_folder = path != STANDARD_INPUT and path.is_dir()
            is_empty = True
            for found in self._walk(path) if is_folder else [path]:
                is_empty = False
                if isinstance(found, InputError):
                    yield found
                else:
                    yield from self._read_file(found)
            if is_empty:
                yield InputError(f"The folder {path} holds no files. Check the path.")

    def _walk(self, folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path | InputError]:
        try:
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError as error:
            yield _unreadable(str(folder), error)
            return
        above += (folder.resolve(),)
        for path in paths:
            if not path.is_dir():
                if not self._is_output(path):
                    yield path
            elif path.resolve() not in above:
                yield from self._walk(path, above)

    def _is_output(self, path: Path) -> bool:
        try:
            output = self.output.stat() if isinstance(self.output, Path) else self.output
            return output is not None and os.path.samestat(path.stat(), output)
        except OSError:
            return False

    def _read_file(self, path: Path) -> Iterator[Document | InputError]:
        is_pipe = path == STANDARD_INPUT
        # A name may hold bytes that are not text.
        name = "stdin" if is_pipe else path.as_posix().encode(errors="backslashreplace").decode()
        try:
            # Opened by its number, the file has no name for xopen to trust over its content.
            with (
                nullcontext(sys.stdin) if is_pipe else path.open("rb") as named,
                open(named.fileno(), "rb", buffering=0, closefd=False) as file,
            ):
                stream = Stream(file, name, self.encoding)
                kind = self.kind or _KINDS.get(plain_suffix(path)) or self._guess_kind(stream)
                if kind == "text":
                    yield Document(name, stream.text(), name)
                else:
                    yield from _READERS[kind](stream.lines(), name, self.names)
        except InputError as error:
            yield error
        except OSError as error:
            yield _unreadable(name, error)

    def _guess_kind(self, stream: Stream) -> str:
        line = stream.first_line()
        if input_records.looks_like_json(line):
            return "jsonl"
        return "csv" if input_records.looks_like_csv(line, self.names.text) else "text"


def plain_suffix(path: Path) -> str:
    """The suffix that tells the format: .jsonl for news.JSONL.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _unreadable(name: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name} does not exist. Check the path.")
    return InputError(f"{name} cannot be read: {error.strerror}.")
