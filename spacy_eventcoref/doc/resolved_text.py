"""A Doc's text with names in place of the pronouns that we are sure of."""

from collections.abc import Iterator
from typing import Final

from spacy.tokens import Doc, Token

from ..chinese import has_chinese, spelled
from .chinese_names import without_titles
from .groups import Groups
from .heads import head_of
from .layers import Mention
from .lexicon import FIRST_PERSON, TITLES
from .line_breaks import TURN
from .naming import PEOPLE, Namer, is_pronoun
from .quotations import quoted_tokens
from .spacing import text_of, words_before, words_from
from .state import read_meta
from .turns import read_turns, turn_of
from .views import Entity, read_entities

_PLAIN: Final = frozenset(("i", "me", "he", "him", "she", "her", "it", "they", "them"))
_POSSESSIVE: Final = frozenset(("my", "mine", "his", "hers", "its", "their", "theirs"))
_CHINESE: Final = frozenset(("我", "他", "她", "它", "其", "他们", "她们", "它们"))
_LONGEST_PARTICLE: Final = 3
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
        self._has_turns = bool(TURN.search(doc.text))

    def replacements(self) -> Iterator[tuple[int, str]]:
        """Tokens, each with its new text."""
        for entity in self._entities:
            for span in entity.mentions:
                word = span[0]
                is_wanted = len(span) == 1 and word.lower_ in _PLAIN | _POSSESSIVE
                is_wanted = (is_wanted and is_pronoun(word)) or spelled(span.text) in _CHINESE
                is_wanted = is_wanted and not self._quoted[word.i]
                if is_wanted and (name := self._name(entity, self._mentions[span.id_])):
                    yield word.i, self._in_place_of(word, name)
                    # A host's tokenizer may part the characters of 他们.
                    yield from ((rest.i, "") for rest in span[1:])
                    yield from _agreeing_verb(word)

    def _name(self, entity: Entity, pronoun: Mention) -> str | None:
        word, main = self._doc[pronoun.start], self._mentions[entity.main.id_]
        is_named = self._namer.is_name(main) and not main.start <= word.i < main.end
        name = _bare_name(self._doc, main) if is_named else ""
        if word.lower_ in FIRST_PERSON:
            if (turn := turn_of(self._turns, word)) and turn.speaker:
                return max(turn.speaker, name, key=len)
            # Outside a transcript, it is most likely in a quotation whose marks were missed.
            if not self._has_turns:
                return None
        return name if name and self._namer.may_name(pronoun, main) else None

    def _in_place_of(self, pronoun: Token, name: str) -> str:
        if has_chinese(pronoun.text):
            return f"{name}的" if pronoun.text == "其" and pronoun.i in self._openers else name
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


def _bare_name(doc: Doc, main: Mention) -> str:
    """As in the middle of a sentence, and without the "former mayor" before a person's."""
    words = [word for word in doc[main.start : main.end] if not word.is_space]
    if has_chinese(words[-1].text):
        return without_titles(text_of(words)) if main.label in PEOPLE else text_of(words)
    if len(words) > 1 and words[-1].lower_ in _GENITIVES:
        words.pop()
    if main.label in PEOPLE and all(word.lower_ != "and" for word in words):
        head = head_of(doc, main)
        titles = [n for n, word in enumerate(words[:-1]) if word.i < head and _describes(word)]
        words = words[max(titles, default=-1) + 1 :]
    name = text_of(words)
    return f"t{name[1:]}" if name.startswith("The ") else name


def _describes(word: Token) -> bool:
    """Not the "van" or "bin" of a name."""
    return word.lower_ in TITLES or (word.is_lower and len(word) > _LONGEST_PARTICLE)


def _agreeing_verb(pronoun: Token) -> Iterator[tuple[int, str]]:
    for verb in words_from(pronoun.doc, pronoun.i + 1, 1):
        forms = _AFTER_A_NAME | (_THIRD_PERSON if pronoun.lower_ == "i" else {})
        if form := forms.get(verb.lower_.replace("’", "'")):
            yield verb.i, form
