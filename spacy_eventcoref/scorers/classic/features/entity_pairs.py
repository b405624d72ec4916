"""Features of two entity mentions that may corefer."""

import numpy as np

from ....arrays import Bools, Floats, Hashes, Ints, pair_dot, unit
from ....doc.reading import Reading
from ....doc.scores import MentionScores
from ....doc.tokens import TokenTable, is_among
from ..learners.rows import Rows
from ..parts import PairFeatures
from .columns import (
    Columns,
    behind_best,
    bucket,
    hash_strings,
    hashed_bags,
    matches_after,
    mix,
    sum_vectors,
)

_SPAN_WORDS = 12


class EntityPairFeatures(PairFeatures):
    """String and vector similarity, agreement, syntax, distance and the rival antecedents."""

    requires = ("DEP",)

    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows:
        table, heads = reading.tokens, mentions.heads
        columns = Columns(len(first))
        earlier, later = heads[first], heads[second]

        def same(values: Hashes | Ints | Bools) -> Bools:
            return np.asarray(values[first] == values[second])

        is_pronoun = is_among(table.pos[heads], "PRON", "DET")
        opener = table.child(heads, "det", "poss", "nummod")
        opener_word = np.where(
            is_among(table.dep[opener], "det"), table.lower[opener], table.dep[opener]
        )
        form = np.where(is_pronoun, table.lower[heads], table.tag[heads])
        kind = hash_strings(mentions.best_labels())
        same_head = same(table.lemma[heads])
        same_speaker = same(_speakers(reading, heads)) & same(table.in_quotes[heads])
        sentences = np.abs(table.sentence[later] - table.sentence[earlier])
        columns.category("forms", form[first], form[second], same_speaker)
        columns.category("kinds", kind[first], kind[second])
        columns.category("kind form", kind[first], form[second])
        columns.category("openers", opener_word[first], opener_word[second], same_head)
        columns.category("later", form[second], opener_word[second], same_head)
        columns.category("distance", bucket(sentences), is_pronoun[first], is_pronoun[second])
        columns.category("deps", table.dep[earlier], table.dep[later], sentences.clip(max=2))

        span = mentions.starts[:, None] + np.arange(_SPAN_WORDS)
        span = np.where(span < mentions.ends[:, None], span, -1)
        children = table.children[heads]
        is_modifier = is_among(table.dep, "compound", "amod", "nummod", "nmod", "flat", "appos")
        core = np.column_stack([heads, np.where(is_modifier[children], children, -1)])
        is_content = ~(table.is_stop | table.is_punct | table.is_space)
        is_content[-1] = False
        for words in (span, core):
            _overlap(columns, hashed_bags(table.lemma[words], is_content[words]), first, second)
        is_name = is_among(table.pos, "PROPN")
        _overlap(columns, hashed_bags(table.lower[core], is_name[core]), first, second)
        number = np.where(is_among(table.pos[heads], "NUM"), heads, table.child(heads, "nummod"))
        amount = mix(table.lower[number], table.lower[table.child(number, "compound")])
        both_counted = (number[first] >= 0) & (number[second] >= 0)
        same_text = same((mix(table.lemma[span]) * is_content[span]).sum(axis=1)) & same_head
        initials = _initials(table, mentions, is_name)
        columns.number(
            same_head,
            same_text,
            same(table.lower[heads]),
            both_counted & same(amount),
            both_counted & ~same(amount),
            (initials[first] == table.lower[later]) | (initials[second] == table.lower[earlier]),
        )

        shares = mentions.label_shares()
        context = pair_dot(unit(table.vectors[heads]), first, second)
        phrase = pair_dot(unit(sum_vectors(table.vectors, core)), first, second)
        same_kind = pair_dot(shares, first, second)
        columns.number(
            context,
            phrase,
            behind_best(context, second),
            behind_best(phrase, second),
            pair_dot(unit(table.static_vectors(heads)), first, second),
            same_kind,
            shares.max(axis=1, initial=0)[first] == 1,
        )

        is_plural = is_among(table.tag[heads], "NNS", "NNPS")
        is_plural |= is_among(table.lower[heads], "they", "them", "their", "we", "us", "our")
        agrees = same(is_plural) & (same_kind > 0.4)
        is_subject = is_among(table.dep[heads], "nsubj", "nsubjpass")
        _, which, counts = np.unique(table.lemma[heads], return_inverse=True, return_counts=True)
        columns.number(
            same(is_plural),
            same_speaker,
            sentences == 0,
            np.log1p(sentences) / 2,
            np.log1p(second - first) / 3,
            *(
                np.log1p(matches_after(matches, second))
                for matches in (same_head, same_text, agrees, agrees & is_subject[first])
            ),
            mentions.ends[second] <= mentions.ends[first],
            table.head[later] == earlier,
            table.head[earlier] == later,
            same(table.head[heads]),
            same(table.governor[heads]),
            is_among(table.lemma, "be")[table.head[later]] & same(table.head[heads]),
        )
        own = np.column_stack(
            [
                is_pronoun,
                is_name[heads],
                is_subject,
                is_plural,
                np.log1p(mentions.ends - mentions.starts) / 2,
                np.log(counts[which].clip(max=20)) / 2,
                table.sentence[heads] < 2,
                table.in_quotes[heads],
                table.child(heads, "conj") >= 0,
                (table.child(heads, "conj") > heads) & (table.child(heads, "conj") < mentions.ends),
            ]
        ).astype(np.float32)
        columns.number(own[first], own[second])
        return columns.rows(pointers=[earlier, later], vectors=table.vectors)


def _overlap(columns: Columns, bags: Floats, first: Ints, second: Ints) -> None:
    shared, sizes = pair_dot(bags, first, second), bags.sum(axis=1)
    for side in (first, second):
        columns.number(shared / np.maximum(sizes[side], 1), np.minimum(sizes[side] - shared, 3) / 3)


def _initials(table: TokenTable, mentions: MentionScores, is_name: Bools) -> Hashes:
    """The acronym of each name of several words, else 0."""
    initials = np.zeros(len(mentions), dtype=np.uint64)
    rows = np.flatnonzero(is_name[mentions.heads] & (mentions.ends - mentions.starts > 1))
    doc = table.doc
    initials[rows] = hash_strings(
        "".join(
            doc[word].lower_[0]
            for word in range(mentions.starts[row], mentions.ends[row])
            if is_name[word]
        )
        for row in rows
    )
    return initials


def _speakers(reading: Reading, heads: Ints) -> Hashes:
    meta = reading.meta
    turns = [(turn["start"], str(turn.get("speaker"))) for turn in meta.get("speakers", [])]
    turns = sorted(
        turns or [(post["start"], str(post.get("author"))) for post in meta.get("posts", [])]
    )
    if not turns:
        return np.zeros(len(heads), dtype=np.uint64)
    offsets = reading.doc.to_array("IDX")[heads]
    turn = np.searchsorted([start for start, _ in turns], offsets, side="right") - 1
    return hash_strings(name for _, name in turns)[turn]
