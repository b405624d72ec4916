"""`eventcoref evaluate`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..doc.layers import LAYERS, Layer

_LAYER_NAMES: dict[str, Layer] = {
    **{layer: layer for layer in LAYERS},
    "entities": "entity_mentions",
    "triggers": "event_triggers",
    "arguments": "event_arguments",
}


def evaluate(
    model: Annotated[str, typer.Argument(help="'en', or the path of a trained pipeline.")],
    corpus: Annotated[
        Path, typer.Argument(help="A .spacy file from `convert`, or a folder of them.", exists=True)
    ],
    gold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LAYER",
            help=f"Give the model this gold layer. Repeatable. One of: {', '.join(_LAYER_NAMES)}.",
        ),
    ] = None,
    match: Annotated[
        Literal["exact", "head"],
        typer.Option(help="Whether the whole span must be right, or only its head word."),
    ] = "exact",
    typed: Annotated[
        bool | None,
        typer.Option(
            "--typed/--untyped",
            help="Whether a trigger needs the right subtype. By default it does if the corpus "
            "uses the model's labels.",
        ),
    ] = None,
    singletons: Annotated[
        bool, typer.Option(help="Whether mentions that are in no chain count in coreference.")
    ] = True,
    compare: Annotated[
        bool, typer.Option("--compare", help="Show same-lemma, pipeline and joint side by side.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in fractions of 1.")] = False,
) -> None:
    """Run a model over an annotated corpus and score each layer, and any links across documents."""
    given = [_layer(name) for name in gold or ()]

    from ..evaluation.across import CorpusKey, has_incidents
    from ..evaluation.key import Rules
    from ..evaluation.predicting import predict
    from ..evaluation.reports import score_run
    from ..evaluation.tables import run_report
    from ..formats.files import read_docs
    from ..loading import load
    from ..pipeline.finding import model_of

    nlp = model_of(load(model))
    run = predict(nlp, read_docs(corpus, nlp.vocab), gold=given)
    result = score_run(run, match=match, typed=typed, singletons=singletons, compare=compare)
    references, docs = zip(*((x.reference, x.doc) for x in run.predictions), strict=True)
    if has_incidents(references) and "event_coref" in result:
        from ..incidents.linking import linked_triggers

        rules = Rules(match=match, typed=result["settings"]["typed"], singletons=singletons)
        key = CorpusKey(references, docs, replace(rules, given=frozenset(run.given)))
        result["incidents"] = key.scores(linked_triggers(docs))
    typer.echo(json.dumps(result, indent=2) if as_json else run_report(result))


def _layer(name: str) -> Layer:
    if name not in _LAYER_NAMES:
        message = f"{name!r} is not one of {', '.join(_LAYER_NAMES)}."
        raise typer.BadParameter(message, param_hint="--gold")
    return _LAYER_NAMES[name]
