"""The shipped teacher."""

import subprocess
import sys

import pytest

import spacy_eventcoref
from spacy_eventcoref.loading import SHIPPED


def test_the_teacher_reads_a_disaster():
    pytest.importorskip("torch", reason="needs the extra [transformers]")
    nlp = spacy_eventcoref.load("en_trf")
    quake, deaths = nlp("An earthquake in Izmir killed nine people.")._.eventcoref.table()
    assert (quake["subtype"], deaths["subtype"]) == ("Disaster.Natural", "Life.Die")
    assert deaths["Victim"] == "nine people"
    assert deaths["Cause"] in quake["mentions"]


def test_without_pytorch_the_error_names_the_extra():
    # Where the extra is installed, spaCy's first pipeline imports it through its entry points.
    code = "import sys, spacy, spacy_eventcoref; spacy.blank('en'); "
    code += "sys.modules['safetensors.torch'] = None; spacy_eventcoref.load('en_trf')"
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "spacy-eventcoref[transformers]" in finished.stderr.splitlines()[-1]


def test_the_package_holds_only_adapters_and_heads():
    assert sum(path.stat().st_size for path in (SHIPPED / "en_trf").rglob("*")) < 30e6
