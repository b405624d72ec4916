"""The base of the five components that score candidates and write a greedy decision."""

import logging
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Generic, TypeVar
from uuid import uuid4

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.layers import Layer
from ..annotations.state import span_key
from ..errors import EventCorefError, MissingAnnotationError, ModelError
from ..evaluation.scorers import score_layer
from ..training.documents import TrainingDoc
from ..training.session import Reader, training_docs
from .base import one_blas_thread
from .listening import ListeningComponent
from .task import Task

logger = logging.getLogger("spacy")

THRESHOLDS = [round(float(threshold), 2) for threshold in np.arange(0.1, 0.91, 0.05)]

_Task = TypeVar("_Task", bound=Task)


# Generic comes first: in older spaCy releases, Pipe does not pass on `__init_subclass__`.
class ScoringComponent(Generic[_Task], ListeningComponent):
    """A setting of None is tuned on the development data, if there is any."""

    def __init__(
        self, name: str, *, layer: Layer, task: _Task, key: str, settings: dict[str, Any]
    ) -> None:
        super().__init__(name, partial(score_layer, layer=layer), task)
        threshold = settings["threshold"]
        if threshold is not None and not 0 <= threshold < 1:
            raise EventCorefError(f"'{name}' has the threshold {threshold}. Give 0 <= t < 1.")
        self.layer = layer
        self.task: _Task = task
        self.key = key
        self.settings = settings
        self.tuned: dict[str, Any] = {}

    @property
    def is_fitted(self) -> bool:
        return bool(self.task.fitted)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.task.labels)

    @property
    def threshold(self) -> float:
        return float(self.setting("threshold", 0.5))

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self.settings["threshold"] = threshold

    def setting(self, name: str, default: Any) -> Any:
        """The configured value, else the tuned one, else the default."""
        value = self.settings[name]
        return self.tuned.get(name, default) if value is None else value

    def check(self, doc: Doc, *layers: Layer) -> None:
        """Raise unless the component is fitted and the Doc has its inputs."""
        if not self.is_fitted:
            raise ModelError(
                f"'{self.name}' has not been fitted. Train it with `spacy train` or "
                "`nlp.initialize`, or use spacy_eventcoref.load('en')."
            )
        self._check_syntax(doc)
        for layer in layers:
            if span_key(doc, layer) not in doc.spans:
                raise MissingAnnotationError(
                    f"'{self.name}' needs doc.spans[{span_key(doc, layer)!r}]. Run the "
                    f"'{layer}' component before it, or put your own spans there."
                )

    def _check_syntax(self, doc: Doc) -> None:
        for attribute in self.task.requires:
            if not doc.has_annotation(attribute):
                raise MissingAnnotationError(
                    f"'{self.name}' needs token.{attribute.lower()}, which this Doc lacks. Put a "
                    "tagger and a parser, such as those of en_core_web_md, before it."
                )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Reader | None = None,
        dev: Reader | None = None,
        folds: int = 0,
    ) -> None:
        """Fit on `corpus`, or else on the pipeline's training data, and tune on `dev`.

        With `folds`, later components are trained on cross-validated output of this one, which
        is as noisy as its output on new text.
        """
        if nlp is None:
            raise EventCorefError(f"'{self.name}' needs the pipeline: call initialize(nlp=nlp).")
        train = self._documents(nlp, corpus(nlp) if corpus else get_examples())
        held_out = self._documents(nlp, dev(nlp)) if dev else []
        if train:
            self._check_syntax(train[0].doc)
            self.task.prepare(train, self.layer)
            with one_blas_thread():
                self.task.fit(train, held_out)
        if not train or not self.is_fitted:
            raise MissingAnnotationError(
                f"No training document has gold annotation for '{self.layer}'. Look at the corpus "
                "with `eventcoref check`. `gold_preproc` and `max_length` lose span groups, and "
                f"`spacy assemble` needs [initialize.components.{self.name}.corpus]."
            )
        self._tune_on(held_out)
        if 1 < folds <= len(train):
            self._annotate_out_of_fold(train, folds)

    def retune(self, nlp: Language, dev: Reader) -> None:
        """Tune the settings again without fitting, as is needed after fine-tuning."""
        self._tune_on(self._documents(nlp, dev(nlp)))

    def tune(self, dev: Sequence[TrainingDoc]) -> dict[str, Any]:
        """The best values for the settings that are None."""
        raise NotImplementedError

    def get_state(self) -> dict[str, Any]:
        return {"task": self.task.get_state() if self.is_fitted else None, "tuned": self.tuned}

    def set_state(self, state: dict[str, Any]) -> None:
        self.tuned = dict(state["tuned"])
        if state["task"] is not None:
            self.task.set_state(state["task"])

    def _documents(self, nlp: Language, examples: Iterable[Example]) -> list[TrainingDoc]:
        return training_docs(nlp, self, examples, lambda item: self.layer in item.layers)

    def _tune_on(self, held_out: list[TrainingDoc]) -> None:
        self.fit_stamp = uuid4().hex
        self.tuned = {}
        if held_out and None in self.settings.values():
            self.tuned = self.tune(held_out)
            logger.info("Tuned %s: %s", self.name, self.tuned)

    def _annotate_out_of_fold(self, train: list[TrainingDoc], folds: int) -> None:
        # Corpora keep similar documents together, so a fold is a stretch of each corpus.
        by_source: dict[str, list[TrainingDoc]] = {}
        for item in train:
            by_source.setdefault(item.source, []).append(item)
        fold_of = {
            item: position * folds // len(items)
            for items in by_source.values()
            for position, item in enumerate(items)
        }
        whole = self.task
        try:
            for fold in range(folds):
                self.task = deepcopy(whole)
                with one_blas_thread():
                    self.task.refit([item for item in train if fold_of[item] != fold])
                for item in train:
                    if self.is_fitted and fold_of[item] == fold:
                        self(item.doc)
                        item.applied[self.name] = self.fit_stamp
        finally:
            self.task = whole


def best_setting(options: Sequence[Any], quality: Callable[[Any], float]) -> Any:
    """The option of the highest quality; among equals, the middle one."""
    qualities = [quality(option) for option in options]
    best = [option for option, q in zip(options, qualities, strict=True) if q == max(qualities)]
    return best[len(best) // 2]
