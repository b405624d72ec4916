"""Number words as digits."""

import re
from functools import lru_cache
from typing import Final

import number_parser

_NUMBER_WORD: Final = re.compile(
    r"\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|"
    r"fifth|ninth|twelfth|(twen|thir|for|four|fif|six|seven|eigh|nine)(teen|ty|tieth)|hundred|"
    r"thousand|[a-z]+illion|eighth|dozen)(th)?\b"
)


def has_number(phrase: str) -> bool:
    return bool(re.search(r"\d", phrase) or _NUMBER_WORD.search(phrase))


@lru_cache(maxsize=4096)
def in_digits(phrase: str) -> str:
    """The parser builds its tables anew for each call, so it sees only phrases that need it."""
    return str(number_parser.parse(phrase, "en")) if _NUMBER_WORD.search(phrase) else phrase
