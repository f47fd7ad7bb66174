"""The survey's cases for the solver, the kernels, the other methods and the theory."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np
from scipy import interpolate, sparse
from sklearn import decomposition, kernel_ridge, preprocessing, svm
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise
from survey_case import Case, Work

from svmlesson import SVC, SVR, datasets, methods, solve_dual
from svmlesson import kernels as k
from svmlesson._internal.arrays import Floats
from svmlesson.datasets import moons
from svmlesson.theory import mercer

Arguments = tuple[Any, ...]
Cs = np.logspace(-2, 2, 9)
GAUSSIAN = k.RBF.from_gamma(0.5)


def normal(*shape: int) -> Floats:
    return np.random.default_rng(0).normal(size=shape)


def scattered(n: int) -> Any:
    """Rows as sparse as news stories: 50 of 10,000 features."""
    return sparse.random_array((n, 10_000), density=0.005, format="csr", rng=np.random.default_rng(0))


def wave(n: int) -> Arguments:
    X = mercer.midpoints(n)
    return X, np.sin(6 * X[:, 0]) + 0.2 * normal(n)


def ten_classes(n: int) -> Arguments:
    y = np.arange(n) % 10
    return normal(n, 10) + 3 * np.eye(10)[y], y


def mixtures(n: int) -> Arguments:
    return (np.random.default_rng(0).uniform(-1, 1, (n, 2)) @ [[1, 0.6], [0.4, 1]],)


def two_views(n: int) -> Arguments:
    X = moons(n)[0]
    return X, X**2 + 0.1 * normal(n, 2)


def dual(n: int) -> Arguments:
    X, y = moons(n)
    return GAUSSIAN(X), y, 1.0


def optimum(n: int, *names: str) -> Arguments:
    """The named parts of a solved dual, for the solver's inner steps."""
    K, y, C = dual(n)
    parts = vars(solve_dual(K, y, C)) | {"K": K, "p": 1.0 * y, "diagonal": np.ones(n), "zeros": np.zeros(n)}
    parts |= {"lower": np.minimum(C * y, 0), "upper": np.maximum(C * y, 0)}
    return tuple(parts[name] for name in names)


def dna(n: int) -> list[str]:
    return datasets.load_splice().data[:n]


def molecules(n: int) -> list[k.Graph]:
    return list(islice(cycle(datasets.load_mutag().data), n))


def formulas(n: int) -> list[Any]:
    return datasets.expressions(n)[0]


def chain(n: int) -> Arguments:
    return "C" * n, [(i, i + 1) for i in range(n - 1)]


def column(n: int) -> tuple[Floats, Floats]:
    return mercer.midpoints(n), mercer.midpoints(n)


def counted_spectrum(strings: list[str]) -> Floats:
    counts = CountVectorizer(analyzer="char", ngram_range=(3, 3)).fit_transform(strings)
    return pairwise.linear_kernel(counts)


def estimator(
    name: str,
    model: Any,
    data: Callable[[int], Arguments],
    usual: int,
    uses: str,
    peer: Any = None,
    unit: str = "points",
) -> Iterator[Case]:
    """`fit`, and each method in `uses` on as many samples as were fitted."""

    def case(method: str) -> Case:
        def arguments(fresh: Any, data: Arguments) -> Arguments:
            if method.startswith("fit"):
                return clone(fresh), *data
            fitted, X = clone(fresh).fit(*data), data[0]
            special = {"score": lambda: data, "inverse_transform": lambda: (fitted.transform(X[::5]),)}
            return fitted, *special.get(method, lambda: (X,))()

        def theirs(_: Any, X: Any, *__: Any) -> Work:
            other, *given = arguments(peer, data(len(X)))
            return partial(getattr(other, method), *given)

        comparable = peer is not None and method != "inverse_transform"
        label = f"{unit}, a fifth inverted" if method == "inverse_transform" else unit
        return Case(
            f"{name}.{method}",
            lambda n: arguments(model, data(n)),
            usual,
            label,
            theirs if comparable else None,
        )

    return map(case, ["fit", *uses.split()])


def gram(kernel: k.Kernel, samples: Callable[[int], Any], usual: int, unit: str, peer: Any = None) -> Case:
    name = type(kernel).__name__ if type(kernel).__name__ in k.__all__ else "Kernel"
    theirs = peer and (lambda _, X: partial(peer, X))
    return Case(f"kernels.{name}.__call__", lambda n: (kernel, samples(n)), usual, unit, theirs)


