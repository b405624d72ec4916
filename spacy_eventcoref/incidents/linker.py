"""The learned part of linking: which articles tell one story, and which reports one incident."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Final

import numpy as np
import srsly
from scipy.special import expit

from ..arrays import Floats, Ints
from ..errors import check_version
from ..mln.network import FORBIDDEN
from .candidates import similar_articles, similar_reports
from .clashes import clash, clashes_within
from .clustering import cluster
from .features import PairFeatures, article_features, as_rows
from .lexicon import Lexicon
from .pile import Pile
from .reports import Article

LINKER_FORMAT_VERSION: Final = 1
SHIPPED: Final = Path(__file__).parents[1] / "models" / "incidents" / "linker.msgpack"

_PAIRS_AT_ONCE: Final = 10_000
_ONE_STORY: Final = 0.5


@dataclass(frozen=True, eq=False)
class Scorer:
    """The mean of a few networks with one hidden layer. Each array has a row for each."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, describe: Callable[[Ints], Floats], pairs: Ints) -> Floats:
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        parts = [self.of_rows(describe(pairs[at : at + _PAIRS_AT_ONCE])) for at in starts]
        return np.concatenate([np.zeros(0), *parts])

    def of_rows(self, rows: Floats) -> Floats:
        inner = np.maximum(rows @ self.hidden + self.hidden_bias[:, None], 0)
        log_odds = inner @ self.output + self.output_bias[:, None]
        return np.asarray(expit(log_odds).mean(axis=0).ravel())


def find_stories(pile: Pile, similar: Ints, scorer: Scorer) -> Ints:
    """A label for each article. All of a story's articles outvote one misleading pair."""

    def weigh(pairs: Ints) -> Floats:
        rows = partial(article_features, pile)
        return scorer.probabilities(lambda part: as_rows(rows(part)), pairs) - _ONE_STORY

    return cluster(len(pile.articles), similar, weigh)


@dataclass(frozen=True, eq=False)
class Linker:
    lexicon: Lexicon
    story_scorer: Scorer
    report_scorer: Scorer
    threshold: float
    """The mean probability from which two groups of reports are one incident."""

    def __call__(self, articles: Sequence[Article]) -> Ints:
        """A label for each of the articles' reports, in order."""
        pile = Pile(articles, self.lexicon)
        similar = similar_articles(pile)
        describe = PairFeatures(pile, find_stories(pile, similar, self.story_scorer))

        def weigh(pairs: Ints) -> Floats:
            weights, is_free = np.full(len(pairs), FORBIDDEN), ~clash(pile, *pairs.T)
            weights[is_free] = self.report_scorer.probabilities(describe, pairs[is_free])
            return np.asarray(weights - self.threshold)

        candidates = similar_reports(pile, similar)
        return cluster(len(pile.reports), candidates, weigh, partial(clashes_within, pile))

    def to_disk(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_msgpack(path, {"format_version": LINKER_FORMAT_VERSION, **asdict(self)})


@cache
def load_linker(path: Path = SHIPPED) -> Linker:
    saved = srsly.read_msgpack(path)
    check_version(saved["format_version"], LINKER_FORMAT_VERSION, str(path))
    scorers = (Scorer(**saved[name]) for name in ("story_scorer", "report_scorer"))
    return Linker(Lexicon(**saved["lexicon"]), next(scorers), next(scorers), saved["threshold"])
