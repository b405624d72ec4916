"""From pairwise links to chains."""

import re
from collections.abc import Iterable
from typing import Final

from scipy.cluster.hierarchy import DisjointSet

from ..doc.layers import Chain

COREFERENCE: Final = re.compile(
    r"(event|entity)?[-_]?(coref.*|same([-_]?as)?|equiv|alias|identity)", re.I
)
"""The names that annotators give such a link."""


def chains_of(links: Iterable[tuple[str, str]]) -> list[Chain]:
    groups = DisjointSet()
    for first, second in links:
        groups.add(first)
        groups.add(second)
        groups.merge(first, second)
    return [sorted(group) for group in groups.subsets()]
