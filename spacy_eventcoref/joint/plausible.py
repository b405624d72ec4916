"""Which atoms enter the network. All others are false, so optimality is over these."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..arrays import Bools, Floats, Ints
from ..doc.layers import ChainLayer
from ..mln.indexing import components, positions
from .aligned import JointInputs

_MOST_LABELS = 3


@dataclass(frozen=True, slots=True)
class Floors:
    """How unlikely an atom may be. With both at 0, everything that was scored is a candidate."""

    link: float
    """A share of the threshold, for pairs of mentions and for arguments."""
    label: float
    """A share of the likeliest subtype's or role's probability."""


@dataclass(frozen=True, slots=True)
class Pairs:
    first: Ints
    second: Ints
    probabilities: Floats
    rows: Ints
    """In the score table; -1 for a pair that was never scored."""
    silent: Bools
    """Whether the atom only lets a pin be stated. No weighted formula sees it."""
    opened: Bools
    """Whether only a pin lets the two be in one chain."""


class Candidates:
    """The plausible atoms, and those that a pin or a user's rule asks for."""

    def __init__(self, inputs: JointInputs, floors: Floors) -> None:
        self.inputs = inputs
        self._floors = floors
        self.subtypes = _plausible(inputs.triggers.probabilities, floors.label)
        """Shaped like the probabilities, as is `roles`."""
        if "event_coref" in inputs.links and len(inputs.triggers):
            self._offer_partners_subtypes()
        arguments = inputs.arguments
        likely = 1 - arguments.probabilities[:, 0] >= floors.link * arguments.threshold
        self.roles = np.zeros(arguments.probabilities.shape, dtype=bool)
        self.roles[likely] = _plausible(arguments.probabilities[likely], floors.label)
        self._asked: dict[ChainLayer, dict[int, float]] = {layer: {} for layer in inputs.links}
        self.pinned_subtypes = np.zeros_like(self.subtypes)
        """Those of `subtypes` that only a pin asks for."""
        self.pinned_pairs = {layer: np.zeros((0, 3), dtype=np.int64) for layer in inputs.links}
        """A row for each pin, in their order: the first, the second, and 1 if they corefer."""

    def _offer_partners_subtypes(self) -> None:
        """A likely link may pull a trigger to its partner's subtype however unlikely that was."""
        table, triggers = self.inputs.links["event_coref"], self.inputs.triggers
        shares = triggers.label_shares()
        likely = table.probabilities > table.threshold
        ends = table.first[likely], table.second[likely]
        rows, partners = np.concatenate(ends), np.concatenate(ends[::-1])
        offers = shares.argmax(axis=1)[partners]
        taken = np.isin(partners, triggers.accepted()) & (shares[rows, offers] > 0)
        self.subtypes[rows[taken], 1 + offers[taken]] = True

    def ask_for_pairs(
        self, layer: ChainLayer, first: Ints, second: Ints, *, neutral: bool = False
    ) -> bool:
        """Add pairs; say if any is new. One never scored is improbable or, if `neutral`, free."""
        asked = self._asked[layer]
        before = len(asked)
        probability = self.inputs.links[layer].threshold if neutral else 0.0
        keys = (np.maximum(first, second) << 32) + np.minimum(first, second)
        for key in keys[first != second].tolist():
            asked.setdefault(key, probability)
        return len(asked) > before

    def pairs(self, layer: ChainLayer) -> Pairs:
        """Every scored pair among mentions that plausible links connect, by second, then first.

        The unlikely pairs among them stay, since they are what speaks against a chain.
        """
        table, asked = self.inputs.links[layer], self._asked[layer]
        first, second, probabilities = table.first, table.second, table.probabilities
        pins = self.pinned_pairs[layer]
        pin_keys = (pins[:, 1] << 32) + pins[:, 0]
        wanted, pinned = np.zeros((2, len(first)), dtype=bool)
        rows: Ints = np.arange(len(first))
        if asked or len(pins):
            scored = (second << 32) + first
            asked_keys = np.array(list(asked), dtype=np.int64)
            keys = np.union1d(scored, np.append(asked_keys, pin_keys))
            rows = positions(scored, keys)
            probabilities = np.append(probabilities, 0)[rows]
            probabilities[rows < 0] = [asked.get(key, 0) for key in keys[rows < 0].tolist()]
            first, second = keys & 0xFFFFFFFF, keys >> 32
            wanted, pinned = np.isin(keys, asked_keys), np.isin(keys, pin_keys)
        weighed = rows >= 0
        if layer == "event_coref":
            subtypes = np.packbits(self.subtypes[:, 1:], axis=1)
            weighed &= (subtypes[first] & subtypes[second]).any(axis=1)
        weighed |= wanted
        wanted |= weighed & (probabilities >= self._floors.link * table.threshold)
        blocks = reach = components(len(table.ids), first[wanted], second[wanted])
        if len(bridges := _bridges(blocks, pins)):
            weighed[keys.searchsorted(pin_keys[bridges])] = True
            reach = components(len(blocks), *blocks[pins[bridges, :2]].T)[blocks]
        kept = (weighed | pinned) & (reach[first] == reach[second])
        first, second, probabilities = first[kept], second[kept], probabilities[kept]
        opened = blocks[first] != blocks[second]
        return Pairs(first, second, probabilities.astype(float), rows[kept], ~weighed[kept], opened)


def _bridges(blocks: Ints, pins: Ints) -> Ints:
    """The pins that join two blocks which no earlier pin has joined."""
    joined = DisjointSet(blocks[pins[:, :2]].ravel().tolist())
    return np.flatnonzero([together and joined.merge(*blocks[[a, b]]) for a, b, together in pins])


def _plausible(probabilities: Floats, floor: float) -> Bools:
    """None, and the few labels that come near the likeliest."""
    plausible = probabilities > 0
    labels = probabilities[:, 1:]
    if floor:
        plausible[:, 1:] &= labels >= floor * labels.max(axis=1, keepdims=True, initial=0)
        crowded = np.flatnonzero(plausible[:, 1:].sum(axis=1) > _MOST_LABELS)
        unlikely = (-labels[crowded]).argsort(axis=1, kind="stable")[:, _MOST_LABELS:]
        plausible[crowded[:, None], 1 + unlikely] = False
    return plausible
