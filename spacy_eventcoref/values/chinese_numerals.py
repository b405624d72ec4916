"""Chinese numerals, alone or mixed with digits: 三十, 8800万, 1.2万亿."""

import re
from contextlib import suppress
from typing import Final

_DIGITS: Final = "零〇一二两三四五六七八九壹贰叁肆伍陆柒捌玖"
NUMERAL: Final = (
    rf"(?:\d+(?:[,.]\d+)*|[{_DIGITS}十百千万亿廿拾佰仟]|(?<=[{_DIGITS}十])点(?=[{_DIGITS}]))+"
)

_SCALES: Final = {"万": 10**4, "亿": 10**8}
_RANGE: Final = re.compile("[一二两三四五六七八九]{2}")
"""三四百 is three or four hundred."""


def read_number(numeral: str) -> float | None:
    from cn2an import cn2an

    numeral, scale = numeral.replace(",", ""), 1
    if _RANGE.search(numeral.partition("点")[0]):
        return None
    # The library takes no scale after a fraction, nor one with no number before it.
    while numeral[-1:] in _SCALES and not _SCALES.keys() & {*numeral.rstrip("万亿")}:
        numeral, scale = numeral[:-1], scale * _SCALES[numeral[-1]]
    if not numeral or numeral[0] in "百千万":
        numeral = f"一{numeral}"
    with suppress(ValueError, KeyError, IndexError):
        return round(float(cn2an(numeral, "smart")) * scale, 2)
    return None
