"""Train the linker of `eventcoref link`, and choose its threshold on dev."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import srsly
import typer
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from spacy_eventcoref.arrays import Bools, Floats, Ints
from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.doc.findings import Findings
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.incidents import candidates
from spacy_eventcoref.incidents.clashes import clash
from spacy_eventcoref.incidents.features import ReportFeatures, article_features
from spacy_eventcoref.incidents.lexicon import Lexicon
from spacy_eventcoref.incidents.linker import (
    SHIPPED,
    Linker,
    Scorer,
    find_cores,
    find_stories,
    join_cores,
)
from spacy_eventcoref.incidents.pile import Pile

from .incident_data import CACHE, GoldPile, JudgedPile, Piles, judged
from .incident_lexicon import build_lexicon
from .incident_twins import TwinPile, other_stories, reprints
from .script import run

Known = GoldPile | JudgedPile | TwinPile

THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
_NETWORKS = 10
_WHOLE_ARTICLE = 120
_TWINS = 200
_FALSE_LINK_COST = 2
_JUDGED_WEIGHT = 6
"""Model-labelled pairs are few, but the only ones from general news: each is repeated."""


def fit(examples: Iterable[tuple[Floats, Bools]], width: int, steps: int, seed: int) -> Scorer:
    """The scaling of the features is folded into the first layer."""
    rows, answers = map(np.concatenate, zip(*examples, strict=True))
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    settings = {"alpha": 0.5, "batch_size": 256, "learning_rate_init": 0.002}
    settings |= {"max_iter": steps * 256 // len(rows) + 1, "n_iter_no_change": steps}
    networks = []
    for number in range(_NETWORKS):
        model = MLPClassifier((width,), random_state=seed * _NETWORKS + number, **settings)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            model.fit((rows - mean) / scale, answers)
        (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
        hidden = hidden / scale[:, None]
        networks.append((hidden, hidden_bias - mean @ hidden, output, output_bias))
    return Scorer(*(np.array(part, dtype=np.float32) for part in zip(*networks, strict=True)))


def train(known: list[Known], lexicon: Lexicon, seed: int) -> Linker:
    piles = [Pile(own.articles, lexicon) for own in known]
    similar = [*map(candidates.similar_articles, piles)]
    story_examples, report_examples, core_examples = [], [], []
    for own, pile, pairs in zip(known, piles, similar, strict=True):
        pairs, answers = own.known_articles(pairs)
        story_examples += [(article_features(pile, pairs), answers)] * _weight(own)
    story_scorer = fit(story_examples, 8, 1500, seed)
    for own, pile, articles in zip(known, piles, similar, strict=True):
        stories = find_stories(pile, articles, story_scorer)
        describe = ReportFeatures(pile, stories)
        found = candidates.similar_reports(pile, articles, stories)
        pairs, answers = own.known_reports(_pairs_met(own, pile, found))
        is_free = ~clash(pile, *pairs.T)
        report_examples += [(describe(pairs[is_free]), answers[is_free])] * _weight(own)
    report_scorer = fit(report_examples, 48, 3000, seed)
    for own, pile in zip(known, piles, strict=True):
        cores = find_cores(pile, story_scorer, report_scorer)
        pairs, answers = own.known_cores(cores)
        is_free = ~cores.clash(pairs)
        core_examples += [(cores.features(pairs[is_free]), answers[is_free])] * _weight(own)
    core_scorer = fit(core_examples, 16, 1500, seed)
    return Linker(lexicon, story_scorer, report_scorer, core_scorer, THRESHOLDS[0])


def _weight(known: Known) -> int:
    return _JUDGED_WEIGHT if isinstance(known, JudgedPile) else 1


def _pairs_met(known: Known, pile: Pile, found: Ints) -> Ints:
    """The candidates, and pairs like those that clustering adds: in an incident, in an article."""
    pairs = [found]
    if isinstance(known, GoldPile):
        alone = len(pile.reports) + np.arange(len(pile.reports))
        for groups in (known.incidents, pile.owners):
            pairs.append(candidates.pairs_within(np.where(known.incidents < 0, alone, groups), 3))
    return candidates.distinct(np.concatenate(pairs))


def pair_scores(known: JudgedPile, labels: Ints) -> tuple[float, float]:
    """The precision and recall of the links among the labelled pairs."""
    pairs, answers = known.pairs
    is_linked = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    return float(answers[is_linked].mean()), float(is_linked[answers].mean())


def tuned(linker: Linker, corpora: list[GoldPile], news: JudgedPile) -> Linker:
    """The corpora count by CoNLL. On general news a false link costs more than a missed one."""
    piles = (Pile(own.articles, linker.lexicon) for own in (news, *corpora))
    cores = [find_cores(pile, linker.story_scorer, linker.report_scorer) for pile in piles]

    def merit(threshold: float) -> float:
        first, *rest = (join_cores(own, linker.core_scorer, threshold) for own in cores)
        figures = [own.scores(x)["conll_found"] for own, x in zip(corpora, rest, strict=True)]
        precision, recall = pair_scores(news, first)
        shown = ", ".join(f"{figure:.1%}" for figure in figures)
        tell(f"{threshold}: CoNLL {shown}; news precision {precision:.1%}, recall {recall:.1%}")
        return sum(figures) + recall * (1 - _FALSE_LINK_COST * (1 / precision - 1))

    return replace(linker, threshold=max(THRESHOLDS, key=merit))


def lexicon_of(piles: Piles, path: Path) -> Lexicon:
    if not path.is_file():
        docs = piles.read("en-train", "en-unlabelled")
        # The scorer would trust the vectors too much if they had seen its own training pairs.
        unseen = (x for x in docs if not read_meta(x)["source"].startswith(("ecbplus", "gvc")))
        events = [[m.head.text for m in e.mentions] for x in unseen for e in Findings(x).events]
        texts = sorted({doc.text for doc in docs if len(doc) > _WHOLE_ARTICLE})
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_msgpack(path, vars(build_lexicon(texts, events)))
    return Lexicon(**srsly.read_msgpack(path))


def main(
    output: Annotated[Path, typer.Option(help="By default, the package's own file.")] = SHIPPED,
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    cache: Annotated[Path, typer.Option(help="Delete it if `en` changes.")] = CACHE,
    seed: int = 0,
) -> None:
    """Learn from ECB+, the Gun Violence Corpus and model-labelled pairs from general news."""
    piles, gvc = Piles(corpus, cache), ("gvc-train", "gvc-train-train")
    news = piles.news("train")
    lexicon = lexicon_of(piles, cache / "lexicon.msgpack")
    ecbplus = [piles.gold("ecbplus-train", mentions=given) for given in (False, True)]
    violence = [piles.gold(*gvc, dated=dated) for dated in (True, False)]
    held_out = {name for label in judged(news, "dev").labels for name in label["documents"]}
    originals = [*ecbplus[0].articles, *violence[0].articles]
    originals += [article for article in news if article.id not in held_out]
    twins = other_stories(originals, lexicon, _TWINS, seed), reprints(originals, _TWINS // 2, seed)
    linker = train([*ecbplus, *violence, judged(news, "train"), *twins], lexicon, seed)
    dev = [piles.gold("ecbplus-dev", mentions=True), piles.gold("gvc-dev", "gvc-train-dev")]
    linker = tuned(linker, dev, judged(news, "dev"))
    linker.to_disk(output)
    tell(f"Wrote {output}, with the threshold {linker.threshold}.")


if __name__ == "__main__":
    run(main)
