"""WordNet, and the Chinese word lists."""

import hashlib
import io
import tarfile

import pytest

from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.errors import InputError, ModelError
from spacy_eventcoref.scorers.lu2016 import lexicons
from spacy_eventcoref.scorers.lu2016 import wordnet as fetching
from spacy_eventcoref.scorers.lu2016.trigger_filter import ChineseTriggerCandidates

from ...loopback import serving
from .documents import parsed, training, word


def test_wordnet_gives_the_first_synset_and_three_above_it(wordnet):
    doc = parsed("cars/NNS/ROOT/0/car automobile/NN/dep/0 the/DT/det/0 zzyzxes/NNS/dep/0")
    car, automobile, article, unknown = (fetching.lineage(token, wordnet) for token in doc)
    assert car == automobile
    assert (len(set(car)), article, unknown) == (4, (), ())


def test_a_folder_without_wordnet_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"{tmp_path.name} holds no WordNet.*wordnet-base"):
        fetching.find_wordnet(str(tmp_path))


@pytest.fixture
def site(monkeypatch, tmp_path):
    monkeypatch.setenv("EVENTCOREF_CACHE", str(tmp_path))
    monkeypatch.delenv("EVENTCOREF_OFFLINE", raising=False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(fetching, "SYSTEM_FOLDER", tmp_path / "absent")
    with serving() as site:
        monkeypatch.setattr(fetching, "ARCHIVE_URL", f"{site.url}/wordnet")
        yield site


def archive(names):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name in names:
            tar.addfile(tarfile.TarInfo(f"WordNet-3.0/dict/{name}"))
    return buffer.getvalue()


def offer(site, monkeypatch, content):
    site.files["/wordnet"] = content
    monkeypatch.setattr(fetching, "ARCHIVE_SHA256", hashlib.sha256(content).hexdigest())


def test_an_archive_with_another_checksum_is_refused(site):
    site.files["/wordnet"] = archive(fetching._FILES)
    with pytest.raises(ModelError, match="SHA256"):
        fetching.find_wordnet(None)


def test_wordnet_is_downloaded_once(site, monkeypatch):
    offer(site, monkeypatch, archive([*fetching._FILES, "Makefile"]))
    folder = fetching.find_wordnet(None)
    assert fetching.find_wordnet(None) == folder
    assert (len(site.requests), len(list(folder.glob("[!.]*")))) == (1, 12)


@pytest.mark.parametrize("content", [None, b"no archive", archive(["data.noun"])], ids=range(3))
def test_a_failed_download_names_the_debian_package(site, tmp_path, monkeypatch, content):
    if content is not None:
        offer(site, monkeypatch, content)
    with pytest.raises(ModelError, match="wordnet-base"):
        fetching.find_wordnet(None)
    assert not (tmp_path / "wordnet-3.0").exists()


def report(person, place, verb):
    doc = parsed(f"{person}/NR/nsubj/1 {verb}/VV/ROOT/1 {place}/NR/dobj/1 看见/VV/dep/1", lang="zh")
    return training(doc, entities=[word(0, "PER"), word(2, "GPE")], triggers=[word(1, "Attack")])


CORPUS = [
    report("王芳", "北京市", "袭击"),
    report("王强", "北京市", "袭击"),
    report("李明", "法国", "攻打"),
    report("赵云", "法国", "攻打"),
    report("孙立", "上海市", "轰炸"),
]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("surnames", {"王"}),
        ("chinese_gpes", {"北京市"}),
        ("foreign_gpes", {"法国"}),
        ("gpe_suffixes", {"市", "国"}),
        ("persons", set()),
        ("predicates", {"袭击", "攻打", "看见"}),
    ],
)
def test_induced_lists_hold_what_two_documents_show(name, expected):
    assert lexicons.word_list(name, None, CORPUS) == expected


def test_induced_synonyms_are_the_recurring_triggers_of_a_subtype():
    assert lexicons.synonym_entries(None, CORPUS) == {"袭击": "Attack", "攻打": "Attack"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030"])
def test_a_file_replaces_only_its_own_list(tmp_path, encoding):
    (tmp_path / "surnames.txt").write_text("欧阳\n陈\n", encoding=encoding)
    (tmp_path / "synonyms.txt").write_text(
        "Ab01= 袭击 突袭\n\nAb02= 突袭 奔袭\n", encoding=encoding
    )
    surnames = lexicons.word_list("surnames", str(tmp_path), CORPUS)
    assert [lexicons.is_listed(x, "surnames", surnames) for x in ("欧阳修", "王芳")] == [
        True,
        False,
    ]
    assert lexicons.word_list("foreign_gpes", str(tmp_path), CORPUS) == {"法国"}
    entries = lexicons.synonym_entries(str(tmp_path), CORPUS)
    assert entries == {"袭击": "Ab01=", "突袭": "Ab01=", "奔袭": "Ab02="}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no list"),
        ({"surname.txt": "陈"}, "surname.txt is no known word list"),
        ({"synonyms.txt": "Ab01= 袭击\n突袭 奔袭"}, "synonyms.txt, line 2"),
    ],
)
def test_a_wrong_folder_of_lists_is_refused(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        lexicons.synonym_entries(str(tmp_path), CORPUS)


def test_the_filter_passes_known_triggers_and_new_words_built_on_them():
    trained, loaded = ChineseTriggerCandidates(), ChineseTriggerCandidates()
    trained.prepare([*CORPUS, training(parsed("打算/VV/ROOT/0", lang="zh"))], "event_triggers")
    loaded.set_state(trained.get_state())
    words = ["袭击/AD", "突袭/VV", "攻势/NN", "攻/NN", "轰然/AD", "打算/VV", "睡觉/VV"]
    doc = parsed(*(f"{x}/ROOT/0" for x in words), lang="zh")
    assert [doc[i].text for i in loaded(Reading(doc)).heads] == ["袭击", "突袭", "攻势"]
    assert len(loaded.for_training(Reading(doc))) == len(words)
