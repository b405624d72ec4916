"""The versioned `eventcoref` span group, whose attrs hold all that is not a span.

It is the one place on a Doc that survives `Doc.to_bytes`, a default `DocBin` and the filtering of
another group. Values must be JSON-like.
"""

from typing import Any, Final, TypedDict, cast

from spacy.tokens import Doc, SpanGroup

from ..errors import check_version

STATE_KEY: Final = "eventcoref"
DOC_FORMAT_VERSION: Final = 2
"""Version 1 has no chain scores, and its chain details all have a `score`."""


class Meta(TypedDict, total=False):
    """Facts about a document. Offsets count characters unless stated; ends are exclusive."""

    id: str
    source: str
    """The corpus."""
    date: str
    genre: str
    headline: list[int]
    """[start, end]"""
    posts: list[dict[str, Any]]
    """Forum posts: start, end, and author and date if known."""
    speakers: list[dict[str, Any]]
    """start, end, speaker"""
    trees: list[list[Any]]
    """Constituents above the word level, parents first: [label, start token, end token]."""
    predicates: list[dict[str, Any]]
    """token, lemma, frameset, sense, and arguments as [role, start token, end token]."""
    pretokenized: bool
    """The tokens, sentences, tags, lemmas and `doc.ents` are input to a model, not gold."""
    layers: list[str]
    """The annotated layers."""
    partial_layers: list[str]
    """Annotated layers that mark only some kinds of mention: other words are not negatives."""
    sentences: list[list[int]]
    """The annotated stretches, as [start, end]. Absent means the whole text."""
    subtypes: list[str]
    """Taught subtypes that the text was searched for, even if it has none of them."""
    times: list[dict[str, Any]]
    """Gold time expressions: start, end, and the TIMEX3 value."""
    incidents: dict[str, str]
    """Gold links across documents: by trigger id, a name that holds in the whole corpus."""
    fields: dict[str, Any]
    """The other fields of the record that `eventcoref annotate` read."""
    labelled_by: str
    """"model" where labels are not the work of people."""


def read_state(doc: Doc) -> dict[str, Any]:
    """Return the state without changing the Doc; empty if there is none."""
    if STATE_KEY not in doc.spans:
        return {}
    attrs: dict[str, Any] = doc.spans[STATE_KEY].attrs
    check_version(attrs.get("format_version"), DOC_FORMAT_VERSION, "This Doc's event annotation")
    return attrs


def edit_state(doc: Doc) -> dict[str, Any]:
    """Return the live state, creating it if need be."""
    if STATE_KEY not in doc.spans:
        attrs = {"format_version": DOC_FORMAT_VERSION}
        doc.spans[STATE_KEY] = SpanGroup(doc, name=STATE_KEY, attrs=attrs)
    return read_state(doc)


def read_meta(doc: Doc) -> Meta:
    return cast(Meta, read_state(doc).get("meta", {}))


def edit_meta(doc: Doc) -> Meta:
    return cast(Meta, edit_state(doc).setdefault("meta", {}))
