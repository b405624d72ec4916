"""Tables 4 and 5 of Lu et al. (2016), in Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_METRICS = {"bcub": "B³", "ceafe": "CEAF-e", "muc": "MUC", "blanc": "BLANC"}
_MEANS = {"kbp": ("avg", "Average"), "ace": ("conll", "CoNLL")}
_SYSTEMS = {"baseline": "Baseline", "mln": "MLNs", "tuned": "Tuned baseline"}


def report(result: Mapping[str, Any]) -> str:
    """The tables for the layers that the corpus annotates."""
    systems, gains = result["systems"], result["mln_minus"]
    sizes = ", ".join(f"{count} {what}" for what, count in result["test"].items())
    blocks = [
        f"## {result['name']}",
        f"{result['protocol'].upper()} protocol. Tested on {sizes}. The MLN's answer is proven "
        f"optimal for {result['solved_to_optimality']} of the documents.",
    ]
    if "event_coref" in systems["mln"]:
        mean, name = _MEANS[result["protocol"]]
        scores = [systems[system]["event_coref"] for system in _SYSTEMS]
        rows = [[title, *_figures([x[m] for x in scores])] for m, title in _METRICS.items()]
        rows.append([name, *(cell for x in scores for cell in ("", "", _percent(x[mean])))])
        blocks += ["Table 4: event coreference", _table(list(_SYSTEMS), rows)]
        blocks += [_gain(x, name, gains[x]["event_coref"][mean]) for x in ("baseline", "tuned")]
    # The link threshold changes neither triggers nor arguments.
    pair = ["baseline", "mln"]
    rows = [
        [title, *_figures([systems[system][layer]["typed"] for system in pair])]
        for layer, title in (("event_triggers", "Triggers"), ("event_arguments", "Arguments"))
        if layer in systems["mln"]
    ]
    blocks += ["Table 5: identification and subtyping", _table(pair, rows)]
    if systems["mln"]["event_triggers"]["partial"]:
        blocks.append("Only some events are marked: predictions on other words are ignored.")
    return "\n\n".join(blocks) + "\n"


def _gain(system: str, mean: str, gain: Mapping[str, float]) -> str:
    difference, low, high = (f"{100 * gain[key]:+.2f}" for key in ("difference", "low", "high"))
    return (
        f"MLNs minus {_SYSTEMS[system].lower()}: {difference} {mean} "
        f"(95% bootstrap interval {low} to {high}; paired t-test p = {gain['p_value']:.2g})."
    )


def _figures(scores: Sequence[Mapping[str, float | None]]) -> Iterator[str]:
    return (_percent(score[part]) for score in scores for part in "prf")


def _percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.2f}"


def _table(systems: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    header = ["", *(cell for x in systems for cell in (f"{_SYSTEMS[x]} P", "R", "F1"))]
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
