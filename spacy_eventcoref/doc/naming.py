"""Which mention names an entity best, and when it may stand for another."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Final

from spacy.tokens import Doc, Token

from .heads import head_of
from .layers import Mention
from .lexicon import FIRST_PERSON, THEY, WE

SURE: Final = 0.85
"""The probability of a link from which a name is shown in place of the text's words."""

_SURE_OF_A_GROUP = 0.9
_SINGULAR = frozenset(
    (
        *FIRST_PERSON,
        *("he", "him", "his", "himself"),
        *("she", "her", "hers", "herself", "it", "its", "itself", "there"),
    )
)
_ARTICLES = frozenset(("a", "an", "another", "some", "any", "this", "that", "these", "those"))
PEOPLE: Final = ("person", "PER", "PERSON")
_LONG_MENTION = 6
_HEADLINE_WORDS = 25


def is_pronoun(head: Token) -> bool:
    return head.is_stop and not head.like_num and not (head.is_upper and len(head) > 1)


def find_names(doc: Doc, chain: Sequence[Mention]) -> set[str]:
    """The ids of the mentions that are names. A parsed Doc's tags help."""
    heads = [doc[head_of(doc, mention)] for mention in chain]
    common_nouns = {head.text.rstrip("s") for head in heads if head.is_lower}
    names = set()
    for mention, head in zip(chain, heads, strict=True):
        opener = doc[mention.start].lower_
        # "The Swede" and "the President" describe a person, while "the Senate" is a name.
        describes = opener in _ARTICLES or (opener == "the" and mention.label in PEOPLE)
        is_capitalised = not head.is_lower and any(map(str.isupper, head.text))
        is_proper = head.pos_ in ("", "PROPN") and head.lower_.rstrip("s") not in common_nouns
        if is_capitalised and is_proper and not (describes or is_pronoun(head)):
            names.add(mention.id)
    return names


def main_mention(doc: Doc, chain: Sequence[Mention], names: Collection[str]) -> Mention:
    """It reads no tags, so that a Doc restored from its record gives the same answer."""
    if len(chain) == 1:
        return chain[0]
    # A person's name comes again. A title, or a noun in a headline, seldom does.
    personal = [m for m in chain if m.id in names and m.label in PEOPLE]
    words = {m.id: {w.text for w in doc[m.start : m.end] if w.text[0].isupper()} for m in personal}
    uses = Counter(word for own in words.values() for word in own)

    def rank(mention: Mention) -> tuple[bool, ...]:
        head, is_name = doc[head_of(doc, mention)], mention.id in names
        length = mention.end - mention.start
        is_full = length > 1 and (not is_name or doc[head.i - 1].text[0].isupper())
        return (
            not is_pronoun(head),
            not head.like_num,
            is_name,
            not is_in_capitals(head),
            any(uses[word] > 1 for word in words.get(mention.id, ())),
            is_full,
            length <= _LONG_MENTION,
            doc[mention.end - 1].lower_ not in ("'s", "’s", "'", "’"),
        )

    return max(chain, key=rank)


def may_replace(head: Token, probability: float, *, by_name: bool) -> bool:
    """Whether an entity's main mention is shown for the mention with this head."""
    word = head.lower_ if is_pronoun(head) else ""
    if word in WE:
        # Even a sure link only tells for whom the speaker speaks, not who is meant.
        return False
    if word in THEY:
        return probability >= _SURE_OF_A_GROUP
    return probability >= SURE and (by_name or word in _SINGULAR)


def is_in_capitals(word: Token) -> bool:
    """Whether the word is in an opening line in title case, where any noun looks like a name."""
    if word.i >= _HEADLINE_WORDS:
        return False
    line, has_break, _ = word.doc[:_HEADLINE_WORDS].text.lstrip().partition("\n")
    is_titled = all(not part.islower() for part in line.split() if len(part) > 4)
    return bool(has_break) and word.idx < len(line) and is_titled
