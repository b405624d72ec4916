import gzip

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_eventcoref.doc.state import edit_state
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats.decoding import decode
from spacy_eventcoref.formats.files import read_docs, read_text, write_docs

pytestmark = pytest.mark.filterwarnings("ignore:.*is not Unicode")

WESTERN = "“Déjà vu,” said Zoë – it cost €5.\r\nA second line.\n"
CHINESE = "昨天下午，一辆客车与货车相撞。"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_common_encodings_give_the_same_text_with_its_line_ends(encoding, pack):
    assert decode(pack(WESTERN.encode(encoding)), "a.txt") == WESTERN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CHINESE, "gb18030"), ("Вчера в городе был пожар.", "cp1251"), ("وقع انفجار أمس", "cp1256")],
)
def test_other_encodings_are_ambiguous_until_named(text, encoding):
    with pytest.raises(InputError, match=r"a\.txt: the encoding is ambiguous.*--encoding"):
        decode(text.encode(encoding), "a.txt")
    assert decode(text.encode(encoding), "a.txt", encoding) == text


@pytest.mark.parametrize("stray", [b"th\xe9", b"th\xe9 noir, and more words"])
def test_utf8_with_a_stray_byte_is_not_taken_for_windows_1252(stray):
    with pytest.raises(InputError, match=r"line 2 is not utf-8.*--encoding"):
        decode("café\n".encode() + stray, "a.txt")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", "is a PDF"),
        (b"PK\x03\x04word", "Office document"),
        (bytes(range(256)) * 4, "binary file"),
        (bytes(64), "binary file"),
        (gzip.compress(b"some words", mtime=0)[:-6], "damaged gzip"),
    ],
)
def test_what_is_not_text_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=f"^report.txt .*{message}"):
        decode(data, "report.txt")


def test_a_text_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="line 1 is not utf-16"):
        decode("cut short".encode("utf-16")[:-1], "a.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "\x1b[31mRebels\x1b[0m attacked",
        "Rebels attacked.\x1a",
        "BMW recalled 5 cars for £9",
        '<meta charset="windows-1252"> A café closed',
        "plain words " * 30_000 + "and a café",
    ],
    ids=range(6),
)
def test_text_that_could_mislead_a_guess(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


def test_an_unknown_encoding_and_a_missing_file_are_named(tmp_path):
    with pytest.raises(InputError, match="'utf-9' is no known encoding"):
        decode(b"text", "a.txt", "utf-9")
    with pytest.raises(InputError, match=r"absent\.txt does not exist"):
        read_text(tmp_path / "absent.txt")


def test_docs_are_read_from_a_file_or_a_folder(tmp_path):
    for word in ("one", "two"):
        write_docs(tmp_path / "sub" / f"{word}.spacy", [Doc(Vocab(), words=[word], spaces=[False])])
    assert [doc.text for doc in read_docs(tmp_path, Vocab())] == ["one", "two"]
    assert sorted(path.name for path in (tmp_path / "sub").iterdir()) == ["one.spacy", "two.spacy"]


def test_damaged_and_newer_corpora_are_named(tmp_path):
    path, doc = tmp_path / "corpus.spacy", Doc(Vocab(), words=["word"])
    edit_state(doc)["format_version"] = 99
    write_docs(path, [doc])
    with pytest.raises(InputError, match=r"corpus\.spacy: .*format version 99"):
        read_docs(path, Vocab())
    for data in (path.read_bytes()[:40], b'{"text": "no"}', b""):
        path.write_bytes(data)
        with pytest.raises(InputError, match=r"corpus\.spacy is not a \.spacy corpus"):
            read_docs(path, Vocab())
