"""From text to terms, and from counts of terms to weights."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfTransformer
from Stemmer import Stemmer

from svmlesson._internal.arrays import Floats, Samples
from svmlesson.metrics import as_indicator

STOP_WORDS = ENGLISH_STOP_WORDS - {"interest"}  # in financial news it is a subject, and a topic's name
WORD = re.compile(r"[^\W\d_]{2,}")


def tokenise(text: str) -> list[str]:
    """The Porter stems of a text's words: runs of two or more letters, less the stop words.

    Examples
    --------
    >>> tokenise("Ships are loading 5,000 tonnes of wheat")
    ['ship', 'load', 'tonn', 'wheat']
    """
    if not isinstance(text, str):
        raise TypeError(f"{text!r:.60} is not text. Give one string at a time.")
    return [_stem(word) for word in WORD.findall(text.lower()) if word not in STOP_WORDS]


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    return Stemmer("porter").stemWord(word)  # a new one each time, since threads may not share a stemmer


def tfidf(counts: Samples, train: Samples, log: bool = False) -> Samples:
    """Turn rows of term counts into tf-idf vectors of unit length.

    A term that occurs tf times weighs tf · idf, where idf = 1 + ln((1 + n)/(1 + df)) and df of the n
    training stories contain the term. A row with no known term stays zero.

    Parameters
    ----------
    counts : sparse array of shape (stories, terms)
    train : sparse array of shape (n, terms)
        The training counts, the only source of idf.
    log : bool
        Put 1 + ln tf in place of tf.
    """
    return sparse.csr_array(TfidfTransformer(sublinear_tf=log).fit(train).transform(counts))


def presence(counts: Samples) -> Samples:
    """Binary features: 1 where a term occurs."""
    return (counts > 0).astype(float)


def information_gain(counts: Samples, Y: Any) -> Floats:
    """The mutual information, in nats, of each term's presence with each topic: shape (terms, topics).

    One topic may be given as a vector, and the result is then a vector too.
    """
    if (Y := as_indicator(Y, "Y")).ndim == 1:
        return information_gain(counts, Y[:, None])[:, 0]
    present, n = presence(counts), len(Y)
    both = present.T @ Y
    term, topic = np.asarray(present.sum(axis=0)).reshape(-1, 1), Y.sum(axis=0)

    def entropy(*cells: Floats) -> Any:
        return sum(entr(cell / n) for cell in cells)

    joint = entropy(both, term - both, topic - both, n - term - topic + both)
    return entropy(term, n - term) + entropy(topic, n - topic) - joint
