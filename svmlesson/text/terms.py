"""From counts of terms to weights."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr
from sklearn.feature_extraction.text import TfidfTransformer

from svmlesson._internal.arrays import Floats, Samples
from svmlesson.datasets.tokens import tokenise
from svmlesson.text.topics import reads_topics

__all__ = ["information_gain", "presence", "tfidf", "tokenise"]  # pickles name `tokenise` by this module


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

    Returns
    -------
    CSR array of shape (stories, terms)

    Examples
    --------
    >>> counts = sparse.csr_array([[3, 4], [1, 1]])
    >>> tfidf(counts, train=counts).toarray()[0]
    array([0.6, 0.8])
    """
    return sparse.csr_array(TfidfTransformer(sublinear_tf=log).fit(train).transform(counts))


def presence(counts: Samples) -> Samples:
    """Binary features: 1 where a term occurs.

    Parameters
    ----------
    counts : sparse array of shape (stories, terms)

    Examples
    --------
    >>> presence(sparse.csr_array([[3, 0]])).toarray()
    array([[1., 0.]])
    """
    return (counts > 0).astype(float)


@reads_topics
def information_gain(counts: Samples, Y: Any) -> Floats:
    """The mutual information, in nats, of each term's presence with each topic.

    Parameters
    ----------
    counts : sparse array of shape (stories, terms)
    Y : yes-or-no array of shape (stories, topics), or (stories,) for one topic

    Returns
    -------
    ndarray of shape (terms, topics), or (terms,) for one topic

    Examples
    --------
    >>> information_gain(sparse.csr_array([[2, 1], [0, 1]]), [True, False]).round(3)
    array([0.693, 0.   ])
    """
    n = len(Y)
    present = presence(counts)
    # The number of stories that have both the term and the topic, the term, and the topic.
    both = present.T @ Y
    term = np.asarray(present.sum(axis=0)).reshape(-1, 1)
    topic = Y.sum(axis=0)

    def entropy(*cells: Floats) -> Any:
        return sum(entr(cell / n) for cell in cells)

    joint = entropy(both, term - both, topic - both, n - term - topic + both)
    return entropy(term, n - term) + entropy(topic, n - topic) - joint
