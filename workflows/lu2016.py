"""Rerun Lu et al. (2016): fit the pipeline and the MLN, and print Tables 4 and 5."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.util import get_sourced_components, load_config, load_model_from_config, logger

from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.doc.scores import LinkScores
from spacy_eventcoref.doc.state import read_state
from spacy_eventcoref.evaluation.predicting import Prediction, Run, predict
from spacy_eventcoref.evaluation.reports import score_run
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.hub import base_pipeline
from spacy_eventcoref.pipeline.greedy import choose_links
from spacy_eventcoref.training.corpus import Corpus
from spacy_eventcoref.training.session import training_docs
from spacy_eventcoref.training.thresholds import tune_settings

from . import data
from .lu2016_data import (
    FOLDS,
    OPEN_CORPORA,
    Experiment,
    Splits,
    ace_experiment,
    kbp_experiment,
    open_experiment,
    sample,
    write_documents,
)
from .lu2016_tables import report
from .script import run

_CONFIGS = Path(__file__).parents[1] / "configs"
_SCORED_LAYERS = ["event_triggers", "event_arguments", "event_coref"]

_Size = Annotated[int | None, typer.Option(min=1, help="Use a random sample of this size.")]


class Lang(str, Enum):
    en = "en"
    zh = "zh"


@dataclass(frozen=True)
class Setup:
    config: Path
    overrides: dict[str, Any]
    output: Path
    sizes: dict[str, int | None]
    """The most documents to take from each split."""


def main(
    language: Lang,
    kbp_train: Annotated[str, typer.Option(help="The KBP 2015 training release.")] = "",
    kbp_test: Annotated[str, typer.Option(help="The KBP 2015 evaluation release.")] = "",
    rich_ere: Annotated[str, typer.Option(help="Rich ERE releases, with commas between.")] = "",
    ace: Annotated[str, typer.Option(help="The ACE 2005 release.")] = "",
    lexicons: Annotated[str, typer.Option(help="A folder of Chinese word lists.")] = "",
    only: Annotated[str, typer.Option(help="Run just this open corpus.")] = "",
    train_docs: _Size = None,
    dev_docs: _Size = None,
    test_docs: _Size = None,
    work_limit: Annotated[int | None, typer.Option(min=0, help="That of joint_mln.")] = None,
    folds: Annotated[int, typer.Option(min=1, max=FOLDS, help="Stop after so many.")] = FOLDS,
    corpus: Annotated[Path | None, typer.Option(help="Open corpora, already converted.")] = None,
    output: Annotated[Path, typer.Option(help="Where the pipelines go.")] = Path("training"),
    results: Annotated[Path, typer.Option(help="Where the tables go.")] = Path("results"),
    cache: Annotated[Path | None, typer.Option(help="Keep parses here between runs.")] = None,
) -> None:
    """Use the paper's own corpus if you name it, and otherwise open corpora."""
    kbp = [kbp_train, kbp_test, rich_ere]
    if any(kbp if language is Lang.zh else [ace, lexicons]):
        raise typer.BadParameter("KBP 2015 and Rich ERE go with en; ACE and word lists with zh.")
    if any(kbp) and not all(kbp):
        raise typer.BadParameter("KBP 2015 needs all of --kbp-train, --kbp-test and --rich-ere.")
    if any(kbp):
        releases = [Path(name.strip()) for name in rich_ere.split(",")]
        experiments = iter([kbp_experiment(Path(kbp_train), Path(kbp_test), releases)])
    elif ace:
        experiments = iter([ace_experiment(Path(ace))])
    else:
        experiments = _open_experiments(language.value, only, corpus)

    logger.setLevel(logging.INFO)
    config = _CONFIGS / ("lu2016.cfg" if language is Lang.en else "lu2016-zh.cfg")
    overrides = {
        "paths.base": str(base_pipeline(load_config(config)["paths"]["base"])),
        "paths.cache": str(cache) if cache else None,
        **({"paths.lexicons": str(Path(lexicons).expanduser())} if lexicons else {}),
        **({} if work_limit is None else {"components.joint_mln.work_limit": work_limit}),
    }
    sizes = {"train": train_docs, "dev": dev_docs, "test": test_docs}
    results.mkdir(parents=True, exist_ok=True)
    for experiment in experiments:
        name = f"lu2016-{experiment.name}"
        shortened = replace(experiment, rounds=experiment.rounds[:folds])
        result = run_experiment(shortened, Setup(config, overrides, output / name, sizes))
        (results / f"{name}.json").write_text(json.dumps(result, indent=1), encoding="utf-8")
        (results / f"{name}.md").write_text(report(result), encoding="utf-8")
        typer.echo(report(result))


