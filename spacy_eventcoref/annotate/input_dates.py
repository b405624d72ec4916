"""The day on which each record was written, from one of its fields."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Final

from ..errors import InputError
from ..values.spellings import AmbiguousDate, Order, in_iso, order_shown, read_moment
from .documents import Document
from .input_records import FieldNames, field_at

_LOOK_AHEAD: Final = 1_000
_UNDATED: Final = 'Words such as "Monday" get no date there, unless the text has a dateline.'


def dated(
    records: Iterable[Document | InputError], names: FieldNames
) -> Iterator[Document | InputError]:
    """One file's records. A date such as 1/4/2019 waits for one that shows the file's order."""
    reader = _Reader(names)
    waiting: deque[Document | InputError] = deque()
    try:
        for record in records:
            waiting.append(record)
            reader.learn_order(record)
            while waiting and (len(waiting) > _LOOK_AHEAD or not reader.must_wait(waiting[0])):
                yield reader.with_date(waiting.popleft())
    except InputError as error:
        waiting.append(error)
    yield from map(reader.with_date, waiting)


class _Reader:
    def __init__(self, names: FieldNames) -> None:
        self._names, self._order = names, names.date_order
        self._warned: set[str] = set()

    def learn_order(self, record: Document | InputError) -> None:
        self._order = self._order or order_shown(self._cell(record))

    def must_wait(self, record: Document | InputError) -> bool:
        try:
            read_moment(self._cell(record), self._order)
        except ValueError as error:
            return isinstance(error, AmbiguousDate)
        return False

    def with_date(self, record: Document | InputError) -> Document | InputError:
        """A bad date costs the document only its relative dates, so it is no failure."""
        if isinstance(record, InputError):
            return record
        cell = self._cell(record)
        if not str(cell).strip():
            if self._names.date:
                self._warn(
                    record, "absent", f"there is no {self._names.date!r}. Check --date-field"
                )
            return record
        self._check_order(record, order_shown(cell))
        try:
            return replace(record, date=in_iso(read_moment(cell, self._order)))
        except AmbiguousDate:
            problem = f"{cell!r} may have the day or the month first. Give --date-order dmy or mdy"
            self._warn(record, "ambiguous", problem)
        except ValueError:
            self._warn(record, "unread", f"{cell!r:.60} names no one day. Write it as 2019-01-04")
        return record

    def _check_order(self, record: Document, shown: Order | None) -> None:
        if shown not in (None, self._order):
            problem = (
                f"the date is in the order {shown}, but doubtful ones are read as {self._order}"
            )
            self._warn(record, "mixed", f"{problem}. Write them all as 2019-01-04", outcome="")

    def _cell(self, record: Document | InputError) -> Any:
        if isinstance(record, InputError):
            return ""
        # A record of ours may have had its date from another field, or in a given order.
        usual = ["meta.date", "date"] if "format_version" in record.fields else ["date"]
        paths = [self._names.date] if self._names.date else usual
        return next(filter(None, (field_at(record.fields, path) for path in paths)), "")

    def _warn(self, record: Document, kind: str, problem: str, outcome: str = _UNDATED) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            sentences = f"{record.place}: {problem}.", outcome, "Later cases are not named."
            warnings.warn(" ".join(filter(None, sentences)), stacklevel=1)
