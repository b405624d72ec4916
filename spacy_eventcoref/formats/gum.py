"""GUM's entities and chains, singletons included, from its CoNLL-U files."""

from collections.abc import Iterator
from pathlib import Path

from ..doc.drafts import Draft
from . import corefud
from .files import split_lines
from .source import Source, stem

OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")


def read(source: Source, *, all_genres: bool = False) -> Iterator[Draft]:
    """The genres under open licences, unless `all_genres` is set."""
    for name, path in documents(source, "dep", "*.conllu").items():
        if all_genres or genre(name) in OPEN_GENRES:
            for draft in corefud.read_file(source, path):
                draft.meta["source"] = "gum"
                yield draft


def genre(name: str) -> str:
    return name.partition("_")[2].partition("_")[0]


def documents(source: Source, folder: str, pattern: str) -> dict[str, Path]:
    """The split's files by document name. The repository has several copies of each document."""
    paths = source.files(pattern)
    paths = [path for path in paths if folder in path.parts] or paths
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
