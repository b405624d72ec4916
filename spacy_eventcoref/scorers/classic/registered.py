"""The candidates, features and learners that a config can name.

Each is imported when a config asks for it. Their settings are documented on their classes.
"""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.neural_learner.v1")
def neural_learner(
    hidden: int = 128,
    embedding: int = 32,
    product: int = 0,
    epochs: int = 10,
    batch_size: int = 256,
    learn_rate: float = 0.003,
    dropout: float = 0.3,
    weight_decay: float = 0.05,
    ranking: float = 0.0,
    min_count: int = 2,
    members: int = 1,
    standardize: bool = False,
    seed: int = 0,
) -> Any:
    settings = dict(locals())
    from .learners.neural import NeuralLearner

    return NeuralLearner(**settings)


@registry.misc("eventcoref.boosted_learner.v1")
def boosted_learner(screen: Any, trees: int = 250, floor: float = 0.01, seed: int = 0) -> Any:
    from .learners.boosted import BoostedLearner

    return BoostedLearner(screen=screen, trees=trees, floor=floor, seed=seed)


@registry.misc("eventcoref.span_detector.v1")
def span_detector(
    candidates: Any,
    features: Any,
    learner: Any,
    boundary_learner: Any = None,
    modality_learner: Any = None,
    reach: int = 2,
    floor: float = 0.1,
) -> Any:
    settings = dict(locals())
    from .span_detector import SpanDetector

    return SpanDetector(**settings)


@registry.misc("eventcoref.word_candidates.v1")
def word_candidates(skip: list[str]) -> Any:
    from .features.nearby import WordCandidates

    return WordCandidates(skip=skip)


@registry.misc("eventcoref.nearby_pairs.v1")
def nearby_pairs(window: int = 50, matches: int = 6, opening: int = 6) -> Any:
    from .features.nearby import NearbyPairs

    return NearbyPairs(window=window, matches=matches, opening=opening)


@registry.misc("eventcoref.nearby_arguments.v1")
def nearby_arguments(sentences: int = 1, limit: int = 14) -> Any:
    from .features.nearby import NearbyArguments

    return NearbyArguments(sentences=sentences, limit=limit)


@registry.misc("eventcoref.word_features.v1")
def word_features(static_vectors: bool = True, topic: bool = False) -> Any:
    from .features.words import WordFeatures

    return WordFeatures(static_vectors=static_vectors, topic=topic)


@registry.misc("eventcoref.role_features.v1")
def role_features() -> Any:
    from .features.roles import RoleFeatures

    return RoleFeatures()


@registry.misc("eventcoref.entity_pair_features.v1")
def entity_pair_features() -> Any:
    from .features.entity_pairs import EntityPairFeatures

    return EntityPairFeatures()


@registry.misc("eventcoref.event_pair_features.v1")
def event_pair_features() -> Any:
    from .features.event_pairs import EventPairFeatures

    return EventPairFeatures()


@registry.misc("eventcoref.svm_learner.v1")
def svm_learner(c: float | list[float] | None = None, min_count: int = 1) -> Any:
    from .learners.linear import SvmLearner

    return SvmLearner(c=[0.01, 0.1, 1.0] if c is None else c, min_count=min_count)


@registry.misc("eventcoref.maxent_learner.v1")
def maxent_learner(c: float | list[float] = 1.0, min_count: int = 1) -> Any:
    from .learners.linear import MaxentLearner

    return MaxentLearner(c=c, min_count=min_count)


@registry.misc("eventcoref.crf_learner.v1")
def crf_learner(l1: float = 0.0, l2: float = 0.5, iterations: int = 100, min_count: int = 2) -> Any:
    from .learners.crf import CrfLearner

    return CrfLearner(l1=l1, l2=l2, iterations=iterations, min_count=min_count)
