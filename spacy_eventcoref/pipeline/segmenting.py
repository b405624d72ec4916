"""spaCy's Chinese segmenter on the plain text, with the words that it made up cut again.

pkuseg glues a character of a rare word to its neighbour: 车侧/翻液 for 车/侧翻/液. The network can
join words into a trigger or a name, but cannot part one.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any, Final

from spacy.lang.zh import ChineseTokenizer, Segmenter
from spacy.lang.zh.stop_words import STOP_WORDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..chinese import HAN
from ..doc.cleaning import clean
from ..doc.drafts import Range
from ..doc.tokenizing import cut_doc, fill_gaps

_UNITS: Final = "年月日号时点分秒十百千万亿余多"
_PART: Final = re.compile(rf"第?[^{HAN}\W][^{HAN}]*(?:(?<=\d)[{_UNITS}]+)?|[{HAN}]+|[^{HAN}]")
_CHARACTERS: Final = re.compile(f"[{HAN}]+")
_NUMBER: Final = re.compile(r"\d+(?:[,.:]\d+)*%?")
_PRONOUN_AND_MORE: Final = re.compile("[这那][是就不也]")
"""pkuseg lists these as words, so a filler would read 这是."""
_LONGEST_WORD: Final = 12
# What each kind of word costs; the cheapest cut wins. Tuned on the labels' boundaries.
_COMMON, _RARE, _PARTICLE, _CHARACTER = 1.0, 1.3, 0.9, 1.4
_UNKNOWN, _UNKNOWN_CHARACTER, _KEPT = 1.0, 0.8, -0.15


class PlainSegmenter(ChineseTokenizer):
    pkuseg_seg: Any

    def __init__(self, vocab: Vocab) -> None:
        super().__init__(vocab, Segmenter.pkuseg)

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Any = None,
        base: str | None = None,
        pkuseg_model: str | None = None,
        pkuseg_user_dict: str | None = "default",
    ) -> None:
        """With `base`, take the weights and the word lists of the pipeline in that folder."""
        if base:
            self.from_disk(Path(base, "tokenizer"))  # type: ignore[no-untyped-call]
        else:
            super().initialize(pkuseg_model=pkuseg_model, pkuseg_user_dict=pkuseg_user_dict)

    def __call__(self, text: str) -> Doc:
        cleaned = clean(text, "zh")
        if self.pkuseg_seg is None or not cleaned.text:
            return super().__call__(text)
        starts, ends = cleaned.starts.tolist(), cleaned.ends.tolist()
        words = [(starts[start], ends[end - 1]) for start, end in self._cut(cleaned.text)]
        return cut_doc(self.vocab, text, list(fill_gaps(text, words)))

    def _cut(self, text: str) -> Iterator[Range]:
        in_numbers = {at for x in _NUMBER.finditer(text) for at in range(x.start() + 1, x.end())}
        for run in re.finditer(r"\S+", text):
            words = self._mended([*self._parts(run[0])])
            cuts = accumulate(map(len, words), initial=run.start())
            yield from pairwise(cut for cut in cuts if cut not in in_numbers)

    def _parts(self, text: str) -> Iterator[str]:
        """Chinese characters apart from digits and letters, as in 致9 and 3死, but not 7月."""
        for word in self.pkuseg_seg.cut(text):
            if _PRONOUN_AND_MORE.fullmatch(word):
                yield from word
            else:
                yield from [word] if self._cost(word) else _PART.findall(word)

    def _mended(self, words: list[str]) -> Iterator[str]:
        is_chinese = [bool(_CHARACTERS.fullmatch(word)) for word in words]
        is_unknown = [own and not self._cost(x) for x, own in zip(words, is_chinese, strict=True)]

        def is_in_doubt(place: int) -> bool:
            return is_chinese[place] and any(is_unknown[max(place - 1, 0) : place + 2])

        for in_doubt, places in groupby(range(len(words)), is_in_doubt):
            run = [words[place] for place in places]
            yield from self._cheapest(run) if in_doubt else run

    def _cheapest(self, words: list[str]) -> list[str]:
        text, kept, start = "".join(words), {}, 0
        for word in words:
            kept[start + len(word)], start = start, start + len(word)
        best = [(0.0, 0)]
        for end in range(1, len(text) + 1):
            options = []
            for start in {*range(max(end - _LONGEST_WORD, 0), end), kept.get(end, end - 1)}:
                cost = self._cost(text[start:end])
                if kept.get(end) == start:
                    cost = (cost or _UNKNOWN + _UNKNOWN_CHARACTER * (end - start)) + _KEPT
                if cost:
                    options.append((best[start][0] + cost, start))
            best.append(min(options))
        cuts = [len(text)]
        while cuts[-1]:
            cuts.append(best[cuts[-1]][1])
        return [text[start:end] for start, end in pairwise(reversed(cuts))]

    def _cost(self, word: str) -> float:
        """0 for a word that is in neither of pkuseg's lists."""
        if len(word) == 1:
            return _PARTICLE if word in STOP_WORDS else _CHARACTER
        if word in self.pkuseg_seg.feature_extractor.unigram:
            return _COMMON
        return _RARE if word in self.pkuseg_seg.postprocesser.other_words else 0
