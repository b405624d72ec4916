"""Gradient-boosted trees as a second opinion on the rows that another learner finds plausible."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ....arrays import Floats
from ....errors import EventCorefError
from .rows import Learner, Rows, Sample

_DEPTH = 6
_ROWS_AT_ONCE = 2048
_FEWEST_EXAMPLES = 50


@dataclass(kw_only=True)
class BoostedLearner:
    """For two classes. Trees read the dense features of the rows that `screen` puts above `floor`.

    The two probabilities are averaged. Trees and networks err differently, and most pairs are too
    unlikely to be worth the trees' time.
    """

    screen: Learner
    trees: int = 250
    floor: float = 0.01
    seed: int = 0
    forest: dict[str, Any] | None = field(init=False, default=None)

    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits

        if train[0].correct.shape[1] != 2:
            raise EventCorefError("The boosted learner takes two classes. Use it for links.")
        self.screen.fit(train, dev)
        kept = [s.take(self.screen.predict(s.rows)[:, 1] > self.floor) for s in train]
        answers = np.concatenate([sample.correct[:, 1] for sample in kept])
        self.forest = None
        if min(answers.sum(), (~answers).sum()) >= _FEWEST_EXAMPLES:
            model = HistGradientBoostingClassifier(
                max_iter=self.trees,
                learning_rate=0.05,
                max_depth=_DEPTH,
                max_leaf_nodes=24,
                max_features=0.3,
                early_stopping=False,
                random_state=self.seed,
            )
            features = np.concatenate([sample.rows.dense for sample in kept])
            # More threads give the same trees, but crawl on a busy machine.
            with threadpool_limits(1, user_api="openmp"):
                self.forest = export_forest(model.fit(features, answers))

    def predict(self, rows: Rows) -> Floats:
        probability = self.screen.predict(rows)[:, 1]
        if self.forest is not None:
            plausible = np.flatnonzero(probability > self.floor)
            for start in range(0, len(plausible), _ROWS_AT_ONCE):
                part = plausible[start : start + _ROWS_AT_ONCE]
                second = forest_probability(self.forest, rows.dense[part])
                probability[part] = (probability[part] + second) / 2
        return np.column_stack([1 - probability, probability])

    def get_state(self) -> dict[str, Any]:
        return {"screen": self.screen.get_state(), "forest": self.forest}

    def set_state(self, state: dict[str, Any]) -> None:
        self.screen.set_state(state["screen"])
        self.forest = state["forest"]


def export_forest(model: Any) -> dict[str, Any]:
    """All the trees' nodes as flat arrays, so loading needs neither pickle nor scikit-learn."""
    trees = [predictor.nodes for (predictor,) in model._predictors]
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes, offsets = np.concatenate(trees), np.repeat(roots, sizes)
    # A leaf leads to itself, so every row can take the same number of steps.
    children = [
        np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + offsets)
        for side in ("left", "right")
    ]
    return {
        "roots": roots.astype(np.int32),
        "features": nodes["feature_idx"].astype(np.int32),
        "thresholds": nodes["num_threshold"].astype(np.float64),
        "children": np.column_stack(children).astype(np.int32).ravel(),
        "values": nodes["value"].astype(np.float32),
        "baseline": float(model._baseline_prediction.item()),
        "depth": int(nodes["depth"].max()),
    }


def forest_probability(forest: dict[str, Any], features: Floats) -> Floats:
    nodes = np.broadcast_to(forest["roots"], (len(features), len(forest["roots"])))
    row_starts = np.arange(len(features), dtype=np.int32)[:, None] * features.shape[1]
    for _ in range(forest["depth"]):
        values = features.take(row_starts + forest["features"].take(nodes))
        nodes = forest["children"].take(2 * nodes + (values > forest["thresholds"].take(nodes)))
    log_odds = forest["baseline"] + forest["values"].take(nodes).sum(axis=1)
    return np.asarray(1 / (1 + np.exp(-log_odds)))
