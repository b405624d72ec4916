"""The learned part of linking: which articles tell one story, and which reports one incident."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Final

import numpy as np
import srsly
from scipy.special import expit

from ..arrays import Bools, Floats, Ints
from ..errors import check_version
from ..mln.network import FORBIDDEN
from .candidates import similar_articles, similar_reports
from .clashes import GroupClashes, clash
from .clustering import cluster
from .cores import Cores
from .features import ReportFeatures, article_features
from .lexicon import Lexicon
from .pile import Pile
from .reports import Article

LINKER_FORMAT_VERSION: Final = 1
SHIPPED: Final = Path(__file__).parents[1] / "models" / "incidents" / "linker.msgpack"
CHINESE_LEXICON: Final = SHIPPED.with_name("lexicon-zh.msgpack")

_PAIRS_AT_ONCE: Final = 10_000
_ONE_STORY: Final = 0.5
_SURE: Final = 0.45


@dataclass(frozen=True, eq=False)
class Scorer:
    """The mean of a few networks with one hidden layer. Each array has a row for each."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        inner = np.maximum(rows @ self.hidden + self.hidden_bias[:, None], 0)
        log_odds = inner @ self.output + self.output_bias[:, None]
        return np.asarray(expit(log_odds).mean(axis=0).ravel())


def find_stories(pile: Pile, similar: Ints, scorer: Scorer) -> Ints:
    """A label for each article. All of a story's articles outvote one misleading pair."""
    weigh = _weigher(scorer, partial(article_features, pile), _ONE_STORY)
    return cluster(len(pile.articles), similar, weigh)


def find_cores(pile: Pile, story_scorer: Scorer, scorer: Scorer) -> Cores:
    similar = similar_articles(pile)
    stories = find_stories(pile, similar, story_scorer)
    candidates = similar_reports(pile, similar, stories)
    weigh = _weigher(scorer, ReportFeatures(pile, stories), _SURE, lambda x: clash(pile, *x.T))
    weights = weigh(candidates)
    labels = cluster(
        len(pile.reports), candidates, weigh, lambda x: GroupClashes(pile, x).within(), weights
    )
    return Cores(pile, labels, candidates, (weights + _SURE).clip(min=0))


def join_cores(cores: Cores, scorer: Scorer, threshold: float) -> Ints:
    """A label for each report."""
    weigh = _weigher(scorer, cores.features, threshold, cores.clash)
    return cluster(len(cores.sizes), cores.candidates, weigh, cores.clashes_within)[cores.of_report]


def _weigher(
    scorer: Scorer,
    describe: Callable[[Ints], Floats],
    threshold: float,
    are_forbidden: Callable[[Ints], Bools] | None = None,
) -> Callable[[Ints], Floats]:
    """Two groups gain by joining if their pairs pass the threshold on average."""

    def weigh(pairs: Ints) -> Floats:
        weights = np.full(len(pairs), FORBIDDEN)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            rows = np.arange(start, min(start + _PAIRS_AT_ONCE, len(pairs)))
            rows = rows[~are_forbidden(pairs[rows])] if are_forbidden else rows
            if len(rows):
                weights[rows] = scorer(describe(pairs[rows])) - threshold
        return weights

    return weigh


@dataclass(frozen=True, eq=False)
class Linker:
    lexicon: Lexicon
    story_scorer: Scorer
    report_scorer: Scorer
    core_scorer: Scorer
    threshold: float
    """The probability from which two cores are one incident."""

    def __call__(self, articles: Sequence[Article]) -> Ints:
        """A label for each of the articles' reports, in order. No incident has two languages."""
        is_chinese = np.array(
            [x.named is not None for x in articles for _ in x.reports], dtype=bool
        )
        labels = np.zeros(len(is_chinese), dtype=np.int64)
        if others := [article for article in articles if article.named is None]:
            labels[~is_chinese] = self._link(Pile(others, self.lexicon))
        if chinese := [article for article in articles if article.named is not None]:
            labels[is_chinese] = len(labels) + self._link(Pile(chinese, load_chinese_lexicon()))
        return labels

    def _link(self, pile: Pile) -> Ints:
        cores = find_cores(pile, self.story_scorer, self.report_scorer)
        return join_cores(cores, self.core_scorer, self.threshold)

    def to_disk(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_msgpack(path, {"format_version": LINKER_FORMAT_VERSION, **asdict(self)})


@cache
def load_linker(path: Path = SHIPPED) -> Linker:
    saved = srsly.read_msgpack(path)
    check_version(saved["format_version"], LINKER_FORMAT_VERSION, str(path))
    scorers = {name: Scorer(**arrays) for name, arrays in saved.items() if name.endswith("_scorer")}
    return Linker(Lexicon(**saved["lexicon"]), threshold=saved["threshold"], **scorers)


@cache
def load_chinese_lexicon() -> Lexicon:
    """The scorers see only how alike two texts are, so another language needs only its words."""
    saved = srsly.read_msgpack(CHINESE_LEXICON)
    check_version(saved["format_version"], LINKER_FORMAT_VERSION, str(CHINESE_LEXICON))
    return Lexicon(**saved["lexicon"])
