"""Cut a multilingual encoder's vocabulary down to what Chinese needs."""

import json
import re
from collections.abc import Collection
from typing import Final

from ...chinese import HAN

_LIKELY: Final = re.compile(rf"[{HAN}]+|[0-9]{{2}}")


def pruned(tokenizer: bytes, seen: Collection[int], size: int) -> tuple[bytes, list[int]]:
    """A unigram tokenizer of `size` pieces, and the number that each had before.

    It keeps the markers and the pieces that were `seen`, then single letters and characters,
    then the commonest Chinese words.
    """
    described = json.loads(tokenizer)
    pieces = described["model"]["vocab"]
    # The markers that open the vocabulary keep their numbers, which the tokenizer also spells out.
    markers = [x for place, x in enumerate(described["added_tokens"]) if x["id"] == place]

    def rank(number: int) -> tuple[bool, bool, bool, float]:
        piece, log_probability = pieces[number]
        # GB 2312 has the simplified characters, and lists the 3,755 in common use first.
        code = piece.encode("gb2312", errors="replace")
        is_likely = bool(_LIKELY.fullmatch(piece)) and b"?" not in code
        is_letter = len(piece) == 1 and (
            piece.isascii() or piece == "▁" or b"\xb0" <= code < b"\xd8"
        )
        return number < len(markers) or number in seen, is_letter, is_likely, log_probability

    kept = sorted(sorted(range(len(pieces)), key=rank, reverse=True)[:size])
    described["model"]["vocab"] = [[pieces[n][0], round(pieces[n][1], 4)] for n in kept]
    described["added_tokens"] = markers
    # SentencePiece's own table for this takes a third of a megabyte.
    described["normalizer"] = {"type": "NFKC"}
    return json.dumps(described, ensure_ascii=False, separators=(",", ":")).encode(), kept
