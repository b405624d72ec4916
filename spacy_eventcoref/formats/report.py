"""What a conversion read, repaired and left out."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..doc.drafts import Note
from ..doc.groups import read_annotation


@dataclass
class ReadReport:
    """`counts` has the size of each layer; `notes` has one entry for each irregularity."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[Note] = field(default_factory=list)

    def add(self, doc: Doc, notes: Iterable[Note] = ()) -> None:
        annotation = read_annotation(doc)
        self.counts.update(
            {
                "documents": 1,
                "tokens": len(doc),
                "entity mentions": len(annotation.entities),
                "entity chains": len(annotation.entity_chains),
                "triggers": len(annotation.triggers),
                "arguments": len(annotation.arguments),
                "event chains": len(annotation.event_chains),
            }
        )
        self.notes.extend(notes)

    def sizes(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts.items() if count)

    def lines(
        self,
        outcomes: Collection[str] = ("repaired", "left out", "not aligned"),
        examples: int | None = 1,
    ) -> list[str]:
        """A count for each reason, with some places. Spans that were not aligned are all named."""
        places: dict[tuple[str, str], list[str]] = {}
        for note in self.notes:
            if note.outcome in outcomes:
                places.setdefault((note.outcome, note.reason), []).append(note.place)
        lines = []
        for (outcome, reason), found in sorted(places.items()):
            lines.append(f"{len(found):,} {outcome}: {reason}")
            shown = found if outcome == "not aligned" else found[:examples]
            lines += [f"    {place}" for place in shown]
        return lines
