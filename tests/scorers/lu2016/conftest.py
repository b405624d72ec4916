import os
from importlib.util import find_spec

import pytest

from spacy_eventcoref.errors import ModelError
from spacy_eventcoref.scorers.lu2016.wordnet import find_wordnet


@pytest.fixture(scope="session")
def wordnet():
    """Found or downloaded as for a user. CI installs it, so there its absence is a failure."""
    try:
        folder = find_wordnet(os.environ.get("WNSEARCHDIR"))
    except ModelError as error:
        (pytest.fail if os.environ.get("EVENTCOREF_NEED_WORDNET") else pytest.skip)(str(error))
    if find_spec("nltk") is None:
        pytest.skip("needs the extra [wordnet]")
    return str(folder)
