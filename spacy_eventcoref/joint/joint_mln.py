"""The `joint_mln` component."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.layers import MENTIONS_OF
from ..doc.pins import Target, read_pins
from ..doc.reading import Reading
from ..errors import EventCorefError, InputError, MissingAnnotationError
from ..pipeline.component import Component, Reader
from .aligned import JointInputs, read_inputs
from .constants import dead_constants, model_values, warn_of_phrases
from .decisions import write_decision
from .evidence import DECIDED
from .explanations import Explanation, explain
from .inference import Model, Outcome, infer
from .library import DEFAULT_WEIGHTS, LIBRARY, RESERVED, STRUCTURE
from .plausible import Floors
from .report import make_report
from .rules import HARD, Rule, Weight, check_weight


class _Weights(dict[str, Weight]):
    def __missing__(self, name: str) -> Weight:
        """A built-in formula that the config leaves out has the weight 0."""
        if name not in LIBRARY:
            raise KeyError(name)
        return 0.0


class JointMLN(Component):
    """Decides triggers, arguments, entity chains and event chains together, from their scores.

    `formulas` maps the names of built-in formulas to weights, and replaces the default set.
    `rules` maps names of your choice to a `formula` and a `weight`. `roles` are those whose
    fillers must corefer under formula 7; None means all but times and places.
    """

    def __init__(
        self,
        name: str,
        *,
        formulas: Mapping[str, Weight] | None,
        rules: Mapping[str, Mapping[str, Any]],
        roles: Sequence[str] | None,
        link_floor: float,
        label_floor: float,
        work_limit: int,
        time_limit: float | None,
        tune: Callable[..., None],
    ) -> None:
        super().__init__(name)
        if not (0 <= link_floor <= 1 and 0 <= label_floor <= 1):
            raise EventCorefError(f"'{name}' needs link_floor and label_floor between 0 and 1.")
        if work_limit < 0 or (time_limit or 0) < 0:
            raise EventCorefError(f"'{name}' needs a work_limit and time_limit of 0 or more.")
        self._tune = tune
        self.roles = roles
        self.floors = Floors(link_floor, label_floor)
        self.work_limit = work_limit
        self.time_limit = time_limit
        self.weights: dict[str, Weight] = _Weights(
            DEFAULT_WEIGHTS if formulas is None else formulas
        )
        """By the name of the formula or rule. You may change them; 0 turns one off."""
        self.lenient: list[str] = []
        """Subtypes that `false_facts` and `argument_doubt` spare: the taught ones."""
        self._rules: dict[str, Rule] = {}
        self._saved_rules: set[str] = set()
        self._warnings: set[str] = set()
        for rule_name, rule in rules.items():
            if rule.keys() == {"weight"} and rule_name in LIBRARY:
                self.weights[rule_name] = rule["weight"]
                continue
            if "formula" not in rule or rule.keys() - {"formula", "weight"}:
                raise InputError(f"The rule {rule_name!r} takes a `formula` and a `weight` only.")
            self._add(_users_rule(rule_name, rule["formula"]), rule.get("weight", HARD))
        self.configured = dict(self.model().weights)
        self._configured_rules = set(self._rules)

    def add_rule(self, name: str, formula: str, weight: Weight = HARD) -> None:
        """Add a formula of your own, or replace the one of that name. The model saves it."""
        rule = _users_rule(name, formula)
        check_weight(rule, weight)
        for _, error in dead_constants(rule, {}):
            raise error
        self._add(rule, weight)
        self._saved_rules.discard(name)

    def _add(self, rule: Rule, weight: Weight) -> None:
        self.weights[rule.name] = check_weight(rule, weight)
        self._rules[rule.name] = rule
        warn_of_phrases(rule)

    def model(self, *, including: Iterable[str] = ()) -> Model:
        """The formulas that have a weight, and those named, checked."""
        known = LIBRARY | self._rules
        wanted = set(including)
        weights: dict[str, Weight] = {rule.name: HARD for rule in STRUCTURE}
        for name, weight in (dict.fromkeys(sorted(wanted), 0.0) | self.weights).items():
            if name not in known:
                raise InputError(f"There is no formula {name!r}. Choose from {', '.join(known)}.")
            weights[name] = check_weight(known[name], weight)
        used = [rule for name, rule in known.items() if weights.get(name) or name in wanted]
        rules = [*STRUCTURE, *used]
        return Model(rules, weights, self.roles, self.floors, self.work_limit, self.time_limit)

    def predict(self, doc: Doc) -> tuple[Outcome, dict[str, Any]]:
        model, inputs = self.model(), self.read(doc)
        outcome = infer(inputs, model, read_pins(inputs.reading.groups))
        return outcome, make_report(outcome)

    def set_annotations(self, doc: Doc, prediction: tuple[Outcome, dict[str, Any]]) -> None:
        outcome, report = prediction
        write_decision(outcome.problem.inputs, outcome.decision)
        outcome.problem.inputs.reading.groups.edit_state()["report"] = report

    def explain(self, doc: Doc, a: Target, b: Target) -> Explanation:
        """Why two event mentions, or two entity mentions, do or do not corefer."""
        return explain(self.read(doc), self.model(), a, b)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dev: Reader | None = None,
        grid: dict[str, list[float]] | None = None,
        steps: dict[str, float] | None = None,
        max_solves: int = 12_000,
        seed: int = 0,
    ) -> None:
        """Tune weights on `dev`, which no earlier component may have been fitted on.

        `grid` tries every combination of the listed weights. `steps` names weights to learn by
        local search, each with its step size; the thresholds that the earlier components tuned are
        first tuned again for the same objective. With neither, or no data, the weights stand.
        """
        if nlp is None or dev is None or not (grid or steps):
            return
        if min((steps or {}).values(), default=1) <= 0 or not all((grid or {}).values()):
            raise InputError(f"'{self.name}' needs positive `steps`, and values in `grid`.")
        self._tune(self, nlp, dev, grid or {}, steps or {}, max_solves, seed)

    def get_state(self) -> dict[str, Any]:
        added = self._rules.keys() - self._configured_rules
        return {
            "configured": self.configured,
            "weights": dict(self.weights),
            "rules": {name: rule.text for name, rule in self._rules.items() if name in added},
            "lenient": list(self.lenient),
        }

    def set_state(self, state: dict[str, Any]) -> None:
        for name, text in state["rules"].items():
            self._add(_users_rule(name, text), state["weights"].get(name, 0.0))
        self._saved_rules, self.lenient = set(state["weights"]), list(state.get("lenient", ()))
        # A weight that the config has changed since saving overrides the saved one.
        for name in (*state["configured"], *state["weights"]):
            unchanged = self.configured.get(name) == state["configured"].get(name)
            if unchanged and (name in LIBRARY or name in self._rules):
                self.weights[name] = state["weights"].get(name, 0.0)

    def read(self, doc: Doc) -> JointInputs:
        reading = Reading(doc)
        groups = reading.groups
        if not (any(map(groups.has, MENTIONS_OF.values())) or groups.state.get("scored")):
            raise MissingAnnotationError(
                f"'{self.name}' has nothing to decide: this Doc has no mentions and no scores. "
                "Put it after the 'event_triggers' and 'event_coref' components."
            )
        inputs = replace(read_inputs(reading), lenient=self.lenient)
        self._check_labels(inputs)
        return inputs

    def _check_labels(self, inputs: JointInputs) -> None:
        """A misspelt label would silently turn a formula off."""
        if not inputs.arguments_given and self.roles is not None:
            roles = inputs.arguments.roles
            if not set(self.roles) & set(roles):
                raise EventCorefError(
                    f"None of the `roles` of '{self.name}' is a role that the model has learnt. "
                    f"Choose from: {', '.join(roles)}."
                )
        rules = [rule for rule in self._rules.values() if self.weights.get(rule.name)]
        values = model_values(inputs, self.roles) if rules else {}
        for rule in rules:
            for predicate, error in dead_constants(rule, values):
                # A saved pipeline that has run with such a rule goes on running.
                if rule.name not in self._saved_rules or predicate in DECIDED:
                    raise error
                if str(error) not in self._warnings:
                    self._warnings.add(str(error))
                    warnings.warn(
                        f"{error} Correct the rule, or give it the weight 0.", stacklevel=2
                    )


def _users_rule(name: str, formula: str) -> Rule:
    if name in RESERVED:
        raise InputError(f"{name!r} is a built-in formula. Give your rule another name.")
    return Rule(name, formula, f"the rule {name}", is_users=True)
