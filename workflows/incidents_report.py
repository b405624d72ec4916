"""Linking across documents on the test splits, beside baselines that are tuned on dev."""

from collections.abc import Callable, Hashable
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Annotated

import numpy as np
import typer
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.feature_extraction.text import TfidfVectorizer

from spacy_eventcoref.incidents.lexicon import Lexicon
from spacy_eventcoref.incidents.linker import SHIPPED, load_linker
from spacy_eventcoref.incidents.linking import link_articles
from spacy_eventcoref.incidents.reports import Report

from .incident_data import CACHE, GoldPile, Piles, judged
from .incident_linker import pair_scores
from .incident_twins import other_stories, reprints
from .script import run

Split = Callable[[Report], Hashable]
Setting = tuple[bool, int, str, float]
"""Sublinear counts, the longest n-gram, the linkage and the distance at which to cut."""

_TWINS = 150
_SETTINGS: list[Setting] = [
    *product((False, True), (1, 2), ("average", "single"), np.arange(0.5, 0.96, 0.05).tolist())
]


def clustered(pile: GoldPile, split: Split, setting: Setting) -> float:
    """The score of TF-IDF clusters of articles, whose events are then parted by `split`."""
    sublinear, longest, method, distance = setting
    weigh = TfidfVectorizer(stop_words="english", sublinear_tf=sublinear, ngram_range=(1, longest))
    rows = weigh.fit_transform(article.text for article in pile.articles)
    distances = (1 - (rows @ rows.T).toarray())[np.triu_indices(len(pile.articles), 1)].clip(0)
    stories = fcluster(linkage(distances, method), distance, "distance")
    pairs = zip(stories, pile.articles, strict=True)
    labels = [(story, split(report)) for story, article in pairs for report in article.reports]
    return float(pile.scores(labels)["conll_found"])


def baseline(dev: GoldPile, test: GoldPile, split: Split) -> float:
    return clustered(test, split, max(_SETTINGS, key=lambda x: clustered(dev, split, x)))


def lemma_of(lexicon: Lexicon) -> Split:
    def lemma(report: Report) -> int:
        word = report.article.quote((report.heads[0], report.heads[0] + 1))
        return int(lexicon.terms(lexicon.look_up([word]))[0])

    return lemma


def main(
    linkers: Annotated[
        list[Path] | None, typer.Argument(help="One for each seed. By default, the shipped one.")
    ] = None,
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    cache: Annotated[Path, typer.Option(help="Delete it if `en` changes.")] = CACHE,
) -> None:
    """Print CoNLL F1 across documents, on the gold mentions that were given or found."""
    piles, models = Piles(corpus, cache), [*map(load_linker, linkers or [SHIPPED])]
    corpora = {
        "ECB+, gold mentions": (["ecbplus"], {"mentions": True}),
        "ECB+, raw text": (["ecbplus"], {}),
        "GVC, raw text": (["gvc", "gvc-train"], {}),
        "GVC, raw text without dates": (["gvc", "gvc-train"], {"dated": False}),
    }
    for title, (names, options) in corpora.items():
        dev = piles.gold(*(f"{name}-dev" for name in names), **options)
        test = piles.gold(f"{names[0]}-test", **options)
        reports = [report for article in test.articles for report in article.reports]
        typer.echo(f"{title}: {len(test.articles)} articles")
        figures = []
        for linker in models:
            link_articles(test.articles, linker)
            figures.append(test.scores(report.label for report in reports)["conll_found"])
        rows = {
            "within documents only": test.scores(range(len(reports)))["conll_found"],
            "TF-IDF clusters, by subtype": baseline(dev, test, lambda report: report.subtype),
            "TF-IDF clusters, by lemma": baseline(dev, test, lemma_of(models[0].lexicon)),
            f"link, mean of {', '.join(f'{x:.1%}' for x in figures)}": mean(figures),
        }
        for name, figure in rows.items():
            typer.echo(f"  {figure:.1%}  {name}")
    news = judged(piles.news("dev"), "dev")
    precisions, recalls = zip(*(pair_scores(news, x(news.articles)) for x in models), strict=True)
    typer.echo(
        f"Model-labelled dev news, {len(news.pairs[0])} pairs of events: "
        f"precision {mean(precisions):.1%}, recall {mean(recalls):.1%}"
    )
    articles = [*piles.gold("ecbplus-test").articles, *piles.gold("gvc-test").articles]
    for title, twins in {
        "other names": other_stories(articles, models[0].lexicon, _TWINS, seed=0),
        "a few other words": reprints(articles, _TWINS, seed=0),
    }.items():
        first, second = twins.pairs[0].T
        shares = [(x[first] == x[second]).mean() for x in (own(twins.articles) for own in models)]
        typer.echo(f"Events linked to a copy of their article with {title}: {mean(shares):.1%}")


if __name__ == "__main__":
    run(main)
