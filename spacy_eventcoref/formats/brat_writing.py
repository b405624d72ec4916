"""A Doc's events as a brat .ann file."""

import re

from spacy.tokens import Doc

from .span_graphs import FILLER, SAME_EVENT, graph_of


def write_brat(doc: Doc) -> str:
    """It belongs beside a .txt file of the Doc's text. brat's labels cannot hold spaces."""
    graph, lines = graph_of(doc), []
    events = {name: [f"{_label(x)}:T{name}"] for name, _, x in graph.spans if x != FILLER}
    for name, (start, end), label in graph.spans:
        # A span is parted at a line break.
        parts = list(re.compile(r"\S(?:[^\r\n]*\S)?").finditer(graph.draft.text, start, end))
        places = ";".join(f"{part.start()} {part.end()}" for part in parts)
        lines.append(f"T{name}\t{_label(label)} {places}\t{' '.join(part[0] for part in parts)}")
    for number, (source, target, label) in enumerate(graph.relations, start=1):
        if target in events:
            lines.append(f"R{number}\t{SAME_EVENT} Arg1:E{source} Arg2:E{target}")
        else:
            role = re.compile(rf"{re.escape(_label(label))}\d*:")
            count = 1 + sum(bool(role.match(pair)) for pair in events[source][1:])
            events[source].append(f"{_label(label)}{count if count > 1 else ''}:T{target}")
    lines += [f"E{name}\t{' '.join(pairs)}" for name, pairs in events.items()]
    return "".join(f"{line}\n" for line in lines)


def _label(label: str) -> str:
    return "_".join(label.split())
