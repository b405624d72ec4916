"""Put gold and predicted spans on common ground: places in the text, and the prediction's heads."""

from bisect import bisect_right
from functools import cache

from spacy.tokens import Doc

from ..doc.heads import head_of, span_head
from ..doc.layers import Mention
from ..doc.state import read_meta
from ..errors import InputError
from ..metrics.kbp import canonical_label
from .matching import Item
from .positions import Extent, Positions, places_of_characters

_canonical = cache(canonical_label)


class Placer:
    """Turns mentions of a reference, and of a Doc with the same text, into comparable items."""

    def __init__(self, reference: Doc, doc: Doc, *, by_head: bool) -> None:
        self._doc = doc
        self._by_head = by_head
        self._gold_positions, self._positions = Positions(reference), Positions(doc)
        meta = read_meta(reference)
        if self._gold_positions.text != self._positions.text:
            raise InputError(
                f"The prediction for {meta.get('id', reference.text[:40])!r} has another text "
                "than its reference. Only white space and tokenisation may differ."
            )
        self._bounds = _annotated_bounds(reference)
        self._known: dict[object, tuple[Extent, int | None]] = {}

    def is_annotated(self, item: Item) -> bool:
        """Whether the item starts in a stretch that the corpus annotates."""
        return self._bounds is None or bisect_right(self._bounds, item.extent[0][0]) % 2 == 1

    def gold(self, mention: Mention) -> Item:
        extent = self._gold_positions.extent(mention.parts or [(mention.start, mention.end)])
        head = None
        if self._by_head:
            start, end = extent[0]
            if mention.head is not None:
                ((start, end),) = self._gold_positions.extent([(mention.head, mention.head + 1)])
            head = span_head(self._doc, *self._positions.tokens(start, end))
        return Item(mention.id, extent, head, _canonical(mention.label))

    def predicted(self, mention: Mention) -> Item:
        where = mention.start, mention.end, mention.parts, mention.head
        if where not in self._known:
            extent = self._positions.extent(mention.parts or [(mention.start, mention.end)])
            self._known[where] = extent, head_of(self._doc, mention) if self._by_head else None
        return Item(mention.id, *self._known[where], _canonical(mention.label))


def _annotated_bounds(reference: Doc) -> list[int] | None:
    """Start, end, start, end and so on, with overlapping stretches merged. None for everything."""
    stretches = read_meta(reference).get("sentences")
    if stretches is None:
        return None
    places = places_of_characters(reference.text)
    bounds: list[int] = []
    for stretch in sorted(stretches):
        start, end = (places[min(offset, len(places) - 1)] for offset in stretch)
        if bounds and start <= bounds[-1]:
            bounds[-1] = max(bounds[-1], end)
        else:
            bounds += [start, end]
    return bounds
