"""The `eventcoref_encoder` component."""

from typing import Any

from spacy.tokens import Doc

from ..arrays import Floats
from ..hub import encoder_file
from ..scorers.onnx_encoder import OnnxEncoder, cut_at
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
