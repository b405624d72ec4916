"""First senses and their hypernyms in WordNet 3.0, through NLTK's reader."""

import io
import os
import tarfile
import warnings
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, Final

from spacy.tokens import Token

from ...cache import announce, cache_folder, ensure_folder
from ...errors import ModelError
from ...hub import DownloadError, download, downloads_are_off

ARCHIVE_URL = "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz"
ARCHIVE_SHA256 = "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52"
SYSTEM_FOLDER = Path("/usr/share/wordnet")
LEVELS: Final = 4
"""A synset, its hypernym, and that one's parent and grandparent."""

_PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_FILES = [
    name
    for part in ("noun", "verb", "adj", "adv")
    for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
]
_LEXICOGRAPHER_FILES = 45
_REMEDY = "Install Debian's wordnet-base, or set WNSEARCHDIR to the dict folder of WordNet 3.0."


def lineage(token: Token, folder: str | None = None) -> tuple[str, ...]:
    """The ids of the word's first synset and of those above it; at most LEVELS of them.

    Without a `folder`: the one in WNSEARCHDIR, else Debian's, else a download from Princeton.
    """
    part = _PARTS_OF_SPEECH.get(token.pos_)
    folder = folder or os.environ.get("WNSEARCHDIR")
    return _lineage(folder, token.lemma_.lower() or token.lower_, part) if part else ()


def find_wordnet(folder: str | None) -> Path:
    if folder:
        found = Path(folder).expanduser().resolve()
    elif (SYSTEM_FOLDER / _FILES[0]).is_file():
        found = SYSTEM_FOLDER
    else:
        try:
            found = ensure_folder(cache_folder() / "wordnet-3.0", _download, dict.fromkeys(_FILES))
        except (DownloadError, tarfile.TarError, EOFError) as error:
            raise ModelError(f"Could not download WordNet: {error}. {_REMEDY}") from error
    for name in _FILES:
        if not (found / name).is_file():
            raise ModelError(f"{found} holds no WordNet: {name} is missing. {_REMEDY}")
    return found


def _download(workspace: Path) -> Path:
    if downloads_are_off():
        raise DownloadError("downloads are turned off")
    announce("Downloading WordNet 3.0 from Princeton University (once).")
    folder = workspace / "dict"
    folder.mkdir()
    with tarfile.open(download(ARCHIVE_URL, workspace / "wordnet.tgz", ARCHIVE_SHA256)) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in _FILES and member.isfile() and (file := archive.extractfile(member)):
                (folder / name).write_bytes(file.read())
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise DownloadError(f"{ARCHIVE_URL} lacks {missing[0]}")
    return folder


@lru_cache(maxsize=100_000)
def _lineage(folder: str | None, lemma: str, part: str) -> tuple[str, ...]:
    synsets = _reader(folder).synsets(lemma, part)[:1]
    while 0 < len(synsets) < LEVELS:
        above = synsets[-1].hypernyms() + synsets[-1].instance_hypernyms()
        if not above:
            break
        # NLTK keeps a synset's links in a set, whose order changes from run to run.
        synsets.append(min(above, key=lambda synset: synset.offset()))
    return tuple(f"{part}{synset.offset()}" for synset in synsets)


@cache
def _reader(folder: str | None) -> Any:
    try:
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader
    except ImportError:
        raise ModelError(
            "The WordNet features need NLTK. Run: pip install 'spacy-eventcoref[wordnet]'"
        ) from None

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        """Does without two files that Debian leaves out and that no feature needs."""

        def open(self, file: str) -> Any:
            if file != "lexnames":
                return super().open(file)
            return io.StringIO("".join(f"{n} file{n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))

        def map_wn(self, version: str = "wordnet") -> None:
            return None

    root = str(find_wordnet(folder))
    # NLTK reads only from the folders on its data path.
    nltk.data.path.append(root)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(root, None)
