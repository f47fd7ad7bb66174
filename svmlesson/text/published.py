"""The figures that the three studies published, in per cent.

They are as quoted in secondary sources, and have not been checked against the papers.
"""

from io import StringIO
from typing import NamedTuple

import pandas as pd


class Paper(NamedTuple):
    """A published study.

    Attributes
    ----------
    title : str
    corpus : str
        The form of the corpus that it used.
    figures : DataFrame
        Its table, with one method a column.

    Examples
    --------
    >>> JOACHIMS.corpus, float(JOACHIMS.figures.at["all topics", "k-NN"])
    ('ModApte', 82.3)
    """

    title: str
    corpus: str
    figures: pd.DataFrame


def _table(csv: str) -> pd.DataFrame:
    return pd.read_csv(StringIO(csv), index_col=0)


_DUMAIS = """
,Rocchio,Bayes,tree,linear SVM
earn,92.9,95.9,97.8,98.2
acq,64.7,87.8,89.7,92.8
money-fx,46.7,56.6,66.2,74.0
grain,67.5,78.8,85.0,92.4
crude,70.1,79.5,85.0,88.3
trade,65.1,63.9,72.5,73.5
interest,63.4,64.9,67.1,76.3
ship,49.2,85.4,74.2,78.0
wheat,68.9,69.7,92.5,89.7
corn,48.2,65.3,91.8,91.1
top ten,64.6,81.5,88.4,91.4
all topics,61.7,75.2,,86.4
"""

_JOACHIMS = """
,Bayes,Rocchio,tree,k-NN,poly 1,poly 2,poly 3,poly 4,poly 5,poly chosen,\
rbf 0.6,rbf 0.8,rbf 1.0,rbf 1.2,rbf chosen
earn,95.9,96.1,96.1,97.3,98.2,98.4,98.5,98.4,98.3,,98.5,98.5,98.4,98.3,
acq,91.5,92.1,85.3,92.0,92.6,94.6,95.2,95.2,95.3,,95.0,95.3,95.3,95.4,
money-fx,62.9,67.6,69.4,78.2,66.9,72.5,75.4,74.9,76.2,,74.0,75.4,76.3,75.9,
grain,72.5,79.5,89.1,82.2,91.3,93.1,92.4,91.3,89.9,,93.1,91.9,91.9,90.6,
crude,81.0,81.5,75.5,85.7,86.0,87.3,88.6,88.9,87.8,,88.9,89.0,88.9,88.2,
trade,50.0,77.4,59.2,77.4,69.2,75.5,76.6,77.3,77.1,,76.9,78.0,77.8,76.8,
interest,58.0,72.5,49.1,74.0,69.8,63.3,67.9,73.1,76.2,,74.4,75.0,76.2,76.1,
ship,78.7,83.1,80.9,79.2,82.0,85.4,86.0,86.5,86.0,,85.4,86.5,87.6,87.1,
wheat,60.6,79.4,85.5,76.6,83.1,84.5,85.2,85.9,83.8,,85.2,85.9,85.9,85.9,
corn,47.3,62.2,87.7,77.9,86.0,86.5,85.3,85.7,83.9,,85.1,85.7,85.7,84.5,
all topics,72.0,79.9,79.4,82.3,84.2,85.1,85.9,86.2,85.9,86.0,86.4,86.5,86.3,86.2,86.4
"""

_YANG_LIU = """
,linear SVM,k-NN,LLSF,network,Bayes
micro recall,81.20,83.39,85.07,78.42,76.88
micro precision,91.37,88.07,84.89,87.85,82.45
micro F1,85.99,85.67,84.98,82.87,79.56
macro F1,52.51,52.42,50.08,37.65,38.86
error,0.365,0.385,0.414,0.447,0.544
"""

DUMAIS = Paper("Dumais, Platt, Heckerman and Sahami 1998", "ModApte", _table(_DUMAIS))
JOACHIMS = Paper("Joachims 1998", "ModApte", _table(_JOACHIMS))
YANG_LIU = Paper("Yang and Liu 1999", "ApteMod", _table(_YANG_LIU))
