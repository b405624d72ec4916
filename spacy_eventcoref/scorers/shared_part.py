"""A large part of a model that several components hold. See `pipeline.shared_files`."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from spacy.tokens import Doc

from ..arrays import Floats
from ..doc.tokens import parse_stamp
from ..errors import ModelError

_Self = TypeVar("_Self", bound="SharedPart")


class SharedPart:
    """Its content never changes. What is made from that goes in attributes named with "_"."""

    kind: ClassVar[str]
    _open: ClassVar["WeakValueDictionary[str, Any]"] = WeakValueDictionary()

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.name = f"{self.kind}-{hashlib.sha256(content).hexdigest()[:16]}.msgpack"

    @classmethod
    def from_state(cls: type[_Self], state: Mapping[str, Any]) -> _Self:
        """The components of a pipeline get one and the same object."""
        name, content = state["shared_file"], state["content"]
        part: _Self | None = cls._open.get(name)
        if part is None:
            part = cls(content.read_bytes() if isinstance(content, Path) else content)
            if part.name != name:
                raise ModelError(f"The model's file {name} is damaged. Copy or train it again.")
            cls._open[name] = part
        return part

    def get_state(self) -> dict[str, Any]:
        return {"shared_file": self.name, "content": self.content}

    def __getstate__(self) -> dict[str, Any]:
        # A session cannot be pickled; a worker opens its own.
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self


class SharedEncoder(SharedPart):
    """Encodes a Doc once, whichever of the components that hold it asks first."""

    def _once(self, doc: Doc, encode: Callable[[], Floats]) -> Floats:
        stamp, known = parse_stamp(doc), self._encoded.get(doc)
        if known is None or known[0] != stamp:
            known = self._encoded[doc] = stamp, encode()
        return known[1]

    @cached_property
    def _encoded(self) -> "WeakKeyDictionary[Doc, tuple[int, Floats]]":
        return WeakKeyDictionary()
