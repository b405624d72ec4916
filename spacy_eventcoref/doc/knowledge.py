"""What the caller knows of an entity: its id in a knowledge base, and the speaker that it is."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from spacy.tokens import Doc, Span

from ..arrays import Bools
from ..errors import EventCorefError
from .heads import head_of
from .layers import Mention
from .quotations import quoted_tokens
from .state import read_meta
from .turns import is_first_person, read_turns, turn_of

_UNLINKED = ("", "NIL")


def linked_names(doc: Doc) -> list[Span]:
    return [name for name in doc.ents if name.kb_id_ not in _UNLINKED]


class Knowledge:
    """Each method takes the mentions that are surely one entity, the main one first."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._turns = doc, []
        # The pipeline refuses malformed turns. A saved Doc that has them must still open.
        with suppress(EventCorefError):
            self._turns = read_turns(read_meta(doc))
        self._names = {word.i: name for name in linked_names(doc) for word in name}

    def kb_id(self, mentions: Sequence[Mention]) -> str | None:
        """The main mention's, else the one that the others agree on."""
        if not self._names:
            return None
        main, *others = map(self._id_of, mentions)
        return main or _only(others)

    def speaker(self, mentions: Sequence[Mention]) -> str | None:
        if not self._turns:
            return None
        heads = (self._doc[head_of(self._doc, mention)] for mention in mentions)
        own = (head for head in heads if is_first_person(head) and not self._quoted[head.i])
        turns = (turn_of(self._turns, head) for head in own)
        return _only([turn.speaker for turn in turns if turn])

    @cached_property
    def _quoted(self) -> Bools:
        return quoted_tokens(self._doc)

    def _id_of(self, mention: Mention) -> str | None:
        """The England of "Bank of England" is not the bank, nor is "Ford and Opel" Ford."""
        name = self._names.get(head_of(self._doc, mention))
        if name is None:
            return None
        named, own = range(name.start, name.end), range(mention.start, mention.end)
        left_out = (self._doc[i] for i in named if i not in own)
        added = (self._doc[i].lower_ for i in own if i not in named)
        is_whole = all(word.is_stop or word.is_punct or word.is_space for word in left_out)
        return name.kb_id_ if is_whole and not {"and", "or", "&"}.intersection(added) else None


def _only(values: Sequence[str | None]) -> str | None:
    found = set(filter(None, values))
    return found.pop() if len(found) == 1 else None
