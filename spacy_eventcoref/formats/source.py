"""What a reader is asked for, and how it finds its files."""

import hashlib
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

from ..doc.validation import Model, validated
from ..errors import EventCorefError, InputError
from .files import parse_json, read_json_lines, read_text, split_lines

SPLITS: Final = ("train", "dev", "test")

_SPLIT_NAMES = {"val": "dev", "valid": "dev", "development": "dev", **{s: s for s in SPLITS}}
LANGUAGES = {"english": "en", "chinese": "zh", "arabic": "ar"}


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
        """Files whose name matches in any case, gzipped or not, except hidden ones."""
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

    def selected(self, paths: list[Path], usual: list[Path]) -> list[Path]:
        """The usual files of a download that holds more. With none, it is another corpus."""
        if usual and (others := [path for path in paths if path not in usual]):
            warnings.warn(
                f"Passed over {len(others)} files that are not in the usual selection, as "
                f"{others[0]}. To read them too, add --all-documents.",
                stacklevel=2,
            )
        return usual or paths

    def in_language(self, paths: list[Path]) -> list[Path]:
        """Of a release with a folder for each language, the files in the one asked for."""
        languages = {path: LANGUAGES.keys() & {p.lower() for p in path.parts} for path in paths}
        if not any(languages.values()):
            return paths
        chosen = [p for p in paths if self.lang in {LANGUAGES[name] for name in languages[p]}]
        if not chosen:
            raise InputError(
                f"{self.path} has no files in the language {self.lang!r}. Use --lang en, zh or ar."
            )
        return chosen

    def split_of(self, path: Path) -> str | None:
        """The split that a folder of the source states, else the one in the file's name."""
        folders = path.relative_to(self.path.parent).parts[:-1]
        return next((_SPLIT_NAMES[f] for f in folders if f in _SPLIT_NAMES), split_in_name(path))

    def text(self, path: Path) -> str:
        return read_text(path, self.encoding)

    def unix_text(self, path: Path) -> str:
        """For formats of lines, where no offset counts the line ends."""
        return "\n".join(split_lines(self.text(path)))

    def json(self, path: Path, model: type[Model]) -> Model:
        return validated(model, parse_json(self.text(path), str(path)), str(path))

    def json_lines(self, path: Path, model: type[Model]) -> Iterator[tuple[str, Model]]:
        """Each record after its place, for messages."""
        for origin, value in read_json_lines(path, self.encoding):
            yield origin, validated(model, value, origin)


def trigger_labels(given: str | Collection[str], labels: list[str]) -> set[str]:
    items = [given] if isinstance(given, str) else given
    wanted = {label.strip() for item in items for label in item.split(",")} - {""}
    for label in sorted(wanted.difference(labels)):
        raise EventCorefError(f"No span has the label {label!r}. Use {', '.join(labels)}.")
    return wanted


def under(folder: str, paths: list[Path]) -> list[Path]:
    """The paths that lie in a folder of this name. If none does, all of them."""
    return [path for path in paths if folder in path.parts] or paths


def plain_name(path: Path) -> str:
    """Without .gz, and with the extension in lower case."""
    name = Path(unicodedata.normalize("NFC", path.name).removesuffix(".gz"))
    return name.stem + name.suffix.lower()


def beside(path: Path, name: str) -> Path:
    """The file of that name in the same folder, in any case, gzipped or not."""
    exact = path.with_name(name)
    if exact.exists():
        return exact
    return next((p for p in path.parent.iterdir() if plain_name(p).lower() == name.lower()), exact)


def stem(path: Path) -> str:
    return Path(plain_name(path)).stem


def split_in_name(path: Path) -> str | None:
    """The split that a name such as valid.jsonl or en_gum-ud-dev.conllu states."""
    words = stem(path).lower().replace("_", "-").replace(".", "-").split("-")
    return next((_SPLIT_NAMES[word] for word in words if word in _SPLIT_NAMES), None)


def shuffled(ids: Iterable[str], seed: int = 0) -> list[str]:
    """A random order that is the same on every machine and Python version."""
    return sorted(ids, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
