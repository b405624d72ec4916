"""Dates as far as a Chinese phrase states them. The phrases are in the standard spelling."""

import re
from typing import Final

from .chinese_numerals import NUMERAL, read_number
from .stated import StatedDate

_DAYS: Final = {"大前": -3, "前": -2, "昨": -1, "今": 0, "本": 0, "明": 1, "后": 2}
_YEARS: Final = {"前": -2, "去": -1, "今": 0, "本": 0, "明": 1, "后": 2}
_STEPS: Final = {"上": -1, "本": 0, "这": 0, "下": 1}
_UNITS: Final = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_WEEKDAYS: Final = {**{name: n for n, name in enumerate("一二三四五六日")}, "天": 6}
_YEAR_DIGITS: Final = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_REPUBLIC: Final = 1911
"""Taiwan's year 1 is 1912."""

_NUMBER: Final = r"\d\d?|[一二三四五六七八九十廿]{1,3}"
_HOUR: Final = (
    r"(?:[上中下]午|[凌清早]?晨|早[上间]?|傍晚|晚[上间]?|[深半午]?夜[间里晚]?|白天|午[后间]|黄昏|[早晚]些时候)*"
    rf"(?:约?(?:\d\d?:\d\d(?::\d\d)?|{NUMERAL}[时点](?:{NUMERAL}分?(?:{NUMERAL}秒)?|半|钟)?)"
    r"[许多整]?钟?(?:左右|前后|以?[前后])?|时分)?"
)
# Only a phrase that is all date is read: 地震后第3天 and 农历七月初二 name none that we can tell.
_DATE: Final = re.compile(
    rf"""(?:\w{{2,5}}时间)?
    (?: (?P<year>\d{{4}}|[〇零○一二三四五六七八九]{{4}})[年./-] | 民国(?P<republic>\d\d\d?)年
      | (?P<years>{"|".join(_YEARS)})年 )?
    (?: (?P<month>{_NUMBER})(?:月份?|(?<=\d{{4}}.\d)[./-]|(?<=\d{{4}}.\d\d)[./-])
      | (?P<months>[上本这下])个?月 )?
    (?: (?P<day>{_NUMBER})(?:[日号]|(?<=[./-]\d)$|(?<=[./-]\d\d))
      | (?P<days>{"|".join(_DAYS)})(?:[天日]|(?=[晚早晨夜])|(?<=[昨今])) )?
    (?: (?:(?P<weeks>[上本这下])个?)?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天]) )?
    (?: [年月]?[初中底末] | [上中下]旬 | [上下]半年 | 第?[一二三四]季度
      | [春夏秋冬][天季]? | 间 | 当天 )?
    {_HOUR}""",
    re.VERBOSE,
)
_AGO: Final = re.compile(rf"({NUMERAL})个?({'|'.join(_UNITS)})[之以]?前")
_ASIDE: Final = re.compile("（.*?）|的")


def read_chinese_date(phrase: str) -> StatedDate | None:
    phrase = _ASIDE.sub("", phrase)
    if ago := _AGO.fullmatch(phrase):
        count = read_number(ago[1])
        is_count = (
            count and count.is_integer() and count < 1000 and (ago[2] != "月" or "个" in phrase)
        )
        return StatedDate(unit=_UNITS[ago[2]], shift=-int(count or 0)) if is_count else None
    found = _DATE.fullmatch(phrase)
    if found is None:
        return None
    year = int(found["year"].translate(_YEAR_DIGITS)) if found["year"] else None
    month, day = (int(read_number(found[x]) or 0) if found[x] else None for x in ("month", "day"))
    if month not in (None, *range(1, 13)) or day not in (None, *range(1, 32)):
        return None
    shifts = {"year": _YEARS, "month": _STEPS, "week": _STEPS, "day": _DAYS}
    moved = [(unit, own[found[f"{unit}s"]]) for unit, own in shifts.items() if found[f"{unit}s"]]
    date = StatedDate(
        _REPUBLIC + int(found["republic"]) if found["republic"] else year,
        month,
        day,
        _WEEKDAYS.get(found["weekday"]),
        *next(iter(moved), (None, None)),
    )
    lacks_month = day and not month and (date.year or date.unit == "year")
    return None if date == StatedDate() or lacks_month else date
