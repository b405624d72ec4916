"""From pairwise links to chains."""

from collections.abc import Iterable

from scipy.cluster.hierarchy import DisjointSet

from ..doc.layers import Chain


def chains_of(links: Iterable[tuple[str, str]]) -> list[Chain]:
    groups = DisjointSet()
    for first, second in links:
        groups.add(first)
        groups.add(second)
        groups.merge(first, second)
    return [sorted(group) for group in groups.subsets()]
