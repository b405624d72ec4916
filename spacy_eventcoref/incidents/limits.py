"""How much can be linked at once. It is all held in memory."""

from typing import Final

from ..errors import InputError

MAX_ARTICLES: Final = 50_000
MAX_CHARACTERS: Final = 150_000_000


def check_size(articles: int, characters: int) -> None:
    if articles > MAX_ARTICLES or characters > MAX_CHARACTERS:
        raise InputError(
            f"The input is past the limit of {MAX_ARTICLES:,} documents, or {MAX_CHARACTERS:,} "
            "characters of text in all, that can be linked at once. Split it, by month or by topic."
        )
