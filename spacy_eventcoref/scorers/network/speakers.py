"""What the caller knows of the speakers overrules the linker: "I" is whoever has the turn."""

from functools import cached_property
from typing import cast

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...doc.naming import PEOPLE
from ...doc.reading import Reading
from ...doc.turns import is_first_person, names_speaker, read_turns, turn_of
from .words import ParsedTable


class Speakers:
    """Numbers each entity mention by the speaker that it is, from 1."""

    def __init__(self, reading: Reading) -> None:
        mentions, doc = reading.entities, reading.doc
        self._who = np.zeros(len(mentions), dtype=np.int64)
        self._is_self = np.zeros(len(mentions), dtype=bool)
        turns = read_turns(reading.meta)
        names = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
        if not names:
            return
        speech = cast(ParsedTable, reading.tokens).speech
        owners = np.append(mentions.rows_of_words(len(doc)), -1)
        labels = {}
        for row, kind in enumerate(mentions.best_labels()):
            span, head = doc[mentions.starts[row] : mentions.ends[row]], doc[mentions.heads[row]]
            if not is_first_person(head):
                named = [name for name in names if names_speaker(span.text, name)]
                if len(named) == 1 and (kind in PEOPLE or span.text.lower() == named[0].lower()):
                    self._who[row] = 1 + names.index(named[0])
            elif (turn := turn_of(turns, head)) and turn.speaker and not speech.quotation[head.i]:
                self._who[row], self._is_self[row] = 1 + names.index(turn.speaker), True
                # The line's own label names the speaker, however the caller spells it.
                label = speech.speaker[head.i]
                if owners[label] >= 0 and (
                    turn_of(turns, doc[label]) == turn or turn_of(turns, doc[label + 2]) == turn
                ):
                    labels[owners[label]] = self._who[row]
        self._who[list(labels)] = list(labels.values())

    def with_pairs(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """The candidate pairs, and each speaker's mention with the one before, however far."""
        later = np.flatnonzero(self._last >= 0)
        if not len(later):
            return first, second
        size = len(self._who)
        codes = np.union1d(second * size + first, later * size + self._last[later])
        return codes % size, codes // size

    def choose(self, first: Ints, second: Ints, chosen: Floats) -> Floats:
        """A speaker's mention takes the last one as its antecedent. A first "I" takes none."""
        last = self._last[second]
        chosen = np.where(self._is_self[second] | self._differ(first, second), 0, chosen)
        return np.where(last >= 0, first == last, chosen).astype(np.float32)

    def settle(self, first: Ints, second: Ints, together: Floats) -> Floats:
        is_same = (self._who[first] > 0) & (self._who[first] == self._who[second])
        return np.where(is_same, 1, together * ~self._differ(first, second)).astype(np.float32)

    def _differ(self, first: Ints, second: Ints) -> Bools:
        one, other = self._who[first], self._who[second]
        return np.asarray((one > 0) & (other > 0) & (one != other))

    @cached_property
    def _last(self) -> Ints:
        """For each mention, the latest earlier one of its speaker, or -1."""
        rows = np.flatnonzero(self._who)
        rows = rows[self._who[rows].argsort(kind="stable")]
        follows = self._who[rows[1:]] == self._who[rows[:-1]]
        last = np.full(len(self._who), -1)
        last[rows[1:][follows]] = rows[:-1][follows]
        return last
