"""The training part of the Gun Violence Corpus: other incidents than those of `gvc`."""

from collections.abc import Iterator

from ..doc.drafts import Draft
from .gvc import read_part
from .source import Source

_USUAL = "GVC-prep/output_data/train"
_DEV_EVERY = 8


def read(source: Source) -> Iterator[Draft]:
    return read_part(source, _USUAL, lambda number: "train" if number % _DEV_EVERY else "dev")
