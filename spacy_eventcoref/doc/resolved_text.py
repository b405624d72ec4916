"""A Doc's text with names in place of the pronouns that we are sure of."""

from collections.abc import Iterator
from typing import Final

from spacy.tokens import Doc, Span, Token

from .groups import Groups
from .heads import head_of
from .layers import Mention
from .lexicon import FIRST_PERSON
from .naming import Namer, is_pronoun
from .quotations import quoted_tokens
from .spacing import text_of, words_before, words_from
from .state import read_meta
from .turns import read_turns, turn_of
from .views import Entity, read_entities

_PLAIN: Final = frozenset(("i", "me", "he", "him", "she", "her", "it", "they", "them"))
_POSSESSIVE: Final = frozenset(("my", "mine", "his", "hers", "its", "their", "theirs"))
_LONGEST_DESCRIPTION: Final = 6
_INDEFINITE: Final = ("a", "an", "another", "some")
_GENITIVES: Final = ("'s", "’s", "'", "’")
_AFTER_A_NAME: Final = {"'re": " are", "'ve": " have", "'ll": " will"}
_THIRD_PERSON: Final = {"'m": " is", "am": "is", "'ve": " has", "have": "has", "do": "does"}


def resolved_text(doc: Doc) -> str:
    replacements = dict(_Resolver(doc).replacements())
    return "".join(replacements.get(token.i, token.text) + token.whitespace_ for token in doc)


class _Resolver:
    def __init__(self, doc: Doc) -> None:
        groups = Groups(doc)
        self._doc, self._entities, self._namer = doc, read_entities(groups), Namer(groups)
        self._mentions = {mention.id: mention for mention in groups.mentions("entity_mentions")}
        self._openers = {m.start for m in self._mentions.values() if m.end > m.start + 1}
        self._turns, self._quoted = read_turns(read_meta(doc)), quoted_tokens(doc)
        self._common = {word.text for word in doc if word.is_lower}

    def replacements(self) -> Iterator[tuple[int, str]]:
        """Tokens, each with its new text."""
        for entity in self._entities:
            for span in entity.mentions:
                word = span[0]
                is_wanted = len(span) == 1 and word.lower_ in _PLAIN | _POSSESSIVE
                is_wanted = is_wanted and is_pronoun(word) and not self._quoted[word.i]
                if is_wanted and (name := self._name(entity, self._mentions[span.id_])):
                    yield word.i, self._in_place_of(word, name)
                    yield from _agreeing_verb(word)

    def _name(self, entity: Entity, pronoun: Mention) -> str | None:
        word, main = self._doc[pronoun.start], self._mentions[entity.main.id_]
        is_named = self._namer.is_name(main)
        if word.lower_ in FIRST_PERSON and (turn := turn_of(self._turns, word)) and turn.speaker:
            # The speaker's own line says who it is, unless the text has the name in full.
            written = _written_name(entity.main) if is_named else ""
            return written if len(written) > len(turn.speaker) else turn.speaker
        head = self._doc[head_of(self._doc, main)]
        if is_pronoun(head) or head.like_num or main.start <= pronoun.start < main.end:
            return None
        if not self._namer.may_name(pronoun, main):
            return None
        return _written_name(entity.main) if is_named else self._description(entity.main, head)

    def _description(self, mention: Span, head: Token) -> str | None:
        """As for something known already: "A man" is "the man", and "Rebels" are "the rebels"."""
        first, *others = words = _words(mention)
        has_pronoun = any(word.lower_ in _PLAIN | _POSSESSIVE for word in words)
        if has_pronoun or len(words) > _LONGEST_DESCRIPTION:
            return None
        rest = text_of(words)[len(first) :]
        if first.lower_ in _INDEFINITE and others:
            return f"the{rest}"
        is_common = first.is_stop or first.like_num or first == head or first.lower_ in self._common
        text = (first.lower_ if is_common and first.is_title else first.text) + rest
        is_owned = any(word.lower_ in _GENITIVES for word in others)
        return text if is_owned or (first.is_stop and not first.like_num) else f"the {text}"

    def _in_place_of(self, pronoun: Token, name: str) -> str:
        if self._is_possessive(pronoun):
            name += "'" if name.endswith("s") and pronoun.lower_.startswith("their") else "'s"
        if pronoun.text == "I":
            before = text_of(words_before(self._doc, pronoun.i, 1))
            is_capital = bool(pronoun.is_sent_start) or before in ("", ".", "!", "?", ":")
        else:
            is_capital = pronoun.text[0].isupper()
        # "eBay" keeps its spelling.
        return name[0].upper() + name[1:] if is_capital and name.split()[0].islower() else name

    def _is_possessive(self, pronoun: Token) -> bool:
        if pronoun.lower_ != "her":
            return pronoun.lower_ in _POSSESSIVE
        if pronoun.tag_ in ("PRP", "PRP$"):
            return pronoun.tag_ == "PRP$"
        following = text_of(words_from(self._doc, pronoun.i + 1, 1))
        return pronoun.i in self._openers and following not in ("and", "or")


def _words(mention: Span) -> list[Token]:
    words = [word for word in mention if not word.is_space]
    return words[:-1] if len(words) > 1 and words[-1].lower_ in _GENITIVES else words


def _written_name(mention: Span) -> str:
    """As in the middle of a sentence."""
    name = text_of(_words(mention))
    return f"t{name[1:]}" if name.startswith("The ") else name


def _agreeing_verb(pronoun: Token) -> Iterator[tuple[int, str]]:
    for verb in words_from(pronoun.doc, pronoun.i + 1, 1):
        forms = _AFTER_A_NAME | (_THIRD_PERSON if pronoun.lower_ == "i" else {})
        if form := forms.get(verb.lower_.replace("’", "'")):
            yield verb.i, form
