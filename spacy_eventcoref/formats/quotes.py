"""Check offsets against the text that an annotation file quotes for them."""

import html
import unicodedata

from ..annotations.drafts import Draft, Range

_MAX_SHIFT = 20


def same_words(written: str, quoted: str) -> bool:
    """Equal but for white space, the form of accents and XML escapes."""
    return written == quoted or _bare(written) == _bare(quoted)


def _bare(text: str) -> str:
    unescaped = html.unescape(html.unescape(text))
    return "".join(unicodedata.normalize("NFC", unescaped).split())


def locate(draft: Draft, text: str, extent: Range, quoted: str | None, what: str) -> Range | None:
    """Where `quoted` stands in `text`: at `extent` or a few characters off. None gets a note."""
    start, end = extent
    if quoted is None or (start >= 0 and same_words(text[start:end], quoted)):
        return extent
    if end > len(text) > start and quoted.startswith(text[start:]):
        draft.note("repaired", "span cut at the end of the text", what)
        return start, len(text)
    # A short quote could match a neighbouring word by chance.
    reach = min(_MAX_SHIFT, 2 * len(quoted))
    shifts = sorted(range(-min(reach, start), reach + 1), key=abs)
    for length in dict.fromkeys((len(quoted), end - start)):
        for shifted in (start + shift for shift in shifts):
            if same_words(text[shifted : shifted + length], quoted):
                draft.note("repaired", "offsets moved to the quoted text", what)
                return shifted, shifted + length
    found = f"{what} quotes {quoted[:60]!r}, but [{start}, {end}] is {text[start:end][:60]!r}"
    draft.note("not aligned", "offsets do not match the quoted text", found)
    return None
