"""Each format, and what happens when the output cannot be written."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_eventcoref import from_dict
from spacy_eventcoref.annotate import docbins
from spacy_eventcoref.annotate.documents import Document
from spacy_eventcoref.annotate.job import Job, _pipeline
from spacy_eventcoref.formats.conll_syntax import parse_conll
from spacy_eventcoref.formats.tbf_syntax import parse_tbf

from .conftest import STORY, write_corpus

MESSY = "\r\n  Zoe\u0308  attacked\r\nthe town. The attack killed nine.\r\n"


def docs_in(data):
    return list(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def rows_of(finished):
    return list(csv.DictReader(io.StringIO(finished.out, newline="")))


def test_offsets_index_the_users_text_in_every_format(annotate):
    Path("a.txt").write_bytes(MESSY.encode("utf-16"))
    expected = [(MESSY.index(w), MESSY.index(w) + len(w.strip())) for w in ("attacked", "attack ")]

    (record,) = annotate("a.txt", "--format", "jsonl").records
    assert record["text"] == MESSY
    assert [(m["start"], m["end"]) for m in record["events"][0]["mentions"]] == expected
    assert from_dict(spacy.blank("en").vocab, record)._.eventcoref.to_dict() == record

    (doc,) = docs_in(annotate("a.txt", "--format", "spacy").stdout)
    assert doc._.eventcoref.to_dict() == record

    (tbf,) = parse_tbf(annotate("a.txt", "--format", "tbf").out, "")
    assert [mention.character_ranges()[0] for mention in tbf.mentions[:2]] == expected

    row = rows_of(annotate("a.txt", "--format", "csv"))[0]
    assert (int(row["start"]), int(row["end"]), row["Agent"]) == (*expected[0], "Zoe\u0308; The")

    (conll,) = parse_conll(annotate("a.txt", "--format", "conll").out, "")
    assert conll.chains == [[(1, 2), (6, 7)], [(7, 8)]]


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "html", "tbf", "conll", "spacy"])
def test_texts_with_nothing_in_them_and_no_texts_at_all(annotate, format):
    write_corpus("a.jsonl", ["", " \n", "x", "😀", "\u200b"])
    write_corpus("none.jsonl", [])
    for name, count in (("a.jsonl", 5), ("none.jsonl", 0)):
        finished = annotate(name, "--format", format)
        assert finished.code == 0
        assert finished.err == ("" if count else "warning: the input holds no documents.\n")
        if format == "spacy":
            assert len(docs_in(finished.stdout)) == count


def test_other_fields_pass_through(annotate):
    first = {"id": 7, "text": STORY, "by": {"name": "Éva"}, "entities": 1, "start": "May"}
    second = {"id": 8, "text": "He killed.", "late": "\ud83d"}
    stdin = f"{json.dumps(first)}\n{json.dumps(second)}\n".encode()

    one, two = annotate("--format", "jsonl", stdin=stdin).records
    assert (one["id"], one["by"], one["input_entities"]) == (7, {"name": "Éva"}, 1)
    assert (one["entities"], one["start"], two["late"]) == ([], "May", "\ud83d")

    rows = rows_of(annotate("--format", "csv", stdin=stdin))
    assert [(row["document"], row["id"], row["input_start"]) for row in rows] == [
        ("7", "event-1", "May"),
        ("7", "event-2", "May"),
        ("8", "event-1", ""),
    ]
    assert json.loads(rows[0]["by"]) == first["by"]
    assert json.loads(rows[2]["other_fields"]) == {"late": "\ud83d"}

    (doc,) = docs_in(annotate("--format", "spacy", stdin=json.dumps(first).encode()).stdout)
    assert doc._.eventcoref.meta["fields"]["by"] == first["by"]


def test_csv_cells_that_begin_like_a_formula_stay_text(annotate):
    record = {"id": "=1+1", "text": "@sum attacked", "-x": " +A1", "n": "-2.5", "m": -3}
    (row,) = rows_of(annotate("--format", "csv", stdin=json.dumps(record).encode()))
    cells = [row[name] for name in ("document", "Agent", "'-x", "n", "m")]
    assert cells == ["'=1+1", "'@sum", "' +A1", "-2.5", "-3"]


def test_the_suffix_tells_the_format_and_gz_is_zipped(annotate):
    write_corpus("a.jsonl", [STORY] * 3)
    finished = annotate("a.jsonl", "-o", "new/out.tbf.gz")
    assert finished.err == f"Annotated 3 documents into {Path('new/out.tbf.gz')}.\n"
    unzipped = gzip.decompress(Path("new/out.tbf.gz").read_bytes())
    assert unzipped == annotate("a.jsonl", "--format", "tbf").stdout


@pytest.mark.parametrize("name", ["events.xlsx", "events.TSV", "events.xml.gz", "o.jsonl.bz2"])
def test_a_suffix_that_names_no_format_is_refused(annotate, name):
    finished = annotate("-o", name, stdin=STORY.encode())
    assert finished.code == 2 and ".csv" in finished.err and "--format" in finished.err
    assert not Path(name).exists()
    assert annotate("-o", name, "--format", "csv", stdin=STORY.encode()).code == 0


@pytest.mark.parametrize(("format", "parse"), [("tbf", parse_tbf), ("conll", parse_conll)])
@pytest.mark.parametrize("ids", [("a", "a"), (1, "1"), ("a b", "a  b")])
def test_a_repeated_id_is_refused_where_the_format_forbids_it(annotate, format, parse, ids):
    lines = [json.dumps({"id": name, "text": STORY}) + "\n" for name in (*ids, "z")]
    for count in (1, 3, 3):
        Path("a.jsonl").write_text("".join(lines[:count]))
        finished = annotate("a.jsonl", "-o", f"o.{format}", "--resume")
    assert finished.code == 1 and f"line 2, id {ids[1]!r}: the id" in finished.err
    assert len(parse(Path(f"o.{format}").read_text(), "")) == 2


def test_elsewhere_repeated_ids_get_one_warning(annotate):
    stdin = b'{"id": "a", "text": "x"}\n' * 3
    finished = annotate("--format", "jsonl", stdin=stdin)
    assert (finished.code, finished.ids) == (0, ["a"] * 3)
    assert finished.err.count("\n") == 1 and "the id 'a'" in finished.err


def test_a_bad_document_is_named_and_the_rest_go_on(annotate):
    write_corpus("a.jsonl", [STORY, "RAISE", STORY])
    finished = annotate("a.jsonl", "--format", "jsonl")
    assert (finished.code, finished.ids) == (1, ["d0", "d2"])
    assert finished.err.splitlines() == [
        "error: a.jsonl, line 2, id 'd1': RuntimeError: on request",
        "Annotated 2 documents; 1 failed.",
    ]


def test_a_bad_model_ends_the_run(annotate):
    write_corpus("a.jsonl", ["UNFITTED", "UNFITTED"])
    assert annotate("a.jsonl").err == "error: It has not been fitted.\n"
    Path("out.jsonl").write_text("mine")
    finished = annotate("a.jsonl", "--model", "absent", "-o", "out.jsonl", "--overwrite")
    assert finished.code == 1 and "There is no model 'absent'" in finished.err
    assert Path("out.jsonl").read_text() == "mine"


@pytest.mark.parametrize(
    "call",
    [
        ["--resume"],
        ["--resume", "--overwrite", "-o", "x"],
        ["new.jsonl", "-o", "new.jsonl"],
        ["--jobs", "2", "--scheduler", "x"],
        ["--jobs", "0"],
        ["--encoding", "klingon"],
        ["--format", "pdf"],
        ["-o", "a.jsonl", "--overwrite"],
        ["-", "-o", ".stdin", "--overwrite"],
    ],
    ids=" ".join,
)
def test_wrong_calls(annotate, call):
    write_corpus("a.jsonl", [STORY])
    assert annotate("a.jsonl", *call).code == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("format", ["jsonl", "spacy"])
def test_a_full_disk_is_one_line(annotate, format):
    finished = annotate("--format", format, "-o", "/dev/full", stdin=STORY.encode())
    assert finished.code == 1
    assert finished.err == "error: Cannot write to /dev/full: No space left on device.\n"


def test_a_full_docbin_is_closed_and_says_where(annotate, monkeypatch):
    write_corpus("a.jsonl", [STORY] * 50)
    monkeypatch.setattr(docbins, "CAPACITY", 10_000)
    finished = annotate("a.jsonl", "-o", "out.spacy")
    kept = len(docs_in(Path("out.spacy").read_bytes()))
    assert finished.code == 1 and kept
    assert f"id 'd{kept}' and all after it were left out" in finished.err


def test_new_words_do_not_stay_in_the_vocabulary(annotate, model):
    job = Job.of(str(model), "jsonl", offline=False)
    vocab = _pipeline(job.model, job.model_stamp, job.offline).vocab
    sizes = set()
    for number in range(5):
        (result,) = job.annotate([Document(number, f" word{number}  attacked", "")])
        assert f"word{number}".encode() in result.piece
        sizes.add(len(vocab.strings))
    assert len(sizes) == 1
