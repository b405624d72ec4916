"""The rows of a corpus that is a table with a header."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from ..doc.validation import Model
from ..errors import InputError


def read_rows(
    text: str, path: Path | str, model: type[Model], delimiter: str = ","
) -> Iterator[tuple[str, Model]]:
    """Each row after its place, for messages."""
    rows = csv.DictReader(io.StringIO(text.lstrip(), newline=""), delimiter=delimiter)
    try:
        for row in rows:
            yield f"{path}, line {rows.line_num}", model.model_validate(row, strict=False)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{path}, line {rows.line_num}, column {problem['loc'][0]}: {problem['msg']}. Use the "
            f"published file, whose columns are separated by {delimiter!r}."
        ) from None
    except csv.Error as error:
        raise InputError(f"{path}, line {rows.line_num}: {error}. Correct it there.") from None
