"""The `eventcoref_encoder` component."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import Floats
from ..doc.plain import Plain
from ..errors import ModelError
from ..hub import encoder_file
from ..scorers.onnx_encoder import OnnxEncoder, cut_at
from ..scorers.protocols import SharedEncoder
from .component import Component


class TokenEncoder(Component):
    """Puts a frozen ONNX encoder's token vectors in `doc.tensor`.

    It comes after the tagger and the parser, which read their own vectors from there. The model is
    fetched on first use and saved with the pipeline, which then needs no download.
    """

    def __init__(
        self,
        name: str,
        *,
        repo: str,
        model_file: str,
        tokenizer_file: str,
        output: str | None,
        window: int,
        threads: int,
    ) -> None:
        super().__init__(name)
        self.repo, self.files = repo, {"model": model_file, "tokenizer": tokenizer_file}
        self.output, self.window, self.threads = output, window, threads
        self._encoder: OnnxEncoder | None = None

    def fetch(self, *, offline: bool = False) -> OnnxEncoder:
        if self._encoder is None:
            files = {
                name: encoder_file(self.repo, file, offline=offline).read_bytes()
                for name, file in self.files.items()
            }
            if self.output is not None:
                files["model"] = cut_at(files["model"], self.output)
            self.set_state(files)
        assert self._encoder is not None
        return self._encoder

    def predict(self, doc: Doc) -> Floats:
        return self.fetch()(doc)

    def set_annotations(self, doc: Doc, prediction: Floats) -> None:
        doc.tensor = prediction  # type: ignore[assignment]

    def get_state(self) -> dict[str, Any]:
        encoder = self.fetch()
        return {"model": encoder.model, "tokenizer": encoder.tokenizer}

    def set_state(self, state: dict[str, Any]) -> None:
        self._encoder = OnnxEncoder(
            state["model"], state["tokenizer"], window=self.window, threads=self.threads
        )


class NetworkEncoder(Component):
    """Puts the vectors of a network's fine-tuned encoder in `doc.tensor`.

    The network's scorers then find them computed. Without this component, the first computes them.
    """

    def __init__(self, name: str, *, kind: type[SharedEncoder], threads: int) -> None:
        super().__init__(name)
        self.threads, self._kind = threads, kind
        self._encoder: SharedEncoder | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        network: str | None = None,
    ) -> None:
        """Take the encoder from the file of a trained network."""
        if network is not None:
            self._encoder = self._kind.of_network(Path(network))

    def fetch(self, *, offline: bool = False) -> SharedEncoder:
        if self._encoder is None:
            raise ModelError(
                f"'{self.name}' has no fine-tuned encoder. Name a trained network in "
                f"[initialize.components.{self.name}], or use spacy_eventcoref.load('en')."
            )
        self._encoder.runner(self.threads, offline=offline)
        return self._encoder

    def predict(self, doc: Doc) -> Floats:
        plain = Plain.of(doc)
        return plain.spread(self.fetch()(plain.doc, self.threads)[:-1])

    def set_annotations(self, doc: Doc, prediction: Floats) -> None:
        doc.tensor = prediction  # type: ignore[assignment]

    def get_state(self) -> dict[str, Any]:
        return self._encoder.get_state() if self._encoder else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self._encoder = self._kind.from_state(state) if state else None
