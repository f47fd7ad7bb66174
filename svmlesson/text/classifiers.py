"""The classifiers of the Reuters studies, and the features they are given.

A classifier here is a function of training rows X, their topics Y and new rows Z. It returns a score
for each new row and topic: shape (m, topics). X and Z may be sparse. Y is yes or no; one topic may be a
vector, and its scores are then a vector too.

The functions named ``on_…`` wrap a classifier so that it can be given term counts and a Boolean matrix Y:

>>> from functools import partial
>>> method = on_best_terms(1000, on_tfidf(partial(rocchio, beta=1.0)))
"""

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier

from svmlesson._internal.arrays import Floats, Samples, spans
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Kernel, Linear
from svmlesson.kernels.geometry import squared_norms
from svmlesson.svm import SVC
from svmlesson.text.terms import information_gain, presence, tfidf
from svmlesson.text.topics import reads_topics

Classifier: TypeAlias = Callable[[Samples, Any, Samples], Floats]


def score(classifier: Classifier, X: Samples, Y: Any, Z: Samples) -> Floats:
    """Train on (X, Y) and score Z. A topic that no row of X has scores −∞; one that all have, +∞.

    Parameters
    ----------
    classifier : function of X, Y and Z
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
        Y is Boolean.

    Examples
    --------
    >>> score(rocchio, np.eye(2), np.array([[True, False], [False, False]]), np.array([[3, 4]]))
    array([[ 0.6, -inf]])
    """
    scores = np.tile(np.where(Y.all(axis=0), np.inf, -np.inf), (Z.shape[0], 1))
    learnable = Y.any(axis=0) & ~Y.all(axis=0)
    if learnable.any():
        scores[:, learnable] = classifier(X, Y[:, learnable], Z)
    return scores


def on_tfidf(classifier: Classifier, log: bool = False) -> Classifier:
    """Give the classifier tf-idf vectors of unit length.

    Parameters
    ----------
    classifier : function of X, Y and Z
    log : bool
        Put 1 + ln tf in place of tf.

    Examples
    --------
    >>> X, Y = np.array([[3, 1], [0, 1]]), np.array([[True], [False]])
    >>> on_tfidf(rocchio)(X, Y, X).round(2).tolist()
    [[0.97], [0.0]]
    """
    return lambda X, Y, Z: classifier(tfidf(X, X, log), Y, tfidf(Z, X, log))


def on_presence(classifier: Classifier) -> Classifier:
    """Tell the classifier only whether a term occurs.

    Parameters
    ----------
    classifier : function of X, Y and Z

    Examples
    --------
    >>> X, Y = np.array([[3, 1], [0, 1]]), np.array([[True], [False]])
    >>> on_presence(rocchio)(X, Y, X).round(2).tolist()
    [[0.71], [0.0]]
    """
    return lambda X, Y, Z: classifier(presence(X), Y, presence(Z))


def on_shared_terms(n_terms: int, classifier: Classifier) -> Classifier:
    """Keep the terms with the most information gain, summed over the topics.

    Parameters
    ----------
    n_terms : int
        The number of terms to keep.
    classifier : function of X, Y and Z

    Examples
    --------
    >>> X, Y = np.array([[3, 1], [0, 1]]), np.array([[True], [False]])
    >>> on_shared_terms(1, rocchio)(X, Y, X).tolist()
    [[1.0], [0.0]]
    """

    def restricted(X: Samples, Y: Any, Z: Samples) -> Floats:
        kept = np.sort(np.argsort(-information_gain(X, Y).sum(axis=1), kind="stable")[:n_terms])
        return classifier(X[:, kept], Y, Z[:, kept])

    return restricted


def on_best_terms(n_terms: int, classifier: Classifier) -> Classifier:
    """Train each topic by itself, on the terms with the most information gain for that topic.

    Parameters
    ----------
    n_terms : int
        The number of terms to keep.
    classifier : function of X, Y and Z

    Examples
    --------
    >>> X, Y = np.array([[3, 1], [0, 1]]), np.array([[True], [False]])
    >>> on_best_terms(1, rocchio)(X, Y, X).tolist()
    [[1.0], [0.0]]
    """
    restricted = on_shared_terms(n_terms, classifier)
    return lambda X, Y, Z: _each_topic(lambda y: restricted(X, y[:, None], Z), Y)


@reads_topics
def svm(X: Samples, Y: Any, Z: Samples, kernel: Kernel | None = None, C: float | None = None) -> Floats:
    """f(z) of one SVM for each topic. The default kernel is linear, and the default C is 1/mean ‖x‖².

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    kernel : Kernel, optional
    C : float, optional

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> svm(X, y, X, C=10).round(2)
    array([ 1., -1.])
    """
    C = 1 / squared_norms(X).mean() if C is None else C
    model = SVC(C=C, kernel=Linear() if kernel is None else kernel).fit(X, as_target(Y))
    return model.decision_function(Z).reshape(Z.shape[0], -1)


