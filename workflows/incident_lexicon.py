"""The linker's lexicon, from the training texts and a pretrained encoder."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations

import numpy as np
import spacy
from dateutil.parser import parserinfo
from scipy.linalg import eigh
from spacy.tokens import Doc

from spacy_eventcoref.arrays import Floats, Ints, unit
from spacy_eventcoref.hub import encoder_file
from spacy_eventcoref.incidents.lexicon import Lexicon, folded
from spacy_eventcoref.loading import load_base
from spacy_eventcoref.scorers.network.encoder import tokenizer_of
from spacy_eventcoref.scorers.onnx_encoder import OnnxEncoder

ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 64
_BASES = {"en": "en_core_web_md", "zh": "zh_core_web_sm"}
_RIDGE = 0.3
_WORDS_AT_ONCE = 1000


def build_lexicon(texts: Iterable[str], events: Iterable[list[str]], lang: str = "en") -> Lexicon:
    """It has the words that two articles use. `events` has the heads of each event's triggers."""
    nlp = load_base(_BASES[lang], exclude=["parser", "ner"])
    lemmas, in_lower_case, articles = defaultdict(Counter[str]), Counter[str](), []
    for doc in nlp.pipe(texts, batch_size=16):
        articles.append({folded(token.text) for token in doc} - {""})
        for token in doc:
            lemmas[folded(token.text)][folded(token.lemma_)] += 1
            in_lower_case[folded(token.text)] += (
                token.is_lower if lang == "en" else token.pos_ != "PROPN"
            )
    uses = Counter(word for article in articles for word in article)
    lemma_of = {word: own.most_common(1)[0][0] or word for word, own in lemmas.items()}
    kept = {word for word, count in uses.items() if count > 1}
    words = ["", *sorted(kept | {lemma_of[word] for word in kept})]
    rows = {word: row for row, word in enumerate(words)}
    lemma_rows = np.array([rows.get(lemma_of.get(x, x), n) if x else 0 for x, n in rows.items()])
    counts = Counter(
        row for article in articles for row in {lemma_rows[rows[x]] for x in article & kept}
    )
    calendar = parserinfo()
    is_plain = [
        (5 if lang == "en" else 2) * in_lower_case[word] > lemmas[word].total()
        or calendar.month(word) is not None
        or calendar.weekday(word) is not None
        or word == "i"
        for word in words
    ]
    return Lexicon(
        words,
        lemma_rows.astype(np.int32),
        np.array([counts[row] / len(articles) for row in rows.values()], dtype=np.float32),
        np.array(is_plain),
        _projected(
            _encoded(nlp.vocab, words) if lang == "en" else _encoded_by_torch(words),
            [sorted({rows.get(folded(word), 0) for word in event} - {0}) for event in events],
        ),
    )


def _encoded(vocab: spacy.Vocab, words: list[str]) -> Floats:
    """Each word as a sentence of its own."""
    files = (
        encoder_file(ENCODER, name) for name in ("onnx/model_quantized.onnx", "tokenizer.json")
    )
    encode = OnnxEncoder(*(path.read_bytes() for path in files), window=32, threads=1)
    parts = [words[at : at + _WORDS_AT_ONCE] for at in range(1, len(words), _WORDS_AT_ONCE)]
    vectors = [encode(Doc(vocab, part, sent_starts=[True] * len(part))) for part in parts]
    return np.concatenate([np.zeros((1, encode.width), dtype=np.float32), *vectors])


def _encoded_by_torch(words: list[str]) -> Floats:
    """The same with the multilingual encoder, which has no ONNX file."""
    import torch
    from tokenizers import Tokenizer

    from spacy_eventcoref.scorers.network.bert import Bert, Design

    bert = Bert(Design(MULTILINGUAL_ENCODER, layers=12, window=32, frozen=12))
    tokenizer = Tokenizer.from_buffer(tokenizer_of(MULTILINGUAL_ENCODER))
    vectors = [np.zeros(bert.width, dtype=np.float32)]
    for at in range(1, len(words), _WORDS_AT_ONCE):
        pieces = [tokenizer.encode(word).ids for word in words[at : at + _WORDS_AT_ONCE]]
        lengths = [*map(len, pieces)]
        with torch.inference_mode():
            states = bert.below(np.concatenate(pieces), lengths).split(lengths)
        vectors += [own.mean(dim=0).cpu().numpy() for own in states]
    return np.array(vectors)


def _projected(vectors: Floats, events: list[list[int]]) -> Ints:
    """Keep the directions in which the words for one event agree, in a byte each.

    These are the canonical correlates of coreferent triggers. `events` has the rows of each event.
    """
    pairs = Counter(pair for rows in events for pair in permutations(rows, 2))
    vectors = unit(vectors)
    triggers = vectors[[row for rows in events for row in rows]]
    vectors = unit(vectors - triggers.mean(axis=0)) * vectors.any(axis=1, keepdims=True)
    first, second = vectors[np.array([*pairs]).T]
    weights = np.sqrt([*pairs.values()])[:, None]
    weighed = first * weights / weights.sum()
    spread = weighed.T @ first + _RIDGE * np.eye(vectors.shape[1]) / vectors.shape[1]
    agreement, axes = eigh(weighed.T @ second, spread)
    projection = (axes * np.sqrt(agreement.clip(min=0)))[:, -WIDTH:]
    return np.asarray((unit(vectors @ projection) * 127).round(), dtype=np.int8)
