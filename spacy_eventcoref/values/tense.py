"""Whether an event lies before or after the day of writing. A record has no tags, so words tell."""

import re
from typing import Final, Literal, TypeAlias

Tense: TypeAlias = Literal["past", "future"]

_WILL = r"will|shall|won['’]t|\w+['’]ll"
_AHEAD = r"set|due|scheduled|expected|going|slated|planned|poised|likely|supposed"
_GOVERNED: Final = re.compile(rf"\b({_WILL})( (not|be|have|been|also|then|\w+ly))* $")
_FUTURE: Final = re.compile(
    rf"""\b({_WILL} | (would|should|might|must)(?!\ have) | (may|could)\ be | upcoming
      | (is|are|be|been|\w+['’](s|re))\ (\w+\ )?({_AHEAD})
      | (is|are|plans?|planning|intends?|hopes?|aims?|wants?|expects?)\ to
      | (?<!was\ )(?<!were\ )({_AHEAD})\ (to|for|back) )\b""",
    re.VERBOSE,
)
_WAS_AHEAD: Final = re.compile(rf"\b(was|were|had been) (\w+ )?({_AHEAD}|to)\b")
_PAST: Final = re.compile(r"\b(allegedly|accused|suspected|charged|denied|failed|tried)\b")
_PAST_AUXILIARY: Final = re.compile(r"\b(did|was|were|had|has|have)(n['’]t)?( (?!to )\w+){0,2} $")


def tense_of(before: str, trigger: str, after: str, *, is_actual: bool | None) -> Tense | None:
    """`before` runs from the sentence's start, and `after` up to the time's words."""
    before, after = (" ".join(words.lower().split()) + " " for words in (before, after))
    if _GOVERNED.search(before):
        return "future"
    if is_actual:
        return "future" if _FUTURE.search(after) else "past"
    if _PAST_AUXILIARY.search(before) and not _FUTURE.search(f"{trigger.lower()} {after}"):
        return "past"
    # "Was due in court on Monday" is written both before and after that day.
    cues: dict[re.Pattern[str], Tense | None] = {_WAS_AHEAD: None, _FUTURE: "future", _PAST: "past"}
    words = f"{before}{trigger.lower()} {after}"
    found = [(cue.end(), tense) for kind, tense in cues.items() for cue in kind.finditer(words)]
    if found and (is_actual is not None or not trigger.endswith("ed")):
        return max(found, key=lambda cue: cue[0])[1]
    return "past" if is_actual is None or trigger.endswith("ed") else None