@reads_topics
def rocchio(X: Samples, Y: Any, Z: Samples, beta: float = 1.0) -> Floats:
    """The cosine with w = (mean of positives) − β (mean of negatives), its negative weights set to 0.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    beta : float
        The weight β of the negatives.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> rocchio(X, y, np.array([[3, 4]]))
    array([0.6])
    """
    W = X.T @ (Y / Y.sum(axis=0) - beta * ~Y / (~Y).sum(axis=0))
    return normalize(Z) @ normalize(np.maximum(W, 0), axis=0)


@reads_topics
def naive_bayes(X: Samples, Y: Any, Z: Samples, bernoulli: bool = False) -> Floats:
    """The log-odds of each topic. The probabilities themselves would round to 0 or 1, and tie.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    bernoulli : bool
        Model whether each term occurs. The default is the multinomial model of its count.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> naive_bayes(X, y, X).round(3)
    array([ 0.693, -0.693])
    """

    def log_odds(y: Any) -> Floats:
        joint = (BernoulliNB() if bernoulli else MultinomialNB()).fit(X, y).predict_joint_log_proba(Z)
        return joint[:, 1] - joint[:, 0]

    return _each_topic(log_odds, Y)


@reads_topics
def decision_tree(X: Samples, Y: Any, Z: Samples) -> Floats:
    """The share of positives in z's leaf of a CART tree, with one of each class added so that size counts.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)

    Examples
    --------
    >>> decision_tree(np.array([[1], [1], [0], [0]]), [1, 1, 0, 0], np.array([[1]]))
    array([0.75])
    """

    def leaf_share(y: Any) -> Floats:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0).fit(X, y)
        size, share = tree.tree_.n_node_samples, tree.tree_.value[:, 0, 1]
        return ((share * size + 1) / (size + 2))[tree.apply(Z)]

    return _each_topic(leaf_share, Y)


@reads_topics
def nearest_neighbours(X: Samples, Y: Any, Z: Samples, k: int = 30) -> Floats:
    """The summed cosines with those of the k nearest training rows that have the topic.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    k : int
        The number of neighbours.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> nearest_neighbours(X, y, np.array([[4, 3]]), k=1)
    array([0.8])
    """
    index = NearestNeighbors(n_neighbors=min(k, len(Y)), metric="cosine").fit(X)
    parts = [index.kneighbors_graph(Z[span], mode="distance") for span in spans(Z.shape[0], 500)]
    cosines = sparse.vstack(parts, format="csr")
    cosines.data = 1 - cosines.data
    return cosines @ Y


@reads_topics
def llsf(X: Samples, Y: Any, Z: Samples, rank: int = 500) -> Floats:
    """The linear least-squares fit, Z X⁺Y, with X cut down to its largest singular values.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    rank : int
        The number of singular values to keep.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> llsf(X, y, np.array([[0.6, 0.8]]))
    array([0.6])
    """
    svd = TruncatedSVD(min(rank, *X.shape), n_iter=2, random_state=0)
    weights = np.linalg.lstsq(svd.fit_transform(X), Y.astype(float))[0]
    return svd.transform(Z) @ weights


@reads_topics
def neural_network(X: Samples, Y: Any, Z: Samples, hidden: int = 64) -> Floats:
    """The outputs of one network for all topics, with one hidden layer, after 20 passes over the data.

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    hidden : int
        The number of hidden units.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> neural_network(X, y, X) > 0.5
    array([ True, False])
    """
    network = MLPClassifier(
        (hidden,), activation="logistic", alpha=0, learning_rate_init=0.02, max_iter=20, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early regularises
        network.fit(X, as_target(Y))
    return network.predict_proba(Z)[:, -Y.shape[1] :]


@reads_topics
def logistic(X: Samples, Y: Any, Z: Samples, C: float = 10.0) -> Floats:
    """f(z) of regularised logistic regression: the SVM's objective with the loss ln(1 + exp(−y f)).

    Parameters
    ----------
    X, Y, Z : arrays of shapes (n, terms), (n, topics) and (m, terms)
    C : float
        The weight of the loss.

    Examples
    --------
    >>> X, y = np.eye(2), [True, False]
    >>> logistic(X, y, X) > 0
    array([ True, False])
    """
    # scikit-learn 1.10 renames its C to alpha = 1/C, and warns at the old name.
    penalty = {"alpha": 1 / C} if hasattr(LogisticRegression(), "alpha") else {"C": C}
    return _each_topic(lambda y: LogisticRegression(**penalty, tol=1e-6).fit(X, y).decision_function(Z), Y)


def as_target(Y: Any) -> Any:
    """Estimators want a single topic as a vector, not as a column."""
    return Y[:, 0] if Y.shape[1] == 1 else Y


def _each_topic(scores_of: Callable[[Any], Floats], Y: Any) -> Floats:
    return np.column_stack(in_parallel(scores_of, list(Y.T)))
