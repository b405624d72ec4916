"""Where each public corpus comes from, and how it gets to this machine."""

import hashlib
import os
import zipfile
import zlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Final
from urllib.parse import quote

from spacy_eventcoref.cache import announce, ensure_folder
from spacy_eventcoref.formats.source import SPLITS
from spacy_eventcoref.hub import DownloadError, download, downloads_are_off

GITHUB = "https://github.com"


@dataclass(frozen=True)
class Source:
    """A commit of a GitHub repository: some of its files, or a part of its archive."""

    repo: str
    commit: str
    files: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    """With no `files`: the patterns of the paths to take from the archive."""


@dataclass(frozen=True)
class Corpus:
    """A corpus, which is read in the format of its name."""

    folder: str
    """Its name under EVENTCOREF_DATA."""
    sources: tuple[Source, ...]
    splits: tuple[str, ...] = SPLITS


_CDCR = "anastasia-zhukova/Diverse_CDCR_datasets"
_GUM = Source("amir-zeldes/gum", "72ce5ac1", keep=("splits.md", "dep/*", "const/*", "coref/onto*"))
_GVC_FILES, _GVC_TRAIN_FILES = (
    tuple(f"GVC-prep/output_data/{part}/{f}" for f in ("dataset.conll", "event_mentions.json"))
    for part in ("val", "train")
)
_GAP_FILES = tuple(f"gap-{split}.tsv" for split in ("development", "validation", "test"))
_CASIE_SPLITS = tuple(f"data/preprocessing/casie/split1/{split}.txt" for split in SPLITS)
_GENEVA_TRAIN = tuple(f"data/lr/lr1200/train-s{seed}.json" for seed in range(160, 165))
_WIKIEVENTS_FILES = ("data/wikievents/dev.jsonl", "data/wikievents/coref/dev.jsonlines")
_FEWFC = Corpus("fewfc", (Source("TimeBurningFish/FewFC", "ec6cac90", keep=("rearranged/*",)),))

CORPORA: Final = {
    "casie": Corpus(
        "casie",
        (
            Source("Ebiquity/CASIE", "2c8beef5", keep=("data/*",)),
            Source("ej0cl6/TextEE", "25d5dcac", _CASIE_SPLITS),
        ),
    ),
    "cec": Corpus("cec", (Source("shijiebei2009/CEC-Corpus", "3779039d", keep=("CEC/*",)),)),
    "ecbplus": Corpus("ecbplus", (Source("cltl/ecbPlus", "3aa071e1", keep=("ECB+_LREC2014/*",)),)),
    "fewfc": _FEWFC,
    "gap": Corpus(
        "gap", (Source("google-research-datasets/gap-coreference", "83135f26", _GAP_FILES),)
    ),
    "geneva": Corpus(
        "geneva",
        (
            Source(
                "PlusLabNLP/GENEVA", "559e21e9", (*_GENEVA_TRAIN, "data/val.json", "data/test.json")
            ),
        ),
    ),
    "gum": Corpus("gum", (_GUM,)),
    "gvc": Corpus("gvc", (Source(_CDCR, "52738611", _GVC_FILES),)),
    "gvc-train": Corpus(
        "gvc-train", (Source(_CDCR, "52738611", _GVC_TRAIN_FILES),), ("train", "dev")
    ),
    "hieve": Corpus(
        "hieve",
        (
            Source(
                "CogComp/JointConstrainedLearning", "0a34a7c7", keep=("hievents_v2/article-*.xml",)
            ),
        ),
        ("test",),
    ),
    "m2e2": Corpus(
        "m2e2", (Source("limanling/m2e2", "5d44972c", keep=("*text_*_event.json",)),), ("test",)
    ),
    "meantime": Corpus(
        "meantime", (Source(_CDCR, "81104909", ("meantime_newsreader_english_oct15.zip",)),)
    ),
    "ontogum": Corpus("gum", (_GUM,)),
    "openboek": Corpus("openboek", (Source("andreasvc/openboek", "23f79692", keep=("coref/*",)),)),
    "qanom": Corpus("qanom", (Source("kleinay/QANom", "2bce70e8", ("qanom_dataset.zip",)),)),
    "timeset": Corpus(
        "timeset", (Source("kimihiroh/timeset", "fc83777d", keep=("*brat/*",)),), ("dev", "test")
    ),
    "umr": Corpus("umr-chinese", (Source("umr4nlp/umr-data", "2aaf4b6e", keep=("chinese/*",)),)),
    "wikievents": Corpus(
        "wikievents", (Source("raspberryice/gen-arg", "16d8f908", _WIKIEVENTS_FILES),), ("dev",)
    ),
    "wikievents-train": Corpus(
        "wikievents-train",
        (Source("mc2259/gen-arg", "d89baa8", ("data/wikievents/wiki-train-human.jsonl",)),),
        ("train",),
    ),
}

