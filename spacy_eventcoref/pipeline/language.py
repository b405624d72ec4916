"""Notice a text in another language than the pipeline's, which would just give no events."""

import re
from functools import cache
from math import ceil
from typing import Any

from spacy.tokens import Doc

from ..chinese import is_chinese

_TOKENS = 300
_LONG_WORD = 12
_NATIVE_STOP_WORD_SHARE = 0.2
_LEAST_PROBABILITY = 0.3
_LEAST_LEAD = 50
_KANA = re.compile("[\u3041-\u30fa]{2}")
_NAMES = {"en": "English", "zh": "Chinese", "ar": "Arabic", "nl": "Dutch"}


class LanguageWarning(UserWarning):
    """A text does not look like the language that the pipeline was trained on."""


def doubt_about_language(doc: Doc) -> str | None:
    """The warning, if the opening of the Doc is clearly in another language."""
    opening = doc[:_TOKENS]
    # The identifier takes some Chinese for Cantonese or Wu.
    if doc.lang_ == "zh" and is_chinese(opening.text) and not _KANA.search(opening.text):
        return None
    words = [token for token in opening if any(map(str.isalpha, token.text))]
    # In a script without spaces, one token may be a whole paragraph.
    count = sum(ceil(len(word) / _LONG_WORD) for word in words)
    # Most texts pass here, which spares loading the identifier.
    if sum(word.is_stop for word in words) >= _NATIVE_STOP_WORD_SHARE * count:
        return None
    try:
        chances = dict(_identifier().rank(opening.text[: _TOKENS * _LONG_WORD]))
    except OSError:  # It unpacks into a temporary file. A full disk must not cost the document.
        return None
    best = max(chances.values())
    if best < _LEAST_PROBABILITY or best < _LEAST_LEAD * chances.get(doc.lang_, 1):
        return None
    name = _NAMES.get(doc.lang_, f"the language {doc.lang_!r}")
    # A run gives each wording once, so this must not depend on the text.
    other = "en" if doc.lang_ == "zh" else "zh"
    return (
        f"The text does not look like {name}, which this model reads, so its events will be missed "
        "or wrong. Translate it, or use a model trained on its language: for "
        f'{_NAMES[other]}, --model {other} or load("{other}").'
    )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
