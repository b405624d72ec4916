"""`teach`: a copy of a pipeline that also knows the subtypes and roles of some examples."""

import warnings
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Final

from spacy.language import Language

from ...chinese import is_chinese
from ...doc.layers import Layer
from ...errors import InputError, ModelError
from ...pipeline.component import working
from ...pipeline.finding import layer_components, model_of
from ...scorers.network.scorer import NetworkScorer
from ...scorers.taught.course import Course, Courses
from ...scorers.taught.features import OTHER
from ...scorers.taught.general import GeneralEncoder
from ...scorers.taught.scorer import TaughtScorer
from .courses import Report, learn_course
from .examples import Examples, as_docs, kept, not_overruled, taught_subtypes
from .material import Reader, has_background

FEWEST_EXAMPLES: Final = 10

_TAUGHT_LAYERS: Final[tuple[Layer, ...]] = ("event_triggers", "event_arguments", "event_coref")


class FewExamplesWarning(UserWarning):
    """A subtype was taught, but from too little to be trusted or measured."""


def teach(nlp: Language, examples: Examples, *, offline: bool = False) -> Language:
    """A new pipeline that knows all that `nlp` does, and the examples' subtypes and roles.

    The examples are records, annotated Docs, or the path of a file or folder. The cross-validated
    figures are in the result's `meta["taught"]`.
    """
    model = model_of(nlp)
    network = _whole_network(model)
    scorer = layer_components(model)["event_triggers"].scorer
    earlier = scorer.courses if isinstance(scorer, TaughtScorer) else []
    docs = as_docs(examples, model.vocab)
    if model.lang != "zh" and all(is_chinese(doc.text) for doc in docs):
        raise InputError(
            'The examples are in Chinese. Teach that model: --model zh, or load("zh").'
        )
    known = {subtype for course in earlier for subtype in _subtypes(course)}
    subtypes = taught_subtypes(docs, network.subtype_roles, known)
    # A course that shares a subtype with the examples is learned again with them.
    untouched = [course for course in earlier if subtypes.isdisjoint(_subtypes(course))]
    records = [x for c in earlier if not subtypes.isdisjoint(_subtypes(c)) for x in c.examples]
    records = [*not_overruled(records, docs, subtypes), *(kept(doc, subtypes) for doc in docs)]
    general = scorer.general if earlier else GeneralEncoder.fetch(offline=offline, lang=model.lang)
    with working():
        course, report = learn_course(
            records, network.subtype_roles, Reader(model, network, general)
        )
    taught = deepcopy(nlp)
    _install(model_of(taught), general, Courses.of([*untouched, course]))
    still = {subtype for course in untouched for subtype in _subtypes(course)}
    figures = {k: v for k, v in model.meta.get("taught", {}).items() if k in still} | report
    taught.meta["taught"] = model_of(taught).meta["taught"] = figures
    for complaint in _complaints(report):
        warnings.warn(complaint, FewExamplesWarning, stacklevel=2)
    return taught


def _subtypes(course: Course) -> set[str]:
    return {*course.subtypes, *course.subtype_roles}


def _whole_network(nlp: Language) -> NetworkScorer:
    """The heads of the three event layers in one scorer, without what they were taught."""
    components = layer_components(nlp)
    scorers: list[Any] = [
        getattr(components.get(layer), "scorer", None) for layer in _TAUGHT_LAYERS
    ]
    is_network = all(isinstance(x, NetworkScorer) and x.heads for x in scorers)
    if not (is_network and OTHER in scorers[0].subtype_roles and has_background(nlp.lang)):
        raise ModelError(
            "Only 'en', 'en_trf', 'zh' and the pipelines taught from them can be taught, with "
            f"{', '.join(_TAUGHT_LAYERS)} enabled. Use `eventcoref train` for any other."
        )
    network = NetworkScorer()
    network.set_state(NetworkScorer.get_state(scorers[0]))
    network.encoder = scorers[0].encoder
    network.heads = {name: head for scorer in scorers for name, head in scorer.heads.items()}
    return network


def _install(nlp: Language, general: GeneralEncoder, courses: Courses) -> None:
    parts = {"general": general.get_state(), "taught": courses.get_state()}
    for layer in _TAUGHT_LAYERS:
        old = layer_components(nlp)[layer]
        config = {
            **nlp.get_pipe_config(old.name),
            "scorer": {"@misc": "eventcoref.taught_scorer.v1"},
        }
        new: Any = nlp.replace_pipe(old.name, config.pop("factory"), config=config)
        state = old.get_state()
        new.set_state(state | {"task": state["task"] | parts})
        new.settings, new.keep_spans = old.settings, old.keep_spans
    for _, component in nlp.components:
        if hasattr(component, "lenient"):
            component.lenient = [subtype for x in courses.read() for subtype in x.subtypes]


def _complaints(report: Report) -> Iterator[str]:
    for subtype, figures in report.items():
        for kind, scores in figures.items():
            if (count := scores["count"]) < FEWEST_EXAMPLES:
                yield (
                    f"{subtype} has too few examples: {count} {kind if count > 1 else kind[:-1]}. "
                    f"Mark at least {FEWEST_EXAMPLES}, and better 30, before you trust it or its "
                    "figures. `eventcoref suggest` finds more."
                )
