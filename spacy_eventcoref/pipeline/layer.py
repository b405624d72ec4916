"""The component that decides one layer: each of the five is one, with its own decider."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, cast

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Optimizer

from ..doc.layers import NEEDS, MentionLayer
from ..doc.reading import Reading
from ..doc.scores import MentionScores, Table, certain_scores
from ..errors import EventCorefError, MissingAnnotationError, ModelError
from ..evaluation.spacy_scores import score_layer
from ..scorers.protocols import FineTuner, Scorer
from .component import Component, Reader, working
from .deciders import Decider
from .language import LanguageWarning, doubt_about_language

Fit: TypeAlias = Callable[["LayerComponent", Language, Iterable[Example], Reader | None, int], None]


class LayerComponent(Component):
    """Asks its scorer for score tables, stores them, and writes its own greedy decision.

    A setting of None is tuned on the development data, if there is any. With `keep_spans`, the
    scorer only labels the spans already there. Unless `saves_scorer`, the scorer is a component
    that saves itself. `classic` takes the place of a frozen scorer that is fitted again.
    """

    def __init__(
        self,
        name: str,
        *,
        scorer: Scorer,
        decider: Decider,
        key: str,
        settings: dict[str, Any],
        fit: Fit,
        fine_tuner: FineTuner | None = None,
        keep_spans: bool = False,
        saves_scorer: bool = True,
        classic: Scorer | None = None,
    ) -> None:
        super().__init__(name)
        if not isinstance(scorer, Scorer) or not hasattr(scorer, decider.method):
            raise EventCorefError(
                f"A {type(scorer).__name__} cannot be the scorer of '{name}'. Subclass "
                f"spacy_eventcoref.scorers.Scorer, and give it a method {decider.method}."
            )
        threshold = settings["threshold"]
        if threshold is not None and not 0 <= threshold < 1:
            raise EventCorefError(f"'{name}' has the threshold {threshold}. Give 0 <= t < 1.")
        self.scorer, self.decider, self.layer = scorer, decider, decider.layer
        self.key, self.settings, self.keep_spans = key, settings, keep_spans
        self.tuned: dict[str, Any] = {}
        self._fit, self._fine_tuner, self._saves_scorer = fit, fine_tuner, saves_scorer
        self._configured, self._classic = scorer, classic if scorer.is_frozen else None
        self._watches_language = self.layer == "event_triggers"
        self.model = fine_tuner.model if fine_tuner else None
        """spaCy looks for a transformer's listener by this name."""

    @property
    def is_trainable(self) -> bool:
        return self.model is not None

    @property
    def is_fitted(self) -> bool:
        return self.scorer.is_fitted(self.layer)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.scorer.get_labels(self.layer)) if self.is_fitted else ()

    @property
    def threshold(self) -> float:
        return float(self._settings_in_force()["threshold"])

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self.settings["threshold"] = threshold

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):  # type: ignore[no-untyped-call]
            try:
                self._annotate(docs)
            except Exception:
                # One at a time, the error handler gets the Doc at fault and no other is lost.
                yield from super().pipe(docs, batch_size=1)
            else:
                yield from docs

    def predict(self, doc: Doc) -> Table:
        return self._tables([Reading(doc)])[0]

    def set_annotations(self, doc: Doc, prediction: Table) -> None:
        self._write(self._reading(doc), prediction)

    def ask(self, readings: Sequence[Reading]) -> list[Table]:
        """The scorer's tables, with the greedy decoder's settings in them."""
        tables = list(self.decider.ask(self.scorer, readings))
        if len(tables) != len(readings) or not all(map(self.decider.fits, tables, readings)):
            raise ModelError(
                f"{type(self.scorer).__name__}.{self.decider.method} did not give '{self.name}' "
                "one valid table for each Doc. Check its ids, that its columns are NumPy arrays "
                "of one length, its offsets or rows in range, and its probabilities from 0 to 1."
            )
        return [replace(table, **self._settings_in_force()) for table in tables]

    def check_syntax(self, doc: Doc) -> None:
        for attribute in self.scorer.requires:
            if not doc.has_annotation(attribute):
                raise MissingAnnotationError(
                    f"'{self.name}' needs token.{attribute.lower()}, which this Doc lacks. Put a "
                    "tagger and a parser, such as those of en_core_web_md, before it."
                )

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        # spaCy would pass on the labels, and the settings of its own scorers.
        return score_layer(examples, self.layer)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Reader | None = None,
        dev: Reader | None = None,
        folds: int = 0,
        network: str | None = None,
    ) -> None:
        """Fit on `corpus`, or else on the pipeline's training data, and tune on `dev`.

        With `folds`, later components are trained on cross-validated output of this one, which
        is as noisy as its output on new text. With `network`, the file of a trained network, the
        network scorer takes its weights from there, and only the settings are tuned.
        """
        if nlp is None:
            raise EventCorefError(f"'{self.name}' needs the pipeline: call initialize(nlp=nlp).")
        if network is not None:
            self.scorer.take_layer(Path(network), self.layer)
        else:
            self.scorer = self._classic or self.scorer
        self._fit(self, nlp, corpus(nlp) if corpus else get_examples(), dev, folds)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. `drop` is ignored, since each learner has its own `dropout`."""
        losses = {} if losses is None else losses
        if self._fine_tuner:
            if not self.is_fitted:
                raise ModelError(f"'{self.name}' cannot be updated before `nlp.initialize`.")
            losses[self.name] = losses.get(self.name, 0.0) + self._fine_tuner.update(examples)
            if sgd is not None:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._fine_tuner:
            self._fine_tuner.finish_update(sgd)

    def get_state(self) -> dict[str, Any]:
        is_saved = self._saves_scorer and self.is_fitted
        task = self.scorer.get_state() if is_saved else None
        return {"task": task, "tuned": self.tuned, "refitted": self.scorer is self._classic}

    def set_state(self, state: dict[str, Any]) -> None:
        self.tuned = dict(state["tuned"])
        if self._classic:
            self.scorer = self._classic if state.get("refitted") else self._configured
        if self._saves_scorer and state["task"] is not None:
            self.scorer.set_state(state["task"])

    def _settings_in_force(self) -> dict[str, Any]:
        configured = {name: value for name, value in self.settings.items() if value is not None}
        return self.decider.defaults | self.tuned | configured

    def _reading(self, doc: Doc) -> Reading:
        reading = Reading(doc)
        reading.check_pins()
        reading.groups.set_key(self.layer, self.key)
        return reading

    def _annotate(self, docs: Sequence[Doc]) -> None:
        with working():
            readings = [self._reading(doc) for doc in docs]
            for reading, table in zip(readings, self._tables(readings), strict=True):
                self._write(reading, table)
        for doc in docs:
            if self._watches_language and (doubt := doubt_about_language(doc)):
                self._watches_language = False
                warnings.warn(doubt, LanguageWarning, stacklevel=2)

    def _write(self, reading: Reading, table: Table) -> None:
        reading.store(self.layer, table)
        self.decider.write(table, reading)

    def _tables(self, readings: Sequence[Reading]) -> Sequence[Table]:
        if not self.is_fitted:
            raise ModelError(
                f"'{self.name}' has not been fitted. Train it with `spacy train` or "
                "`nlp.initialize`, or use spacy_eventcoref.load('en')."
            )
        for reading in readings:
            self.check_syntax(reading.doc)
            for layer in NEEDS.get(self.layer, ()):
                if not reading.groups.has(layer):
                    raise MissingAnnotationError(
                        f"'{self.name}' needs doc.spans[{reading.groups.key(layer)!r}]. Run the "
                        f"'{layer}' component before it, or put your own spans there."
                    )
        return list(map(self._relabelled, readings)) if self.keep_spans else self.ask(readings)

    def _relabelled(self, reading: Reading) -> MentionScores:
        if self.key not in reading.doc.spans:
            raise MissingAnnotationError(
                f"'{self.name}' is set to keep your spans, but doc.spans[{self.key!r}] is missing. "
                "Put them there, or turn keep_spans off."
            )
        given = certain_scores(reading.doc, reading.groups.mentions(cast(MentionLayer, self.layer)))
        return self.scorer.label_mentions(reading, given, self.layer)
