"""The evidence predicates: facts about the text, and the classifiers' scores as strengths."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Final, Literal, TypeAlias

import numpy as np

from ..arrays import Bools, Floats, Ints, ranges
from ..doc.layers import REALIS_VALUES, ChainLayer
from ..doc.roles import is_circumstance, is_time
from ..doc.scores import MentionScores
from ..mln.grounding import Relation
from ..mln.indexing import best_of_groups, matches, totals
from .atoms import Atoms
from .cross_evidence import CrossEvidence
from .link_evidence import LinkEvidence
from .traits import Traits

Sort: TypeAlias = Literal["trigger", "entity", "name"]
_Builder: TypeAlias = Callable[["Evidence"], Relation]

_NO_ROWS: Final = np.zeros(0, dtype=np.int64)
_NEIGHBOURS: Final = 4
_TYPICAL: Final = 0.6
"""Support is measured from here, so that its weight says little about the number of triggers."""
POLARITIES: Final = ("affirmed", "negated")


class Evidence:
    """Builds each predicate's table when a formula first asks for it."""

    def __init__(self, atoms: Atoms, roles: Sequence[str] | None) -> None:
        self.atoms, self.inputs = atoms, atoms.inputs
        self.identifying_roles = roles
        self.links = {x: LinkEvidence(self.inputs, x, pairs) for x, pairs in atoms.pairs.items()}
        self.cross = CrossEvidence(atoms)
        self._relations: dict[str, Relation] = {}

    def relation(self, predicate: str) -> Relation:
        if predicate not in self._relations:
            if predicate in DECIDED:
                self._relations[predicate] = self.atoms.relation(predicate)
            else:
                self._relations[predicate] = _EVIDENCE[predicate][1](self)
        return self._relations[predicate]

    @cached_property
    def chances(self) -> Floats:
        """The probability that each candidate is a trigger."""
        return 1 - self.inputs.triggers.probabilities[:, 0].astype(np.float64)

    @cached_property
    def argument_scores(self) -> Floats:
        """For each Argument atom: its pair's lead on the threshold, less its role's lag."""
        table, atoms = self.inputs.arguments, self.atoms
        rows = table.probabilities[atoms.arguments].astype(np.float64)
        lag = rows[:, 1:].max(axis=1, initial=0) - rows[np.arange(len(rows)), atoms.roles]
        return np.where(atoms.roles > 0, 1 - rows[:, 0] - table.threshold - lag, 0)

    def words(self, mentions: MentionScores, *, lemmas: bool) -> Relation:
        tokens = [self.inputs.doc[head] for head in mentions.heads.tolist()]
        return self.named([(lemmas and x.lemma_.lower()) or x.lower_ for x in tokens])

    def named(self, names: Sequence[str]) -> Relation:
        """Each mention with its name for something, if it has one."""
        rows = np.flatnonzero([bool(name) for name in names])
        return Relation([rows, self.atoms.symbols.numbers(filter(None, names))])

    def listed(self, names: Sequence[str]) -> Relation:
        return Relation([self.atoms.symbols.numbers(dict.fromkeys(names))])


def _trigger_score(evidence: Evidence) -> Relation:
    leads = evidence.chances - evidence.inputs.triggers.threshold
    return Relation([np.arange(len(leads))], strengths=leads)


def _subtype_score(evidence: Evidence) -> Relation:
    atoms, shares = evidence.atoms, evidence.inputs.triggers.label_shares()
    real = atoms.subtypes > 0
    rows = atoms.triggers[real]
    lags = shares[rows, atoms.subtypes[real] - 1] - shares.max(axis=1, initial=0)[rows]
    return Relation([column[real] for column in atoms.trigger_columns], strengths=lags)


def _argument_pairs(evidence: Evidence) -> Relation:
    table, rows = evidence.inputs.arguments, np.unique(evidence.atoms.arguments)
    return Relation([table.triggers[rows], table.entities[rows]])


def _argument_gain(evidence: Evidence) -> Relation:
    atoms, scores = evidence.atoms, evidence.argument_scores
    best = best_of_groups(atoms.arguments, scores)
    support = totals(atoms.argument_columns[0][best], scores[best], len(evidence.chances))
    return Relation([np.arange(len(support))], strengths=support)


def _argument_support(evidence: Evidence) -> Relation:
    """The expected number of a candidate's arguments, on a log scale, against about one."""
    table, size = evidence.inputs.arguments, len(evidence.chances)
    if evidence.inputs.arguments_given:
        return Relation([_NO_ROWS])
    expected = totals(table.triggers, 1 - table.probabilities[:, 0], size)
    return Relation([np.arange(size)], strengths=np.log1p(expected) - _TYPICAL)


def _lemma_support(evidence: Evidence) -> Relation:
    """How far the other candidates with the same lemma lean towards being triggers."""
    rows, lemmas = evidence.relation("Lemma").columns
    leanings = evidence.chances[rows] - 0.5
    others = np.bincount(lemmas, leanings)[lemmas] - leanings
    return Relation([rows], strengths=others / np.bincount(lemmas)[lemmas])


