import json

import pytest
import spacy
import typer

from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.evaluation.responses import score_files
from spacy_eventcoref.formats.files import read_docs, write_docs
from workflows import li2012
from workflows.li2012_experiment import SETTINGS, Experiment

from .corpus import write_release

NAMES = ["conll2012-ar", "conll2012-en", "conll2012-zh"]


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Six documents need less regularisation than a real corpus."""
    learners = ("entity_mentions.detector.learner", "entity_coref.learner")
    overrides = {f"components.{learner}.c": [3.0, 10.0] for learner in learners}
    path = tmp_path_factory.mktemp("config") / "li2012.cfg"
    spacy.util.load_config(li2012.CONFIG, overrides=overrides).to_disk(path)
    return path


@pytest.fixture(scope="module")
def output(release, config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("li2012")
    li2012.main(["unused:en"], folder, conll2012=str(release), config=config, output=folder)
    return folder


def scores_in(folder):
    return json.loads((folder / "scores.json").read_text(encoding="utf-8"))


def chains(doc):
    entities = doc._.eventcoref.entities
    return [[span.text for span in e.mentions] for e in entities if len(e.mentions) > 1]


def test_three_languages_are_learnt_in_three_settings(output):
    scores = scores_in(output)
    assert list(scores["corpora"]) == NAMES
    assert scores["mean"] == dict.fromkeys(SETTINGS, 1.0)
    assert scores["corpora"]["conll2012-zh"]["sizes"]["test"] == {
        "documents": 2,
        "sentences": 6,
        "mentions": 8,
        "non_constituents": 0,
    }
    tables = (output / "tables.txt").read_text(encoding="utf-8")
    assert tables.splitlines()[-1].split() == ["gold-mentions", *["100.00"] * 4]


@pytest.mark.parametrize("name", NAMES)
def test_the_conll_files_give_the_reported_scores(output, name):
    for setting, reported in scores_in(output)["corpora"][name]["test"].items():
        rescored = score_files(output / name / "key.conll", output / name / f"{setting}.conll")
        assert rescored["conll"] == pytest.approx(reported["conll"])


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("zh", [["王芳", "她"], ["这港口", "这港口"]]),
        ("ar", [["مريم", "ها"], ["السوق القديم", "السوق"]]),
    ],
)
def test_a_saved_pipeline_resolves_new_documents(output, read, lang, expected):
    nlp = spacy.load(output / f"conll2012-{lang}" / "pipeline")
    assert chains(nlp(input_doc(nlp, read(lang, "test")[0]))) == expected
    tuned = scores_in(output)["corpora"][f"conll2012-{lang}"]["thresholds"]["predicted-mentions"]
    assert [pipe.threshold for _, pipe in nlp.pipeline] == [tuned["mention"], tuned["link"]]


def test_the_final_fit_has_train_and_dev_and_singletons_are_not_written(
    output, config, tmp_path, monkeypatch
):
    fits = []
    fit = Experiment.fit

    def recording(self, train, dev=()):
        fits.append((len(train), len(dev)))
        fit(self, train, dev)

    monkeypatch.setattr(Experiment, "fit", recording)
    for split in ("train", "dev", "test"):
        docs = read_docs(output / f"conll2012-en-{split}.spacy", spacy.blank("en").vocab)
        for doc in docs:
            # "Rain" is a singleton and a constituent; "fell at" is a singleton only.
            doc.spans["entity_mentions"].extend([doc[5:6], doc[6:8]])
        write_docs(tmp_path / f"mine-{split}.spacy", docs)
    li2012.main(["mine:en"], tmp_path, config=config, output=tmp_path)
    result = scores_in(tmp_path)["corpora"]["mine"]
    assert fits == [(6, 1), (7, 0)]
    assert result["sizes"]["test"]["non_constituents"] == 2
    assert result["test"]["predicted-mentions"]["mentions"]["r"] == 1
    assert result["test"]["predicted-mentions"]["mentions_with_singletons"]["r"] == 6 / 7
    rows = (tmp_path / "mine" / "predicted-mentions.conll").read_text(encoding="utf-8").split("\n")
    assert [row.split("\t")[-1] for row in rows if "\tRain\t" in row] == ["-", "-"]


def test_raw_text_is_resolved_and_feeds_joint_inference(output, config, tmp_path):
    li2012.main(["conll2012-en:en_core_web_md"], output, config=config, output=tmp_path)
    nlp = spacy.load(tmp_path / "conll2012-en" / "pipeline")
    nlp.add_pipe("joint_mln")
    doc = nlp("Ines visited the bridge. Rain fell at night. She drew the bridge for her class.")
    assert chains(doc) == [["Ines", "She", "her"], ["the bridge", "the bridge"]]
    assert doc._.eventcoref.report["status"] == "optimal"
    assert chains(nlp("")) == chains(nlp(" \n")) == []


def test_spacy_fits_the_config_by_itself(output, config, read):
    paths = {f"paths.{x}": str(output / f"conll2012-zh-{x}.spacy") for x in ("train", "dev")}
    settings = spacy.util.load_config(config, overrides={**paths, "nlp.lang": "zh"})
    nlp = spacy.util.load_model_from_config(settings, auto_fill=True)
    nlp.initialize()
    assert ["王芳", "她"] in chains(nlp(input_doc(nlp, read("zh", "test")[0])))


def test_a_test_set_without_its_key_is_refused(tmp_path):
    release = write_release(tmp_path / "release", ["chinese"])
    for key in release.glob("data/test/**/*gold_conll"):
        key.unlink()
    with pytest.raises(InputError, match="Add the test set's key"):
        li2012.main([], tmp_path, conll2012=str(release), output=tmp_path)


def test_wrong_calls_are_explained(tmp_path):
    with pytest.raises(InputError, match="no folder named english"):
        li2012.main([], tmp_path, conll2012=str(tmp_path), output=tmp_path)
    for corpora in (["ontogum"], ["a:en", "a:nl"], ["a:qq"]):
        with pytest.raises(typer.BadParameter):
            li2012.main(corpora, tmp_path, output=tmp_path)
