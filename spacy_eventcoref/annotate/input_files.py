"""Find the documents in files, folders and standard input."""

import os
import stat
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from ..errors import InputError
from .documents import MAX_CHARACTERS, Document, too_long
from .earlier_outputs import is_earlier_output
from .input_csv import read_csv
from .input_dates import dated
from .input_json import read_json
from .input_kinds import kind_of
from .input_records import FieldNames
from .pages import html_text, markdown_text
from .streams import MAX_LINE, Stream

STANDARD_INPUT: Final = Path("-")

_RECORD_READERS = {"jsonl": read_json, "csv": read_csv}
_PAGE_READERS = {"html": html_text, "markdown": markdown_text}


@dataclass(frozen=True)
class InputFiles:
    paths: Sequence[Path]
    kind: str | None = None
    """text, html, markdown, jsonl or csv. None goes by the suffix, else by the first lines."""
    names: FieldNames = field(default_factory=FieldNames)
    encoding: str | None = None
    output: os.stat_result | Path | None = None
    """A file to pass over in folders: the run must not read what it writes."""
    takes_records: bool = False
    """Whether the JSONL that `annotate` wrote is an input in folders too."""

    def __iter__(self) -> Iterator[Document | InputError]:
        """Every document in order, with an error in the place of each that cannot be read."""
        for path in self.paths:
            is_empty = True
            for found in self._inputs_under(path) if _is_folder(path) else [path]:
                is_empty = False
                if isinstance(found, InputError):
                    yield found
                else:
                    yield from self._read_file(found)
            if is_empty:
                yield InputError(f"The folder {path} holds no files. Check the path.")

    def find_output(self) -> Path | None:
        """The input that writing the output would destroy, under whatever name or link."""
        status = self._output_status()
        for path in self.paths:
            if not _is_folder(path):
                if self._is_output(path) or self._will_be_output(path):
                    return path
            elif status and status.st_size:
                for found in _walk(path):
                    if isinstance(found, InputError) or not self._is_output(found):
                        continue
                    if not is_earlier_output(found, but_records=self.takes_records):
                        return found
        return None

    def _will_be_output(self, path: Path) -> bool:
        if not isinstance(self.output, Path) or self.output.exists():
            return False
        return os.path.realpath(path) == os.path.realpath(self.output)

    def _inputs_under(self, folder: Path) -> Iterator[Path | InputError]:
        for found in _walk(folder):
            if isinstance(found, InputError):
                yield found
            elif self._is_output(found):
                continue
            elif found.exists() and not found.is_file():
                # Opening a pipe that nobody writes to would wait for ever.
                yield InputError(f"{found} is a pipe or a device. To read it, give its own path.")
            elif is_earlier_output(found, but_records=self.takes_records):
                warnings.warn(
                    f"{found} is the output of an earlier run, and is passed over. To read it, "
                    "give its own path.",
                    stacklevel=1,
                )
            else:
                yield found

    def _output_status(self) -> os.stat_result | None:
        with suppress(OSError):
            status = self.output.stat() if isinstance(self.output, Path) else self.output
            if status and stat.S_ISREG(status.st_mode):
                return status
        return None

    def _is_output(self, path: Path) -> bool:
        with suppress(OSError):
            if output := self._output_status():
                status = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
                return os.path.samestat(status, output)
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
                kind = self.kind or kind_of(path, stream, self.names.text)
                if kind in _RECORD_READERS:
                    records = _RECORD_READERS[kind](stream.lines(), name, self.names)
                    yield from dated(records, self.names)
                else:
                    yield Document(name, _whole_text(stream, kind), name)
        except InputError as error:
            yield error
        except OSError as error:
            yield _unreadable(name, error)


def _is_folder(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_dir()


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path | InputError]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        yield _unreadable(str(folder), error)
        return
    above += (folder.resolve(),)
    for path in paths:
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _walk(path, above)


def _whole_text(stream: Stream, kind: str) -> str:
    if kind not in _PAGE_READERS:
        return stream.text()
    text = _PAGE_READERS[kind](stream.text(MAX_LINE))
    if len(text) > MAX_CHARACTERS:
        raise too_long(stream.name)
    return text


def _unreadable(name: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name} does not exist. Check the path.")
    return InputError(f"{name} cannot be read: {error.strerror}.")
