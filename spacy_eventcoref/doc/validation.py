"""Check parsed JSON against a pydantic model, with errors that name the place."""

from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from ..errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Whole = Annotated[int, BeforeValidator(lambda value: str(value) if type(value) is bool else value)]
"""Also "3" and 3.0, but not true."""


class JsonObject(BaseModel):
    """A null counts as absent. With `extra="forbid"`, a misspelt field gets a suggestion."""

    @classmethod
    def as_object(cls, value: object) -> object:
        """For a format that writes the object in other ways too."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, value: object) -> dict[str, Any]:
        value = cls.as_object(value)
        if not isinstance(value, dict):
            raise ValueError(f"expected an object in braces, but found {value!r:.40}.")
        if cls.model_config.get("extra") and not value.keys() <= _fields(cls):
            name, names = min(value.keys() - _fields(cls)), sorted(_fields(cls))
            close = get_close_matches(name, names, n=1)
            hint = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(names)}."
            raise ValueError(f'unknown field "{name}". {hint}')
        return {name: inner for name, inner in value.items() if inner is not None}


@cache
def _fields(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(model.model_fields)


def validated(model: type[Model], value: object, origin: str, context: Any = None) -> Model:
    try:
        return model.model_validate(value, context=context)
    except ValidationError as error:
        first = error.errors()[0]
    steps = first["loc"]
    if first["type"] == "value_error":
        problem = str(first["ctx"]["error"])
    elif first["type"] == "missing" and isinstance(steps[-1], str):
        steps, problem = steps[:-1], f'the field "{steps[-1]}" is missing. Add it.'
    else:
        problem = f"{first['msg']}. Correct {first['input']!r:.40}."
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    raise InputError(f"{origin}{path and ', '}{path.lstrip('.')}: {problem}")
