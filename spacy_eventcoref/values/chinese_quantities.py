"""Counts and amounts of money in Chinese. The phrases are in the standard spelling."""

import re
from typing import Final

from .chinese_numerals import NUMERAL, read_number
from .stated import Bound, Quantity

_BEFORE: Final[dict[Bound, str]] = {
    "at most": "最多|至多|不超过|不到|不足|不高于|多达|低于",
    "at least": "至少|最少|起码|不少于|不低于|超过|超|逾|多于",
    "about": "大约|约|将近|接近|近|大概|估计",
}
_AFTER: Final[dict[Bound, str]] = {"at most": "以下|以内", "at least": "以上", "about": "左右|上下"}
_CURRENCIES: Final = {
    **dict.fromkeys(("人民币", "元", "块钱"), "CNY"),
    **dict.fromkeys(("美元", "美金"), "USD"),
    **dict.fromkeys(("港元", "港币"), "HKD"),
    **dict.fromkeys(("新台币", "台币"), "TWD"),
    **dict.fromkeys(("日元", "日圆", "日币"), "JPY"),
    **{"欧元": "EUR", "英镑": "GBP", "韩元": "KRW", "澳元": "AUD", "加元": "CAD", "卢布": "RUB"},
}
_CURRENCY: Final = "|".join(sorted(_CURRENCIES, key=len, reverse=True))
# 纽约 is no estimate, and 附近 is none either.
BOUND: Final = f"(?<![纽北合条签违附最邻靠英中])(?:{'|'.join(_BEFORE.values())})"
_STATED: Final = re.compile(
    rf"(?P<bound>{BOUND})?有?(?P<currency>{_CURRENCY})?"
    rf"(?P<number>{NUMERAL}(?:[多余][万亿]*)?)(?P<unit>.*)"
)
_MONEY: Final = re.compile(rf"(?:元(?=.))?({_CURRENCY})")
_COUNTER: Final = re.compile("[名位个人户家辆架艘只头座栋幢间所枚件起例箱台支宗处部颗]|$")
_NO_COUNT: Final = re.compile("个(半?[月小钟星]|百分|工作日|交易日|季度)|人(次|民币|份)|[家户]庭")
_UNSURE: Final = re.compile(rf"[数几每第]{NUMERAL}|上[十百千万亿]|{NUMERAL}(几|[至到~—-]\d)|每|均")
_SEVERAL: Final = re.compile("和|与|及|、|或")
_SAYS_MORE: Final = re.compile("（.*?）|^.*等(?=.)")


def read_chinese_quantity(phrase: str) -> Quantity | None:
    """The one amount in a phrase, or the count of its head: not the 30 of 载有30人的客车."""
    phrase = _SAYS_MORE.sub("", phrase)
    if _UNSURE.search(phrase) or _SEVERAL.search(phrase):
        return None
    if amounts := [x for x in _quantities(phrase) if x.currency]:
        return amounts[0] if len(amounts) == 1 else None
    return next(iter(_quantities(phrase.rpartition("的")[2])), None)


def _quantities(phrase: str) -> list[Quantity]:
    found, start = [], 0
    while stated := _STATED.search(phrase, start):
        start, numeral, unit = stated.start("unit"), stated["number"], stated["unit"]
        money = _MONEY.match(unit)
        currency = _CURRENCIES.get(stated["currency"] or (money[1] if money else ""))
        number = read_number(re.sub("[多余]", "", numeral))
        if number and (currency or (number.is_integer() and _counts(stated))):
            found.append(Quantity(number, currency, _bound(stated)))
    return found


def _counts(stated: re.Match[str]) -> bool:
    """一 with a measure word is just "a". A bare number counts only if it is the whole phrase."""
    unit = stated["unit"]
    if not _COUNTER.match(unit) or _NO_COUNT.match(unit) or (not unit and stated.start()):
        return False
    return stated["number"] != "一" or unit in ("", "人")


def _bound(stated: re.Match[str]) -> Bound | None:
    for name, cues in _BEFORE.items():
        if stated["bound"] in cues.split("|") or re.search(f"({_AFTER[name]})$", stated["unit"]):
            return name
    return "at least" if re.search("[多余]", stated["number"]) else None
