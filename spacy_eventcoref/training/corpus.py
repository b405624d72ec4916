"""A corpus reader for several `.spacy` files that keeps documents whole."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError
from ..formats.files import read_docs
from .inputs import input_doc


class Corpus:
    """`paths` is a list of files and folders, or one string with commas between them."""

    def __init__(self, paths: str | Sequence[str] | None, *, limit: int = 0) -> None:
        names = paths.split(",") if isinstance(paths, str) else paths or []
        self.paths = [Path(name.strip()) for name in names if name.strip()]
        self.limit = limit

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for path in self.paths:
            references = self._read(path, nlp)
            if 0 < self.limit < len(references):
                references = random.Random(0).sample(references, self.limit)
            for reference in references:
                yield Example(input_doc(nlp, reference), reference)

    def _read(self, path: Path, nlp: Language) -> list[Doc]:
        files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} holds no .spacy file. Make one with `eventcoref convert`.")
        return [doc for file in files for doc in _read_once(file, _stamp(file), nlp.vocab)]


def _stamp(file: Path) -> int:
    return file.stat().st_mtime_ns if file.is_file() else 0


@lru_cache(maxsize=16)
def _read_once(file: Path, stamp: int, vocab: Vocab) -> list[Doc]:
    """Every component asks for the corpus again."""
    return read_docs(file, vocab)
