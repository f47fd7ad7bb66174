"""What a study returns: the scores on the test stories, their measures, and how sure those are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from svmlesson._internal.arrays import Floats
from svmlesson.datasets.corpus import Corpus, select
from svmlesson.metrics import sign_test, top_hits
from svmlesson.text.published import DUMAIS

TOP_TEN = list(DUMAIS.figures.index[:10])
RESAMPLES = 1000


def break_even_rows(Y: Any, topics: list[str], pooled: str, scores: Floats, copies: Floats) -> dict[str, Any]:
    """Break-even points of the ten largest topics, then micro-averages; one for each column of `copies`."""
    hits = np.array([top_hits(y, s, copies) for y, s in zip(Y.T, scores.T, strict=True)])
    n_plus = Y.T @ copies
    groups = {topic: [topic] for topic in TOP_TEN if topic in topics}
    if len(groups) == 10:
        groups["top ten"] = TOP_TEN
    groups[pooled] = topics
    members = {row: np.isin(topics, group) for row, group in groups.items()}
    return {row: hits[kept].sum(axis=0) / n_plus[kept].sum(axis=0) for row, kept in members.items()}


def decision_rows(Y: Any, scores: Floats, copies: Floats) -> dict[str, Any]:
    """Yang and Liu's measures; one for each column of `copies`. Precision with no yes at all is 0."""
    yes = scores > 0
    TP, FP, FN = (cell.T @ copies for cell in (Y & yes, ~Y & yes, Y & ~yes))
    tp, fp, fn = TP.sum(axis=0), FP.sum(axis=0), FN.sum(axis=0)
    F1 = 2 * TP / np.maximum(2 * TP + FP + FN, 1)
    return {
        "micro recall": tp / (tp + fn),
        "micro precision": tp / np.maximum(tp + fp, 1),
        "micro F1": 2 * tp / (2 * tp + fp + fn),
        "macro F1": F1.sum(axis=0) / (TP + FN > 0).sum(axis=0),  # over the topics that occur
        "error": (fp + fn) / Y.size,
    }


@dataclass(frozen=True, repr=False, eq=False)
class Study:
    """The outcome of a study. Every table is in per cent, with one method a column.

    Attributes
    ----------
    title : str
    corpus : Corpus
        With only the topics that were run.
    scores : dict of arrays of shape (test stories, topics)
        By method. A method says yes where its score is above 0, if the study sets thresholds.
    rows : function
        From one method's scores and a matrix of resamples to the rows of the table.
    headline : str
        The row that sums the study up.
    quoted : DataFrame
        Those published figures that can be compared with this run.
    note : str
        How the run differs from the published one.

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> from svmlesson.text import dumais
    >>> study = dumais(load_reuters(), methods=["Rocchio", "Bayes"], topics="wheat")
    >>> study.published.loc["wheat"].to_dict()
    {'Rocchio': 68.9, 'Bayes': 69.7}
    >>> list(study.compare("Bayes").columns)
    ['difference', '±', 'p']
    """

    title: str
    corpus: Corpus
    scores: dict[str, Floats]
    rows: Callable[[Floats, Floats], dict[str, Any]]
    headline: str
    quoted: pd.DataFrame
    note: str = ""

    @cached_property
    def _resampled(self) -> dict[str, pd.DataFrame]:
        """Each method's measures: first on the test stories, then on resamples that all methods share."""
        n = len(self.corpus.Y_test)
        drawn = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
        copies = np.ascontiguousarray(np.vstack([np.ones(n), drawn]).T)
        with np.errstate(invalid="ignore"):  # a resample with no positive story gives NaN, and is skipped
            return {name: 100 * pd.DataFrame(self.rows(S, copies)) for name, S in self.scores.items()}

    @property
    def measured(self) -> pd.DataFrame:
        """The measures on the test stories."""
        return pd.DataFrame({method: values.iloc[0] for method, values in self._resampled.items()})

    @property
    def plus_minus(self) -> pd.DataFrame:
        """Half the width of each 95% interval: 1.96 standard deviations over the resamples."""
        return pd.DataFrame(
            {method: 1.96 * values.iloc[1:].std() for method, values in self._resampled.items()}
        )

    @property
    def published(self) -> pd.DataFrame:
        """The published figures in the shape of `measured`, with NaN where there is none."""
        return self.quoted.reindex_like(self.measured).astype(float)

    @property
    def decides(self) -> bool:
        """The methods say yes or no, and do not only rank."""
        return "error" in self.measured.index

    def table(self) -> pd.DataFrame:
        """Cells of text that read "measured ± interval (published)"."""
        measured, plus_minus, published = self.measured, self.plus_minus, self.published
        usual_digits = 2 if self.decides else 1

        def cell(row: str, method: str) -> str:
            digits = 3 if row == "error" else usual_digits
            ours, half, theirs = (frame.at[row, method] for frame in (measured, plus_minus, published))
            return f"{ours:.{digits}f} ± {half:.{digits}f}" + (
                f" ({theirs:.{digits}f})" if pd.notna(theirs) else ""
            )

        return pd.DataFrame(
            {method: {row: cell(row, method) for row in measured.index} for method in measured}
        )

    def compare(self, reference: str, row: str | None = None) -> pd.DataFrame:
        """A paired bootstrap test of each method against `reference`, on one row: by default the headline.

        Both methods meet the same resampled stories, so the luck of the draw largely cancels. Returns the
        difference (method − reference), half its 95% interval, and the two-sided p-value of a normal
        difference with that spread. The p-values are not corrected for the number of methods.

        Parameters
        ----------
        reference : str
            One of the study's methods.
        row : str, optional
            A row of `measured`.
        """
        select("method", reference, self.scores)
        (row,) = select("row", row or self.headline, self.measured.index)
        values = pd.DataFrame({method: frame[row] for method, frame in self._resampled.items()})
        gaps = values.sub(values[reference], axis=0).drop(columns=reference)
        gap, spread = gaps.iloc[0], gaps.iloc[1:].std()
        p = 2 * stats.norm.sf((gap.abs() / spread).fillna(0))
        return pd.DataFrame({"difference": gap, "±": 1.96 * spread, "p": p})

    def sign_tests(self, reference: str) -> pd.DataFrame:
        """Yang and Liu's test of each method against `reference`, over every pair of story and topic.

        Parameters
        ----------
        reference : str
            One of the study's methods.

        Returns
        -------
        DataFrame
            Each other method's wins, losses and p-value.
        """
        if not self.decides:
            raise ValueError("This study ranks stories and makes no yes-or-no decisions. Use compare().")
        select("method", reference, self.scores)
        Y, theirs = self.corpus.Y_test, self.scores[reference] > 0
        tests = {name: sign_test(Y, S > 0, theirs) for name, S in self.scores.items() if name != reference}
        return pd.DataFrame(list(tests.values()), index=list(tests), columns=["wins", "losses", "p"])

    @property
    def caption(self) -> str:
        """What the table holds."""
        return (
            f"{self.corpus}. Per cent: measured ± 95% bootstrap interval (published, as quoted). {self.note}"
        ).strip()

    def __repr__(self) -> str:
        return f"{self.title}\n{self.caption}\n{self.table().to_string()}"
