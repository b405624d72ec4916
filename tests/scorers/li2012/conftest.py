import pytest

from spacy_eventcoref.formats import read_corpus

from .corpus import write_release


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("conll 2012"))


@pytest.fixture
def read(release):
    return lambda lang, split="train": read_corpus("conll2012", release, split=split, lang=lang)
