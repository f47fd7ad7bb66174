"""Time kernel methods, Gram matrices and feature maps: python benchmarks/methods.py [--scale FRACTION]"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import interpolate, sparse
from sklearn import decomposition, preprocessing
from sklearn.metrics import pairwise
from timing import best_of

from svmlesson.kernels import RBF, Kernel, Linear, Normalised, Polynomial, Sigmoid, Subsequence
from svmlesson.methods import KernelCCA, KernelICA, KernelPCA
from svmlesson.theory.features import polynomial_features
from svmlesson.theory.rkhs import smoothing_spline


def report(
    case: str, target: str, ours: Callable[[], object], peer: Callable[[], object] | None = None
) -> None:
    """Print one row. The first of the runs warms up."""
    seconds = best_of(ours, repeats=4, budget=20)
    beside = " | "
    if peer:
        other = best_of(peer, repeats=4, budget=20)
        beside = f"{other:.3g} | {other / seconds:.2f}"
    print(f"| {case} | {seconds:.3g} | {beside} | {target} |", flush=True)


def gram_matrices(n: int) -> None:
    """Dense rows of 20 features, and rows as sparse as news stories: 50 of 10,000."""
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(n, 20))
    stories = sparse.random_array((n, 10_000), density=0.005, format="csr", rng=rng)
    kernels: dict[str, tuple[Kernel, Callable[..., object]]] = {
        "linear": (Linear(), pairwise.linear_kernel),
        "cosine": (Normalised(Linear()), pairwise.cosine_similarity),
        "cubic": (Polynomial(3), partial(pairwise.polynomial_kernel, degree=3, gamma=1, coef0=1)),
        "Gaussian": (RBF.from_gamma(0.05), partial(pairwise.rbf_kernel, gamma=0.05)),
        "sigmoid": (Sigmoid(0.05), partial(pairwise.sigmoid_kernel, gamma=0.05, coef0=0)),
    }
    for kind, X, names in [("dense", dense, ["linear", "cosine"]), ("sparse", stories, list(kernels))]:
        for name in names:
            ours, peer = kernels[name]
            report(f"Gram matrix, {name}, {n:,} {kind} rows", "", partial(ours, X), partial(peer, X))


def cubic_features(n: int) -> None:
    """The peer's monomials are not weighted."""
    X = np.random.default_rng(0).normal(size=(n, 10))
    peer = partial(preprocessing.PolynomialFeatures(3).fit_transform, X)
    report(f"polynomial_features, degree 3, {n:,} × 10", "", partial(polynomial_features, X, 3), peer)


def spline(n: int) -> None:
    """The peer is SciPy, which solves a banded system. Ours is dense, as in the lesson."""
    x = np.linspace(0, 1, n)
    y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.2, n)
    peer = partial(interpolate.make_smoothing_spline, x, y, lam=0.01)
    report(f"smoothing_spline, {n:,} points", "", partial(smoothing_spline, x[:, None], y, 0.01), peer)


def main() -> None:
    """Generate the data for each case, and time it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every number of samples")
    scale = parser.parse_args().scale
    rng, n = np.random.default_rng(0), round(5000 * scale)
    print("| Case | svmlesson (s) | Peer (s) | Ratio | Target |\n|---|--:|--:|--:|---|")

    for d, count in [(2, 2), (10, 2), (64, 2), (64, 5), (64, 20), (2, None), (64, None)]:
        X, gamma = rng.normal(size=(n, d)), 1 / d
        report(
            f"Kernel PCA, Gaussian, {n:,} × {d}, {count or 'all'} components",
            "ratio 2",
            partial(KernelPCA(count, kernel=RBF.from_gamma(gamma)).fit_transform, X),
            partial(decomposition.KernelPCA(count, kernel="rbf", gamma=gamma).fit_transform, X),
        )

    for d in (2, 10, 64):
        X = rng.normal(size=(n, d))
        Y = X**2 + rng.normal(size=(n, d))
        report(f"Kernel CCA, two views of {n:,} × {d}", "2 s", partial(KernelCCA().fit, X, Y))

    n = round(2000 * scale)
    S = np.column_stack([rng.uniform(-1, 1, n), rng.laplace(size=n), rng.exponential(size=n)])
    report(f"Kernel ICA, 3 sources × {n:,}", "5 s", partial(KernelICA().fit, S @ rng.normal(size=(3, 3))))

    strings = ["".join(rng.choice(list("ACGT"), 100)) for _ in range(round(300 * scale))]
    for p in (3, 5):
        case = f"Subsequence kernel, p = {p}, {len(strings)} strings of 100 letters"
        report(case, "3 s", partial(Subsequence(p), strings))

    # Each at the size that a lesson uses, and at ten times that.
    for time_cases, usual in [(gram_matrices, 300), (cubic_features, 200), (spline, 200)]:
        for n in (usual, 10 * usual):
            time_cases(round(n * scale))


if __name__ == "__main__":
    main()
