import pytest


@pytest.fixture(scope="session")
def folder(pytestconfig):
    return pytestconfig.rootpath / "examples" / "articles"


@pytest.fixture(scope="session")
def examples(english, folder):
    docs = []
    for path in sorted(folder.iterdir()):
        docs.append(english(path.read_text(encoding="utf-8")))
        docs[-1]._.eventcoref.meta["id"] = path.stem
    return docs
