"""Check offsets against the text that an annotation file quotes for them."""

import html
import unicodedata
from collections.abc import Callable, Iterable

from ..doc.drafts import Draft, Range
from ..doc.offsets import cuts_a_word, is_whole_words, recounted

MISMATCH = "offsets do not match the quoted text"
MOVED = "offsets moved to the quoted text"

_MAX_SHIFT = 20


def same_words(written: str, quoted: str) -> bool:
    """Equal but for white space, the form of accents and XML escapes."""
    return written == quoted or _bare(written) == _bare(quoted)


def _bare(text: str) -> str:
    unescaped = html.unescape(html.unescape(text))
    return "".join(unicodedata.normalize("NFC", unescaped).split())


def best_version(
    texts: Iterable[str], quotes: list[tuple[Range, str]], counted: Callable[[str], str] = str
) -> str:
    """The text that most offsets fit. Copying may have changed its line ends or accents.

    `counted` gives the part of a text that offsets count.
    """

    def fit(version: str) -> int:
        text = counted(version)
        return sum(same_words(text[start:end], quoted) for (start, end), quoted in quotes)

    versions = []
    for text in texts:
        unix = text.replace("\r\n", "\n")
        versions += [text, unix, unicodedata.normalize("NFC", unix), unix.replace("\n", "\r\n")]
    return max(dict.fromkeys(versions), key=fit)


def locate_parts(
    draft: Draft, text: str, parts: list[Range], quoted: str, what: str
) -> list[Range]:
    """`locate` for a span that may be discontinuous. No parts come back if it is not found."""
    if found_parts := _in_other_units(draft, text, parts, quoted, what):
        return found_parts
    if _fits(text, parts, quoted):
        return parts
    if len(parts) == 1:
        found = locate(draft, text, parts[0], quoted, what)
        return [found] if found else []
    draft.note("not aligned", MISMATCH, f"{what} quotes {quoted[:60]!r}, which is not at {parts}")
    return []


def locate(draft: Draft, text: str, extent: Range, quoted: str | None, what: str) -> Range | None:
    """Where `quoted` stands in `text`: at `extent` or a few characters off. None gets a note."""
    start, end = extent
    if quoted is None:
        return extent
    if parts := _in_other_units(draft, text, [extent], quoted, what):
        return parts[0]
    first_line, *others = text[start:end].splitlines() or [""]
    # A quote in a format of lines may stop at the span's first line break.
    is_broken_off = others and same_words(first_line, quoted) and is_whole_words(text, extent)
    if start >= 0 and (is_broken_off or same_words(text[start:end], quoted)):
        return extent
    if end > len(text) > start and quoted.startswith(text[start:]):
        draft.note("repaired", "span cut at the end of the text", what)
        return start, len(text)
    # A short quote could match a neighbouring word by chance.
    reach = min(_MAX_SHIFT, 2 * len(quoted))
    shifts = sorted(range(-min(reach, start), reach + 1), key=abs)
    for length in dict.fromkeys((len(quoted), end - start)):
        for shifted in (start + shift for shift in shifts):
            moved = shifted, shifted + length
            if same_words(text[slice(*moved)], quoted) and _is_safe(text, extent, moved):
                draft.note("repaired", MOVED, what)
                return moved
    found = f"{what} quotes {quoted[:60]!r}, but [{start}, {end}] is {text[start:end][:60]!r}"
    draft.note("not aligned", MISMATCH, found)
    return None


def _fits(text: str, parts: list[Range], quoted: str) -> bool:
    written = " ".join(text[start:end] for start, end in parts)
    # Converted KBP files quote the words of a span in any order.
    return same_words(written, quoted) or sorted(written.split()) == sorted(quoted.split())


def _in_other_units(
    draft: Draft, text: str, parts: list[Range], quoted: str, what: str
) -> list[Range]:
    """The parts, if they are the quoted words only when the offsets are not taken as characters."""
    if _fits(text, parts, quoted) and not any(cuts_a_word(text, part) for part in parts):
        return []
    readings = [dict(recounted(text, part)) for part in parts]
    for unit in readings[-1]:
        moved = [reading.get(unit, part) for reading, part in zip(readings, parts, strict=True)]
        if _fits(text, moved, quoted) and all(is_whole_words(text, part) for part in moved):
            draft.note("repaired", f"offsets counted in {unit}", what)
            return moved
    return []


def _is_safe(text: str, extent: Range, moved: Range) -> bool:
    """A repair neither lands inside a word, nor takes words off a span that is whole."""
    is_within = extent[0] <= moved[0] and moved[1] <= extent[1]
    lost = text[extent[0] : moved[0]] + text[moved[1] : extent[1]]
    is_cut_short = is_within and is_whole_words(text, extent) and any(map(str.isalnum, lost))
    return not (cuts_a_word(text, moved) or is_cut_short)
