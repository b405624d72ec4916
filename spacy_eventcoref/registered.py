"""The names that a config can use, each with the class or function whose settings it takes.

Every `Language()` imports this module, so an implementation is imported only when it is named.
"""

from inspect import Signature, signature
from pkgutil import resolve_name
from typing import Any, Final

from spacy.util import registry

_CLASSIC, _LU, _LI = "scorers.classic", "scorers.lu2016", "scorers.li2012"

HOMES: Final = {
    "misc": {
        "neural_learner": f"{_CLASSIC}.learners.neural:NeuralLearner",
        "boosted_learner": f"{_CLASSIC}.learners.boosted:BoostedLearner",
        "svm_learner": f"{_CLASSIC}.learners.linear:SvmLearner",
        "maxent_learner": f"{_CLASSIC}.learners.linear:MaxentLearner",
        "crf_learner": f"{_CLASSIC}.learners.crf:CrfLearner",
        "span_detector": f"{_CLASSIC}.span_detector:SpanDetector",
        "word_candidates": f"{_CLASSIC}.features.nearby:WordCandidates",
        "nearby_pairs": f"{_CLASSIC}.features.nearby:NearbyPairs",
        "nearby_arguments": f"{_CLASSIC}.features.nearby:NearbyArguments",
        "word_features": f"{_CLASSIC}.features.words:WordFeatures",
        "role_features": f"{_CLASSIC}.features.roles:RoleFeatures",
        "entity_pair_features": f"{_CLASSIC}.features.entity_pairs:EntityPairFeatures",
        "event_pair_features": f"{_CLASSIC}.features.event_pairs:EventPairFeatures",
        "tagging_detector": f"{_LU}.tagging:TaggingDetector",
        "lu2016_entity_features": f"{_LU}.word_features:EnglishEntityFeatures",
        "lu2016_zh_entity_features": f"{_LU}.word_features:ChineseEntityFeatures",
        "lu2016_entity_pair_features": f"{_LU}.entity_pair_features:EntityPairFeatures",
        "lu2016_trigger_features": f"{_LU}.word_features:EnglishTriggerFeatures",
        "lu2016_zh_trigger_features": f"{_LU}.word_features:ChineseTriggerFeatures",
        "lu2016_zh_trigger_candidates": f"{_LU}.trigger_filter:ChineseTriggerCandidates",
        "lu2016_role_features": f"{_LU}.role_features:RoleFeatures",
        "lu2016_event_pair_features": f"{_LU}.event_pair_features:EnglishEventPairFeatures",
        "lu2016_zh_event_pair_features": f"{_LU}.event_pair_features:ChineseEventPairFeatures",
        "constituent_candidates": f"{_LI}.constituents:ConstituentCandidates",
        "li2012_mention_features": f"{_LI}.mention_features:MentionFeatures",
        "li2012_link_features": f"{_LI}.link_features:LinkFeatures",
        "network_scorer": "scorers.network.scorer:NetworkScorer",
        "taught_scorer": "scorers.taught.scorer:TaughtScorer",
        "listening_learner": "scorers.listening.learner:ListeningLearner",
        "token_vectors": "scorers.listening.vectors:token_vectors",
    },
    "tokenizers": {"Tokenizer": "pipeline.plain_parsing:plain_tokenizer"},
    "architectures": {"transformer": "scorers.listening.windows:build_encoder"},
    "readers": {"Corpus": "training.corpus:Corpus", "ParsedCorpus": "training.parsed:ParsedCorpus"},
    "callbacks": {"cache_parses": "training.session:CacheParses"},
}


class _Deferred:
    """Stands in a registry for what lives at `home`."""

    def __init__(self, home: str) -> None:
        self.home, self.__name__ = home, home.partition(":")[2]

    @property
    def __wrapped__(self) -> Any:
        return resolve_name(f"{__package__}.{self.home}")

    @property
    def __signature__(self) -> Signature:
        """A config's values are checked against this. A part need not inherit from our classes."""
        settings = signature(self.__wrapped__).parameters.values()
        ours = f"{__package__}."
        return Signature([x.replace(annotation=Any) if ours in str(x) else x for x in settings])

    def __call__(self, *values: Any, **settings: Any) -> Any:
        positional = dict(zip(self.__signature__.parameters, values, strict=False))
        return self.__wrapped__(**positional, **settings)


for _kind, _homes in HOMES.items():
    for _name, _home in _homes.items():
        getattr(registry, _kind).register(f"eventcoref.{_name}.v1", func=_Deferred(_home))

# A config resolves these before it makes a pipeline, so they have entry points of their own.
corpus = _Deferred(HOMES["readers"]["Corpus"])
tokenizer = _Deferred(HOMES["tokenizers"]["Tokenizer"])
cache_parses = _Deferred(HOMES["callbacks"]["cache_parses"])
