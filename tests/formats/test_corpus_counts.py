"""The readers on the public corpora themselves."""

import pytest

from spacy_eventcoref.formats import ReadReport, read_corpus
from spacy_eventcoref.formats.source import SPLITS

from .reading import read

FOLDERS = {"ontogum": "gum", "umr": "umr-chinese", "maven-ere": "maven-ere-sample"}


@pytest.mark.parametrize(
    ("format", "split", "expected"),
    [
        ("ecbplus", None, {"documents": 982, "triggers": 6833, "event chains": 1036}),
        ("meantime", None, {"documents": 120, "triggers": 2107, "event chains": 280}),
        ("casie", None, {"triggers": 8485, "event chains": 1536, "arguments": 22701}),
        ("gvc", None, {"documents": 78, "triggers": 977, "event chains": 216}),
        ("wikievents", "dev", {"documents": 20, "triggers": 345}),
        ("gum", "test", {"documents": 12}),
        ("ontogum", "test", {"documents": 30}),
        ("openboek", "test", {"documents": 2}),
        ("gvc-train", None, {"documents": 356, "triggers": 5223}),
        ("gap", "dev", {"documents": 454, "entity mentions": 1362}),
        ("hieve", None, {"documents": 50}),
        ("m2e2", None, {"documents": 114}),
        ("timeset", None, {"documents": 118}),
        ("maven-ere", None, {"documents": 10}),
        ("fewfc", "dev", {"documents": 339}),
        # One of the 5,954 triggers is an empty element.
        ("cec", None, {"documents": 332, "triggers": 5953}),
    ],
)
def test_counts_are_those_of_the_corpus(shared, format, split, expected):
    report = ReadReport()
    read_corpus(
        format, shared / "corpora" / FOLDERS.get(format, format), split=split, report=report
    )
    assert {name: report.counts[name] for name in expected} == expected


@pytest.mark.parametrize("format", ["umr", "gvc", "geneva"])
def test_no_text_is_in_two_splits(shared, format):
    folder = shared / "corpora" / FOLDERS.get(format, format)
    openings = [{doc.text[:200] for doc in read(format, folder, split=s)[0]} for s in SPLITS]
    assert len(set().union(*openings)) == sum(map(len, openings))
