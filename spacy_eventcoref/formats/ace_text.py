"""The text of an ACE .sgm file, whose offsets count everything except the tags."""

import re
from itertools import accumulate
from typing import Any

from ..doc.drafts import Range
from ..doc.state import Meta
from .layout import keeps_space
from .markup import TAG, Region, find_date, regions, trimmed

_SPACE = re.compile(r"\s+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def without_tags(sgm: str) -> str:
    return TAG.sub("", sgm)


class AceText:
    """`counted` is what offsets index; `text` is the same, less the line wrapping of Chinese."""

    def __init__(self, sgm: str, lang: str) -> None:
        self._sgm = sgm
        self.counted = without_tags(sgm)
        self._counted_before = _kept_before(len(sgm), [tag.span() for tag in TAG.finditer(sgm)])
        wrapping = self._wrapping() if lang == "zh" else []
        self._text_before = before = _kept_before(len(self.counted), wrapping)
        self.text = "".join(c for i, c in enumerate(self.counted) if before[i] < before[i + 1])

    def _wrapping(self) -> list[Range]:
        """White space that Chinese does not write, unless it holds a blank line or a tag."""
        text = self.counted
        at_tags = {self._counted_before[tag.start()] for tag in TAG.finditer(self._sgm)}
        return [
            (start, end)
            for start, end in (run.span() for run in _SPACE.finditer(text))
            if not keeps_space(text[start - 1 : start], text[end : end + 1])
            and not _BLANK_LINE.search(text, start, end)
            and at_tags.isdisjoint(range(start, end + 1))
        ]

    def extent(self, start: int, end: int) -> Range:
        """From ACE's offsets to those of `text`."""
        last = len(self.counted)
        return self._text_before[min(start, last)], self._text_before[min(end, last)]

    def body_start(self) -> int:
        return next((self._place(region)[0] for region in regions(self._sgm, "text")), 0)

    def describe(self) -> Meta:
        meta: Meta = {}
        for start, end in map(self._place, regions(self._sgm, "headline")[:1]):
            if start < end:
                meta["headline"] = [start, end]
        if date := find_date(_content(self._sgm, "datetime")):
            meta["date"] = date
        if posts := self._sections("post", {"author": "poster", "date": "postdate"}):
            meta["posts"] = posts
        turns = self._sections("turn", {"speaker": "speaker"})
        if speakers := [turn for turn in turns if "speaker" in turn]:
            meta["speakers"] = speakers
        return meta

    def _place(self, region: Region) -> Range:
        before = self._counted_before
        return trimmed(self.text, *self.extent(before[region.start], before[region.end]))

    def _sections(self, name: str, fact_tags: dict[str, str]) -> list[dict[str, Any]]:
        sections = []
        for region in regions(self._sgm, name):
            start, end = self._place(region)
            inside = self._sgm[region.start : region.end]
            facts = {key: _content(inside, tag) for key, tag in fact_tags.items()}
            sections.append({"start": start, "end": end, **{k: v for k, v in facts.items() if v}})
        return sections


def _content(sgm: str, name: str) -> str:
    return next((sgm[region.start : region.end].strip() for region in regions(sgm, name)), "")


def _kept_before(length: int, removed: list[Range]) -> list[int]:
    """For each offset, how many characters before it remain."""
    kept = [1] * length
    for start, end in removed:
        kept[start:end] = [0] * (end - start)
    return list(accumulate(kept, initial=0))
