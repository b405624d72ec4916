"""Pair predicted spans with gold ones, one to one."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .positions import Extent


class Item(NamedTuple):
    """A mention or an argument, gold or predicted, placed in the text."""

    id: str
    extent: Extent
    head: int | None
    """A token of the predicted Doc; None when only exact spans match."""
    label: str
    scope: Hashable = None
    """Items match only within a scope: for an argument, its gold trigger."""


class GoldItems:
    """Gold items, indexed for many matchings."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self._at: dict[tuple[Hashable, Extent | int], list[int]] = {}
        for index, item in enumerate(items):
            self._at.setdefault((item.scope, item.extent), []).append(index)
            if item.head is not None:
                self._at.setdefault((item.scope, item.head), []).append(index)

    def near(self, item: Item) -> list[int]:
        """The gold items with this one's span or head, whatever their labels."""
        by_extent = self._at.get((item.scope, item.extent), [])
        if item.head is None:
            return by_extent
        by_head = self._at.get((item.scope, item.head), [])
        return by_extent + [index for index in by_head if index not in by_extent]

    def match(self, predicted: Sequence[Item], *, typed: bool) -> dict[int, int]:
        """Predicted index to gold index. The closest spans pair first, then equal labels."""
        candidates = []
        for index, item in enumerate(predicted):
            for gold_index in self.near(item):
                gold = self.items[gold_index]
                # A gold mention whose type is unknown accepts any.
                if not typed or gold.label in (item.label, ""):
                    differences = gold.label != item.label, gold.id != item.id
                    candidates.append((_distance(gold, item), differences, index, gold_index))
        twins: dict[int, int] = {}
        taken = set()
        for _, _, index, gold_index in sorted(candidates):
            if index not in twins and gold_index not in taken:
                twins[index] = gold_index
                taken.add(gold_index)
        return twins


def _distance(first: Item, second: Item) -> int:
    if first.extent == second.extent:
        return 0
    starts = abs(first.extent[0][0] - second.extent[0][0])
    return 1 + starts + abs(first.extent[-1][1] - second.extent[-1][1])