def diagonal(kernel: k.Kernel, samples: Callable[[int], Any], unit: str) -> Case:
    return Case(f"kernels.{type(kernel).__name__}.diagonal", lambda n: (kernel, samples(n)), 200, unit)


def rows(n: int) -> Floats:
    return normal(n, 20)


ON_VECTORS = [
    (k.Linear(), pairwise.linear_kernel),
    (k.Polynomial(3), partial(pairwise.polynomial_kernel, degree=3, gamma=1, coef0=1)),
    (k.RBF.from_gamma(0.05), partial(pairwise.rbf_kernel, gamma=0.05)),
    (k.Sigmoid(0.05), partial(pairwise.sigmoid_kernel, gamma=0.05, coef0=0)),
    (k.Normalised(k.Linear()), pairwise.cosine_similarity),
]

SOLVER = [
    *estimator("SVC", SVC(gamma=0.5), moons, 500, "predict decision_function", svm.SVC(gamma=0.5)),
    *estimator(
        "SVC",
        SVC(kernel="linear"),
        datasets.overlap,
        500,
        "predict",
        svm.SVC(kernel="linear"),
        "points, linear",
    ),
    *estimator("SVC", SVC(gamma=0.1), ten_classes, 300, "predict", svm.SVC(gamma=0.1), "points, ten classes"),
    *estimator("SVR", SVR(gamma=10), wave, 300, "predict", svm.SVR(gamma=10)),
    Case("SVC.coef_", lambda n: (SVC(kernel="linear").fit(*ten_classes(n)),), 300, "points, ten classes"),
    Case(
        "SVC.intercept_", lambda n: (SVC(kernel="linear").fit(*ten_classes(n)),), 300, "points, ten classes"
    ),
    Case(
        "c_path",
        lambda n: (SVC(gamma=0.5), *moons(n), Cs),
        300,
        "points, nine Cs",
        lambda _, X, y, Cs: lambda: [svm.SVC(C=C, gamma=0.5).fit(X, y) for C in Cs],
    ),
    Case("solve_dual", dual, 200, peer=lambda K, y, C: partial(svm.SVC(C=C, kernel="precomputed").fit, K, y)),
    Case("smo_steps", dual, 100, call=lambda steps, *given: deque(steps(*given), maxlen=1)),
    Case("solver.certificate.objectives", lambda n: optimum(n, "p", "lower", "upper", "c", "g", "b"), 200),
    Case("solver.certificate.violation_and_intercept", lambda n: optimum(n, "lower", "upper", "c", "g"), 200),
    Case(
        "solver.smo.select_pair", lambda n: (*optimum(n, "K", "diagonal", "g", "zeros", "zeros"), 1e-16), 200
    ),
    Case("solver.smo.update_pair", lambda n: (*optimum(n, "K", "g", "c", "lower", "upper"), 0, 1, 2.0), 200),
]

KERNELS = [
    *(gram(kernel, rows, 300, "rows of 20", peer) for kernel, peer in ON_VECTORS),
    *(gram(kernel, scattered, 300, "sparse rows", peer) for kernel, peer in ON_VECTORS),
    gram(k.RBF() * 2 + k.Linear() * k.Linear(), rows, 300, "rows, 2 RBF + Linear²"),
    gram(k.Fisher(lambda X: X), rows, 300, "rows of 20"),
    gram(k.TOP(lambda X: X.sum(axis=1), lambda X: X), rows, 300, "rows of 20"),
    gram(k.Spectrum(3), dna, 200, "strings of 60", counted_spectrum),
    gram(k.Subsequence(3), dna, 50, "strings of 60"),
    gram(
        k.Subsequence(3),
        lambda n: ["".join(dna(20))[i : i + n] for i in range(20)],
        60,
        "letters, 20 strings",
    ),
    gram(k.SubsetTree(), formulas, 200, "trees"),
    gram(k.SubsetTree(), lambda n: [k.python_tree("x = f(y) + 1\n" * n)] * 5, 30, "lines, 5 programs"),
    gram(k.RandomWalk(), molecules, 19, "molecules"),
    diagonal(k.Linear(), rows, "rows of 20"),
    diagonal(k.RBF(), rows, "rows of 20"),
    diagonal(k.Normalised(k.Linear()), rows, "rows of 20"),
    diagonal(k.Spectrum(3), dna, "strings of 60"),
    diagonal(k.SubsetTree(), formulas, "trees"),
    Case("kernels.RBF.from_gamma", lambda _: (0.5,)),
    Case("kernels.Graph", chain, 30, "vertices"),
    Case("kernels.Graph.neighbours", lambda n: (k.Graph(*chain(n)),), 30, "vertices"),
    Case("kernels.parse_tree", lambda n: (f"(S {'(NP (D the) (N dog))' * n})",), 10, "phrases"),
    Case("kernels.python_tree", lambda n: ("x = f(y) + 1\n" * n,), 30, "lines"),
]

