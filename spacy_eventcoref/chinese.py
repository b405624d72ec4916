"""One spelling for Chinese, whichever characters and widths a text uses. No offset changes."""

import re
from functools import cache, lru_cache
from typing import Any, Final

HAN: Final = "\u3007\u3400-\u9fff\uf900-\ufaff"
"""The ranges of Chinese characters, for a pattern's brackets."""

_HAN_RUN: Final = re.compile(f"[{HAN}]+")
_NARROW: Final = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "「」『』﹐﹑﹔﹕｡､•‧・", "“”‘’,、;:。、···"
)
# The marks of 1,000 and 10:30 belong to their numbers.
_PUNCTUATION: Final = re.compile(r"[;!?()]|(?<!\d)[,:]|,(?!\d{3}(?!\d))|:(?!\d)")


def has_chinese(text: str) -> bool:
    return bool(_HAN_RUN.search(text))


def is_chinese(text: str) -> bool:
    """Whether a text is in Chinese, and does not just cite it."""
    return not text.isascii() and sum(map(len, _HAN_RUN.findall(text))) > len(text) / 4


def is_traditional(text: str) -> bool:
    return _HAN_RUN.sub(_simplified, text) != text


@lru_cache(maxsize=2**14)
def spelled(word: str) -> str:
    """As the word lists have it: in lower case, or in the standard spelling."""
    return "".join(standard(word).split()) if has_chinese(word) else word.lower()


def standard(text: str) -> str:
    """Simplified characters, narrow digits and letters, and wide punctuation."""
    text = _HAN_RUN.sub(_simplified, text.translate(_NARROW))
    return _PUNCTUATION.sub(lambda mark: chr(ord(mark[0]) + 0xFEE0), text)


def _simplified(run: re.Match[str]) -> str:
    converted = str(_converter().convert(run[0]))
    return converted if len(converted) == len(run[0]) else run[0]


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
