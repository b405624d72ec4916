"""The parts of Li (2012) that a config can name. Each is imported when a config asks for it."""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.constituent_candidates.v1")
def constituent_candidates(min_count: int = 2) -> Any:
    from .constituents import ConstituentCandidates

    return ConstituentCandidates(min_count=min_count)


@registry.misc("eventcoref.li2012_mention_features.v1")
def mention_features() -> Any:
    from .mention_features import MentionFeatures

    return MentionFeatures()


@registry.misc("eventcoref.li2012_link_features.v1")
def link_features() -> Any:
    from .link_features import LinkFeatures

    return LinkFeatures()
