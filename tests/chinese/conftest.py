import pytest

import spacy_eventcoref


@pytest.fixture(scope="session")
def chinese():
    """The shipped model. Tests must leave it as they found it."""
    pytest.importorskip("spacy_pkuseg")
    return spacy_eventcoref.load("zh")


@pytest.fixture(scope="session")
def articles(pytestconfig):
    paths = sorted((pytestconfig.rootpath / "examples" / "chinese").glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}
