"""QANom: sentences whose nouns are judged to be events or not, with questions for arguments."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from ..doc.drafts import Draft, DraftArgument, DraftMention
from ..errors import InputError
from .decoding import decode
from .files import read_bytes
from .layout import detokenize
from .source import Source, split_in_name
from .tables import read_rows

_RANGE = re.compile(r"(\d+):(\d+)")


class _Row(BaseModel):
    qasrl_id: str
    sentence: str
    target_idx: int
    is_verbal: bool
    answer_range: str
    wh: str


def read(source: Source) -> Iterator[Draft]:
    """An argument's role is its question word. Only the judged nouns count as annotated."""
    for path, text in _tables(source):
        if source.wants(split_in_name(path)):
            sentences: dict[str, tuple[str, list[_Row]]] = {}
            for origin, row in read_rows(text, path, _Row):
                sentences.setdefault(row.qasrl_id, (origin, []))[1].append(row)
            for origin, rows in sentences.values():
                yield _draft(origin, rows)


def _tables(source: Source) -> Iterator[tuple[Path, str]]:
    paths = source.files("annot.*.csv", "qanom_dataset.zip")
    for path in [path for path in paths if path.suffix != ".zip"] or paths:
        if path.suffix != ".zip":
            yield path, source.text(path)
            continue
        try:
            with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
                for name in (name for name in archive.namelist() if name.endswith(".csv")):
                    yield path / name, decode(archive.read(name), name, source.encoding)
        except zipfile.BadZipFile as error:
            raise InputError(f"{path} is damaged: {error}. Download it again.") from None


def _draft(origin: str, rows: list[_Row]) -> Draft:
    layout = detokenize([rows[0].sentence.split(" ")])
    draft = layout.draft(origin, {"id": rows[0].qasrl_id, "source": "qanom", "genre": "sentence"})
    nouns = {row.target_idx: layout.extent(row.target_idx, row.target_idx + 1) for row in rows}
    draft.meta["layers"] = ["event_triggers", "event_arguments"]
    draft.meta["partial_layers"] = ["event_arguments"]
    draft.meta["sentences"] = [list(extent) for extent in sorted(nouns.values())]
    events = [row for row in rows if row.is_verbal]
    for index in sorted({row.target_idx for row in events}):
        draft.triggers.append(DraftMention(f"noun{index}", [nouns[index]]))
    answers = {
        (row.target_idx, row.wh, int(start), int(end))
        for row in events
        for start, end in _RANGE.findall(row.answer_range)
    }
    for index, role, start, end in sorted(answers):
        draft.arguments.append(DraftArgument(f"noun{index}", role, layout.extent(start, end)))
    return draft
