"""Which events and facts a user asks for."""

from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from .layers import event_type


def is_actual(realis: str | None, negated: bool | None) -> bool:
    """What a model does not know counts for the event."""
    return realis in ("actual", None) and not negated


@dataclass(frozen=True)
class Selection:
    subtypes: tuple[str, ...] = ()
    """Subtypes, or types that cover theirs, in any letter case. With none, all are kept."""
    min_score: float = 0.0
    actual: bool = False

    def covers(self, subtype: str) -> bool:
        return not self.subtypes or any(_names(wanted, subtype) for wanted in self.subtypes)

    def trusts(self, score: float | None) -> bool:
        return score is None or score >= self.min_score

    def complaint(self, known: Collection[str], whose: str) -> str | None:
        """About the first wanted name that covers none of the `known` subtypes."""
        for wanted in self.subtypes:
            if not any(_names(wanted, subtype) for subtype in known):
                types = sorted({*map(event_type, known)})
                close = [x for x in sorted(known) if wanted.casefold() in x.casefold()]
                close = close or get_close_matches(wanted, [*types, *known], n=1)
                hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(types)}."
                return f"{wanted!r} is no type or subtype of {whose}. {hint}"
        return None


def _names(wanted: str, subtype: str) -> bool:
    return f"{subtype}.".casefold().startswith(f"{wanted.strip()}.".casefold())
