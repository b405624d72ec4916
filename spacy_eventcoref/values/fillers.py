"""The value of an argument: what is sure enough to stand in a table."""

import re
from typing import Final, TypedDict

from .numerals import has_number, in_digits
from .quantities import Quantity, read_quantity


class Value(TypedDict, total=False):
    """A date, a count, or an amount with its currency."""

    date: str
    count: int
    amount: float
    currency: str
    qualifier: str
    """About; of a number, at least or at most; of a date, since, until, before, after or by."""


_OPENERS = (
    r"the|all|both|an?|another|other|these|those|its|his|her|their|only|just|total|of|further|"
    r"additional|extra|at|least|most|up|upwards|to|as|many|much|no(?= \w+ than)|fewer|less|more|"
    r"than|under|over|about|around|some|roughly|nearly|almost|approximately|estimated|well"
)
_COUNTED: Final = re.compile(rf"(({_OPENERS}) )*(?P<number>\d[\d,. ]*|dozen)(?<! )(?P<rest> .*|$)")
_PLURAL: Final = re.compile(
    r"\b(\w+[^\Ws]s|\w*men|people|children|police|staff|crew|personnel|cattle|sheep|aircraft|"
    r"dead|injured|wounded|more|other|of them|dozen|[a-z]+ese)\b"
)
_UNITS: Final = re.compile(
    r" (dozen )?(square |cubic |metric )?(k?m|mm|cm|kg|lb|ft|mph|[a-z]*(met(er|re)|gram|lit(er|re)|"
    r"watt|byte)|mile|yard|foot|feet|inche?|acre|hectare|ton|tonne|kilo|ounce|gallon|barrel|degree|"
    r"point|cent|pence|second|minute|hour|day|week|decade|time|calib(er|re)|gauge|block|magnitude|"
    r"franc|peso|r[ou]+ble|kron(a|or|er)|lira|dinar|dirham|riyal|shilling|rand|won|bitcoin)s?\b"
)
_YEAR: Final = re.compile(r"(19|20)\d\d")
_MODEL: Final = re.compile(r"(the|an?|its) \d+")
"""As in "the 787"."""
_SEVERAL: Final = re.compile(r"\b(and|or|plus)\b|\d ?(to|[-–]) ?\D?\d")
_ASIDE: Final = re.compile(r" ?\(|, | (who|which|that|in|from|at(?! least| most)|with|on|for) ")
_WEIGHED: Final = re.compile(r"pounds? of\b|-pound\b")
_FOREIGN: Final = re.compile(
    r"\b(?!(us|a|au|c|ca)\$)[a-z]+\$|\b(?!american|us\b)[a-z]+(an|ese|land|kong|pore) "
    r"(dollar|pound|rupee)"
)


def quantity_value(phrase: str, *, is_money: bool) -> Value | None:
    """A count must open its phrase: the numbers of "Flight 370" and "Lee, 25" count nothing."""
    phrase = " ".join(phrase.lower().split())
    phrase = _ASIDE.split(phrase, maxsplit=1)[0]
    return _value(phrase, is_money) if has_number(phrase) else None


def _value(phrase: str, is_money: bool) -> Value | None:
    digits = in_digits(phrase)
    if _SEVERAL.search(digits) or _WEIGHED.search(phrase) or _FOREIGN.search(phrase):
        return None
    counted = _COUNTED.fullmatch(digits)
    if counted and _YEAR.fullmatch(counted["number"]) and counted["rest"].startswith(" people"):
        phrase = digits.replace(counted["number"], f"{int(counted['number']):,}")
    quantity = read_quantity(phrase)
    if quantity is None:
        return None
    number = quantity.number
    if quantity.currency:
        return value_of_quantity(quantity)
    if is_money or counted is None or not number.is_integer() or _UNITS.match(counted["rest"]):
        return None
    if counted["rest"]:
        is_count = number == 1 or bool(_PLURAL.search(counted["rest"]))
    else:
        is_count = not _MODEL.fullmatch(phrase)
    return value_of_quantity(quantity) if is_count else None


def value_of_quantity(quantity: Quantity) -> Value:
    number = int(quantity.number) if quantity.number.is_integer() else quantity.number
    if quantity.currency:
        return qualified({"amount": number, "currency": quantity.currency}, quantity.bound)
    return qualified({"count": int(number)}, quantity.bound)


def qualified(value: Value, qualifier: str | None) -> Value:
    return {**value, "qualifier": qualifier} if qualifier else value


def in_words(value: Value) -> str:
    """For a table's cell: "2019-01-04", "at least 9", "9300000000 USD"."""
    parts = (value.get(key) for key in ("qualifier", "date", "count", "amount", "currency"))
    return " ".join(str(part) for part in parts if part is not None)
