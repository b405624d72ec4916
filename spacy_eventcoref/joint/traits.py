"""What a mention's own words say of it, and which two mentions therefore cannot be one."""

from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import Final, TypeVar

import numpy as np

from ..arrays import Bools, Hashes, Ints
from ..chinese import has_chinese
from ..doc import lexicon
from ..doc.naming import PEOPLE, is_in_capitals
from ..doc.scores import MentionScores
from ..doc.speakers import Speech
from ..doc.tokens import TokenTable, is_among
from ..values.dates import StatedDate, read_date
from ..values.quantities import Quantity, read_quantity

_NOT_NAMES: Final = frozenset((*lexicon.TITLES, *lexicon.MEN, *lexicon.WOMEN))
_Value = TypeVar("_Value")


class Traits:
    """Each test takes the rows of two columns of mentions."""

    def __init__(self, table: TokenTable, mentions: MentionScores) -> None:
        self._table, self._mentions, self._heads = table, mentions, mentions.heads
        self._doc, self._words = table.doc, table.lower[mentions.heads]

    def genders_differ(self, first: Ints, second: Ints) -> Bools:
        return np.asarray(self._genders[first] * self._genders[second] < 0)

    def numbers_differ(self, first: Ints, second: Ints) -> Bools:
        """One person against several. A firm or a crew may well be "they"."""
        return np.asarray(self._numbers[first] * self._numbers[second] < 0)

    def names_differ(self, first: Ints, second: Ints) -> Bools:
        """Two people's names that the text never gives together."""
        names = self._personal_names
        together = {pair for name in {*names.values()} for pair in product(name, name)}

        def differ(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
            place = 0 if one[-1] == other[-1] else -1
            return (one[place], other[place]) not in together

        is_named = np.isin(np.arange(len(self._heads)), [*names])
        return _compare(names.get, is_named, first, second, differ)

    def contrast(self, first: Ints, second: Ints) -> Bools:
        """The later one is "another" or "the second", and the earlier one is not."""
        earlier, later = (self._contrasts[f(first, second)] for f in (np.minimum, np.maximum))
        only_counts = is_among(later, lexicon.ORDINALS[0]) & (earlier == 0)
        return np.asarray((later != 0) & (later != earlier) & ~only_counts)

    def dates_differ(self, first: Ints, second: Ints) -> Bools:
        every = np.ones(len(self._heads), dtype=bool)
        return _compare(self._date, every, first, second, StatedDate.clashes_with)

    def quantities_differ(self, first: Ints, second: Ints, is_toll: Bools) -> Bools:
        """`is_toll` marks the mentions whose count may rise."""

        def read(row: int) -> tuple[Quantity, bool] | None:
            return (quantity, bool(is_toll[row])) if (quantity := self._quantity(row)) else None

        def differ(one: tuple[Quantity, bool], other: tuple[Quantity, bool]) -> bool:
            return one[0].clashes_with(other[0], may_rise=one[1] and other[1])

        return _compare(read, self._is_counted, first, second, differ)

    def nested(self, first: Ints, second: Ints) -> Bools:
        starts, ends = self._mentions.starts, self._mentions.ends
        return np.asarray((starts[first] < ends[second]) & (starts[second] < ends[first]))

    def listed(self, first: Ints, second: Ints) -> Bools:
        """Members of one list."""
        return np.asarray(self._list_heads[first] == self._list_heads[second])

    def _date(self, row: int) -> StatedDate | None:
        return read_date(self._doc[self._mentions.starts[row] : self._mentions.ends[row]].text)

    def _quantity(self, row: int) -> Quantity | None:
        """What follows the head counts something else: "a father of two"."""
        end = self._heads[row] + 1
        while end < self._mentions.ends[row] and self._is_numeric[end]:
            end += 1
        return read_quantity(self._doc[self._mentions.starts[row] : end].text)

    def speakers(self) -> tuple[Ints, Ints]:
        """Each "I" of a quotation or a transcript, and the mention that names who says it."""
        rows = np.flatnonzero(is_among(self._words, *lexicon.FIRST_PERSON))
        if not len(rows):
            return rows, rows
        owners = np.append(self._mentions.rows_of_words(self._table.size), -1)
        speakers = owners[Speech.of(self._table).speaker[self._heads[rows]]]
        known = (speakers >= 0) & (speakers != rows)
        return rows[known], speakers[known]

    @cached_property
    def is_one_person(self) -> Bools:
        return np.asarray(self._numbers == 1)

    @cached_property
    def is_reflexive(self) -> Bools:
        return is_among(self._words, *lexicon.REFLEXIVES)

    @cached_property
    def is_name(self) -> Bools:
        return is_among(self._table.pos[self._heads], "PROPN")

    @cached_property
    def _is_person(self) -> Bools:
        return np.isin(self._mentions.best_labels(), PEOPLE)

    @cached_property
    def _modifiers(self) -> Ints:
        """The head's dependents that stand before it, padded with -1."""
        children = self._table.children[self._heads]
        return np.where(children < self._heads[:, None], children, -1)

    @cached_property
    def _genders(self) -> Ints:
        """1, -1 or 0 for unknown. "King" is also a surname, so a name needs "Mr" or the like."""
        before = self._table.lower[self._modifiers]
        before = np.where(is_among(before, *lexicon.HONORIFICS), before, 0).max(axis=1, initial=0)
        words = np.where(self.is_name, before, self._words)
        male, female = (is_among(words, *own) for own in (lexicon.MEN, lexicon.WOMEN))
        return np.where(self._is_list, 0, male.astype(np.int64) - female)

    @cached_property
    def _is_list(self) -> Bools:
        """Any "and" will do, since the parser often misplaces it among long titles."""
        passed = np.append(
            0, is_among(self._table.lower, "and", "or", "和", "与", "及", "、").cumsum()
        )
        return np.asarray(passed[self._mentions.ends] > passed[self._mentions.starts])

    @cached_property
    def _numbers(self) -> Ints:
        """1 for one person, -1 for several things or people, else 0."""
        tags = self._table.tag[self._heads]
        several = is_among(tags, "NNS") | is_among(self._words, *lexicon.WE, *lexicon.THEY)
        one = is_among(self._words, *lexicon.FIRST_PERSON) | (self._genders != 0)
        one |= is_among(tags, "NNP") & self._is_person & ~self._is_list
        return np.where(several, -1, one)

    @cached_property
    def _personal_names(self) -> dict[int, tuple[str, ...]]:
        """Without titles. "The Swede" and "Chief of Staff" describe a person, and name none."""
        table, heads = self._table, self._heads
        describes = is_among(table.pos[self._mentions.starts], "DET") & (
            table.head[self._mentions.starts] == heads
        )
        describes |= is_among(table.lower[heads + 1], "of", "for")
        is_proper, names = is_among(table.pos, "PROPN"), {}
        for row in np.flatnonzero(self.is_name & self._is_person & ~describes).tolist():
            words: list[str] = []
            for index in range(heads[row], self._mentions.starts[row] - 1, -1):
                word = self._doc[index].lower_.rstrip(".")
                if word in _NOT_NAMES or not is_proper[index]:
                    break
                # A short form of a Chinese name keeps some of its characters.
                words[:0] = word.strip("某老小") if has_chinese(word) else [word]
            if words and not is_in_capitals(self._doc[heads[row]]):
                names[row] = tuple(words)
        return names

    @cached_property
    def _contrasts(self) -> Hashes:
        """The word that sets a mention off, or 0. "She is the second to win" sets nothing off."""
        table = self._table
        is_attribute = is_among(table.dep, "det", "amod")[self._modifiers]
        words = table.lower[
            np.column_stack([np.where(is_attribute, self._modifiers, -1), self._heads])
        ]
        found = np.where(is_among(words, *lexicon.ORDINALS, *lexicon.OTHERS), words, 0)
        describes = is_among(table.dep[self._heads], "attr", "appos", "oprd")
        return np.where(describes | self.is_name, np.uint64(0), found.max(axis=1))

    @cached_property
    def _is_numeric(self) -> Bools:
        return is_among(self._table.pos, "NUM", "SYM")

    @cached_property
    def _is_counted(self) -> Bools:
        """A number in a name, as in "Apollo 11", is no count."""
        is_numeric = self._is_numeric
        counted = is_numeric[self._heads] | is_numeric[self._modifiers].any(axis=1)
        return np.asarray(counted & ~self.is_name)

    @cached_property
    def _list_heads(self) -> Ints:
        table, heads = self._table, self._heads
        is_member = is_among(table.dep, "conj", "appos") & (table.head >= 0)
        while is_member[heads].any():
            heads = np.where(is_member[heads], table.head[heads], heads)
        return heads


def _compare(
    read: Callable[[int], _Value | None],
    may_have: Bools,
    first: Ints,
    second: Ints,
    differ: Callable[[_Value, _Value], bool],
) -> Bools:
    """Reading a value is slow, so only those are read that could be compared, and each once."""
    found = np.zeros(len(first), dtype=bool)
    rows = np.flatnonzero(may_have[first] & may_have[second])
    pairs = [*zip(first[rows].tolist(), second[rows].tolist(), strict=True)]
    values = {row: read(row) for row in {row for pair in pairs for row in pair}}
    stated = [(values[one], values[other]) for one, other in pairs]
    verdicts = {(a, b): a is not None and b is not None and differ(a, b) for a, b in {*stated}}
    found[rows] = [verdicts[pair] for pair in stated]
    return found
