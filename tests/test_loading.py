"""Loading the shipped model: through spaCy, with its credits, and without side effects."""

import os
import subprocess
import sys
import warnings

import pytest
import spacy
import srsly
from huggingface_hub.constants import HF_HUB_CACHE

import spacy_eventcoref
from spacy_eventcoref.cache import cache_folder

TEXT = "Rebels attacked Homs on Monday."


def test_spacy_load_gives_the_english_model_and_warns_once_of_another_language(english):
    nlp = spacy.load("spacy_eventcoref")
    assert (nlp.pipe_names, nlp.disabled) == (english.pipe_names, ["ner"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert nlp(TEXT)._.eventcoref.to_dict() == english(TEXT)._.eventcoref.to_dict()
        assert not caught
        list(
            nlp.pipe(
                ["救援人员在地震发生后赶赴现场。", "Die Polizei hat zwei Männer festgenommen."]
            )
        )
    assert ["does not look like English" in str(warning.message) for warning in caught] == [True]


def test_spacys_options_reach_our_components():
    config = {"components.event_triggers.threshold": 0.9, "nlp": {"batch_size": 7}}
    nlp = spacy.load(
        "spacy_eventcoref", exclude="joint_mln", disable=["event_coref"], config=config
    )
    assert "joint_mln" not in nlp.component_names and nlp.disabled == ["ner", "event_coref"]
    assert (nlp.get_pipe("event_triggers").threshold, nlp.batch_size) == (0.9, 7)
    with pytest.raises(TypeError, match="ofline"):
        spacy_eventcoref.load(ofline=True)


def test_the_data_is_credited_in_the_model_and_in_the_notice(english, pytestconfig):
    credits = srsly.read_json(pytestconfig.rootpath / "assets" / "credits.json")
    notice = " ".join((pytestconfig.rootpath / "NOTICE").read_text(encoding="utf-8").split())
    assert english.meta["sources"][: len(credits)] == credits
    assert "OntoNotes 5" in [source["name"] for source in english.meta["sources"]]
    assert all(value in notice for source in credits for value in source.values())


@pytest.mark.skipif(sys.platform != "linux", reason="knows only Linux's folders")
def test_onnx_runtime_keeps_no_telemetry_in_a_worker(english, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "spacy-eventcoref").symlink_to(cache_folder())
    homes = {"HOME": tmp_path, "XDG_CACHE_HOME": tmp_path / "cache", "HF_HUB_CACHE": HF_HUB_CACHE}
    environment = {**os.environ, **{name: str(path) for name, path in homes.items()}}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    command = [sys.executable, "-m", "spacy_eventcoref", "annotate", "--offline", "--jobs", "2"]
    printed = subprocess.check_output(command, input=TEXT, text=True, env=environment)
    assert "Attacker: Rebels" in printed
    assert not list(tmp_path.rglob("Microsoft"))


def test_the_users_own_choice_of_telemetry_stands():
    code = "import os, spacy_eventcoref.loading; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"0"
