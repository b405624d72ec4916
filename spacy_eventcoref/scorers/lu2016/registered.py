"""The parts of Lu et al. (2016) that a config can name.

Each is imported when a config asks for it. Their settings are documented on their classes.
"""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.tagging_detector.v1")
def tagging_detector(
    features: Any, learner: Any, per_type: bool = False, rare: int = 0, floor: float = 0.1
) -> Any:
    settings = dict(locals())
    from .tagging import TaggingDetector

    return TaggingDetector(**settings)


@registry.misc("eventcoref.lu2016_entity_features.v1")
def english_entity_features(wordnet: str | None = None) -> Any:
    from .word_features import EnglishEntityFeatures
    from .wordnet import WordNet

    return EnglishEntityFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_entity_features.v1")
def chinese_entity_features(lexicons: str | None = None) -> Any:
    from .word_features import ChineseEntityFeatures

    return ChineseEntityFeatures(lexicons=lexicons)


@registry.misc("eventcoref.lu2016_entity_pair_features.v1")
def entity_pair_features() -> Any:
    from .entity_pair_features import EntityPairFeatures

    return EntityPairFeatures()


@registry.misc("eventcoref.lu2016_trigger_features.v1")
def english_trigger_features(wordnet: str | None = None) -> Any:
    from .word_features import EnglishTriggerFeatures
    from .wordnet import WordNet

    return EnglishTriggerFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_trigger_features.v1")
def chinese_trigger_features(lexicons: str | None = None) -> Any:
    from .word_features import ChineseTriggerFeatures

    return ChineseTriggerFeatures(lexicons=lexicons)


@registry.misc("eventcoref.lu2016_zh_trigger_candidates.v1")
def chinese_trigger_candidates() -> Any:
    from .trigger_filter import ChineseTriggerCandidates

    return ChineseTriggerCandidates()


@registry.misc("eventcoref.lu2016_role_features.v1")
def role_features() -> Any:
    from .role_features import RoleFeatures

    return RoleFeatures()


@registry.misc("eventcoref.lu2016_event_pair_features.v1")
def english_event_pair_features(wordnet: str | None = None) -> Any:
    from .event_pair_features import EnglishEventPairFeatures
    from .wordnet import WordNet

    return EnglishEventPairFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_event_pair_features.v1")
def chinese_event_pair_features() -> Any:
    from .event_pair_features import ChineseEventPairFeatures

    return ChineseEventPairFeatures()
