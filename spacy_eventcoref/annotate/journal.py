"""The record of how far a run has come, from which `--resume` continues it.

After a line of settings, each line stands for one piece of the output: the digest of its document,
and the piece's length and checksum. A piece is written before its line, so a kill can leave more
output than is recorded; resuming cuts that off.
"""

import json
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any, Final

from ..errors import InputError, check_version

JOURNAL_FORMAT_VERSION: Final = 1
START_AGAIN: Final = "Start again with --overwrite, or choose another --output."


def first_line(settings: dict[str, Any]) -> bytes:
    given = {name: value for name, value in settings.items() if value is not None}
    return _line({"format_version": JOURNAL_FORMAT_VERSION, "settings": given})


def entry_line(digest: str, piece: bytes, failure: str | None) -> bytes:
    return _line([digest, len(piece), zlib.crc32(piece), failure])


def beside(output: Path, suffix: str = "journal") -> Path:
    """The hidden file that a run keeps next to its output."""
    return output.with_name(f".{output.name}.{suffix}")


def describes(output: Path) -> bool:
    """Whether a file begins as its journal says, and so is no other file under the same name."""
    if not beside(output).is_file():
        return False
    with beside(output).open("rb") as journal, output.open("rb") as pieces:
        for line in islice(journal, 1, None):
            _, size, checksum, _ = json.loads(line) if line.endswith(b"\n") else [0] * 4
            if size:
                piece = pieces.read(size)
                return not piece or bool(zlib.crc32(piece) == checksum)
        return not pieces.read(1)


def replay(
    journal: IO[bytes], pieces: IO[bytes], settings: dict[str, Any], output: Path
) -> Iterator[tuple[str, str | None]]:
    """The digest and failure of each piece that is whole. Both files are left just after them."""
    _check_settings(journal, settings, output)
    while True:
        journal_end, pieces_end = journal.tell(), pieces.tell()
        line = journal.readline()
        if not line.endswith(b"\n"):
            break
        try:
            digest, size, checksum, failure = json.loads(line)
            piece = pieces.read(size)
        except (ValueError, TypeError):
            raise _damaged(journal) from None
        # After a power cut the journal may be ahead of the output.
        if len(piece) < size:
            break
        if zlib.crc32(piece) != checksum:
            raise changed(output)
        yield digest, failure
    journal.seek(journal_end)
    pieces.seek(pieces_end)


def changed(output: Path) -> InputError:
    return InputError(f"{output} was changed since that run wrote it. {START_AGAIN}")


def _check_settings(journal: IO[bytes], settings: dict[str, Any], output: Path) -> None:
    try:
        first = json.loads(journal.readline())
        version, earlier = first["format_version"], dict(first["settings"])
    except (ValueError, KeyError, TypeError):
        raise _damaged(journal) from None
    check_version(version, JOURNAL_FORMAT_VERSION, journal.name)
    for name, value in settings.items():
        if earlier.get(name) != value:
            difference = f"the {name} {earlier.get(name) or 'unset'}, not {value or 'unset'}"
            raise InputError(f"{output} was begun with {difference}. {START_AGAIN}")


def _damaged(journal: IO[bytes]) -> InputError:
    return InputError(f"{journal.name} is damaged. {START_AGAIN}")


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"
