"""Whether two articles' words for a participant of one incident mean the same."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Final, NamedTuple

from ..chinese import has_chinese, is_chinese
from ..doc.lexicon import HONORIFICS, TITLES
from .lexicon import folded

_KIND_OF_PLACE: Final = re.compile(
    r"^.*\b(city|town|village|port|capital|province|state|island|district) of (?=[A-Z])"
)
_ASIDE: Final = re.compile(r" ?\(|, | (who|which|that|from|in|at|with|on) | of (?![A-Z]\w+$)")
_PARTICLES: Final = frozenset(("of", "al", "el", "bin", "de", "da", "del", "van", "von", "&"))
_TITLES: Final = frozenset(map(folded, (*HONORIFICS, *TITLES)))
_EMPTY_WORDS: Final = frozenset(
    ("", "a", "an", "the", "this", "that", "inc", "corp", "co", "ltd", "plc", "llc", "jr", "sr")
)
_OTHER_PLACES: Final = frozenset(("north", "south", "east", "west", "new"))
"""South Sudan is not Sudan."""
_ARTICLE: Final = re.compile("^(该|([这那]一?|一)[名位个家辆架艘座栋起场])(?=..)")
_OTHER_ONES: Final = frozenset("东南西北新白副前原")
_SHORTEST_VARIANT: Final = 6
_ALIKE: Final = 0.85


class Spelling(NamedTuple):
    words: tuple[str, ...]
    is_name: bool

    def fits(self, fuller: "Spelling") -> bool:
        """Whether it may stand for another that is at least as long."""
        own, other = self.words, fuller.words
        if "".join(own) == "".join(other):
            return True
        if has_chinese(own[-1]):
            # 特朗普 ends 美国总统特朗普, but 苏丹 is not 南苏丹, nor the 总统 a 副总统.
            return other[-len(own) :] == own and other[-len(own) - 1] not in _OTHER_ONES
        if ("of" in own) == ("of" in other) and own[-1] == other[-1]:
            remaining = iter(other)
            is_part = all(word in remaining for word in own)
            if (is_part or self._shares_full_name(fuller)) and self._lies_where(fuller):
                return True
        return self.is_name and fuller.is_name and (self._abbreviates(fuller) or self._like(fuller))

    def is_first_name_of(self, fuller: "Spelling") -> bool:
        are_names = self.is_name and fuller.is_name
        return are_names and len(fuller.words) == 2 and self.words == fuller.words[:1]

    def _shares_full_name(self, other: "Spelling") -> bool:
        are_names = self.is_name and other.is_name and "of" not in self.words
        return are_names and len(self.words) > 1 and self.words[-2:] == other.words[-2:]

    def _lies_where(self, other: "Spelling") -> bool:
        return not other.is_name or _OTHER_PLACES.isdisjoint({*other.words[-2:]} - {*self.words})

    def _abbreviates(self, other: "Spelling") -> bool:
        initials = "".join(word[0] for word in other.words if word not in _PARTICLES)
        return len(initials) > 1 and self.words == (initials,)

    def _like(self, other: "Spelling") -> bool:
        """Gaddafi and Qaddafi: each word is the same, or is long and differs by a letter or so."""
        pairs = zip(reversed(self.words), reversed(other.words), strict=False)
        return (
            self._lies_where(other)
            and ("of" in self.words) == ("of" in other.words)
            and all(
                a == b
                or (
                    min(len(a), len(b)) >= _SHORTEST_VARIANT
                    and a.isalpha()
                    and SequenceMatcher(None, a, b).ratio() >= _ALIKE
                    and abs(len(a) - len(b)) < 2
                )
                for a, b in pairs
            )
        )


@lru_cache(maxsize=2**14)
def spelling_of(phrase: str) -> Spelling:
    """A name without its titles; or a description without its article and what follows its head."""
    if is_chinese(phrase):
        return Spelling(tuple(_ARTICLE.sub("", folded(phrase))), is_name=False)
    core = _ASIDE.split(_KIND_OF_PLACE.sub("", phrase), maxsplit=1)[0]
    written = re.sub(r"['’]s?$", "", core).replace("-", " ").split()
    written = [word for word in written if folded(word) not in _EMPTY_WORDS]
    start = len(written)
    while start and (written[start - 1][0].isupper() or written[start - 1] in _PARTICLES):
        start -= 1
    if start == len(written) or written[start] == "of":
        return Spelling(tuple(map(folded, written)) or (phrase.casefold(),), is_name=False)
    words = [*map(folded, written[start:])]
    titles = [at + 1 for at, word in enumerate(words[:-1]) if word in _TITLES and "of" not in words]
    return Spelling(tuple(words[max(titles, default=0) :]), is_name=True)
