"""The classic learners, and the parts of Lu et al. (2016), that a config can name.

Each is imported when a config asks for it. Their settings are documented on their classes.
"""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.svm_learner.v1")
def svm_learner(c: float | list[float] | None = None, min_count: int = 1) -> Any:
    from ..learners.linear import SvmLearner

    return SvmLearner(c=[0.01, 0.1, 1.0] if c is None else c, min_count=min_count)


@registry.misc("eventcoref.maxent_learner.v1")
def maxent_learner(c: float | list[float] = 1.0, min_count: int = 1) -> Any:
    from ..learners.linear import MaxentLearner

    return MaxentLearner(c=c, min_count=min_count)


@registry.misc("eventcoref.crf_learner.v1")
def crf_learner(l1: float = 0.0, l2: float = 0.5, iterations: int = 100, min_count: int = 2) -> Any:
    from ..learners.crf import CrfLearner

    return CrfLearner(l1=l1, l2=l2, iterations=iterations, min_count=min_count)


@registry.misc("eventcoref.tagging_detector.v1")
def tagging_detector(
    features: Any, learner: Any, per_type: bool = False, rare: int = 0, floor: float = 0.1
) -> Any:
    settings = dict(locals())
    from ..components.tagging import TaggingDetector

    return TaggingDetector(**settings)


@registry.misc("eventcoref.lu2016_entity_features.v1")
def english_entity_features(wordnet: str | None = None) -> Any:
    from ..features.lu2016.wordnet import WordNet
    from ..features.lu2016.words import EnglishEntityFeatures

    return EnglishEntityFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_entity_features.v1")
def chinese_entity_features(lexicons: str | None = None) -> Any:
    from ..features.lu2016.words import ChineseEntityFeatures

    return ChineseEntityFeatures(lexicons=lexicons)


@registry.misc("eventcoref.lu2016_entity_pair_features.v1")
def entity_pair_features() -> Any:
    from ..features.lu2016.entity_pairs import EntityPairFeatures

    return EntityPairFeatures()


@registry.misc("eventcoref.lu2016_trigger_features.v1")
def english_trigger_features(wordnet: str | None = None) -> Any:
    from ..features.lu2016.wordnet import WordNet
    from ..features.lu2016.words import EnglishTriggerFeatures

    return EnglishTriggerFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_trigger_features.v1")
def chinese_trigger_features(lexicons: str | None = None) -> Any:
    from ..features.lu2016.words import ChineseTriggerFeatures

    return ChineseTriggerFeatures(lexicons=lexicons)


@registry.misc("eventcoref.lu2016_zh_trigger_candidates.v1")
def chinese_trigger_candidates() -> Any:
    from ..features.lu2016.candidates import ChineseTriggerCandidates

    return ChineseTriggerCandidates()


@registry.misc("eventcoref.lu2016_role_features.v1")
def role_features() -> Any:
    from ..features.lu2016.arguments import RoleFeatures

    return RoleFeatures()


@registry.misc("eventcoref.lu2016_event_pair_features.v1")
def english_event_pair_features(wordnet: str | None = None) -> Any:
    from ..features.lu2016.event_pairs import EnglishEventPairFeatures
    from ..features.lu2016.wordnet import WordNet

    return EnglishEventPairFeatures(wordnet=WordNet(wordnet))


@registry.misc("eventcoref.lu2016_zh_event_pair_features.v1")
def chinese_event_pair_features() -> Any:
    from ..features.lu2016.event_pairs import ChineseEventPairFeatures

    return ChineseEventPairFeatures()
