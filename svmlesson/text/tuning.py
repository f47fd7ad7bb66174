"""One linear SVM for Reuters, with every setting chosen by cross-validation on the training stories."""

from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svmlesson._internal.arrays import Floats
from svmlesson.datasets.corpus import Corpus
from svmlesson.text.classifiers import Classifier, on_tfidf, score, svm
from svmlesson.text.published import JOACHIMS, YANG_LIU
from svmlesson.text.results import Study, break_even_rows, decision_rows
from svmlesson.text.thresholds import folds, held_out_scores, thresholds


class Setting(NamedTuple):
    """The settings of the tuned linear SVM.

    Parameters
    ----------
    log : bool
        Put 1 + ln tf in place of tf.
    C : float
    least : float
        The fewest training stories for which a topic gets its own threshold.

    Examples
    --------
    >>> counts, Y = np.eye(2), np.array([[True], [False]])
    >>> (Setting(log=True, C=4, least=1).classifier(counts, Y, counts) > 0).tolist()
    [[True], [False]]
    """

    log: bool
    C: float
    least: float

    @property
    def classifier(self) -> Classifier:
        return on_tfidf(partial(svm, C=self.C), self.log)


def cross_validate(
    X: Any, Y: Any, logs: Any = (False, True), Cs: Any = (0.5, 1, 2, 4), leasts: Any = (1, 10, 100, np.inf)
) -> pd.DataFrame:
    """Micro and macro F1, in per cent, of each `Setting` on held-out training stories; best mean first.

    A fold's thresholds come from the other folds' scores. `best_setting` takes the first row.

    Parameters
    ----------
    X : sparse array of shape (stories, terms)
        Term counts.
    Y : Boolean array of shape (stories, topics)
    logs, Cs, leasts : sequences
        The values to try for each field of `Setting`.

    Returns
    -------
    DataFrame
        One row a setting.

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> wheat = load_reuters().with_topics("wheat")
    >>> table = cross_validate(wheat.X_train[:600], wheat.Y_train[:600], logs=[True], Cs=[1], leasts=[1, 10])
    >>> len(table), list(table.columns)
    (2, ['log', 'C', 'least', 'micro F1', 'macro F1', 'mean'])
    """
    table, once = [], np.ones((len(Y), 1))
    for log, C in product(logs, Cs):
        S = held_out_scores(Setting(log, C, 0).classifier, X, Y)
        for least in leasts:
            parts = [S[held] - thresholds(Y[~held], S[~held], least) for held in folds(len(Y))]
            F1 = 100 * pd.DataFrame(decision_rows(Y, np.vstack(parts), once)).loc[0, ["micro F1", "macro F1"]]
            table.append({"log": log, "C": C, "least": least, **F1, "mean": F1.mean()})
    return pd.DataFrame(table).sort_values("mean", ascending=False, kind="stable", ignore_index=True)


def best_setting(table: pd.DataFrame) -> Setting:
    """The winner of `cross_validate`.

    Parameters
    ----------
    table : DataFrame
        With the columns log, C and least, and the best row first.

    Examples
    --------
    >>> best_setting(pd.DataFrame({"log": [True, False], "C": [4, 1], "least": [1, 10]}))
    Setting(log=True, C=4.0, least=1.0)
    """
    return Setting(bool(table.at[0, "log"]), float(table.at[0, "C"]), float(table.at[0, "least"]))


def tuned(corpus: Corpus, setting: Setting) -> Study:
    """Test one setting on the 90 topics, beside the best figures published for that form of the corpus.

    Parameters
    ----------
    corpus : Corpus
        Its topics that have both training and test stories are run.
    setting : Setting

    Returns
    -------
    Study

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> study = tuned(load_reuters().with_topics("wheat"), Setting(log=True, C=4, least=1))
    >>> study.scores["tuned SVM"].shape
    (3019, 1)
    """
    part = corpus.with_topics(corpus.shared_topics)
    X, Y, classifier = part.X_train, part.Y_train, setting.classifier
    f = score(classifier, X, Y, part.X_test)
    cuts = thresholds(Y, held_out_scores(classifier, X, Y), setting.least)

    def rows(scores: Floats, copies: Floats) -> dict[str, Any]:
        ranking = break_even_rows(part.Y_test, part.topics, "micro", scores, copies)
        return {"micro break-even": ranking["micro"], **decision_rows(part.Y_test, scores, copies)}

    record = {
        JOACHIMS.corpus: {"micro break-even": JOACHIMS.figures.loc["all topics"].max()},
        YANG_LIU.corpus: dict(YANG_LIU.figures["linear SVM"]),
    }
    quoted = pd.DataFrame({"tuned SVM": record.get(corpus.name, {})})
    note = f"{setting}. Published: the best SVM of Joachims on ModApte, or of Yang and Liu on ApteMod."
    return Study("A tuned linear SVM", part, {"tuned SVM": f - cuts}, rows, "micro F1", quoted, note)
