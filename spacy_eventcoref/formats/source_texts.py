"""Find the text that a stand-off annotation file belongs to."""

import re
from pathlib import Path

from ..errors import InputError
from .source import Source, plain_name

_SUFFIX = re.compile(r"(\.(txt|xml|sgm|cmp|mp|mpdf|tkn|tab))+$")
_ANNOTATION = re.compile(r"\.(rich_ere|event_hoppers|event_nuggets|apf)\.xml$")


class SourceTexts:
    """The text files and token tables of a folder by document id, whatever their suffixes."""

    def __init__(self, source: Source, folder: Path | None) -> None:
        self._where = Source(Path(folder)) if folder else source
        self._paths: dict[str, list[Path]] = {}
        for path in self._where.find("*.txt", "*.xml", "*.sgm", "*.tab"):
            if not _ANNOTATION.search(plain_name(path)):
                self._paths.setdefault(_SUFFIX.sub("", plain_name(path)), []).append(path)

    def texts(self, doc_id: str, needed_by: object) -> list[Path]:
        return self._find(doc_id, needed_by, "source text", tables=False)

    def token_table(self, doc_id: str, needed_by: object) -> Path:
        return self._find(doc_id, needed_by, "token table (.tab)", tables=True)[0]

    def _find(self, doc_id: str, needed_by: object, what: str, *, tables: bool) -> list[Path]:
        for name in (doc_id, _SUFFIX.sub("", doc_id), doc_id.removesuffix("-kbp")):
            paths = self._paths.get(name, [])
            if found := [path for path in paths if plain_name(path).endswith(".tab") == tables]:
                return found
        raise InputError(
            f"{needed_by}: found no {what} for document {doc_id!r} in {self._where.path}. "
            "Name the folder that holds it with --texts."
        )