def _subtype_support(evidence: Evidence) -> Relation:
    """The subtype's share of the probability among the neighbouring candidates."""
    labels, atoms = evidence.inputs.triggers.probabilities[:, 1:], evidence.atoms
    padded = np.pad(labels, ((_NEIGHBOURS, _NEIGHBOURS), (0, 0)))
    nearby = sum(padded[x : x + len(labels)] for x in range(2 * _NEIGHBOURS + 1)) - labels + 0.1
    real = atoms.subtypes > 0
    rows = atoms.triggers[real]
    shares = nearby[rows, atoms.subtypes[real] - 1] / nearby.sum(axis=1)[rows]
    return Relation([x[real] for x in atoms.trigger_columns], strengths=shares - _TYPICAL)


def _heads(evidence: Evidence) -> Relation:
    return Relation(matches(evidence.inputs.triggers.heads, evidence.inputs.entities.heads))


def _modifies(evidence: Evidence) -> Relation:
    """The innermost entity mention that has the trigger's head among the words before its own."""
    entities = evidence.inputs.entities
    owners, words = ranges(entities.starts, entities.heads)
    innermost = best_of_groups(words, -entities.heads[owners])
    triggers, found = matches(evidence.inputs.triggers.heads, words[innermost])
    return Relation([triggers, owners[innermost[found]]])


def _margins(evidence: Evidence, predicate: str) -> Relation:
    atoms = evidence.atoms
    columns = atoms.trigger_columns if predicate == "Trigger" else atoms.argument_columns
    return Relation(columns, strengths=atoms.margins[atoms.numbers[predicate]])


def _permits(evidence: Evidence) -> Relation:
    table, symbols = evidence.inputs.arguments, evidence.atoms.symbols
    labels = evidence.inputs.triggers.labels
    used = [labels[column - 1] for column in np.unique(evidence.atoms.subtypes) if column]
    pairs = [(p, role) for p in used for role in table.subtype_roles.get(p, table.roles)]
    return Relation([symbols.numbers(p for p, _ in pairs), symbols.numbers(r for _, r in pairs)])


def _identifying(evidence: Evidence) -> Relation:
    roles = evidence.identifying_roles
    if roles is None:
        roles = [role for role in evidence.inputs.arguments.roles if not is_circumstance(role)]
    return evidence.listed(roles)


def _realis(evidence: Evidence) -> Relation:
    realis = evidence.inputs.triggers.realis
    return evidence.named([] if realis is None else [REALIS_VALUES[x] for x in realis.tolist()])


def _polarity(evidence: Evidence) -> Relation:
    negated = evidence.inputs.triggers.negated
    return evidence.named([] if negated is None else [POLARITIES[x] for x in negated.tolist()])


def _quantity(evidence: Evidence) -> Relation:
    entities, doc = evidence.inputs.entities, evidence.inputs.doc
    numbers = [""] * len(entities)
    for row in np.unique(evidence.atoms.argument_columns[1]).tolist():
        words = doc[entities.starts[row] : entities.heads[row] + 1]
        numbers[row] = " ".join(word.lower_ for word in words if word.like_num)
    return evidence.named(numbers)


def _overlap(evidence: Evidence, *, same_span: bool) -> Relation:
    starts, ends = evidence.inputs.triggers.starts, evidence.inputs.triggers.ends
    first, second = ranges(np.arange(1, len(starts) + 1), starts.searchsorted(ends))
    listed = ((starts[first] == starts[second]) & (ends[first] == ends[second])) == same_span
    # Spans that the caller supplied stand, overlapping or not.
    listed &= (evidence.chances[first] < 1) | (evidence.chances[second] < 1)
    return Relation([first[listed], second[listed]])


def _next_same_lemma(evidence: Evidence) -> Relation:
    """Words that carry two candidates are left out, since they may well have two subtypes."""
    heads = evidence.inputs.triggers.heads
    rows, lemmas = evidence.relation("Lemma").columns
    alone = np.bincount(heads)[heads[rows]] == 1
    order = lemmas[alone].argsort(kind="stable")
    rows, lemmas = rows[alone][order], lemmas[alone][order]
    repeats = np.flatnonzero(lemmas[1:] == lemmas[:-1])
    return Relation([rows[repeats], rows[repeats + 1]])


def _link_evidence(prefix: str, layer: ChainLayer, sort: Sort) -> dict[str, "_Entry"]:
    def entry(strengths: Callable[[LinkEvidence], Floats]) -> "_Entry":
        def build(evidence: Evidence) -> Relation:
            if (links := evidence.links.get(layer)) is None:
                return Relation([_NO_ROWS, _NO_ROWS])
            pairs, seen = links.pairs, ~links.pairs.silent
            columns = [pairs.first[seen], pairs.second[seen]]
            return Relation(columns, strengths=strengths(links)[seen])

        return (sort, sort), build

    return {
        f"{prefix}Pair": entry(lambda x: x.shares),
        f"{prefix}PairScore": entry(lambda x: x.shares * x.leads),
        f"{prefix}PairConflict": entry(lambda x: x.shares * x.leads.clip(max=0)),
        f"{prefix}PairMargin": entry(lambda x: 2 * x.leads),
        f"{prefix}PairPresence": entry(lambda x: (x.antecedents + x.shares / 2) * x.presence),
        f"{prefix}Antecedent": entry(lambda x: x.antecedents),
        f"{prefix}AntecedentScore": entry(lambda x: x.antecedents * x.leads),
    }


