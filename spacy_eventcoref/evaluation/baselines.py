"""The string-matching baselines that a coreference model should beat."""

from collections.abc import Callable
from dataclasses import replace

from spacy.tokens import Doc, Token

from ..doc.heads import head_of
from ..doc.layers import Annotation, Chain, Mention


def same_lemma(doc: Doc, annotation: Annotation) -> Annotation:
    """The same mentions, with events linked by head lemma and entities by head word."""
    return replace(
        annotation,
        event_chains=_chains(doc, annotation.triggers, lambda head: head.lemma_ or head.text),
        entity_chains=_chains(doc, annotation.entities, lambda head: head.text),
    )


def _chains(doc: Doc, mentions: list[Mention], word: Callable[[Token], str]) -> list[Chain]:
    chains: dict[str, Chain] = {}
    for mention in mentions:
        chains.setdefault(word(doc[head_of(doc, mention)]).casefold(), []).append(mention.id)
    return [chain for chain in chains.values() if len(chain) > 1]
