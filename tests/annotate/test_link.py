"""`eventcoref link`, and the options that it shares with `annotate`."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest

from spacy_eventcoref.incidents import limits
from tests.incidents.articles import bombing
from tests.viewer.documents import MARKUP

from .conftest import REPOSITORY

ARTICLES = REPOSITORY / "examples" / "articles"
SAVED = REPOSITORY / "tests" / "saved"


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def write(path, docs, extra=()):
    lines = [json.dumps(doc._.eventcoref.to_dict()) for doc in docs]
    Path(path).write_text("\n".join([lines[0], *extra, *lines[1:]]) + "\n")


@pytest.fixture
def two():
    return [bombing("a", "2024-03-05"), bombing("b", "2024-03-06", toll="at least 12 people")]


def test_texts_records_and_docs_give_one_table(annotate, link):
    from_texts = link(ARTICLES, "--model", "en")
    assert (from_texts.code, from_texts.err) == (0, "")
    for name in ("events.jsonl", "events.jsonl.gz", "events.spacy"):
        assert annotate(ARTICLES, "--model", "en", "-o", name).code == 0
        assert link(name).out == from_texts.out
    assert link("-", stdin=Path("events.jsonl").read_bytes()).out == from_texts.out
    attack = next(row for row in rows(from_texts.out) if row["subtype"] == "Conflict.Attack")
    assert (attack["date"], attack["document_count"]) == ("2024-03-04", "3")


def test_the_table(link, two):
    write("events.jsonl", two)
    finished = link("events.jsonl", "-o", "out/incidents.csv")
    assert "2 documents: 2 incidents, 2 of them in more than one" in finished.err
    attack, deaths = rows(Path("out/incidents.csv").read_text("utf-8"))
    assert (attack["date"], attack["Place"], attack["documents"]) == (
        "2024-03-04",
        "Karsava",
        "b; a",
    )
    assert attack["trigger_sentence"].startswith("Anton Reval bombed")
    assert (deaths["Victim_value"], deaths["Victim_documents"]) == ("at least 12; 9", "b; a")


def test_the_records_point_into_the_texts(link, two):
    write("events.jsonl", two)
    link("events.jsonl", "-o", "incidents.jsonl.gz")
    records = [
        *map(json.loads, gzip.decompress(Path("incidents.jsonl.gz").read_bytes()).splitlines())
    ]
    texts = dict(zip("ab", (doc.text for doc in two), strict=True))
    statements = [x for own in records for fact in own["arguments"] for x in fact["statements"]]
    assert len(statements) == 10
    assert all(texts[x["document"]][x["start"] : x["end"]] == x["text"] for x in statements)
    assert [x["document_date"] for x in records[0]["events"]] == ["2024-03-06", "2024-03-05"]


@pytest.mark.parametrize(
    "name",
    ["release_51e1715/records.jsonl", "version_1/annotated.jsonl", "version_1/annotated.spacy"],
)
def test_what_the_last_release_wrote(link, name):
    finished = link(SAVED / name, "--format", "jsonl")
    records = (SAVED / name).with_suffix(".jsonl").read_text("utf-8").splitlines()
    events = sum(len(json.loads(line)["events"]) for line in records)
    assert (finished.code, sum(len(x["events"]) for x in finished.records)) == (0, events)


def test_an_old_record_takes_its_date_from_a_field(link):
    record = bombing("a", None)._.eventcoref.to_dict()
    Path("old.jsonl").write_text(json.dumps({**record, "day": "5 March 2024"}))
    assert rows(link("old.jsonl").out)[0]["date"] == ""
    assert rows(link("old.jsonl", "--date-field", "day").out)[0]["date"] == "2024-03-04"


def test_bad_records_are_named_and_the_rest_are_linked(link, two):
    good = two[0]._.eventcoref.to_dict()
    bad = [{**good, "text": "Short."}, {**good, "format_version": 99}, {**good, "events": 3}, [1]]
    write("events.jsonl", two, ['{"text": "cut', *map(json.dumps, bad)])
    finished = link("events.jsonl")
    assert (finished.code, rows(finished.out)[0]["documents"]) == (1, "b; a")
    assert all(f"events.jsonl, line {number}" in finished.err for number in range(2, 7))
    assert "5 failed" in finished.err


@pytest.mark.parametrize("limit", [("MAX_ARTICLES", 1), ("MAX_CHARACTERS", 10)])
def test_too_much_is_refused_before_a_model_is_loaded(link, monkeypatch, limit):
    monkeypatch.setattr(limits, *limit)
    Path("texts.jsonl").write_text('{"text": "An attack."}\n' * 2)
    finished = link("texts.jsonl", "--model", "missing", "-o", "incidents.csv")
    assert finished.code and "past the limit" in finished.err
    assert [path.name for path in Path().glob("*incidents*")] == []


def test_an_events_table_is_refused_with_the_remedy(annotate, link):
    annotate("-", "-o", "events.csv", stdin=b"Rebels attacked.")
    finished = link("events.csv")
    assert finished.code == 1 and "--format jsonl" in finished.err


def test_no_file_is_replaced_unasked(link, two):
    write("events.jsonl", two)
    before = Path("events.jsonl").read_bytes()
    Path("incidents.csv").write_text("mine")
    assert "--overwrite" in link("events.jsonl", "-o", "incidents.csv").err
    assert link("events.jsonl", "-o", "events.jsonl", "--overwrite").code
    assert (Path("incidents.csv").read_text(), Path("events.jsonl").read_bytes()) == (
        "mine",
        before,
    )


def test_users_text_stays_text(link):
    write("events.jsonl", [bombing("=1+1", None, who="@cmd"), bombing(MARKUP, None, "Friday")])
    found = rows(link("events.jsonl").out)
    assert {"'=1+1", "'@cmd"} <= {cell for row in found for cell in row.values()}
    assert "<img" not in link("events.jsonl", "--format", "html").out


@pytest.mark.parametrize(
    ("options", "subtypes"),
    [
        (["--subtype", "life"], ["Life.Die"]),
        (["--subtype", "Life", "--subtype", "Conflict.Attack"], ["Conflict.Attack", "Life.Die"]),
        (["--min-score", "0.6"], ["Life.Die"]),
        (["--actual"], ["Conflict.Attack"]),
    ],
)
def test_filters_keep_the_ids(link, options, subtypes):
    record = bombing("a", None)._.eventcoref.to_dict()
    record["events"][0]["mentions"][0]["score"] = 0.5
    record["events"][1]["mentions"][0] |= {"score": 0.9, "negated": True}
    Path("events.jsonl").write_text(json.dumps(record))
    wanted = [(x["id"], x["subtype"]) for x in rows(link("events.jsonl").out)]
    found = [(x["id"], x["subtype"]) for x in rows(link("events.jsonl", *options).out)]
    assert found == [x for x in wanted if x[1] in subtypes] and len(found) == len(subtypes)
