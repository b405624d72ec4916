"""Score a run: the figures that `eventcoref evaluate` prints."""

from collections.abc import Callable, Sequence
from typing import Any

from ..doc.groups import annotated_layers
from ..doc.layers import MENTIONS_OF, Layer
from ..errors import MissingAnnotationError
from ..metrics.counts import Counts
from ..metrics.significance import paired_bootstrap, paired_t_test
from .key import Key, Match, Rules
from .predicting import Run
from .summaries import summarise


def score_run(
    run: Run,
    *,
    match: Match = "exact",
    typed: bool | None = None,
    singletons: bool = True,
    compare: bool = False,
) -> dict[str, Any]:
    """One object per scored layer, `settings` and, if asked for, `compare`.

    By default a trigger needs the right subtype if the corpus uses the model's labels.
    """
    annotated = {layer for p in run.predictions for layer in annotated_layers(p.reference)}
    layers = [layer for layer in run.layers if layer in annotated]
    if not layers:
        raise MissingAnnotationError(
            f"The model predicts {', '.join(run.layers)}, but the corpus annotates "
            f"{', '.join(sorted(annotated)) or 'nothing'}. Use a corpus with one of those layers."
        )
    typed = run.known_subtypes if typed is None else typed
    rules = Rules(match=match, typed=typed, singletons=singletons, given=frozenset(run.given))
    keys = [Key(prediction.reference, prediction.doc, rules) for prediction in run.predictions]

    def scores(system: str) -> dict[str, Any]:
        pairs = [(key, p.systems[system]) for key, p in zip(keys, run.predictions, strict=True)]
        return {layer: summarise(pairs, layer) for layer in layers}

    *baselines, final = run.predictions[0].systems
    result = scores(final)
    if compare:
        comparison = {**{system: scores(system) for system in baselines}, final: dict(result)}
        if final == "joint":
            comparison["joint_minus_pipeline"] = {
                layer: _gains(run, keys, layer, result[layer]["partial"]) for layer in layers
            }
        result["compare"] = comparison
    result["settings"] = {
        "documents": len(keys),
        "match": match,
        "typed": typed,
        "singletons": singletons,
        "gold": run.given,
        "relabelled": run.relabelled,
    }
    return result


def _gains(run: Run, keys: Sequence[Key], layer: Layer, partial: bool) -> dict[str, Any]:
    """Joint minus pipeline in the layer's main figures, with 95% intervals and t-test p-values."""
    scored = [pair for pair in zip(keys, run.predictions, strict=True) if layer in pair[0].layers]
    joint, pipeline = (
        [key.count(prediction.systems[system], layer) for key, prediction in scored]
        for system in ("joint", "pipeline")
    )
    figures = ("conll", "avg") if layer in MENTIONS_OF else ("r" if partial else "f",)
    return {
        figure: {
            **paired_bootstrap(joint, pipeline, _figure(figure))._asdict(),
            "p_value": paired_t_test(joint, pipeline, _figure(figure)).p_value,
        }
        for figure in figures
    }


def _figure(name: str) -> Callable[[Counts], float]:
    return lambda counts: counts.scores()[name]
