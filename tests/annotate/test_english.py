"""The shipped model, from a file to the output."""

import shutil
import textwrap
import unicodedata
from pathlib import Path

import spacy_eventcoref
from spacy_eventcoref.doc.cleaning import clean

from .conftest import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "story.txt"


def in_clean_words(record):
    """The findings, with each span as the words that its offsets give."""

    def without_offsets(value):
        if isinstance(value, list):
            return [without_offsets(each) for each in value]
        if not isinstance(value, dict):
            return clean(value).text if isinstance(value, str) else value
        if "start" in value:
            assert record["text"][value["start"] : value["end"]] == value["text"]
        offsets = ("start", "end", "head", "parts")
        return {name: without_offsets(v) for name, v in value.items() if name not in offsets}

    return without_offsets([record["events"], record["entities"], record.get("report")])


def test_a_file_saved_in_any_way_gives_what_the_library_gives(annotate):
    text = EXAMPLE.read_text(encoding="utf-8").strip().replace("Reval", "Révål")
    headline, *paragraphs = text.split("\n\n")
    wrapped = f"{headline}\n" + "\n\n".join(textwrap.fill(each, 80) for each in paragraphs)
    Path("in").mkdir()
    for name, data in {
        "bom": text.encode("utf-8-sig"),
        "decomposed": unicodedata.normalize("NFD", text).encode("utf-16"),
        "notepad": f"{wrapped}\n".replace("\n", "\r\n").encode("cp1252"),
    }.items():
        Path("in", f"{name}.txt").write_bytes(data)

    expected = spacy_eventcoref.load("en")(text)._.eventcoref.to_dict()
    assert any(len(event["mentions"]) > 1 for event in expected["events"])
    records = annotate("in", "--model", "en", "--format", "jsonl").records
    assert [in_clean_words(record) for record in records] == [in_clean_words(expected)] * 3


def test_the_readable_text_shows_every_mention(annotate):
    shutil.copy(EXAMPLE, "story.txt")
    shown = annotate("story.txt", "--model", "en").out
    (record,) = annotate("story.txt", "--model", "en", "--format", "jsonl").records
    mentions = [mention for event in record["events"] for mention in event["mentions"]]
    assert shown.startswith(f"story.txt: {len(record['events'])} events")
    assert shown.count("\n  s") == len(mentions)
    assert all(mention["text"] in shown for mention in mentions)
