"""What a role's name tells of it, in our ontology and in those of ACE, ERE and PropBank."""

from functools import cache
from typing import Final

_TIMES: Final = ("time", "tmp", "date")
_PLACES: Final = ("place", "loc")
_COMPATIBLE: Final = (
    {"person", "position"},
    {"recipient", "beneficiary"},
    {"buyer", "beneficiary"},
    {"agent", "instrument"},
    {"attacker", "instrument"},
)


@cache
def is_time(role: str) -> bool:
    return role.lower().removeprefix("argm-").startswith(_TIMES)


@cache
def is_place(role: str) -> bool:
    return role.lower().removeprefix("argm-").startswith(_PLACES)


def is_circumstance(role: str) -> bool:
    return is_time(role) or is_place(role)


def is_money(role: str) -> bool:
    return role.lower() in ("money", "price")


def is_toll(role: str) -> bool:
    """Whether its count may rise from one report of an event to the next."""
    return role.lower() == "victim"


@cache
def are_opposed(first: str, second: str) -> bool:
    """Whether one entity seldom fills both in one event."""
    if first == second or is_circumstance(first) or is_circumstance(second):
        return False
    return {first.lower(), second.lower()} not in _COMPATIBLE
