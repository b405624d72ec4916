import os
import zipfile

import pytest

import spacy_eventcoref
from spacy_eventcoref.errors import ModelError
from workflows import package


def test_a_folder_that_is_no_pipeline_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"no meta\.json"):
        package.main(tmp_path, output=tmp_path / "packages")


@pytest.mark.skipif(not os.environ.get("CI"), reason="builds an environment; set CI=true to run")
def test_the_two_wheels_are_enough_in_a_clean_environment(tmp_path, capsys):
    """This also tries the newest dependencies, with no extra to hold their versions down."""
    spacy_eventcoref.load("en").to_disk(tmp_path / "model")
    package.main(tmp_path / "model", name="en_trial", version="1.2.3", output=tmp_path / "wheels")
    messages = capsys.readouterr().err
    assert "en_trial loads" in messages
    assert "finds 0 events" not in messages
    model, library = sorted((tmp_path / "wheels").iterdir())
    assert model.name == "en_trial-1.2.3-py3-none-any.whl"
    with zipfile.ZipFile(library) as wheel:
        shipped = {"spacy_eventcoref/py.typed", "spacy_eventcoref/models/en/manifest.json"}
        assert shipped <= set(wheel.namelist())
