"""GUM's entities and chains, singletons included, from its CoNLL-U files."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from ..doc.drafts import Draft
from . import corefud
from .files import split_lines
from .source import Source, stem, under

OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")


def read(source: Source, *, all_genres: bool = False) -> Iterator[Draft]:
    """The genres under open licences, unless `all_genres` is set."""
    for name, path in documents(source, "dep", "*.conllu").items():
        if genre(name) in OPEN_GENRES or (all_genres and has_words(source, path)):
            for draft in corefud.read_file(source, path):
                draft.meta["source"] = "gum"
                yield draft


def has_words(source: Source, path: Path) -> bool:
    """The repository has Reddit's posts with an underscore for each letter."""
    rows = (line.split("\t") for line in split_lines(source.text(path)))
    if any(row[1].strip("_") for row in rows if row[1:] and row[0].isdecimal()):
        return True
    warnings.warn(f"Passed over {path}, whose words are blanked out.", stacklevel=2)
    return False


def genre(name: str) -> str:
    return name.partition("_")[2].partition("_")[0]


def documents(source: Source, folder: str, pattern: str) -> dict[str, Path]:
    """The split's files by document name. The repository has several copies of each document."""
    paths = under(folder, source.files(pattern))
    by_name = {stem(path): path for path in sorted(paths, key=lambda path: -len(path.parts))}
    splits = _splits(source) if source.split else {}
    return {name: by_name[name] for name in sorted(by_name) if source.wants(splits.get(name))}


def _splits(source: Source) -> dict[str, str]:
    splits, heading = {}, ""
    for line in split_lines(source.text(source.companions("splits.md")[0])):
        if line.startswith("#"):
            heading = line.strip("# ")
        elif line.strip().startswith("*"):
            splits[line.strip("* \t")] = heading
    return splits
