"""One text as the host has it and as the model does, and what passes between the two."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..doc.groups import Groups, mention_ids
from ..doc.layers import MENTIONS_OF, Mention
from ..doc.pins import Pin, Pinned, add_pins, link_pin, subtype_pins
from ..doc.projection import Alignment
from ..doc.reading import EXTENSIONS, Reading
from ..doc.state import edit_state, read_meta
from ..errors import EventCorefError

_COUNTING_TOKENS = ("trees", "predicates", "pretokenized")
_ID = re.compile(r"(?<=[#(])[mt]\d+-\d+(\.\d+)?")


class Visit:
    """A span that covers part of a token grows to the token. Ids count the tokens of their Doc."""

    def __init__(self, host: Doc, inner: Doc) -> None:
        self.host, self.inner = host, inner
        meta = {k: v for k, v in read_meta(host).items() if k not in _COUNTING_TOKENS}
        edit_state(inner)["meta"] = deepcopy(meta)

    def take_pins(self, pins: list[Pin]) -> None:
        for pin in pins:
            reading, targets = Reading(self.inner), [self.target(x) for x in pin["mentions"]]
            if isinstance(value := pin["value"], bool):
                add_pins(reading.groups, [link_pin(reading, *targets, corefer=value)])
            else:
                taken = subtype_pins(reading, targets[0], value)
                self._names.setdefault(taken[0]["mentions"][0]["id"], pin["mentions"][0]["id"])
                add_pins(reading.groups, taken)

    def target(self, mention: Pinned) -> str | Span:
        """The id of the model's candidate for one of the host's mentions, else its words."""
        for own, name in self._names.items():
            if name == mention["id"]:
                return own
        words = self.host[mention["start"] : mention["end"]]
        span = self.inner.char_span(words.start_char, words.end_char, alignment_mode="expand")
        if span is None:
            raise EventCorefError(f"The pin on {words.text!r} holds no word. Unpin it.")
        return span

    def write_findings(self) -> None:
        found, groups, name = Groups(self.inner), Groups(self.host), self._name
        written = found.state.get("details", {})
        for layer in written:
            groups.set_key(layer, found.key(layer))
        for chain_layer, layer in MENTIONS_OF.items():
            if layer in written:
                groups.write_mentions(layer, map(self._moved, found.mentions(layer)))
            if chain_layer in written:
                groups.write_chains(
                    chain_layer,
                    [list(map(name, chain)) for chain in found.chains(chain_layer)],
                    {name(own): p for own, p in found.link_probabilities(chain_layer).items()},
                    {name(own): x for own, x in found.standings(chain_layer).items()},
                )
        if "event_arguments" in written:
            groups.write_arguments(
                replace(
                    self._alignment.argument(argument),
                    trigger_id=name(argument.trigger_id),
                    entity_id=argument.entity_id and name(argument.entity_id),
                )
                for argument in found.arguments()
            )
        # Any score tables on the host are those of an earlier run.
        groups.edit_state().pop("scored", None)
        for extension in filter(self.host._.get, EXTENSIONS.values()):
            self.host._.set(extension, None)
        if report := found.state.get("report"):
            changes = list(map(self.renamed_change, report["changes"]))
            groups.edit_state()["report"] = {**report, "changes": changes}

    def write_sentences(self) -> None:
        if len(self.host) and self.inner.has_annotation("SENT_START"):
            starts: Any = np.full(len(self.host), -1)
            starts[[0, *(self._alignment.place(x.start, x.end)[0] for x in self.inner.sents)]] = 1
            self.host.from_array(["SENT_START"], starts.astype(np.uint64))

    def renamed_change(self, change: dict[str, Any]) -> dict[str, Any]:
        mentions = [{**mention, "id": self._name(mention["id"])} for mention in change["mentions"]]
        return {**change, "mentions": mentions}

    def renamed_in(self, text: str) -> str:
        return _ID.sub(lambda match: self._name(match[0]), text)

    def _name(self, own: str) -> str:
        return self._names.get(own, own)

    def _moved(self, mention: Mention) -> Mention:
        moved, head = self._alignment.mention(mention), mention.head
        head = None if head is None else self._alignment.place(head, head + 1)[0]
        return replace(moved, id=self._name(mention.id), head=head)

    @cached_property
    def _alignment(self) -> Alignment:
        return Alignment(self.inner, self.host)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The host's id for each of the model's candidates, rejected ones too."""
        reading = Reading(self.inner)
        names: dict[str, str] = {}
        for layer in MENTIONS_OF.values():
            table = reading.mentions(layer)
            places = map(self._alignment.place, table.starts, table.ends)
            names.update(zip(table.ids, mention_ids(layer, places), strict=True))
        return names
