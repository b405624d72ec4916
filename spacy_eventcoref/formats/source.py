"""What a reader is asked for, and how it finds its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

from ..annotations.json_values import JsonObject
from ..errors import InputError
from .files import parse_json, read_json_lines, read_text

SPLITS: Final = ("train", "dev", "test")


@dataclass(frozen=True)
class Source:
    """A corpus on disk: one file, or a folder of any depth."""

    path: Path
    split: str | None = None
    lang: str = "en"
    encoding: str | None = None

    def wants(self, split: str | None) -> bool:
        return self.split in (None, split)

    def find(self, *patterns: str) -> list[Path]:
        """Files whose name matches, gzipped or not and in any case. Hidden files are passed over."""
        root = self.path if self.path.is_dir() else self.path.parent
        return [
            path
            for path in sorted(root.rglob("*"))
            if any(fnmatchcase(plain_name(path).lower(), p.lower()) for p in patterns)
            and not any(part.startswith(".") for part in path.relative_to(root).parts)
            and path.is_file()
        ]

    def files(self, *patterns: str) -> list[Path]:
        """The source itself if it is a file, else the matches, of which there must be some."""
        return self.companions(*patterns) if self.path.is_dir() else [self.path]

    def companions(self, *patterns: str) -> list[Path]:
        """Required files that lie in the source folder, or beside the source file."""
        found = self.find(*patterns)
        if not found:
            raise InputError(
                f"{self.path}: found no file named {' or '.join(patterns)}. "
                "Give the folder that holds the whole corpus, unpacked."
            )
        return found

    def text(self, path: Path) -> str:
        return read_text(path, self.encoding)

    def json(self, path: Path) -> object:
        return parse_json(self.text(path), str(path))

    def json_lines(self, path: Path) -> Iterator[JsonObject]:
        for origin, value in read_json_lines(path, self.encoding):
            yield JsonObject(value, origin)


def plain_name(path: Path) -> str:
    return path.name.removesuffix(".gz")


def stem(path: Path) -> str:
    return Path(plain_name(path)).stem


def split_in_name(path: Path) -> str | None:
    """The split that a name such as valid.jsonl or en_gum-ud-dev.conllu states."""
    words = stem(path).lower().replace("_", "-").replace(".", "-").split("-")
    names = {"val": "dev", "valid": "dev", "development": "dev", **{name: name for name in SPLITS}}
    return next((names[word] for word in words if word in names), None)
