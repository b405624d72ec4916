"""Articles beside twins of theirs: reprints, and other stories in the same words.

Crime and business desks fill one form of words with new names every day. No corpus has such pairs,
and without them the scorers cannot tell them from an agency's reprints.
"""

import random
import string
from dataclasses import dataclass, replace

import numpy as np

from spacy_eventcoref.arrays import Bools, Ints
from spacy_eventcoref.doc.roles import is_circumstance
from spacy_eventcoref.incidents.cores import Cores
from spacy_eventcoref.incidents.lexicon import Lexicon
from spacy_eventcoref.incidents.pile import LEAD
from spacy_eventcoref.incidents.reports import Article

from .incident_data import among_cores

_RENAMED = 0.7
"""The share of the other names that change: a spokesman or a buyer may be the same."""
_EDITED = 0.1
"""At most this share of a reprint's plain words change."""


@dataclass
class TwinPile:
    articles: list[Article]
    """The originals, then their twins in the same order."""
    are_reprints: bool

    def known_articles(self, _: Ints) -> tuple[Ints, Bools]:
        return self._halves(len(self.articles))

    def known_reports(self, pairs: Ints) -> tuple[Ints, Bools]:
        """Those between twins. Events that an article keeps apart are apart in its reprint too."""
        counts = [len(article.reports) for article in self.articles]
        owners = np.arange(len(counts)).repeat(counts)
        pairs = pairs[np.abs(np.subtract(*owners[pairs].T)) == len(counts) // 2]
        return pairs, self.are_reprints & (np.abs(np.subtract(*pairs.T)) == len(owners) // 2)

    def known_cores(self, cores: Cores) -> tuple[Ints, Bools]:
        return among_cores(cores, *self.pairs)

    @property
    def pairs(self) -> tuple[Ints, Bools]:
        return self._halves(sum(len(article.reports) for article in self.articles))

    def _halves(self, size: int) -> tuple[Ints, Bools]:
        return np.arange(size).reshape(2, -1).T, np.full(size // 2, self.are_reprints)


def reprints(articles: list[Article], count: int, seed: int) -> TwinPile:
    chance = random.Random(seed)
    originals, twins = chance.sample(articles, count), []
    for article in originals:
        words = article.words()
        triggers = {words[head] for report in article.reports for head in report.heads}
        plain = sorted({word for word in words if word.islower()} - triggers)
        edited = chance.sample(plain, int(chance.uniform(0, _EDITED) * len(plain)))
        twins.append(_respelled(article, edited, chance))
    return TwinPile([*originals, *twins], are_reprints=True)


def other_stories(articles: list[Article], lexicon: Lexicon, count: int, seed: int) -> TwinPile:
    """Of `count` articles whose lead names someone who takes part. That name always changes."""
    chance = random.Random(seed)
    named = [(x, names) for x in articles if (names := _names(x, lexicon)) and names[0][0] < LEAD]
    originals, twins = [], []
    for article, (first, *others) in chance.sample(named, min(count, len(named))):
        chosen = [first[1], *(words for _, words in others if chance.random() < _RENAMED)]
        originals.append(article)
        twins.append(_respelled(article, sorted({word for own in chosen for word in own}), chance))
    return TwinPile([*originals, *twins], are_reprints=False)


def _names(article: Article, lexicon: Lexicon) -> list[tuple[int, tuple[str, ...]]]:
    """Each named participant's first place in the text, and the words of its name."""
    words = article.words()
    may_be_name = lexicon.may_be_name(lexicon.look_up(words))
    found: dict[str, tuple[int, tuple[str, ...]]] = {}
    facts = (x for report in article.reports for x in report.facts if not is_circumstance(x.role))
    for fact in sorted(facts, key=lambda fact: fact.extent):
        start = fact.head + 1
        while start > fact.main[0] and words[start - 1].istitle():
            start -= 1
        if name := tuple(words[at] for at in range(start, fact.head + 1) if may_be_name[at]):
            found.setdefault(name[-1], (fact.extent[0], name))
    return list(found.values())


def _respelled(article: Article, words: list[str], chance: random.Random) -> Article:
    """A new word is as long as the old one, so that all the offsets hold."""
    new = {x.lower(): "".join(chance.choices(string.ascii_lowercase, k=len(x))) for x in words}
    letters = list(article.text)
    for start, end in article.tokens.tolist():
        if word := new.get(article.text[start:end].lower()):
            letters[start:end] = word.title() if letters[start].isupper() else word
    twin = Article(
        article.id, "".join(letters), article.written, article.tokens, article.sentence_starts
    )
    twin.reports = [replace(report, article=twin) for report in article.reports]
    return twin
