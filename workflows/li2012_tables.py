"""The tables of Li (2012), from the scores that the workflow saves."""

from collections.abc import Iterator
from typing import Any

from spacy_eventcoref.evaluation.tables import percent, prf_cells, text_table

from .li2012_experiment import PREDICTED

_METRICS = {"muc": "MUC", "bcub": "B-cubed", "ceafm": "CEAF-m", "ceafe": "CEAF-e", "blanc": "BLANC"}

_Rows = Iterator[list[str]]


def tables(scores: dict[str, Any]) -> str:
    corpora = scores["corpora"]
    blocks = {"Table 1: the data": _sizes(corpora)}
    for name, result in corpora.items():
        blocks[f"Tables 3 to 5: {name}, test, predicted mentions"] = _metrics(result)
    blocks["Tables 6 and 7: mention detection"] = _detection(corpora)
    for setting in scores["mean"]:
        if setting != PREDICTED:
            blocks[f"Table 8: F1 on test, {setting}"] = _supplementary(corpora, setting)
    blocks["The official score: CoNLL on test"] = _official(corpora, scores["mean"])
    return "\n\n".join(f"{title}\n{text_table(list(rows))}" for title, rows in blocks.items())


def _sizes(corpora: dict[str, Any]) -> _Rows:
    yield ["", "documents", "sentences", "mentions", "no constituent", "%"]
    for name, result in corpora.items():
        for split, size in result["sizes"].items():
            share = size["non_constituents"] / max(1, size["mentions"])
            yield [f"{name} {split}", *(f"{count:,}" for count in size.values()), percent(share)]


def _metrics(result: dict[str, Any]) -> _Rows:
    scores = result["test"][PREDICTED]
    yield ["", "P", "R", "F1"]
    yield from ([title, *prf_cells(scores[metric])] for metric, title in _METRICS.items())
    yield ["CoNLL", "", "", percent(scores["conll"])]


def _detection(corpora: dict[str, Any]) -> _Rows:
    yield ["", "P", "R", "F1"]
    for name, result in corpora.items():
        for split, scores in (("dev", result["dev"]), ("test", result["test"][PREDICTED])):
            yield [f"{name} {split}, without singletons", *prf_cells(scores["mentions"])]
            yield [f"{name} {split}, with them", *prf_cells(scores["mentions_with_singletons"])]


def _supplementary(corpora: dict[str, Any], setting: str) -> _Rows:
    columns = [result["test"][setting] for result in corpora.values()]
    yield ["", *corpora]
    for metric, title in {**_METRICS, "mentions": "mentions"}.items():
        yield [title, *(percent(scores[metric]["f"]) for scores in columns)]


def _official(corpora: dict[str, Any], means: dict[str, float]) -> _Rows:
    yield ["", *corpora, "mean"]
    for setting, mean in means.items():
        figures = [result["test"][setting]["conll"] for result in corpora.values()]
        yield [setting, *map(percent, [*figures, mean])]
