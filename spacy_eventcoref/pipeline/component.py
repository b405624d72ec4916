"""What all our components share: calling, and versioned files."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeAlias, TypeVar
from uuid import uuid4

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from threadpoolctl import ThreadpoolController

from ..doc.findings import register_extensions
from ..errors import EventCorefError, ModelError, check_version
from .shared_files import set_aside, take_back

_Self = TypeVar("_Self", bound="Component")

Reader: TypeAlias = Callable[[Language], Iterable[Example]]

_FILE_NAME = "model.msgpack"


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def working() -> Any:
    """A context with one BLAS thread: on our small matrices more only burn CPU while they wait."""
    # A spawned worker unpickles a component without calling its constructor.
    register_extensions()
    return _thread_pools().limit(limits=1, user_api="blas")


class Component(Pipe):
    """A subclass gives `predict`, `set_annotations`, `get_state` and `set_state`."""

    format_version: ClassVar[int] = 2
    """Version 1 has no shared files."""

    def __init__(self, name: str) -> None:
        register_extensions()
        self.name = name
        self.fit_stamp = uuid4().hex
        """Changes with the weights, so that training knows when a cached Doc is out of date."""

    def __call__(self, doc: Doc) -> Doc:
        with working():
            self.set_annotations(doc, self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> Any:
        """Decide, without changing the Doc."""
        raise NotImplementedError

    def set_annotations(self, doc: Doc, prediction: Any) -> None:
        raise NotImplementedError

    def get_state(self) -> dict[str, Any]:
        """Arrays, bytes and JSON-like values only."""
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return self._packed(self.get_state())

    def from_bytes(self: _Self, data: bytes, *, exclude: Sequence[str] = ()) -> _Self:
        self._load(data, f"The saved component '{self.name}'")
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE_NAME).write_bytes(self._packed(set_aside(self.get_state(), Path(path))))

    def from_disk(self: _Self, path: str | Path, *, exclude: Sequence[str] = ()) -> _Self:
        file = Path(path, _FILE_NAME)
        if not file.is_file():
            raise ModelError(f"{file} is missing: the model is damaged. Copy or train it again.")
        self._load(file.read_bytes(), str(file), file.parent)
        return self

    def _packed(self, values: dict[str, Any]) -> bytes:
        state = srsly.msgpack_dumps(values)
        saved = {"format_version": self.format_version, "crc32": zlib.crc32(state), "state": state}
        return bytes(srsly.msgpack_dumps(saved))

    def _load(self, data: bytes, what: str, folder: Path | None = None) -> None:
        try:
            saved = srsly.msgpack_loads(data)
            check_version(saved["format_version"], self.format_version, what)
            if zlib.crc32(saved["state"]) != saved["crc32"]:
                raise ValueError("wrong checksum")
            state = srsly.msgpack_loads(saved["state"])
            self.set_state(state if folder is None else take_back(state, folder.resolve()))
        except EventCorefError as error:
            raise ModelError(str(error)) from None
        except (ValueError, KeyError, TypeError, IndexError) as error:
            raise ModelError(
                f"{what} is damaged, or does not fit the pipeline's config. Copy or train it again."
            ) from error
        self.fit_stamp = uuid4().hex
