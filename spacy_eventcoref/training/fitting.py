"""Fit a layer's scorer on the output of the components before it, and tune its settings."""

import logging
from collections.abc import Iterable
from copy import deepcopy
from uuid import uuid4

from spacy.language import Language
from spacy.training import Example

from ..doc.gold import TrainingDoc
from ..errors import MissingAnnotationError
from ..pipeline.component import Reader, working
from ..pipeline.layer import LayerComponent
from ..scorers.protocols import Scorer
from .session import training_docs
from .thresholds import tune_settings

logger = logging.getLogger("spacy")


def fit_layer(
    component: LayerComponent,
    nlp: Language,
    examples: Iterable[Example],
    dev: Reader | None,
    folds: int,
) -> None:
    learns = type(component.scorer).fit is not Scorer.fit
    train = _documents(component, nlp, examples) if learns else []
    held_out = _documents(component, nlp, dev(nlp)) if dev else []
    if train:
        component.check_syntax(train[0].doc)
        with working():
            component.scorer.fit(train, held_out, component.layer)
    if learns and not (train and component.is_fitted):
        raise MissingAnnotationError(
            f"No training document has gold annotation for '{component.layer}'. Look at the corpus "
            "with `eventcoref check`. `gold_preproc` and `max_length` lose span groups, and "
            f"`spacy assemble` needs [initialize.components.{component.name}.corpus]."
        )
    _tune(component, held_out)
    if 1 < folds <= len(train):
        _annotate_out_of_fold(component, train, folds)


def retune(component: LayerComponent, nlp: Language, dev: Reader) -> None:
    """Tune the settings again without fitting, as is needed after fine-tuning."""
    _tune(component, _documents(component, nlp, dev(nlp)))


def _documents(
    component: LayerComponent, nlp: Language, examples: Iterable[Example]
) -> list[TrainingDoc]:
    return training_docs(nlp, component, examples, lambda item: component.layer in item.layers)


def _tune(component: LayerComponent, held_out: list[TrainingDoc]) -> None:
    component.fit_stamp, component.tuned = uuid4().hex, {}
    if held_out and None in component.settings.values():
        component.tuned = tune_settings(component, held_out)
        logger.info("Tuned %s: %s", component.name, component.tuned)


def _annotate_out_of_fold(component: LayerComponent, train: list[TrainingDoc], folds: int) -> None:
    # Corpora keep similar documents together, so a fold is a stretch of each corpus.
    by_source: dict[str, list[TrainingDoc]] = {}
    for item in train:
        by_source.setdefault(item.source, []).append(item)
    fold_of = {
        item: position * folds // len(items)
        for items in by_source.values()
        for position, item in enumerate(items)
    }
    whole = component.scorer
    try:
        for fold in range(folds):
            component.scorer = deepcopy(whole)
            with working():
                component.scorer.refit([x for x in train if fold_of[x] != fold], component.layer)
            for item in train:
                if component.is_fitted and fold_of[item] == fold:
                    component(item.doc)
                    item.applied[component.name] = component.fit_stamp
    finally:
        component.scorer = whole
