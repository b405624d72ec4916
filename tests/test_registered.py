"""Registered names are imported late, so a wrong one would show only in a user's config."""

import re
from inspect import signature

import pytest
import spacy
from spacy.util import registry

from spacy_eventcoref.registered import HOMES

NAMES = {f"eventcoref.{name}.v1": kind for kind, homes in HOMES.items() for name in homes}


@pytest.mark.parametrize("name", NAMES)
def test_a_name_leads_to_settings_that_a_config_can_hold(name):
    if name in ("eventcoref.transformer.v1", "eventcoref.token_vectors.v1"):
        pytest.importorskip("spacy_transformers", reason="needs the extra [transformers]")
    settings = signature(registry.get(NAMES[name], name)).parameters.values()
    defaults = [setting.default for setting in settings if setting.default is not setting.empty]
    assert all(isinstance(value, str | int | float | tuple | None) for value in defaults)


def test_every_name_in_the_manual_and_the_configs_is_registered(pytestconfig):
    files = [*pytestconfig.rootpath.glob("docs/*.md"), *pytestconfig.rootpath.glob("configs/*")]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    assert set(re.findall(r"eventcoref\.\w+\.v\d+", text)) == set(NAMES)


@pytest.mark.parametrize(("setting", "value"), [("hiden", 8), ("hidden", "wide")])
def test_a_wrong_setting_is_named(setting, value):
    with pytest.raises(ValueError, match=setting):
        spacy.blank("en").add_pipe("event_arguments", config={"learner": {setting: value}})