METHODS = [
    *estimator(
        "methods.KernelPCA",
        methods.KernelPCA(4, kernel=GAUSSIAN),
        moons,
        300,
        "transform fit_transform inverse_transform",
        decomposition.KernelPCA(4, kernel="rbf", gamma=0.5),
    ),
    *estimator(
        "methods.KernelPCA",
        methods.KernelPCA(kernel=GAUSSIAN),
        moons,
        150,
        "",
        decomposition.KernelPCA(kernel="rbf", gamma=0.5),
        "points, all components",
    ),
    *estimator(
        "methods.KernelFisher", methods.KernelFisher(), moons, 200, "transform predict decision_function"
    ),
    *estimator(
        "methods.SampleSpaceClassifier", methods.SampleSpaceClassifier(), moons, 200, "predict projections"
    ),
    *estimator("methods.GreedyBasisClassifier", methods.GreedyBasisClassifier(), moons, 200, "predict"),
    *estimator("methods.GreedyBasisRegressor", methods.GreedyBasisRegressor(), wave, 200, "predict"),
    *estimator("methods.KernelCCA", methods.KernelCCA(), two_views, 200, "transform fit_transform score"),
    *estimator(
        "methods.KernelICA", methods.KernelICA(), mixtures, 500, "transform inverse_transform dependence"
    ),
]

THEORY = [
    Case("theory.enclosing_ball", lambda n: dual(n)[:1], 200),
    Case("theory.bounds.gaussian_risk", lambda n: (normal(n), 0.1, np.ones(n)), 100, "dimensions"),
    Case("theory.bounds.vc_confidence", lambda _: (3, 1000)),
    Case("theory.bounds.most_shattered", lambda _: (2.0, 0.5)),
    Case("theory.bounds.margin_bound", lambda n: (np.tanh(normal(n)), 1.0, [0.1, 0.2, 0.4]), 1000),
    Case("theory.features.polynomial_dimension", lambda n: (n, 5), 256, "dimensions"),
    Case(
        "theory.features.polynomial_features",
        lambda n: (normal(n, 10), 3),
        200,
        "rows of 10, degree 3",
        lambda X, degree: partial(preprocessing.PolynomialFeatures(degree).fit_transform, X),
    ),
    Case("theory.features.gaussian_features", lambda n: (normal(n, 2), 1.0, 10), 200, "points, ten terms"),
    Case("theory.mercer.witness", lambda n: (mercer.box(*column(n), width=0.2),), 100),
    Case("theory.mercer.eigenfunctions", lambda n: (mercer.minimum, mercer.midpoints(n)), 100),
    Case("theory.mercer.midpoints", lambda n: (n,), 200),
    *(
        Case(f"theory.{name}", column, 200)
        for name in ("mercer.minimum", "mercer.box", "mercer.tent", "rkhs.spline_kernel")
    ),
    Case(
        "theory.rkhs.kernel_ridge",
        lambda n: (GAUSSIAN, *wave(n), 0.1),
        200,
        peer=lambda _, X, y, lam: partial(kernel_ridge.KernelRidge(lam, kernel="rbf", gamma=0.5).fit, X, y),
    ),
    Case(
        "theory.rkhs.smoothing_spline",
        lambda n: (*wave(n), 0.01),
        200,
        peer=lambda X, y, lam: partial(interpolate.make_smoothing_spline, X[:, 0], y, lam=lam),
    ),
    Case("theory.shattering.labellings", lambda n: (n,), 4, large=14),
    Case("theory.shattering.separable_labellings", lambda n: (normal(n, 2),), 4, large=10),
    Case("theory.shattering.shatters", lambda n: (normal(n, n),), 20, "points and dimensions"),
    Case("theory.shattering.cover_count", lambda n: (n, n // 2), 100, "points, half as many dimensions"),
]

CASES = [*SOLVER, *KERNELS, *METHODS, *THEORY]
