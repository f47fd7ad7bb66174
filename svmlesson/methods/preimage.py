"""From kernel PCA's scores back to points."""

import numpy as np
from scipy import sparse

from svmlesson._internal.arrays import Floats, Samples, spans
from svmlesson._internal.factorising import check_can_factorise, factorising
from svmlesson.kernels import RBF, Kernel, Linear
from svmlesson.kernels.tiles import weighted_sums

SMALL_RIDGE = 1e-3  # beside a Gaussian's diagonal of 1


def preimages(kernel: Kernel, X: Samples, values: Floats, V: Floats, scores: Floats) -> Floats:
    """A point for each row of scores, given the training samples and the eigenpairs of their K̃."""
    X = X.toarray() if sparse.issparse(X) else X
    if not isinstance(kernel, Linear | RBF):
        return _learned_map(V * np.sqrt(values), X, scores)
    # The point in feature space is Σ_i w_i φ(x_i), with w = 1/n + Σ_p score_p c_p.
    c = V / np.sqrt(np.where(values > 0, values, 1))
    mean = X.mean(axis=0)
    if isinstance(kernel, Linear):
        return mean + scores @ (c.T @ (X - mean))
    weights = (1 / len(X) + scores[rows] @ c.T for rows in spans(len(scores), 512))
    return mean + np.vstack([_fixed_point(kernel, X - mean, w) for w in weights])


def _fixed_point(kernel: RBF, X: Floats, w: Floats) -> Floats:
    """For each row of w, climb to a peak of J(z) = Σ_i w_i k(x_i, z), from the best training sample.

    As k(z, z) = 1, the highest J is the least distance ‖φ(z) − Σ_i w_i φ(x_i)‖ (Mika et al. 1999).
    """
    Z = X[weighted_sums(kernel.blocks(X, X), len(X), w.T).argmax(axis=0)]
    terms = w * kernel(Z, X)
    stride, moving = np.ones(len(Z)), np.flatnonzero(terms.sum(axis=1) > 0)
    for _ in range(500):
        if len(moving) == 0:
            break
        # ∇J = 0 where z = Σ_i w_i k(x_i, z) x_i / J(z)
        J = terms[moving].sum(axis=1)
        step = stride[moving, None] * (terms[moving] @ X / J[:, None] - Z[moving])
        trial = w[moving] * kernel(Z[moving] + step, X)
        better = trial.sum(axis=1) >= J  # with negative weights a full step can overshoot
        Z[moving[better]] += step[better]
        terms[moving[better]] = trial[better]
        stride[moving[~better]] /= 2
        moving = moving[kernel.gamma * (step**2).sum(axis=1) > 1e-14]
    return Z


def _learned_map(training_scores: Floats, X: Floats, scores: Floats) -> Floats:
    """Gaussian kernel ridge regression from the training scores to the training samples."""
    kernel = RBF().fitted_to(training_scores)
    mean = X.mean(axis=0)
    return mean + ridge_regression(kernel, training_scores, X - mean, SMALL_RIDGE, scores)


def ridge_regression(kernel: Kernel, X: Floats, Y: Floats, ridge: float, new_X: Floats) -> Floats:
    """k(new_X, X) (K + ridge · I)⁻¹ Y."""
    check_can_factorise(len(X))
    K = kernel(X)
    K.flat[:: len(K) + 1] += ridge
    c = factorising(len(K), lambda: np.linalg.solve(K, Y))
    return weighted_sums(kernel.blocks(new_X, X), len(new_X), c)
