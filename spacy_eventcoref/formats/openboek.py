"""OpenBoek: Dutch novels in CoNLL-2012 files."""

from collections.abc import Iterator

from ..doc.drafts import Draft
from .conll import read_file
from .source import Source, stem

# By author, so that no narrator's style is in two splits. The other authors are for training.
_SPLITS = {"Multatuli": "dev", "Verne": "dev", "Couperus": "test", "Tolstoy": "test"}


def read(source: Source) -> Iterator[Draft]:
    paths = source.files("*.conll")
    for path in [path for path in paths if path.parent.name == "coref"] or paths:
        if source.wants(_SPLITS.get(stem(path).partition("_")[0], "train")):
            for draft in read_file(source, path):
                draft.meta.update({"source": "openboek", "genre": "fiction"})
                yield draft
