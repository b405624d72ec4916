"""The markup of LDC source files, which need not be well-formed and counts in their offsets."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..doc.drafts import Draft, Range

TAG = re.compile(r"<[/?!]?[A-Za-z][^<>]*>")

_NAME = re.compile(r"<(/?)(\w*)")
_AUTHOR = re.compile(r'author="([^"]*)"')
_TIME = re.compile(r'datetime="([^"]*)"')
_DATE = re.compile(r"((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)")
_BLOCKS = {"doc", "headline", "dateline", "text", "p", "post", "quote"}
_LDC_START = re.compile(r"\s*<(\?xml|doc|post)\b", re.IGNORECASE)


class Region(NamedTuple):
    """The content of an element."""

    opening_tag: str
    start: int
    end: int


def regions(text: str, name: str) -> list[Region]:
    """In text order. An element that is never closed runs to the end."""
    found: list[Region] = []
    opened: list[re.Match[str]] = []
    for tag, is_closing in _tags(text, name):
        if not is_closing:
            opened.append(tag)
        elif opened:
            start = opened.pop()
            found.append(Region(start[0], start.end(), tag.start()))
    found += [Region(tag[0], tag.end(), len(text)) for tag in opened]
    return sorted(found, key=lambda region: region.start)


def _tags(text: str, name: str) -> Iterator[tuple[re.Match[str], bool]]:
    for tag in TAG.finditer(text):
        found = _NAME.match(tag[0])
        if found and found[2].lower() == name and not tag[0].endswith("/>"):
            yield tag, bool(found[1])


def trimmed(text: str, start: int, end: int) -> Range:
    piece = text[start:end]
    first = end - len(piece.lstrip())
    return first, first + len(piece.strip())


def find_date(text: str) -> str | None:
    found = _DATE.search(text)
    return "-".join(found.groups()) if found else None


def is_marked_up(text: str) -> bool:
    return bool(_LDC_START.match(text))


def blank_markup(draft: Draft) -> None:
    """Put white space in place of the tags, so that offsets hold, and describe the structure."""
    raw = draft.text
    draft.text = TAG.sub(_blank, raw)
    posts = [_post(draft.text, region) for region in regions(raw, "post")]
    draft.meta["genre"] = "forum" if posts else "news"
    if posts:
        draft.meta["posts"] = posts
    if date := find_date(posts[0].get("date", "") if posts else draft.meta["id"]):
        draft.meta["date"] = date
    for headline in regions(raw, "headline")[:1]:
        draft.meta["headline"] = list(trimmed(draft.text, headline.start, headline.end))


def _blank(tag: re.Match[str]) -> str:
    blank = [" "] * len(tag[0])
    name = _NAME.match(tag[0])
    if name and name[2].lower() in _BLOCKS:
        blank[-2:] = "\n\n"
    # Authors' names are annotated as entity mentions.
    if author := _AUTHOR.search(tag[0]):
        blank[author.start(1) : author.end(1)] = author[1]
    return "".join(blank)


def _post(text: str, region: Region) -> dict[str, Any]:
    start, end = trimmed(text, region.start - len(region.opening_tag), region.end)
    facts = {"author": _AUTHOR.search(region.opening_tag), "date": _TIME.search(region.opening_tag)}
    return {"start": start, "end": end, **{key: found[1] for key, found in facts.items() if found}}
