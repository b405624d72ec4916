"""The `eventcoref` component."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config_from_str, load_model_from_config

from ..doc.layers import LAYERS
from ..doc.pins import Target, link_pin, read_pins
from ..doc.reading import Reading
from ..errors import EventCorefError, ModelError
from ..evaluation.spacy_scores import score_layer
from ..joint.explanations import Explanation
from ..joint.joint_mln import JointMLN
from ..loading import SHIPPED_NAMES, load
from ..pipeline.component import Component
from ..pipeline.finding import layer_components
from .visit import Visit

_FOLDER = "pipeline"


class WholeModel(Component):
    """Runs a model on the Doc's text, with its own tokens and parse, and writes its span groups."""

    def __init__(self, host: Language, name: str, *, model: str | None) -> None:
        super().__init__(name)
        self._host = host
        self._model = model or (host.lang if host.lang in SHIPPED_NAMES else "en")
        self._nlp: Language | None = None

    @property
    def nlp(self) -> Language:
        """The model. It is loaded on first use, since a saved pipeline brings its own copy."""
        if self._nlp is None:
            self.nlp = load(self._model)
        assert self._nlp is not None
        return self._nlp

    @nlp.setter
    def nlp(self, nlp: Language) -> None:
        if not layer_components(nlp):
            raise ModelError(
                f"The model {self._model!r} of '{self.name}' finds no events. Give 'en', or the "
                "folder of a taught or trained pipeline."
            )
        self._nlp = nlp

    def predict(self, doc: Doc) -> Visit:
        visit = self._visit(doc)
        for _, component in self.nlp.pipeline[self._joint_position() :]:
            visit.inner = component(visit.inner)
        return visit

    def set_annotations(self, doc: Doc, prediction: Visit) -> None:
        prediction.write_findings()
        if not (doc.has_annotation("SENT_START") and len(doc) > 1) and self._may_split_sentences():
            prediction.write_sentences()

    def explain(self, doc: Doc, a: Target, b: Target) -> Explanation:
        """Why two event mentions, or two entity mentions, do or do not corefer."""
        asked = link_pin(Reading(doc), a, b, corefer=True)
        visit = self._visit(doc)
        found = self._joint().explain(visit.inner, *map(visit.target, asked["mentions"]))
        return replace(
            found,
            formulas=[replace(x, text=visit.renamed_in(x.text)) for x in found.formulas],
            consequences=list(map(visit.renamed_change, found.consequences)),
            conflict=found.conflict and visit.renamed_in(found.conflict),
        )

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        examples = list(examples)
        return {k: v for layer in LAYERS for k, v in score_layer(examples, layer).items()}

    def memory_zone(self, mem: Any = None) -> AbstractContextManager[Any]:
        """The host's zone holds for the model's vocabulary too."""
        return self.nlp.memory_zone(mem)

    def get_state(self) -> dict[str, Any]:
        return {"config": self.nlp.config.to_str(), "pipeline": self.nlp.to_bytes()}

    def set_state(self, state: dict[str, Any]) -> None:
        config = load_config_from_str(state["config"])
        self.nlp = load_model_from_config(config).from_bytes(state["pipeline"])

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.nlp.to_disk(Path(path, _FOLDER))

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "WholeModel":
        if not Path(path, _FOLDER, "config.cfg").is_file():
            raise ModelError(f"{Path(path, _FOLDER)} is missing or damaged. Copy it again.")
        self.nlp = load(Path(path, _FOLDER))
        return self

    def _visit(self, doc: Doc) -> Visit:
        """The text as far as joint inference, which is the first to read the pins."""
        reading = Reading(doc)
        reading.check_pins()
        self.nlp.max_length = max(self.nlp.max_length, self._host.max_length)
        visit = Visit(doc, self.nlp.make_doc(doc.text))
        for _, component in self.nlp.pipeline[: self._joint_position()]:
            visit.inner = component(visit.inner)
        if pins := read_pins(reading.groups):
            self._joint()
            visit.take_pins(pins)
        return visit

    def _joint_position(self) -> int:
        is_joint = [isinstance(component, JointMLN) for _, component in self.nlp.pipeline]
        return [*is_joint, True].index(True)

    def _joint(self) -> JointMLN:
        for _, component in self.nlp.pipeline:
            if isinstance(component, JointMLN):
                return component
        raise EventCorefError(
            f"Pins and explanations need 'joint_mln', which the model of '{self.name}' lacks or "
            "has disabled."
        )

    def _may_split_sentences(self) -> bool:
        """Boundaries would bind a parser that comes later."""
        return not any(
            "token.is_sent_start" in self._host.get_pipe_meta(name).assigns
            for name in self._host.pipe_names
        )
