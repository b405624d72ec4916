"""Counts and amounts of money."""

import re
from functools import lru_cache
from typing import Final

from price_parser.parser import parse_number

from ..chinese import has_chinese, spelled
from .chinese_quantities import read_chinese_quantity
from .numerals import in_digits
from .stated import Bound
from .stated import Quantity as Quantity

_BOUNDS: Final[dict[Bound, re.Pattern[str]]] = {
    "at most": re.compile(r"\b(at most|up to|as many as|(fewer|less|no more) than|under)\b"),
    "at least": re.compile(r"\b(at least|more than|over|upwards of)\b"),
    "about": re.compile(r"\b(about|around|some|roughly|nearly|almost|approximately|estimated)\b"),
}
_CURRENCIES: Final = {
    **dict.fromkeys(("$", "us$", "usd", "dollar", "dollars"), "USD"),
    **dict.fromkeys(("€", "eur", "euro", "euros"), "EUR"),
    **dict.fromkeys(("£", "gbp", "pound", "pounds"), "GBP"),
    **dict.fromkeys(("¥", "jpy", "yen"), "JPY"),
    **dict.fromkeys(("cny", "yuan"), "CNY"),
    **dict.fromkeys(("₹", "rs", "inr", "rupees"), "INR"),
    **dict.fromkeys(("a$", "au$", "aud"), "AUD"),
    **dict.fromkeys(("c$", "ca$", "cad"), "CAD"),
}
_SCALES: Final = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES_OF_MONEY: Final = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_WORD: Final = re.compile(r"[a-z]*\$|[€£¥₹%]|\d(?:[\d,.]*\d)?|[a-z]+|-")
_MEASURES: Final = re.compile(r"-|%|st|nd|rd|th|s|per|percent|years?|months?|yr")
"""After a number, these show that it counts no participants: "a 20-year-old", "the 2nd"."""
_VAGUE: Final = re.compile(r"\b(dozens|hundreds|thousands|millions|billions|several|few)\b")
_ORDINAL: Final = re.compile(
    r"\b(\w+-)?(first|second|third|(four|fif|six|seven|eigh|nin|ten|twelf|\w+(teen|tie))th)\b"
)
_YEAR: Final = re.compile(r"(19|20)\d\d")


@lru_cache(maxsize=4096)
def read_quantity(phrase: str) -> Quantity | None:
    """The first count or amount in a phrase such as "at least nine soldiers" or "$9.3bn"."""
    if has_chinese(phrase):
        return read_chinese_quantity(spelled(phrase))
    phrase = phrase.lower()
    if _VAGUE.search(phrase):
        return None
    phrase = _ORDINAL.sub("", re.sub(r"\ba dozen", "1 dozen", phrase))
    words = _WORD.findall(in_digits(phrase))
    currency = next((_CURRENCIES[word] for word in words if word in _CURRENCIES), None)
    scales = _SCALES | (_SCALES_OF_MONEY if currency else {})
    for place, (word, following) in enumerate(zip(words, [*words[1:], ""], strict=False)):
        if not word[0].isdigit() or (not currency and _YEAR.fullmatch(word)):
            continue
        if _MEASURES.fullmatch(following) or words[place - 1 : place] == ["-"]:
            continue
        if (number := parse_number(word, decimal_separator=".")) is None:
            continue
        # Number words are digits by now, so "9.3 billion" has become "9.3 1000000000".
        scale = float(following) if re.fullmatch("100+", following) else scales.get(following, 1)
        before = " ".join(words[:place])
        bound = next((name for name, cue in _BOUNDS.items() if cue.search(before)), None)
        return Quantity(round(float(number) * scale, 2), currency, bound)
    return None