def _of_traits(test: Callable[[Traits, Ints, Ints], Bools]) -> "_Entry":
    return (_A, _A), lambda e: e.cross.of_entities(partial(test, e.cross.entities))


_Entry: TypeAlias = tuple[tuple[Sort, ...], _Builder]
_T: Final = "trigger"
_A: Final = "entity"
_N: Final = "name"

DECIDED: Final[dict[str, tuple[Sort, ...]]] = {
    "Trigger": (_T, _N),
    "Argument": (_T, _A, _N),
    "EventCoref": (_T, _T),
    "EntityCoref": (_A, _A),
}
_EVIDENCE: Final[dict[str, _Entry]] = {
    "Candidate": ((_T,), lambda e: Relation([np.arange(len(e.chances))])),
    "Word": ((_T, _N), lambda e: e.words(e.inputs.triggers, lemmas=False)),
    "Lemma": ((_T, _N), lambda e: e.words(e.inputs.triggers, lemmas=True)),
    "Realis": ((_T, _N), _realis),
    "Polarity": ((_T, _N), _polarity),
    "Overlap": ((_T, _T), partial(_overlap, same_span=False)),
    "SameSpan": ((_T, _T), partial(_overlap, same_span=True)),
    "Heads": ((_T, _A), _heads),
    "Modifies": ((_T, _A), _modifies),
    "NextSameLemma": ((_T, _T), _next_same_lemma),
    "EntityLemma": ((_A, _N), lambda e: e.words(e.inputs.entities, lemmas=True)),
    "EntityType": ((_A, _N), lambda e: e.named(e.inputs.entities.best_labels())),
    "Quantity": ((_A, _N), _quantity),
    "ArgumentPair": ((_T, _A), _argument_pairs),
    "Permits": ((_N, _N), _permits),
    "Identifying": ((_N,), _identifying),
    "Circumstance": (
        (_N,),
        lambda e: e.listed([*filter(is_circumstance, e.inputs.arguments.roles)]),
    ),
    "Temporal": ((_N,), lambda e: e.listed([*filter(is_time, e.inputs.arguments.roles)])),
    "TriggerScore": ((_T,), _trigger_score),
    "SubtypeScore": ((_T, _N), _subtype_score),
    "TriggerMargin": ((_T, _N), partial(_margins, predicate="Trigger")),
    "ArgumentScore": (
        (_T, _A, _N),
        lambda e: Relation(e.atoms.argument_columns, strengths=e.argument_scores),
    ),
    "ArgumentMargin": ((_T, _A, _N), partial(_margins, predicate="Argument")),
    "ArgumentGain": ((_T,), _argument_gain),
    "ArgumentSupport": ((_T,), _argument_support),
    "LemmaSupport": ((_T,), _lemma_support),
    "SubtypeSupport": ((_T, _N), _subtype_support),
    "Filler": ((_T, _A, _N), lambda e: e.cross.filler()),
    "SharedFiller": ((_T, _T, _N), lambda e: e.cross.shared_filler()),
    "RepeatedFiller": ((_T, _A, _N), lambda e: e.cross.repeated()),
    "RoleDoubt": ((_T, _A, _N), lambda e: e.cross.role_doubt()),
    "ArgumentDoubt": ((_T, _A, _N), lambda e: e.cross.argument_doubt()),
    "FalseFacts": ((_T,), lambda e: e.cross.false_facts()),
    "Opposed": ((_N, _N), lambda e: e.cross.opposed()),
    "Reflexive": ((_A,), lambda e: e.cross.reflexive()),
    "Speaker": ((_A, _A), lambda e: Relation(e.cross.entities.speakers())),
    "Listed": _of_traits(Traits.listed),
    "Named": ((_A,), lambda e: e.cross.named()),
    "OnePerson": ((_A,), lambda e: e.cross.one_person()),
    "QuantitiesDiffer": ((_A, _A), lambda e: e.cross.quantities_differ()),
    "Together": ((_A, _A), lambda e: e.cross.together()),
    "Apart": ((_A, _A), lambda e: e.cross.apart()),
    "Doubtful": ((_A, _A), lambda e: e.cross.doubtful()),
    "EventContrast": ((_T, _T), lambda e: e.cross.of_triggers(e.cross.triggers.contrast)),
    "EntityContrast": _of_traits(Traits.contrast),
    "Nested": _of_traits(Traits.nested),
    "GendersDiffer": _of_traits(Traits.genders_differ),
    "NumbersDiffer": _of_traits(Traits.numbers_differ),
    "NamesDiffer": _of_traits(Traits.names_differ),
    "DatesDiffer": _of_traits(Traits.dates_differ),
    **_link_evidence("Event", "event_coref", _T),
    **_link_evidence("Entity", "entity_coref", _A),
}
SIGNATURES: Final = DECIDED | {name: sorts for name, (sorts, _) in _EVIDENCE.items()}
