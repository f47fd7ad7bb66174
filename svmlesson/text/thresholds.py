"""Where to cut a score into yes and no, decided on training stories alone."""

from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve

from svmlesson._internal.arrays import Floats, Samples
from svmlesson.text.classifiers import Classifier, score

FOLDS = 3


def folds(n: int) -> list[Any]:
    """Masks for runs of consecutive stories. Shuffling would part a story from its reprints."""
    return [np.arange(n) * FOLDS // n == k for k in range(FOLDS)]


def held_out_scores(classifier: Classifier, X: Samples, Y: Any) -> Floats:
    """Score each training story with a classifier that was trained on the other folds."""
    return np.vstack([score(classifier, X[~held], Y[~held], X[held]) for held in folds(len(Y))])


def best_threshold(y: Any, scores: Floats) -> float:
    """The cut with the highest F1, halfway between two scores. With no positive to go by, it is +∞."""
    y, scores = y[np.isfinite(scores)], scores[np.isfinite(scores)]
    if not y.any():
        return np.inf
    precision, recall, levels = precision_recall_curve(y, scores)
    F1 = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
    best = np.argmax(F1)
    if F1[best] < 0.1:  # nothing was learnt, and the best cut may say yes to every story: be cautious instead
        return levels[-1]
    return (levels[best - 1] + levels[best]) / 2 if best else np.nextafter(levels[0], -np.inf)


def thresholds(Y: Any, held_out: Floats, least: float = 10) -> Floats:
    """One threshold a topic. Topics with fewer than `least` stories are too noisy alone, and share one."""
    rare = (Y & np.isfinite(held_out)).sum(axis=0) < least
    cuts = np.full(Y.shape[1], best_threshold(Y[:, rare], held_out[:, rare]))
    cuts[~rare] = [best_threshold(Y[:, k], held_out[:, k]) for k in np.flatnonzero(~rare)]
    return cuts
