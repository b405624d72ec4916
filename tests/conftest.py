import os
from pathlib import Path

import pytest
from hypothesis import settings

import spacy_eventcoref

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
spacy_eventcoref.register_extensions()

SHARED = Path(os.environ.get("EVENTCOREF_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and scorer cases, which is not part of the repository."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("needs the public corpora in ../shared (or the folder in EVENTCOREF_SHARED)")
    return SHARED


@pytest.fixture(scope="session")
def english():
    """The shipped model. Tests must leave it as they found it."""
    return spacy_eventcoref.load("en")


@pytest.fixture(scope="session")
def story(pytestconfig):
    return (pytestconfig.rootpath / "examples" / "story.txt").read_text(encoding="utf-8")
