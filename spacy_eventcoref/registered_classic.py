"""The classic learners, and the parts of Lu et al. (2016), that a config can name.

Each is imported when a config asks for it. Their settings are documented on their classes.
"""

from typing import Any

from spacy.util import registry


@registry.misc("eventcoref.svm_learner.v1")
def svm_learner(c: float | list[float] | None = None, min_count: int = 1) -> Any:
    from .learners.linear import SvmLearner

    return SvmLearner(c=[0.01, 0.1, 1.0] if c is None else c, min_count=min_count)


@registry.misc("eventcoref.maxent_learner.v1")
def maxent_learner(c: float | list[float] = 1.0, min_count: int = 1) -> Any:
    from .learners.linear import MaxentLearner

    return MaxentLearner(c=c, min_count=min_count)
