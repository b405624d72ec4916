"""The errors that users can act on. The command line prints them without a traceback."""

from collections.abc import Sequence


class EventCorefError(ValueError):
    """Something that the caller can put right; the message says how."""


class InputError(EventCorefError):
    """A file or record is malformed. The message names the file, the place and the remedy."""


class MissingAnnotationError(EventCorefError):
    """A Doc lacks something that a component needs."""


class RetokenizedError(EventCorefError):
    """A Doc's tokens changed after its spans or scores were written."""

    def __init__(self, message: str = "") -> None:
        # Unpickling, as from a worker, passes the message back in.
        super().__init__(
            message
            or "This Doc was retokenized after its events were found, so they would lie on other "
            "words. Put merge_entities and the like before our components, or run those again "
            "(after doc._.eventcoref.unpin(), if it has pins)."
        )


class ModelError(EventCorefError):
    """A model is absent, unfitted, damaged or of a newer format."""


def check_version(found: object, supported: int, what: str) -> None:
    """Refuse saved data that this release cannot read."""
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise InputError(f"{what} has no valid format version: it is damaged. Create it again.")
    if found > supported:
        raise InputError(
            f"{what} was saved in format version {found}, but this release reads up to version "
            f"{supported}. Upgrade spacy-eventcoref."
        )


def check_choice(setting: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise EventCorefError(f"`{setting}` cannot be {value!r}. Choose from {list(choices)}.")