_OLDER_WIKINEWS = Source(
    "Jryao/temporal_dependency_graphs_crowdsourcing", "8eac7a18", keep=("tdg_data/*",)
)
_NTREX_FILES = (
    "DOCUMENT_IDS.tsv",
    *(f"NTREX-128/newstest2019-{side}.txt" for side in ("src.eng", "ref.zho-CN", "ref.zho-TW")),
)
_NTREX = Corpus("ntrex", (Source("MicrosoftTranslator/NTREX", "8561f6a6", _NTREX_FILES),))

NEWS_TEXTS: Final = (
    Corpus(
        "wikinews",
        (Source("vanatteveldt/wikinews", "34725417", keep=("data/*",)), _OLDER_WIKINEWS),
    ),
    _NTREX,
)
"""Articles without labels of their own; see `news_texts`."""

CHINESE_TEXTS: Final = (
    _NTREX,
    _FEWFC,
    Corpus(
        "gcdt-news", (Source("logan-siyao-peng/GCDT", "6846a7e2", keep=("data/xml/*_news_*",)),)
    ),
    Corpus(
        "uner-chinese",
        (Source("UniversalNER/UNER_Chinese-GSDSIMP", "1f030759", ("zh_gsdsimp-ud-train.iob2",)),),
    ),
)
"""See `chinese_texts`."""


def locate(corpus: Corpus, downloads: Path) -> Path:
    """The corpus's folder: under EVENTCOREF_DATA if it is there, else downloaded once."""
    if local := os.environ.get("EVENTCOREF_DATA"):
        root = Path(local).expanduser()
        if not root.is_dir():
            raise DownloadError(f"EVENTCOREF_DATA is {local}, which is not a folder. Correct it.")
        if (root / corpus.folder).is_dir():
            return root / corpus.folder
        announce(f"{root} has no folder {corpus.folder}.")
    # A change of commit or of files makes a new folder.
    pins = hashlib.sha256(repr(corpus.sources).encode()).hexdigest()[:8]
    try:
        return ensure_folder(downloads / f"{corpus.folder}-{pins}", lambda f: _fetch(corpus, f))
    except (DownloadError, zipfile.BadZipFile, zlib.error) as error:
        origins = "; and ".join(map(_by_hand, corpus.sources))
        raise DownloadError(
            f"Could not download {corpus.folder}: {error}. Get {origins}. Put only those in a "
            f"folder named {corpus.folder}, under the same paths, and unpack any zip among them. "
            "Then set EVENTCOREF_DATA to the folder above that."
        ) from error


def _by_hand(source: Source) -> str:
    """The rest of a repository may be other corpora, or other copies of this one."""
    wanted = ", ".join(source.files or source.keep)
    return f"{wanted} from {GITHUB}/{source.repo} (commit {source.commit})"


def _fetch(corpus: Corpus, workspace: Path) -> Path:
    if downloads_are_off():
        raise DownloadError("downloads are turned off")
    folder = workspace / "corpus"
    for source in corpus.sources:
        announce(f"Downloading {corpus.folder} from {source.repo} (once).")
        for name in source.files:
            download(f"{GITHUB}/{source.repo}/raw/{source.commit}/{quote(name)}", folder / name)
        if source.keep:
            url = f"{GITHUB}/{source.repo}/archive/{source.commit}.zip"
            _unpack(download(url, workspace / "archive.zip"), folder, source.keep)
    for inner in list(folder.rglob("*.zip")):
        _unpack(inner, inner.parent, ("*",))
    return folder


def _unpack(path: Path, folder: Path, patterns: tuple[str, ...]) -> None:
    """Replace an archive by its wanted files. Patterns leave out the archive's top folder."""
    with zipfile.ZipFile(path) as archive:
        wanted = [
            name
            for name in archive.namelist()
            if any(fnmatchcase(name.partition("/")[2], pattern) for pattern in patterns)
            and "__MACOSX" not in PurePosixPath(name).parts
        ]
        if not wanted:
            raise DownloadError(f"the archive holds nothing like {' or '.join(patterns)}")
        archive.extractall(folder, wanted)
    path.unlink()
