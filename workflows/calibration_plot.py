"""Draw how often facts are true, against their scores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import spacy_eventcoref
from spacy_eventcoref.evaluation.facts import Verdict
from spacy_eventcoref.formats.files import read_docs

from .english_checks import annotate, fact_verdicts
from .script import run

_SIDE, _LEFT, _TOP = 360, 60, 15
_COLOURS = ("#1f66ad", "#c2570c")
_GROUPS = 8


def _place(score: float, share: float) -> tuple[int, int]:
    return round(_LEFT + score * _SIDE), round(_TOP + (1 - share) * _SIDE)


def _text(x: int, y: int, words: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{words}</text>'


def _line(points: list[tuple[int, int]], style: str) -> str:
    return f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" {style}/>'


def _axes() -> Iterator[str]:
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        yield _line([_place(tick, 0), _place(tick, 1)], 'stroke="#e2e2e2"')
        yield _line([_place(0, tick), _place(1, tick)], 'stroke="#e2e2e2"')
        x, y = _place(tick, tick)
        yield _text(x, _TOP + _SIDE + 18, f"{tick:g}")
        yield _text(_LEFT - 8, y + 4, f"{tick:.0%}", "end")
    yield _line([_place(0, 0), _place(1, 1)], 'stroke="#777" stroke-dasharray="4"')
    yield _text(_LEFT + _SIDE // 2, _TOP + _SIDE + 40, "Score")
    yield _text(-_TOP - _SIDE // 2, 14, "Facts that are true", more='transform="rotate(-90)"')


def plot(series: dict[str, list[Verdict]]) -> str:
    """Each point is an equal share of a series' facts, in the order of their scores."""
    parts = list(_axes())
    for number, (name, verdicts) in enumerate(series.items()):
        pairs = np.array(sorted((v.argument.score or 0, v.is_true) for v in verdicts))
        points = [_place(*group.mean(axis=0)) for group in np.array_split(pairs, _GROUPS)]
        fill = f'fill="{_COLOURS[number]}"'
        parts.append(_line(points, f'stroke="{_COLOURS[number]}" stroke-width="2"'))
        parts += [f'<circle cx="{x}" cy="{y}" r="4" {fill}/>' for x, y in points]
        x, y = _place(0.98, 0.1 - 0.06 * number)
        parts.append(_text(x, y, f"{name}: {len(verdicts):,} facts", "end", fill))
    opening = '<svg xmlns="http://www.w3.org/2000/svg" width="440" height="425" '
    opening += (
        'font-family="sans-serif" font-size="13"><rect width="440" height="425" fill="#fff"/>'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def main(model: str, output: Path, corpus: Path = Path("corpus")) -> None:
    """Write the plot for MODEL to OUTPUT, as SVG."""
    nlp = spacy_eventcoref.load(model)
    wikievents = read_docs(corpus / "wikievents-dev.spacy", nlp.vocab)
    series = {
        name: fact_verdicts(dict(annotate(nlp, docs, mapping))["joint"], partial=bool(mapping))[0]
        for name, docs, mapping in (
            ("WikiEvents", wikievents, "wikievents"),
            ("Test news", read_docs(corpus / "en-test.spacy", nlp.vocab), ""),
        )
    }
    output.write_text(plot(series), encoding="utf-8")


if __name__ == "__main__":
    run(main)
