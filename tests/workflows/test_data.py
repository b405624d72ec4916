import json

import pytest
import typer
from spacy.vocab import Vocab

from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.formats.names import FORMATS
from spacy_eventcoref.hub import DownloadError
from workflows import data, sources
from workflows.sources import Corpus, Source, locate

from ..loopback import serving, zipped

TINY = Corpus(
    "tiny",
    (
        Source("maker/tiny", "abc", keep=("data/*",)),
        Source("other/more", "def", ("a+b/dev.jsonl",)),
    ),
    ("train", "dev"),
)


def record(name, text):
    return json.dumps({"id": name, "text": text, "events": []}).encode()


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    for name in ("EVENTCOREF_DATA", "EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sources.CORPORA, "jsonl", TINY)
    with serving() as site:
        monkeypatch.setattr(sources, "GITHUB", site.url)
        inner = zipped({"train.jsonl": record("a", "Packed twice"), "__MACOSX/train.jsonl": "junk"})
        archive = {"tiny-abc/data/inner.zip": inner, "tiny-abc/old/train.jsonl": "unwanted"}
        site.files["/maker/tiny/archive/abc.zip"] = zipped(archive)
        site.files["/other/more/raw/def/a%2Bb/dev.jsonl"] = record("b", "One file")
        yield site


def texts(split):
    return [doc.text for doc in read_docs(f"corpus/jsonl-{split}.spacy", Vocab())]


def test_a_corpus_is_downloaded_once_and_converted(site):
    data.main(["jsonl"])
    data.main(["jsonl"])
    assert (texts("train"), texts("dev")) == (["Packed twice"], ["One file"])
    assert sorted(site.requests) == sorted(site.files)


def test_a_damaged_download_is_fetched_again(tmp_path, capsys):
    path = locate(TINY, tmp_path) / "a+b" / "dev.jsonl"
    path.write_bytes(path.read_bytes()[:9])
    locate(TINY, tmp_path)
    assert path.read_bytes() == record("b", "One file")
    assert f"{path} is damaged" in capsys.readouterr().err


def test_a_local_corpus_is_converted_again_only_when_something_changed(
    site, tmp_path, monkeypatch, capsys
):
    def converts():
        data.main(["jsonl"])
        return "up to date" not in capsys.readouterr().err

    folder = tmp_path / "mine" / "tiny"
    folder.mkdir(parents=True)
    for split in TINY.splits:
        (folder / f"{split}.jsonl").write_bytes(record(split, "Before"))
    monkeypatch.setenv("EVENTCOREF_DATA", str(folder.parent))
    assert (converts(), converts()) == (True, False)
    (folder / "dev.jsonl").write_bytes(record("dev", "After"))
    assert (converts(), converts(), texts("dev")) == (True, False, ["After"])
    (tmp_path / "corpus" / "jsonl-train.spacy").write_bytes(b"cut short")
    assert (converts(), texts("train")) == (True, ["Before"])
    assert not site.requests


@pytest.mark.parametrize("archive", [None, b"not a zip", zipped({"tiny-abc/moved/x": ""})])
def test_a_failed_download_names_the_source_and_the_way_round(site, tmp_path, archive):
    site.files["/maker/tiny/archive/abc.zip"] = archive or b""
    site.missing_bytes = 0 if archive else 9
    with pytest.raises(DownloadError, match=r"data/\* from .*tiny \(commit abc\).*only those"):
        locate(TINY, tmp_path)
    assert not any(path.is_dir() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("variable", "message"),
    [("EVENTCOREF_OFFLINE", "turned off"), ("EVENTCOREF_DATA", "not a folder")],
)
def test_no_download_starts_against_the_users_settings(site, monkeypatch, variable, message):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(DownloadError, match=message):
        data.main(["jsonl"])
    assert not site.requests


def test_an_unknown_corpus_is_a_wrong_call():
    with pytest.raises(typer.BadParameter, match="ecbplus"):
        data.main(["ecb"])


def test_every_corpus_has_a_reader():
    assert sources.CORPORA.keys() <= FORMATS.keys()
