"""The five layers of annotation as plain values, in token offsets."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias

MentionLayer: TypeAlias = Literal["entity_mentions", "event_triggers"]
ChainLayer: TypeAlias = Literal["entity_coref", "event_coref"]
Layer: TypeAlias = Literal[MentionLayer, ChainLayer, "event_arguments"]

LAYERS: Final[tuple[Layer, ...]] = (
    "entity_mentions",
    "entity_coref",
    "event_triggers",
    "event_arguments",
    "event_coref",
)
MENTIONS_OF: Final[dict[ChainLayer, MentionLayer]] = {
    "entity_coref": "entity_mentions",
    "event_coref": "event_triggers",
}
NEEDS: Final[dict[Layer, tuple[Layer, ...]]] = {
    **{chains: (mentions,) for chains, mentions in MENTIONS_OF.items()},
    "event_arguments": ("event_triggers", "entity_mentions"),
}
UNTYPED: Final = ("", "Other")
"""The subtypes that say nothing of an event."""
REALIS_VALUES: Final = ("actual", "generic", "other")

Chain: TypeAlias = list[str]


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity mention or a trigger. An empty label means that the type is unknown."""

    id: str
    start: int
    end: int
    label: str = ""
    head: int | None = None
    """None where no head was annotated; see `heads.head_of`."""
    parts: tuple[tuple[int, int], ...] = ()
    """The pieces of a discontinuous mention; `start` and `end` enclose them."""
    realis: str | None = None
    negated: bool | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Argument:
    """A span that fills a role of a trigger."""

    trigger_id: str
    role: str
    start: int
    end: int
    entity_id: str | None = None
    """The entity mention that it is, if any."""
    score: float | None = None


class Standing(NamedTuple):
    """A mention's place in its chain."""

    chain_score: float | None = None
    """The probability that it corefers with its entity's main mention; or, for a trigger, that it
    corefers with its event's first mention and has that event's subtype."""
    is_name: bool = False


@dataclass(slots=True)
class Annotation:
    """All the layers of one Doc. Chains list the ids of two or more mentions."""

    entities: list[Mention] = field(default_factory=list)
    entity_chains: list[Chain] = field(default_factory=list)
    triggers: list[Mention] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    event_chains: list[Chain] = field(default_factory=list)

    def mentions(self, layer: MentionLayer) -> list[Mention]:
        return self.entities if layer == "entity_mentions" else self.triggers

    def chains(self, layer: ChainLayer) -> list[Chain]:
        return self.entity_chains if layer == "entity_coref" else self.event_chains


def event_type(subtype: str) -> str:
    """For Conflict.Attack, Conflict. A label without a dot is its own type."""
    return subtype.partition(".")[0]


def commonest_label(mentions: list[Mention]) -> str:
    return Counter(mention.label for mention in mentions).most_common(1)[0][0]


def with_singletons(mentions: list[Mention], chains: list[Chain]) -> list[list[Mention]]:
    """Partition the mentions by chain, keeping their order within and between the groups."""
    chain_of = {member: number for number, chain in enumerate(chains) for member in chain}
    groups: dict[int | str, list[Mention]] = {}
    for mention in mentions:
        groups.setdefault(chain_of.get(mention.id, mention.id), []).append(mention)
    return list(groups.values())
