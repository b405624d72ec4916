"""Cut a multilingual encoder's vocabulary down to what Chinese needs."""

import json
import re
from collections.abc import Collection
from typing import Final

from ...chinese import HAN, standard

_LIKELY: Final = re.compile(rf"[{HAN}]+|[!-~]|\d{{1,4}}|▁")


def pruned(tokenizer: bytes, seen: Collection[int], size: int) -> tuple[bytes, list[int]]:
    """A unigram tokenizer of `size` pieces, and the number that each had before.

    It keeps the markers and the pieces that were `seen`, then the commonest Chinese ones.
    """
    described = json.loads(tokenizer)
    pieces = described["model"]["vocab"]
    # The markers that open the vocabulary keep their numbers, which the tokenizer also spells out.
    markers = [x for place, x in enumerate(described["added_tokens"]) if x["id"] == place]

    def rank(number: int) -> tuple[bool, bool, float]:
        piece, log_probability = pieces[number]
        is_likely = bool(_LIKELY.fullmatch(piece)) and (piece.isascii() or standard(piece) == piece)
        return number < len(markers) or number in seen, is_likely, log_probability

    kept = sorted(sorted(range(len(pieces)), key=rank, reverse=True)[:size])
    described["model"]["vocab"] = [[pieces[n][0], round(pieces[n][1], 4)] for n in kept]
    described["added_tokens"] = markers
    return json.dumps(described, ensure_ascii=False, separators=(",", ":")).encode(), kept
