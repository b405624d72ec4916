"""Which mention names an entity best, and when it may stand for another."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Final

from spacy.tokens import Doc, Token

from ..chinese import has_chinese, spelled
from .chinese_names import is_chinese_name
from .cleaning import clean
from .groups import Groups
from .heads import head_of
from .layers import MENTIONS_OF, ChainLayer, Mention, Standing
from .lexicon import CHINESE_PRONOUNS, FIRST_PERSON, THEY, WE
from .spacing import text_of, words_before, words_from

SURE: Final = 0.85
"""The probability of a link from which a name is shown in place of the text's words."""

_SURE_OF_A_GROUP = 0.9
_SINGULAR = frozenset(
    (
        *FIRST_PERSON,
        *("he", "him", "his", "himself"),
        *("she", "her", "hers", "herself", "it", "its", "itself", "there"),
        *("他", "她", "它", "其", "自己", "本人", "这里", "那里"),
    )
)
_ARTICLES = frozenset(("a", "an", "another", "some", "any", "this", "that", "these", "those"))
PEOPLE: Final = ("person", "PER", "PERSON")
_LONG_MENTION = 6
_HEADLINE_WORDS = 25


def is_pronoun(head: Token) -> bool:
    if has_chinese(head.text):
        return spelled(head.text) in CHINESE_PRONOUNS
    return head.is_stop and not head.like_num and not (head.is_upper and len(head) > 1)


def find_names(doc: Doc, chain: Sequence[Mention]) -> set[str]:
    """The ids of the mentions that are names. A parsed Doc's tags help."""
    heads = [doc[head_of(doc, mention)] for mention in chain]
    common_nouns = {head.text.rstrip("s") for head in heads if head.is_lower}
    names = set()
    for mention, head in zip(chain, heads, strict=True):
        if has_chinese(head.text):
            if is_chinese_name(doc[mention.start : mention.end], mention.label in PEOPLE):
                names.add(mention.id)
            continue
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
        length = sum(not word.is_space for word in doc[mention.start : mention.end])
        before = text_of(words_before(doc, head.i, 1))
        is_full = length > 1 and (not is_name or before[:1].isupper())
        if is_name and has_chinese(head.text):
            # 俄 is short for 俄罗斯.
            is_full = length > 1 or len(head) > 1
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
    word = spelled(head.text) if is_pronoun(head) else ""
    if word in WE:
        # Even a sure link only tells for whom the speaker speaks, not who is meant.
        return False
    if word in THEY:
        return probability >= _SURE_OF_A_GROUP
    return probability >= SURE and (by_name or word in _SINGULAR)


def is_in_capitals(word: Token) -> bool:
    """Whether the word is in an opening line in title case, where any noun looks like a name."""
    if word.i >= 2 * _HEADLINE_WORDS:
        return False
    opening = words_from(word.doc, 0, _HEADLINE_WORDS)
    return bool(opening) and word.idx < _title_end(word.doc[: opening[-1].i + 1].text)


@lru_cache(maxsize=16)
def _title_end(opening: str) -> int:
    """Where the first line ends if it is in title case, else 0."""
    cleaned = clean(opening)
    line, has_break, _ = cleaned.text.partition("\n")
    is_titled = all(not part.islower() for part in line.split() if len(part) > 4)
    return int(cleaned.ends[len(line) - 1]) if has_break and is_titled else 0


def known_names(doc: Doc, chain: list[Mention], standings: dict[str, Standing]) -> set[str]:
    """As the linker found them. The chains of a corpus, or of a caller, have no such record."""
    if all(mention.id in standings for mention in chain):
        return {mention.id for mention in chain if standings[mention.id].is_name}
    return find_names(doc, chain)


class Namer:
    """Says when an entity's main mention may be shown for another."""

    def __init__(self, groups: Groups) -> None:
        self._doc = groups.doc
        self._standings = {layer: groups.standings(layer) for layer in MENTIONS_OF}
        self._links = {layer: groups.link_probabilities(layer) for layer in MENTIONS_OF}

    def chain_score(self, layer: ChainLayer, mention_id: str) -> float | None:
        """A Doc that was saved in format 1 has only the score of each mention's own link."""
        standing = self._standings[layer].get(mention_id)
        return standing.chain_score if standing else self._links[layer].get(mention_id)

    def is_name(self, main: Mention, *others: Mention) -> bool:
        return main.id in known_names(self._doc, [*others, main], self._standings["entity_coref"])

    def may_name(self, mention: Mention, main: Mention) -> bool:
        linked = self.chain_score("entity_coref", mention.id)
        head = self._doc[head_of(self._doc, mention)]
        return may_replace(
            head, 1 if linked is None else linked, by_name=self.is_name(main, mention)
        )
