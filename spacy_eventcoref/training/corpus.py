"""A corpus reader for several `.spacy` files that keeps documents whole."""

import random
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.unannotated import input_doc
from ..formats.files import read_docs
from .session import session_of


class Corpus:
    """`paths` is a list of files and folders, or one string with commas between them."""

    def __init__(self, paths: str | list[str] | None, *, limit: int = 0) -> None:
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
        """Every component asks for the corpus again, but the files are read once."""
        files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
        key = path, max((file.stat().st_mtime_ns for file in files if file.is_file()), default=0)
        corpora = session_of(nlp).corpora
        if key not in corpora:
            corpora[key] = read_docs(path, nlp.vocab)
        return corpora[key]
