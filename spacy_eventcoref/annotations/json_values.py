"""Read parsed JSON with errors that name the place."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from ..errors import InputError

_T = TypeVar("_T")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_KINDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class JsonObject:
    """A JSON object that knows where it stands. A null counts as absent."""

    def __init__(self, value: object, origin: str, path: str = "") -> None:
        self.origin, self._path = origin, path
        if not isinstance(value, dict):
            self.fail(f"expected an object in braces, but found {_brief(value)}.")
        self.values: dict[str, Any] = value

    def fail(self, problem: str) -> NoReturn:
        place = f"{self.origin}, {self._path}" if self._path else self.origin
        raise InputError(f"{place}: {problem}")

    def __contains__(self, name: str) -> bool:
        return self.values.get(name) is not None

    def get(self, name: str, kind: type[_T]) -> _T | None:
        value = self.values.get(name)
        return None if value is None else self._as(kind, value, name)

    def need(self, name: str, kind: type[_T]) -> _T:
        if name not in self:
            self.fail(f'the field "{name}" is missing. Add it, as {_KINDS[kind]}.')
        return self._as(kind, self.values[name], name)

    def list_of(self, name: str, kind: type[_T]) -> list[_T]:
        values = self.get(name, list) or []
        return [self._as(kind, value, f"{name}[{index}]") for index, value in enumerate(values)]

    def child(self, name: str) -> "JsonObject":
        return JsonObject(self.need(name, dict), self.origin, self._below(name))

    def children(self, name: str) -> list["JsonObject"]:
        return [
            JsonObject(value, self.origin, self._below(f"{name}[{index}]"))
            for index, value in enumerate(self.get(name, list) or [])
        ]

    def pair(self, name: str) -> tuple[int, int]:
        return self._pair(self.need(name, list), name)

    def pairs(self, name: str) -> list[tuple[int, int]]:
        return [self._pair(value, name) for value in self.list_of(name, list)]

    def allow_only(self, names: Collection[str]) -> None:
        for name in sorted(self.values.keys() - names):
            close = get_close_matches(name, list(names), n=1)
            hint = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(sorted(names))}."
            self.fail(f'unknown field "{name}". {hint}')

    def _below(self, step: str) -> str:
        return f"{self._path}.{step}" if self._path else step

    def _pair(self, value: list[Any], name: str) -> tuple[int, int]:
        if len(value) != 2:
            self.fail(f'"{name}" takes [start, end], not {_brief(value)}.')
        return self._as(int, value[0], name), self._as(int, value[1], name)

    def _as(self, kind: type[_T], value: Any, name: str) -> _T:
        if kind in (int, float) and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = float(value)
        if kind is list and isinstance(value, tuple):
            value = list(value)
        elif kind is float and type(value) is int:
            value = float(value)
        elif kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            self.fail(f'"{name}" must be {_KINDS[kind]}, not {_brief(value)}.')
        return value


def _brief(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 40 else f"{shown[:37]}..."
