"""Scores as plain-text tables, in percent."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..doc.layers import LAYERS, MENTIONS_OF

_Scores: TypeAlias = Mapping[str, Any]

_NO_WRAPPING = 10_000
_METRIC_NAMES = {
    "mentions": "mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
_MEAN_NAMES = {"conll": "CoNLL", "avg": "AVG-F"}
_SYSTEM_NAMES = {"same_lemma": "same-lemma", "pipeline": "pipeline", "joint": "joint"}


def file_report(scores: _Scores) -> str:
    """The result of `files.score_files`."""
    kinds = {"conll": "CoNLL-2012", "corefud": "CorefUD, by exact span and with singletons"}
    kind = kinds.get(scores["format"]) or f"TBF, offsets in {scores['offsets']}"
    blocks = [f"{_documents(scores['documents'])}; {kind}."]
    if "nuggets" in scores:
        rows = [["nuggets", "P", "R", "F1", "macro P", "macro R", "macro F1"]]
        for name, means in scores["nuggets"].items():
            rows.append([f"  {name}", *prf_cells(means["micro"]), *prf_cells(means["macro"])])
        blocks.append(text_table(rows))
    blocks.append(text_table([["coreference", "P", "R", "F1"], *_chain_rows(scores)]))
    return "\n\n".join(blocks)


def run_report(result: _Scores) -> str:
    """The result of `reports.score_run`."""
    layers = [layer for layer in LAYERS if layer in result]
    rows = [["", "P", "R", "F1"]]
    for layer in layers:
        scores = result[layer]
        rows.append([layer + (" (partly annotated)" if scores["partial"] else "")])
        rows += _chain_rows(scores) if layer in MENTIONS_OF else _span_rows(layer, scores)
    if across := result.get("incidents"):
        rows += [["incidents, across documents"], *_chain_rows(across)]
        rows.append(["  CoNLL on the gold mentions found", "", "", percent(across["conll_found"])])
    blocks = [_settings(result["settings"], "event_triggers" in layers), text_table(rows)]
    if any(result[layer]["partial"] for layer in layers):
        blocks.append(
            "Where a layer is partly annotated, predictions on unmarked words are ignored."
        )
    if "compare" in result:
        blocks.append(text_table(list(_comparison_rows(result["compare"]))))
    return "\n\n".join(blocks)


def _settings(settings: _Scores, has_events: bool) -> str:
    facts = [
        _documents(settings["documents"]),
        "spans match by head" if settings["match"] == "head" else "spans match exactly",
        "singletons count" if settings["singletons"] else "singletons do not count",
    ]
    lines = ["; ".join(facts) + "."]
    if has_events and settings["typed"]:
        lines.append("Typed: in chains and under arguments, a trigger needs the right subtype.")
    elif has_events:
        lines.append("Untyped: in chains and under arguments, a trigger needs only its span.")
    given = [
        layer + (" (spans only; labels predicted)" if layer in settings["relabelled"] else "")
        for layer in settings["gold"]
    ]
    if given:
        lines.append(f"Given from the gold: {', '.join(given)}.")
    return "\n".join(lines)


def _span_rows(layer: str, scores: _Scores) -> list[list[str]]:
    label = "role" if layer == "event_arguments" else "type"
    rows = [
        ["  span", *prf_cells(scores["untyped"])],
        [f"  span and {label}", *prf_cells(scores["typed"])],
    ]
    if "realis" in scores:
        rows.append(["  realis of those found", percent(scores["realis"]["accuracy"])])
    return rows


def _chain_rows(scores: _Scores) -> list[list[str]]:
    rows = [[f"  {name}", *prf_cells(scores[metric])] for metric, name in _METRIC_NAMES.items()]
    return rows + [[f"  {name}", "", "", percent(scores[m])] for m, name in _MEAN_NAMES.items()]


def _comparison_rows(comparison: _Scores) -> Iterator[list[str]]:
    systems = [system for system in _SYSTEM_NAMES if system in comparison]
    gains = comparison.get("joint_minus_pipeline", {})
    yield ["", *map(_SYSTEM_NAMES.__getitem__, systems)] + (["gain", "95% interval"] * bool(gains))
    for layer, scores in comparison["pipeline"].items():
        span_figure = {"r": "recall"} if scores["partial"] else {"f": "F1"}
        for figure, name in (_MEAN_NAMES if layer in MENTIONS_OF else span_figure).items():
            row = [f"{layer} {name}"]
            for system in systems:
                shown = layer in MENTIONS_OF or system != "same_lemma"
                row.append(percent(comparison[system][layer][figure] if shown else None))
            if gains:
                gain = gains[layer][figure]
                low, high = _signed(gain["low"]), _signed(gain["high"])
                row += [_signed(gain["difference"]), f"{low} to {high}"]
            yield row


def _documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def prf_cells(scores: _Scores) -> list[str]:
    return [percent(scores[part]) for part in "prf"]


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.2f}"


def _signed(fraction: float) -> str:
    return f"{100 * fraction:+.2f}"


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """The first column on the left, the others on the right. A row of one cell is a heading."""
    table = Table.grid(padding=(0, 0, 0, 2))
    for column in range(len(rows[0])):
        table.add_column(justify="right" if column else "left")
    for row in rows:
        # As Text, brackets in a user's label are not taken for markup.
        table.add_row(*map(Text, row))
    lines = Console(width=_NO_WRAPPING).render_lines(table, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)
