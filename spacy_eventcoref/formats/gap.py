"""GAP: passages of Wikipedia, each with one pronoun and two names that it may refer to."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from ..doc.drafts import Draft, DraftMention
from .quotes import locate_parts
from .source import Source, stem
from .tables import read_rows

_SPLITS = {"development": "train", "validation": "dev", "test": "test"}


class _Passage(BaseModel):
    id: str = Field(alias="ID")
    text: str = Field(alias="Text")
    pronoun: str = Field(alias="Pronoun")
    pronoun_start: int = Field(alias="Pronoun-offset")
    a: str = Field(alias="A")
    a_start: int = Field(alias="A-offset")
    a_corefers: bool = Field(alias="A-coref")
    b: str = Field(alias="B")
    b_start: int = Field(alias="B-offset")
    b_corefers: bool = Field(alias="B-coref")


def read(source: Source) -> Iterator[Draft]:
    for path in source.files("gap-*.tsv"):
        if source.wants(_SPLITS.get(stem(path).lower().removeprefix("gap-"))):
            for origin, passage in read_rows(source.text(path), path, _Passage, "\t"):
                yield _draft(origin, passage)


def _draft(origin: str, passage: _Passage) -> Draft:
    draft = Draft(origin, passage.text, {"id": passage.id, "source": "gap", "genre": "wiki"})
    draft.meta["layers"] = ["entity_mentions", "entity_coref"]
    draft.meta["partial_layers"] = ["entity_mentions"]
    chain = []
    for name, words, start, corefers in (
        ("pronoun", passage.pronoun, passage.pronoun_start, True),
        ("A", passage.a, passage.a_start, passage.a_corefers),
        ("B", passage.b, passage.b_start, passage.b_corefers),
    ):
        parts = locate_parts(draft, passage.text, [(start, start + len(words))], words, name)
        draft.entities.append(DraftMention(name, parts, "person"))
        chain += [name] * corefers
    draft.entity_chains = [chain]
    return draft
