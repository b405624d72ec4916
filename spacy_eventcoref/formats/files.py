"""Open files as people save them."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .decoding import decode

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

_LINE_END = re.compile(r"\r\n|\r|\n")


def read_bytes(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The file's text, with its line ends as they are. See `decode`."""
    return decode(read_bytes(path), str(path), encoding)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and U+2028 inside their line."""
    return _LINE_END.split(text)


def parse_json(text: str, origin: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not valid JSON: {error}. Correct it there.") from None


def read_json_lines(path: Path | str, encoding: str | None = None) -> Iterator[tuple[str, Any]]:
    """Each record's place, for messages, and its value. One JSON array of records will do too,
    and so will one indented record.
    """
    text = read_text(path, encoding)
    if text.lstrip().startswith("["):
        for number, value in enumerate(parse_json(text, str(path)), start=1):
            yield f"{path}, record {number}", value
        return
    if re.match(r"\s*\{\s*[\r\n]", text):
        yield str(path), parse_json(text, str(path))
        return
    for number, line in enumerate(split_lines(text), start=1):
        if line.strip():
            origin = f"{path}, line {number}"
            yield origin, parse_json(line, origin)


def read_docs(path: Path | str, vocab: "Vocab") -> list["Doc"]:
    """The Docs of a .spacy file, or of all those under a folder."""
    from spacy.tokens import DocBin

    from ..doc.findings import register_extensions
    from ..doc.state import read_state

    if Path(path).is_dir():
        files = sorted(Path(path).rglob("*.spacy"))
        if not files:
            raise InputError(f"{path} holds no .spacy file. Make one with `eventcoref convert`.")
        return [doc for file in files for doc in read_docs(file, vocab)]
    register_extensions()
    data = read_bytes(path)
    try:
        docs = list(DocBin(store_user_data=True).from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(
            f"{path} is not a .spacy corpus, or is damaged. Make it with `eventcoref convert`."
        ) from error
    try:
        for doc in docs:
            read_state(doc)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return docs


def write_docs(path: Path, docs: Iterable["Doc"]) -> None:
    """Write a .spacy file whole or not at all."""
    from spacy.tokens import DocBin

    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(DocBin(docs=docs).to_bytes())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
