"""Three classic comparisons of text classifiers, rerun.

The papers' settings are only partly known, so what is written here is our protocol. None of it is tuned
on the test stories. Each study takes a `Corpus`, and can be cut down to some methods and some topics.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson._internal.bars import progress_bar
from svmlesson._internal.parameters import check_positive
from svmlesson.datasets.corpus import Corpus, select
from svmlesson.kernels import RBF, Kernel, Polynomial
from svmlesson.svm import SVC
from svmlesson.text import classifiers as c
from svmlesson.text.published import DUMAIS, JOACHIMS, YANG_LIU, Paper
from svmlesson.text.radius import radius_margin
from svmlesson.text.results import TOP_TEN, Study, break_even_rows, decision_rows
from svmlesson.text.terms import tfidf
from svmlesson.text.thresholds import held_out_scores, thresholds

Names: TypeAlias = str | Iterable[str] | None

DUMAIS_METHODS = {
    "Rocchio": c.on_best_terms(50, c.on_tfidf(partial(c.rocchio, beta=0.0))),
    "Bayes": c.on_best_terms(50, partial(c.naive_bayes, bernoulli=True)),
    "tree": c.on_best_terms(300, c.on_presence(c.decision_tree)),
    "linear SVM": c.on_best_terms(300, c.on_presence(c.svm)),
}

JOACHIMS_BASELINES = {
    "Bayes": c.naive_bayes,
    "Rocchio": c.on_best_terms(1000, c.on_tfidf(partial(c.rocchio, beta=1.0))),
    "tree": c.on_best_terms(1000, c.on_presence(c.decision_tree)),
    "k-NN": c.on_shared_terms(1000, c.on_tfidf(partial(c.nearest_neighbours, k=30))),
    "logistic": c.on_tfidf(c.logistic),
    "linear, C = 1": c.on_tfidf(partial(c.svm, C=1.0)),
}
JOACHIMS_KERNELS: dict[str, dict[str, Kernel]] = {
    "poly chosen": {f"poly {p}": Polynomial(degree=p, offset=1.0) for p in (1, 2, 3, 4, 5)},
    "rbf chosen": {f"rbf {gamma}": RBF.from_gamma(gamma) for gamma in (0.6, 0.8, 1.0, 1.2)},
}
JOACHIMS_METHODS = [*JOACHIMS.figures.columns, "logistic", "linear, C = 1"]

YANG_LIU_METHODS = {
    "linear SVM": c.on_tfidf(partial(c.svm, C=1.0), log=True),
    "k-NN": c.on_shared_terms(2000, c.on_tfidf(partial(c.nearest_neighbours, k=45), log=True)),
    "LLSF": c.on_tfidf(partial(c.llsf, rank=500), log=True),
    "network": c.on_shared_terms(1000, c.on_tfidf(partial(c.neural_network, hidden=64), log=True)),
    "Bayes": c.on_shared_terms(2000, c.naive_bayes),
    "logistic": c.on_tfidf(c.logistic, log=True),
}


def dumais(corpus: Corpus, methods: Names = None, topics: Names = None, *, progress: bool = False) -> Study:
    """Dumais, Platt, Heckerman and Sahami 1998: break-even points with a few terms for each topic.

    Parameters
    ----------
    corpus : Corpus
        The study used ModApte.
    methods : names from `DUMAIS_METHODS`, optional
    topics : names of topics, optional
        By default all, even those that have no training story.
    progress : bool
        Show a progress bar.

    Returns
    -------
    Study

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> study = dumais(load_reuters(), methods="Bayes", topics="wheat")
    >>> round(study.measured.at["wheat", "Bayes"])
    66
    """
    part = corpus.with_topics(select("topic", topics, corpus.topics))

    def test_scores(method: str) -> Floats:
        return c.score(DUMAIS_METHODS[method], part.X_train, part.Y_train, part.X_test)

    scores = _run(test_scores, select("method", methods, DUMAIS_METHODS), progress)
    return ranking_study(DUMAIS, part, scores, whole=set(part.topics) == set(corpus.topics))


def joachims(
    corpus: Corpus, methods: Names = None, topics: Names = None, *, C: float = 1000.0, progress: bool = False
) -> Study:
    """Joachims 1998: break-even points of polynomial and Gaussian SVMs on every term.

    "poly chosen" and "rbf chosen" take, for each topic, the kernel of that family with the least R²‖w‖².
    So they train the whole family.

    Parameters
    ----------
    corpus : Corpus
        The study used ModApte.
    methods : names from `JOACHIMS_METHODS`, optional
    topics : names of topics, optional
        By default the 90 that have both training and test stories.
    C : float
        For the "poly" and "rbf" methods. The default is a nearly hard margin.
    progress : bool
        Show a progress bar.

    Returns
    -------
    Study

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> study = joachims(load_reuters(), methods="Bayes", topics="wheat")
    >>> round(study.measured.at["wheat", "Bayes"])
    61
    """
    check_positive("C", C, infinite=True)
    part = corpus.with_topics(select("topic", topics, corpus.shared_topics))
    X, Y, Z = tfidf(part.X_train, part.X_train), part.Y_train, tfidf(part.X_test, part.X_train)
    kernels = JOACHIMS_KERNELS["poly chosen"] | JOACHIMS_KERNELS["rbf chosen"]

    @cache
    def model(method: str) -> SVC:
        return SVC(C=C, kernel=kernels[method]).fit(X, c.as_target(Y))

    @cache
    def test_scores(method: str) -> Floats:
        if method in JOACHIMS_BASELINES:
            return c.score(JOACHIMS_BASELINES[method], part.X_train, Y, part.X_test)
        if method in kernels:
            return model(method).decision_function(Z).reshape(Z.shape[0], -1)
        family = JOACHIMS_KERNELS[method]
        best = np.argmin([radius_margin(model(member), X) for member in family], axis=0)
        return np.choose(best, [test_scores(member) for member in family])

    scores = _run(test_scores, select("method", methods, JOACHIMS_METHODS), progress)
    whole = set(part.topics) == set(corpus.shared_topics)
    return ranking_study(JOACHIMS, part, scores, whole, f"The poly and rbf SVMs have C = {C:g}.")


def yang_liu(corpus: Corpus, methods: Names = None, topics: Names = None, *, progress: bool = False) -> Study:
    """Yang and Liu 1999: precision, recall, F1 and error at thresholds fixed before the test.

    The thresholds come from three-fold cross-validation, so each method is trained four times.

    Parameters
    ----------
    corpus : Corpus
        The study used ApteMod.
    methods : names from `YANG_LIU_METHODS`, optional
    topics : names of topics, optional
        By default the 90 that have both training and test stories.
    progress : bool
        Show a progress bar.

    Returns
    -------
    Study

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> study = yang_liu(load_reuters(), methods="Bayes", topics="wheat")
    >>> round(study.measured.at["micro F1", "Bayes"])
    67
    """
    part = corpus.with_topics(select("topic", topics, corpus.shared_topics))
    X, Y, Z = part.X_train, part.Y_train, part.X_test

    def above_threshold(method: str) -> Floats:
        classifier = YANG_LIU_METHODS[method]
        return c.score(classifier, X, Y, Z) - thresholds(Y, held_out_scores(classifier, X, Y))

    scores = _run(above_threshold, select("method", methods, YANG_LIU_METHODS), progress)
    whole = set(part.topics) == set(corpus.shared_topics)
    quoted = YANG_LIU.figures if whole else YANG_LIU.figures[:0]
    rows = partial(decision_rows, part.Y_test)
    return Study(YANG_LIU.title, part, scores, rows, "micro F1", quoted, caveats(YANG_LIU, part, whole))


def ranking_study(
    paper: Paper, part: Corpus, scores: dict[str, Floats], whole: bool, note: str = ""
) -> Study:
    """Measure scores by their break-even points. `whole` says that no topic was left out."""
    if whole:
        pooled = "all topics"
    elif sorted(part.topics) == sorted(TOP_TEN):
        pooled = "top ten"
    else:
        pooled = "these topics"
    rows = partial(break_even_rows, part.Y_test, part.topics, pooled)
    notes = f"Rows are break-even points; the last is a micro-average. {note} {caveats(paper, part, whole)}"
    return Study(paper.title, part, scores, rows, pooled, paper.figures, " ".join(notes.split()))


def caveats(paper: Paper, part: Corpus, whole: bool) -> str:
    """Why the published figures are not quite comparable with this run."""
    other = f"The published figures are for {paper.corpus}. " if part.name != paper.corpus else ""
    return (other + ("" if whole else "Published averages over all topics do not apply to a subset.")).strip()


def _run(test_scores: Callable[[str], Floats], methods: list[str], progress: bool) -> dict[str, Floats]:
    return {
        name: test_scores(name)
        for name in progress_bar(methods, unit="method", leave=False, disable=not progress)
    }
