"""Files as people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
from pathlib import Path

import pytest

from spacy_eventcoref.annotate import input_csv, input_json, input_records, streams
from spacy_eventcoref.annotate.documents import MAX_CHARACTERS, Document
from spacy_eventcoref.annotate.input_files import InputFiles

from .conftest import STORY, write_corpus

TEXT = 'Zoë’s café, "Le Coq"; attacked\nat dawn.'
JSONL = json.dumps({"id": "a", "text": TEXT, "by": "Éva"}, ensure_ascii=False) + "\n"
QUOTED = '"' + TEXT.replace('"', '""') + '"'
CSV = f"id,text,by\na,{QUOTED},Éva\n"


def read(tmp_path, name, data, **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(InputFiles([tmp_path / name], **options))


def brief(found):
    return [(x.id, x.text, x.fields) if isinstance(x, Document) else str(x) for x in found]


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_gzip_make_no_difference(tmp_path, encoding, zipped):
    def saved(name, content):
        data = content.encode(encoding)
        return read(tmp_path, name + ".gz" * zipped, gzip.compress(data) if zipped else data)

    assert [document.text for document in saved("a.txt", TEXT)] == [TEXT]
    for name, content in [("a.jsonl", JSONL), ("a.csv", CSV), ("b", JSONL), ("c", CSV)]:
        assert brief(saved(name, content)) == [("a", TEXT, {"by": "Éva"})]


@pytest.mark.parametrize(
    "content",
    [
        f"id;text;by\r\na;{QUOTED};Éva\r\n",
        f"id\ttext\tby\ra\t{QUOTED}\tÉva",
        f"sep=;\nid;text;by\na;{QUOTED};Éva\n",
        f'\n" ID ", Text ,by,,\n,,\n\na, {QUOTED},Éva,,\n,,,,\n',
    ],
)
def test_csv_dialects(tmp_path, content):
    assert brief(read(tmp_path, "a.csv", content)) == [("a", TEXT, {"by": "Éva"})]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("other", ["Price, EUR", "a,b,c,d", "Pick one; explain", "tags|topics"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_marks_in_another_columns_name_are_no_delimiter(tmp_path, delimiter, other, quoting):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, quoting=quoting)
    writer.writerows([[other, "id", "text"], ["x", "a", TEXT]])
    assert brief(read(tmp_path, "a.csv", content.getvalue())) == [("a", TEXT, {other: "x"})]


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.jsonl.gz", bytes),
        ("a.jsonl", gzip.compress),
        ("a.jsonl.bz2", bz2.compress),
        ("a.jsonl.xz", lzma.compress),
    ],
)
def test_the_content_tells_whether_a_file_is_zipped(tmp_path, name, pack):
    assert brief(read(tmp_path, name, pack(JSONL.encode()))) == [("a", TEXT, {"by": "Éva"})]


def test_a_title_above_the_header_is_passed_over_aloud(tmp_path):
    with pytest.warns(UserWarning, match="header is on line 3"):
        assert len(read(tmp_path, "a.csv", f"News, 2024\n\n{CSV}")) == 1


def test_unquoted_text_in_one_column_or_between_tabs(tmp_path):
    text = '"Run," she said; they ran'
    assert read(tmp_path, "a.csv", f"text\n{text}\n")[0].text == text
    assert read(tmp_path, "a.tsv", f"id\ttext\n1\t{text}\n")[0].text == text


def test_no_csv_column_is_lost(tmp_path):
    (found,) = read(tmp_path, "a.csv", "text,x,x,\nhi,1,2,3\n")
    assert found.fields == {"x": "1", "x_": "2", "column_4": "3"}


def test_bad_csv_rows_are_named_and_the_rest_go_on(tmp_path):
    found = brief(read(tmp_path, "a.csv", 'id,text\n1,a,b\n2,"x"y\n3\n4,fine\n5,"open\n6,z\n'))
    assert "line 2 has 3 cells" in found[0]
    assert "line 3: " in found[1]
    assert "line 4, id '3' has no field 'text'" in found[2]
    assert found[3] == ("4", "fine", {})
    assert "line 6 and the 1 after it" in found[4]
    assert len(found) == 5


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
def test_bad_json_lines_are_named_and_the_rest_go_on(tmp_path):
    lines = [
        b'{"id": 1, "text": "cut',
        b"[1]",
        b'{"id": 3, "text": null}',
        b'{"id": 4, "text": "\\ud83d"}',
        b'{"id": 5, "text": "\x81\x8d\x8f"}',
        b"",
        '\ufeff{"id": 0, "text": "é"}'.encode(),
        '{"text": "é"}'.encode("cp1252"),
    ]
    *errors, seventh, eighth = brief(read(tmp_path, "a.jsonl", b"\n".join(lines)))
    expected = ["1 is not valid", "2 is no JSON", "3, id 3:", "4, id 4 has", "5: the encoding is"]
    assert all(f"line {part}" in error for part, error in zip(expected, errors, strict=True))
    assert seventh == (0, "é", {})
    assert eighth == (f"{tmp_path.as_posix()}/a.jsonl:8", "é", {})


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_files(tmp_path, name, indent):
    record = {"id": "a", "text": "x"}
    assert brief(read(tmp_path, name, json.dumps(record, indent=indent))) == [("a", "x", {})]
    assert len(read(tmp_path, name, json.dumps([record] * 2, indent=indent))) == 2
    assert len(read(tmp_path, name, JSONL * 3)) == 3


def test_field_names(tmp_path):
    content = '{"key": "k", "body": "x", "id": 1}\n{"body": "y"}\n'
    found = brief(read(tmp_path, "a.jsonl", content, names=input_records.FieldNames("body", "key")))
    assert found[0] == ("k", "x", {"id": 1})
    assert "--id-field" in found[1]
    assert "--text-field" in brief(read(tmp_path, "a.jsonl", content))[0]
    assert "--text-field" in brief(read(tmp_path, "a.csv", "key,body\n"))[0]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_an_ambiguous_encoding_is_settled_by_naming_it(tmp_path, name):
    data = ("text\n" + "Армия атаковала город\n" * 5).encode("cp1251")
    (message,) = brief(read(tmp_path, name, data))
    assert name in message and "ambiguous" in message and "--encoding" in message
    assert "город" in read(tmp_path, name, data, encoding="cp1251")[0].text


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a"])
@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n" + b"x" * 5_000_000, "a PDF"),
        (bytes(range(256)) * 9, "a binary file"),
        (gzip.compress(JSONL.encode() * 9)[:-12], "a damaged gzip file"),
    ],
    ids=["pdf", "binary", "gzip"],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, name, data, kind):
    (message,) = brief(read(tmp_path, name, data))
    assert f"{name} is {kind}" in message


def test_the_limit_of_characters(tmp_path):
    assert len(read(tmp_path, "a.txt", "😀" * MAX_CHARACTERS)[0].text) == MAX_CHARACTERS
    for name, content in [
        ("a.txt", "a" * (MAX_CHARACTERS + 1)),
        ("a.txt.gz", gzip.compress(b"a" * 5 * MAX_CHARACTERS, 1)),
        ("a.csv", "text\n" + "a" * (MAX_CHARACTERS + 1)),
    ]:
        assert "limit of 1,000,000 characters" in brief(read(tmp_path, name, content))[0]


def test_an_endless_line_is_not_held_in_memory(tmp_path, monkeypatch, request):
    # The reader sets this limit for the whole process.
    limit = csv.field_size_limit()
    request.addfinalizer(lambda: csv.field_size_limit(limit))
    for module in (input_csv, input_json, streams):
        monkeypatch.setattr(module, "MAX_LINE", 200)
    first, second = brief(read(tmp_path, "a.jsonl", "x" * 1000 + "\n" + JSONL))
    assert "line 1 is longer" in first and second[0] == "a"
    (message,) = brief(read(tmp_path, "a.csv", 'id,text\n1,"' + "x\n" * 1000))
    assert "line 2: the row does not end" in message


def test_folders_are_read_in_order_without_hidden_files_or_the_output(annotate):
    for name in ["news/b.txt", "news/a/z.txt", "news/.hidden", "news/c.md"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(STORY)
    Path("news/loop").symlink_to(".")
    write_corpus("news/d.jsonl", [STORY])
    for _ in range(2):
        assert annotate("news", "-o", "news/z.jsonl", "--overwrite").code == 0
        ids = [json.loads(line)["id"] for line in Path("news/z.jsonl").read_text().splitlines()]
        assert ids == ["news/a/z.txt", "news/b.txt", "news/c.md", "d0"]


def test_standard_input(annotate):
    assert annotate("--format", "jsonl", stdin=STORY.encode()).ids == ["stdin"]
    assert annotate("-", "--format", "jsonl", stdin=gzip.compress(JSONL.encode())).ids == ["a"]
    as_text = annotate("--format", "jsonl", "--input-format", "text", stdin=JSONL.encode())
    assert as_text.records[0]["text"] == JSONL


def test_a_refusal_needs_no_model_and_leaves_no_file(annotate):
    Path("empty").mkdir()
    finished = annotate("absent.txt", "empty", "--model", "absent", "-o", "out.jsonl")
    assert finished.code == 1
    assert finished.err.splitlines() == [
        "error: absent.txt does not exist. Check the path.",
        "error: The folder empty holds no files. Check the path.",
    ]
    assert not list(Path().glob("*out*"))