def _open_experiments(language: str, only: str, folder: Path | None) -> Iterator[Experiment]:
    names = list(OPEN_CORPORA[language])
    if only and only not in names:
        raise typer.BadParameter(f"--only takes {' or '.join(names)} here, not {only!r}.")
    if folder is None:
        data.main(names, folder := Path("corpus"))
    return (open_experiment(language, name, folder) for name in ([only] if only else names))


def run_experiment(experiment: Experiment, setup: Setup) -> dict[str, Any]:
    """The scores over all rounds' test documents, and what each round tuned."""
    predictions: list[Prediction] = []
    tuned = []
    for number, splits in enumerate(experiment.rounds, start=1):
        tell(f"{experiment.name}: round {number} of {len(experiment.rounds)}")
        folder = setup.output / f"round-{number}"
        paths = _write_splits(experiment, splits, folder / "data", setup.sizes)
        nlp = _fit(experiment, setup, paths)
        nlp.to_disk(folder / "model")
        threshold = _tune_threshold(nlp, paths.get("event_coref_dev", paths["dev"]))
        outputs = predict(nlp, read_docs(Path(paths["test"]), nlp.vocab))
        predictions += [_with_threshold(found, threshold) for found in outputs.predictions]
        weights = nlp.get_pipe("joint_mln").weights
        etas = {"eta1": weights["formula_7"], "eta2": weights["formula_8"]}
        tuned.append({**etas, "threshold": threshold})
    pooled = replace(outputs, predictions=predictions, layers=_SCORED_LAYERS)
    keys = [read_annotation(found.reference) for found in predictions]
    statuses = [read_state(found.doc)["report"]["status"] for found in predictions]
    return {
        "name": experiment.name,
        "protocol": experiment.protocol,
        "test": {
            "documents": len(keys),
            "event mentions": sum(len(key.triggers) for key in keys),
            "links": sum(len(chain) - 1 for key in keys for chain in key.event_chains),
        },
        "solved_to_optimality": statuses.count("optimal"),
        "tuned": tuned,
        **_compare(pooled, typed=experiment.protocol == "kbp"),
    }


def _write_splits(
    experiment: Experiment, splits: Splits, folder: Path, sizes: dict[str, int | None]
) -> dict[str, str]:
    """The files, by the names that the config's [paths] has for them."""
    named = {split: sample(documents, sizes.get(split)) for split, documents in splits.items()}
    for component, other in experiment.upstream.items():
        for split in ("train", "dev"):
            named[f"{component}_{split}"] = sample(other[split], sizes.get(split))
    return {x: write_documents(documents, folder / f"{x}.spacy") for x, documents in named.items()}


def _fit(experiment: Experiment, setup: Setup, paths: dict[str, str]) -> Language:
    """What `spacy assemble` does, but the annotated dev documents stay at hand."""
    known = load_config(setup.config)["paths"]
    overrides = setup.overrides | {f"paths.{x}": path for x, path in paths.items() if x in known}
    if experiment.roles:
        overrides["components.joint_mln.roles"] = list(experiment.roles)
    config = load_config(setup.config, overrides=overrides)
    nlp = load_model_from_config(config, auto_fill=True)
    with nlp.select_pipes(disable=list(get_sourced_components(config.interpolate()))):
        nlp.initialize()
    return nlp


def _tune_threshold(nlp: Language, dev: str) -> float:
    """The best link threshold for the baseline, on the documents that tuned the MLN."""
    linker = nlp.get_pipe("event_coref")
    documents = training_docs(nlp, linker, Corpus(dev)(nlp), lambda item: True)
    papers_threshold, linker.threshold = linker.threshold, None
    threshold = tune_settings(linker, documents)["threshold"]
    linker.threshold = papers_threshold
    return threshold


def _with_threshold(found: Prediction, threshold: float) -> Prediction:
    baseline = found.systems["pipeline"]
    scores = replace(Reading(found.doc).stored("event_coref", LinkScores), threshold=threshold)
    tuned = replace(baseline, event_chains=choose_links(scores, baseline.triggers)[0])
    systems = {"baseline": baseline, "tuned": tuned, "mln": found.systems["joint"]}
    return replace(found, systems=systems)


def _compare(outputs: Run, *, typed: bool) -> dict[str, Any]:
    """Under KBP rules a mention needs the right subtype; under ACE rules, only the right span."""
    systems, gains = {}, {}
    for name in ("baseline", "tuned"):
        paired = [
            replace(found, systems={"pipeline": found.systems[name], "joint": found.systems["mln"]})
            for found in outputs.predictions
        ]
        scores = score_run(replace(outputs, predictions=paired), typed=typed, compare=True)
        compared = scores["compare"]
        systems[name], systems["mln"] = compared["pipeline"], compared["joint"]
        gains[name] = compared["joint_minus_pipeline"]
    return {"systems": systems, "mln_minus": gains}


if __name__ == "__main__":
    run(main)
