"""spaCy's entry point: the factories.

Every `Language()` imports this module, so each function imports its implementation when called.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from . import registered  # noqa: F401
from .errors import EventCorefError, check_choice

_LINK_NETWORK = {
    "hidden": 64,
    "embedding": 16,
    "product": 16,
    "epochs": 4,
    "batch_size": 1024,
    "ranking": 1.0,
    "standardize": True,
}


def _neural(**settings: float) -> dict[str, Any]:
    return {"@misc": "eventcoref.neural_learner.v1", **settings}


def _detector(skip: list[str], **more: object) -> dict[str, Any]:
    return {
        "@misc": "eventcoref.span_detector.v1",
        "candidates": {"@misc": "eventcoref.word_candidates.v1", "skip": skip},
        "features": {"@misc": "eventcoref.word_features.v1"},
        "learner": _neural(hidden=192, embedding=48),
        "boundary_learner": _neural(hidden=48, embedding=16, epochs=5, ranking=3.0),
        **more,
    }


def _link_config(features: str, prefix: str, **more: object) -> dict[str, Any]:
    return {
        "scorer": None,
        "candidates": {"@misc": "eventcoref.nearby_pairs.v1"},
        "features": {"@misc": f"eventcoref.{features}.v1"},
        "learner": _neural(**_LINK_NETWORK),
        "sampling": "all",
        "train_on": "predicted",
        "clusters_prefix": prefix,
        "threshold": None,
        "strategy": None,
        "same_label": None,
        **more,
    }


def _layer_component(
    nlp: Language, name: str, scorer: Any, classic: Any, decider: Any, **settings: Any
) -> Any:
    """`scorer` is a scorer, the name of an earlier component that is one, or None for `classic`."""
    from .pipeline.layer import LayerComponent
    from .scorers.listening.fine_tuning import fine_tuner
    from .training.fitting import fit_layer

    if isinstance(scorer, str):
        if scorer not in nlp.component_names:
            raise EventCorefError(f"'{name}' has the scorer {scorer!r}. Add that component first.")
        scorer = nlp.get_pipe(scorer)
        settings["saves_scorer"] = not hasattr(scorer, "to_disk")
    scorer = classic if scorer is None else scorer
    return LayerComponent(
        name,
        scorer=scorer,
        decider=decider,
        fit=fit_layer,
        classic=classic,
        fine_tuner=fine_tuner(scorer),
        **settings,
    )


def _mention_factory(layer: Any, scores: str, detector: dict[str, Any]) -> Any:
    @Language.factory(
        layer,
        assigns=["doc.spans", f"doc._.{scores}"],
        default_config={
            "scorer": None,
            "detector": detector,
            "spans_key": layer,
            "threshold": None,
            "keep_spans": False,
        },
        default_score_weights={f"{layer}_f": 1.0},
    )
    def make_mention_finder(
        nlp: Language,
        name: str,
        detector: Any,
        spans_key: str,
        threshold: float | None,
        keep_spans: bool,
        scorer: Any = None,
    ) -> Any:
        from .pipeline.deciders import MentionDecider

        options = {"key": spans_key, "settings": {"threshold": threshold}, "keep_spans": keep_spans}
        return _layer_component(nlp, name, scorer, detector, MentionDecider(layer), **options)

    return make_mention_finder


make_entity_mentions = _mention_factory(
    "entity_mentions",
    "eventcoref_entity_scores",
    _detector(["ADP", "AUX", "CCONJ", "PART", "SCONJ", "VERB"]),
)
make_event_triggers = _mention_factory(
    "event_triggers",
    "eventcoref_trigger_scores",
    _detector(["CCONJ"], modality_learner=_neural(hidden=48, embedding=24)),
)


@Language.factory(
    "event_arguments",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.eventcoref_argument_scores"],
    default_config={
        "scorer": None,
        "candidates": {"@misc": "eventcoref.nearby_arguments.v1"},
        "features": {"@misc": "eventcoref.role_features.v1"},
        "learner": _neural(hidden=128, embedding=48, product=32, batch_size=512),
        "floor": 0.05,
        "spans_key": "event_arguments",
        "threshold": None,
    },
    default_score_weights={"event_arguments_f": 1.0},
)
def make_event_arguments(
    nlp: Language,
    name: str,
    candidates: Any,
    features: Any,
    learner: Any,
    floor: float,
    spans_key: str,
    threshold: float | None,
    scorer: Any = None,
) -> Any:
    from .pipeline.deciders import ArgumentDecider
    from .scorers.classic.role_scorer import RoleScorer

    classic = RoleScorer(candidates=candidates, features=features, learner=learner, floor=floor)
    options = {"key": spans_key, "settings": {"threshold": threshold}}
    return _layer_component(nlp, name, scorer, classic, ArgumentDecider(), **options)


def _linker_factory(layer: Any) -> Callable[..., Any]:
    def make_linker(
        nlp: Language,
        name: str,
        candidates: Any,
        features: Any,
        learner: Any,
        sampling: str,
        train_on: str,
        clusters_prefix: str,
        threshold: float | None,
        strategy: str | None,
        same_label: bool | None,
        scorer: Any = None,
    ) -> Any:
        from .pipeline.deciders import LinkDecider
        from .pipeline.greedy import STRATEGIES
        from .scorers.classic.pair_scorer import PairScorer

        check_choice("strategy", strategy, (*STRATEGIES, None))
        classic = PairScorer(
            candidates=candidates,
            features=features,
            learner=learner,
            sampling=sampling,
            train_on=train_on,
        )
        settings = {"strategy": strategy, "same_label": same_label, "threshold": threshold}
        options = {"key": clusters_prefix, "settings": settings}
        return _layer_component(nlp, name, scorer, classic, LinkDecider(layer), **options)

    return make_linker


make_entity_coref = Language.factory(
    "entity_coref",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.eventcoref_entity_link_scores"],
    default_config=_link_config("entity_pair_features", "coref_clusters", train_on="both"),
    default_score_weights={"entity_coref_conll": 1.0},
)(_linker_factory("entity_coref"))

make_event_coref = Language.factory(
    "event_coref",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.eventcoref_event_link_scores"],
    default_config=_link_config(
        "event_pair_features",
        "event_clusters",
        learner={
            "@misc": "eventcoref.boosted_learner.v1",
            "screen": _neural(**_LINK_NETWORK, dropout=0.6, weight_decay=0.2),
        },
    ),
    default_score_weights={"event_coref_avg": 1.0},
)(_linker_factory("event_coref"))


@Language.factory(
    "joint_mln",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "formulas": None,
        "rules": {},
        "roles": None,
        "link_floor": 0.7,
        "label_floor": 0.1,
        "work_limit": 30_000,
        "time_limit": None,
    },
)
def make_joint_mln(
    nlp: Language,
    name: str,
    formulas: dict[str, Any] | None,
    rules: dict[str, dict[str, Any]],
    roles: list[str] | None,
    link_floor: float,
    label_floor: float,
    work_limit: int,
    time_limit: float | None,
) -> Any:
    from .joint.joint_mln import JointMLN
    from .training.weights import tune_weights

    return JointMLN(
        name,
        formulas=formulas,
        rules=rules,
        roles=roles,
        link_floor=link_floor,
        label_floor=label_floor,
        work_limit=work_limit,
        time_limit=time_limit,
        tune=tune_weights,
    )


@Language.factory(
    "eventcoref_sentences",
    assigns=["token.is_sent_start"],
    default_config={"max_tokens": 300, "stops": ""},
)
def make_sentences(nlp: Language, name: str, max_tokens: int, stops: str) -> Any:
    from .pipeline.sentences import LayoutSentences

    return LayoutSentences(max_tokens=max_tokens, stops=stops)


@Language.factory("eventcoref_tok2vec", assigns=["doc.tensor"])
def make_tok2vec(nlp: Language, name: str, model: Any) -> Any:
    from .pipeline.plain_parsing import PlainTok2Vec

    return PlainTok2Vec(nlp.vocab, model, name)


@Language.factory(
    "eventcoref_parser",
    assigns=["token.dep", "token.head", "token.is_sent_start", "doc.sents"],
    default_score_weights={
        **{"dep_uas": 0.5, "dep_las": 0.5, "dep_las_per_type": None},
        **{"sents_p": None, "sents_r": None, "sents_f": 0.0},
    },
)
def make_parser(
    nlp: Language,
    name: str,
    model: Any,
    moves: Any,
    update_with_oracle_cut_size: int,
    learn_tokens: bool,
    min_action_freq: int,
    scorer: Any,
) -> Any:
    from .pipeline.plain_parsing import PlainParser

    return PlainParser(
        nlp.vocab,
        model,
        name,
        moves,
        update_with_oracle_cut_size=update_with_oracle_cut_size,
        learn_tokens=learn_tokens,
        min_action_freq=min_action_freq,
        scorer=scorer,
    )


@Language.factory(
    "eventcoref_encoder",
    assigns=["doc.tensor"],
    default_config={
        "repo": "Xenova/all-MiniLM-L6-v2",
        "model_file": "onnx/model_quantized.onnx",
        "tokenizer_file": "tokenizer.json",
        # The fourth layer of six: it tells more about single words than the last, and costs less.
        "output": "/encoder/layer.3/output/LayerNorm/Add_1_output_0",
        "window": 126,
        "threads": 1,
        "fine_tuned": False,
    },
)
def make_encoder(
    nlp: Language,
    name: str,
    repo: str,
    model_file: str,
    tokenizer_file: str,
    output: str | None,
    window: int,
    threads: int,
    fine_tuned: bool = False,
) -> Any:
    from .pipeline.encoder import NetworkEncoder, TokenEncoder

    if fine_tuned:
        from .scorers.network.encoder import FineTunedEncoder

        return NetworkEncoder(name, kind=FineTunedEncoder, threads=threads)
    return TokenEncoder(
        name,
        repo=repo,
        model_file=model_file,
        tokenizer_file=tokenizer_file,
        output=output,
        window=window,
        threads=threads,
    )
