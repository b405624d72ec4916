"""The parts of Li (2012) that a config can name. Each is imported when a config asks for it."""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.constituent_candidates.v1")
def constituent_candidates(min_count: int = 2) -> Any:
    from ..features.li2012.candidates import ConstituentCandidates

    return ConstituentCandidates(min_count=min_count)


@registry.misc("eventcoref.li2012_mention_features.v1")
def mention_features() -> Any:
    from ..features.li2012.mentions import MentionFeatures

    return MentionFeatures()


@registry.misc("eventcoref.li2012_link_features.v1")
def link_features() -> Any:
    from ..features.li2012.links import LinkFeatures

    return LinkFeatures()
