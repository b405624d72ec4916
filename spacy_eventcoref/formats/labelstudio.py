"""Label Studio's JSON and JSON-MIN exports of text with `Labels` and `Relations`."""

import json
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pydantic import AliasChoices, Field
from spacy.tokens import Doc

from ..doc.drafts import Draft
from ..doc.record_schema import Text
from ..doc.validation import JsonObject, Whole, validated
from ..errors import InputError
from .files import read_json_lines
from .quotes import locate
from .source import Source, stem
from .span_graphs import Graph, LabelledSpan, Relation, drafts_of, graph_of, in_characters


class _Region(JsonObject):
    start: Whole
    end: Whole
    text: str | None = None
    labels: list[str] = []


class _Result(JsonObject):
    id: int | str | None = None
    type: str = "labels"
    value: dict[str, Any] = {}
    from_id: int | str = ""
    to_id: int | str = ""
    direction: str = "right"
    labels: list[str] = []


class _Annotation(JsonObject):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str = ""


class _Task(JsonObject):
    id: int | str | None = None
    data: dict[str, Any]
    annotations: list[_Annotation] = Field(
        [], validation_alias=AliasChoices("annotations", "completions")
    )
    predictions: list[_Annotation | int] = []
    """An export may give only their ids."""

    @classmethod
    def as_object(cls, task: object) -> object:
        """JSON-MIN has the data and the regions side by side."""
        if not isinstance(task, dict) or isinstance(task.get("data"), dict):
            return task
        lists = (own for own in task.values() if isinstance(own, list))
        regions = [{"value": x} for own in lists for x in own if isinstance(x, dict) and "end" in x]
        is_done = regions or task.get("annotation_id") not in (None, "")
        annotations = [{"result": regions}] if is_done else []
        return {"id": task.get("id"), "data": task, "annotations": annotations}


class _Data(JsonObject):
    text: Text
    example: str | None = None
    subtypes: list[str] = []


def read(source: Source, *, triggers: str | Collection[str] = ()) -> Iterator[Draft]:
    graphs = []
    for path in source.files("*.json", "*.jsonl"):
        tasks = [(at, validated(_Task, x, at)) for at, x in read_json_lines(path, source.encoding)]
        for graph in _graphs(tasks, stem(path), str(path)):
            graph.is_wanted = source.wants(source.split_of(path))
            graphs.append(graph)
    return drafts_of(graphs, triggers)


def _graphs(tasks: list[tuple[str, _Task]], prefix: str, file: str) -> Iterator[Graph]:
    """A task that nobody labelled is no text without events. One that several did counts once."""
    is_unchecked = not any(task.annotations for _, task in tasks)
    unlabelled, names = [], set()
    for number, (origin, task) in enumerate(tasks, start=1):
        data = validated(_Data, {**task.data, "text": _text(task, origin)}, origin)
        name = data.example or f"{prefix}-{number if task.id is None else task.id}"
        given = task.predictions if is_unchecked else task.annotations
        done = [x for x in given if isinstance(x, _Annotation) and not x.was_cancelled]
        if not done or name in names:
            unlabelled.append(origin)
            continue
        names.add(name)
        draft = Draft(origin, data.text, {"id": name, "source": "labelstudio"})
        if data.subtypes:
            draft.meta["subtypes"] = data.subtypes
        if done[1:]:
            draft.note("left out", "annotation besides the ground truth or the latest", name)
        yield _graph(draft, max(reversed(done), key=lambda x: (x.ground_truth, x.updated_at)))
    if unlabelled:
        warnings.warn(
            f"Passed over {len(unlabelled)} tasks that are unlabelled, skipped or repeated, as "
            f"{unlabelled[0]}.",
            stacklevel=2,
        )
    if is_unchecked and names:
        warnings.warn(f"{file} has no annotations, so its predictions are read.", stacklevel=2)


def _text(task: _Task, origin: str) -> str:
    """The field may have any name. It is the one in which the regions' words stand."""
    quotes = [
        x.value.get("text") for own in task.annotations for x in own.result if "end" in x.value
    ]
    texts = {name: value for name, value in task.data.items() if isinstance(value, str)}
    if not texts:
        raise InputError(f'{origin} has no text. Export the tasks with a "text" in their "data".')

    def fit(name: str) -> tuple[int, bool, int]:
        found = sum(isinstance(quote, str) and quote in texts[name] for quote in quotes)
        return found, name == "text", len(texts[name])

    return texts[max(texts, key=fit)]


def _graph(draft: Draft, annotation: _Annotation) -> Graph:
    graph, regions = Graph(draft), []
    for number, result in enumerate(annotation.result):
        name = f"#{number}" if result.id is None else str(result.id)
        if result.type == "relation":
            source, target = str(result.from_id), str(result.to_id)
            source, target = (target, source) if result.direction == "left" else (source, target)
            graph.relations += [Relation(source, target, x.strip()) for x in result.labels or [""]]
            continue
        graph.ids.add(name)
        if result.type == "labels":
            regions.append(
                (name, validated(_Region, result.value, f"{draft.origin}, region {name}"))
            )
        else:
            draft.note("left out", "result other than labels or a relation", result.type)
    extents = in_characters(draft, [(x.start, x.end) for _, x in regions], usually_utf16=False)
    for (name, region), extent in zip(regions, extents, strict=True):
        # The words of a region have "\n" spelled out.
        words = region.text
        words = words if words is None or words in draft.text else words.replace("\\n", "\n")
        if not region.labels:
            draft.note("left out", "region without a label", name)
        elif found := locate(draft, draft.text, extent, words, f"region {name}"):
            graph.spans += [LabelledSpan(name, found, label.strip()) for label in region.labels]
    return graph


def write_labelstudio(docs: Iterable[Doc], *, predictions: bool = False) -> str:
    """A whole file of tasks. As `predictions`, the labels wait for someone to submit them."""
    key = "predictions" if predictions else "annotations"
    tasks = [
        {"data": {"text": graph.draft.text, **graph.own_fields}, key: [{"result": _results(graph)}]}
        for graph in map(graph_of, docs)
    ]
    return json.dumps(tasks, ensure_ascii=False, indent=1) + "\n"


def _results(graph: Graph) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = []
    for name, (start, end), label in graph.spans:
        value = {"start": start, "end": end, "text": graph.draft.text[start:end], "labels": [label]}
        tags = {"from_name": "label", "to_name": "text", "type": "labels"}
        results.append({"id": f"r{name}", **tags, "value": value})
    for source, target, label in graph.relations:
        ends = {"from_id": f"r{source}", "to_id": f"r{target}", "direction": "right"}
        results.append({"type": "relation", **ends, "labels": [label]})
    return results
