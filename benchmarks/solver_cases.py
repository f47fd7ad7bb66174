"""The problems on which the solver is timed: kinds of data, drawn afresh from a seed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import sparse
from scipy.stats import rankdata
from sklearn.preprocessing import normalize, scale

Data = tuple[Any, np.ndarray]


class Case(NamedTuple):
    name: str
    X: Any
    y: np.ndarray
    settings: dict[str, Any]

    @property
    def regression(self) -> bool:
        return "epsilon" in self.settings

    def describe(self) -> str:
        classes = "SVR" if self.regression else f"{len(np.unique(self.y))} classes"
        n, d = self.X.shape
        return f"{self.name}, {n:,} × {d:,}, {classes}, {self.settings['kernel']}, C = {self.settings['C']:g}"


def case(name: str, data: Data, kernel: str, C: float, **more: Any) -> Case:
    """With scikit-learn's default γ, written out so that all the libraries solve one problem."""
    X, y = data
    variance = X.power(2).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var()
    return Case(name, X, y, {"kernel": kernel, "C": C, "gamma": 1 / X.shape[1] / variance, **more})


def between(rng: Generator, low: float, high: float) -> int:
    """A whole number whose logarithm is uniform."""
    return round(low * (high / low) ** rng.uniform())


def correlated(rng: Generator, n: int, d: int) -> np.ndarray:
    """Normal columns that share a few factors."""
    factors = max(2, int(d**0.5))
    return scale(rng.normal(size=(n, factors)) @ rng.normal(size=(factors, d)) + rng.normal(size=(n, d)))


def response(rng: Generator, Z: np.ndarray, noise: float) -> np.ndarray:
    """A smooth function of the rows, partly linear, plus noise."""
    u, v, w = scale(Z @ rng.normal(size=(Z.shape[1], 3))).T
    return scale(u + 0.5 * np.sin(2 * v) + 0.3 * v * w) + noise * rng.normal(size=len(Z))


def table(rng: Generator, n: int, d: int, noise: float = 0.3, positive: float = 0.4) -> Data:
    Z = correlated(rng, n, d)
    score = response(rng, Z, noise)
    return Z, 1 * (score > np.quantile(score, 1 - positive))


def skewed(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d)
    return scale(np.exp(Z * rng.uniform(0.5, 2, d))), y


def heavy_tails(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d)
    return scale(Z / np.sqrt(rng.chisquare(2, Z.shape))), y


def with_outliers(rng: Generator, X: np.ndarray) -> np.ndarray:
    """One row in a thousand has a third of its columns in the wrong unit."""
    X = X.copy()
    X[rng.choice(len(X), len(X) // 1000, replace=False), : max(1, X.shape[1] // 3)] *= 100
    return X


def outliers(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d)
    return with_outliers(rng, Z), y


def counts(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d)
    return 1.0 * rng.poisson(np.exp(Z + rng.uniform(-2, 1, d))), y


def zero_one(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, 2 * d)
    return 1.0 * (rng.uniform(0, 1.5, 2 * d) < Z), y


def duplicates(rng: Generator, n: int, d: int) -> Data:
    """Each row occurs about ten times, and not always with one label."""
    Z, y = table(rng, n // 10, d)
    drawn = rng.integers(len(y), size=n)
    return Z[drawn], y[drawn] ^ (rng.uniform(size=n) < 0.05)


def rare_class(rng: Generator, n: int, d: int) -> Data:
    return table(rng, n, d, positive=rng.uniform(0.005, 0.03))


def few_vectors(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d, noise=0)
    return scale(Z + np.outer(y, rng.normal(size=d)) * 4 / d**0.5), y


def many_vectors(rng: Generator, n: int, d: int) -> Data:
    return table(rng, n, d, noise=2)


def unscaled(rng: Generator, n: int, d: int) -> Data:
    Z, y = table(rng, n, d)
    return (Z + rng.uniform(0, 5, d)) * 10 ** rng.uniform(-2, 3, d), y


def many_classes(rng: Generator, n: int, d: int, classes: int | None = None) -> Data:
    classes = classes or between(rng, 3, 26)
    y = rng.permutation(n) % classes
    centres = rng.normal(size=(classes, 3, d)) * rng.uniform(3, 5) / d**0.5  # three clusters to a class
    return scale(correlated(rng, n, d) + centres[y, rng.integers(3, size=n)]), y


def regression(rng: Generator, n: int, d: int) -> Data:
    Z = correlated(rng, n, d)
    return Z, response(rng, Z, noise=rng.uniform(0.05, 0.5))


def long_rows(rng: Generator, n: int, d: int) -> Data:
    """Hundreds of columns between 0 and 1, like pixels."""
    Z, y = table(rng, n, between(rng, 300, 1000))
    return rankdata(Z, axis=0) / n, y


def documents(rng: Generator, n: int, d: int = 0, words: int = 50_000) -> Data:
    """tf-idf rows of some 60 words, drawn by Zipf's law with a lean that depends on the class."""
    y = rng.integers(2, size=n)
    frequencies = rng.lognormal(0, 0.4, (2, words)) / np.arange(10, words + 10)
    rows = np.repeat(np.arange(n), 1 + rng.lognormal(3.9, 0.6, n).astype(int))
    drawn = np.empty(len(rows), int)
    for label, p in enumerate(frequencies):
        own = y[rows] == label
        drawn[own] = rng.choice(words, own.sum(), p=p / p.sum())
    X = sparse.csr_matrix((np.ones(len(rows)), (rows, drawn)), (n, words))
    X.data *= np.log((n + 1) / (1 + np.bincount(X.indices, minlength=words)))[X.indices]
    return normalize(X), y


# Each kind is drawn once for each kernel listed. LIBSVM can take hours on the pairs that are left out.
KINDS: dict[Callable[[Generator, int, int], Data], tuple[str, ...]] = {
    skewed: ("rbf", "linear"),
    heavy_tails: ("rbf", "poly"),
    outliers: ("rbf", "linear"),
    counts: ("rbf", "poly"),
    zero_one: ("rbf", "linear"),
    duplicates: ("rbf", "poly"),
    rare_class: ("rbf", "linear"),
    few_vectors: ("rbf", "linear"),
    many_vectors: ("rbf", "poly"),
    unscaled: ("rbf",),
    many_classes: ("rbf", "linear"),
    regression: ("rbf", "linear"),
    long_rows: ("rbf",),
    documents: ("rbf", "linear"),
}


def drawn_cases(seed: int) -> Iterator[Case]:
    """2,000 to 20,000 rows (10,000 if they are long or sparse), 4 to 60 columns, and C from 0.1 to 100."""
    for number, (kind, kernels) in enumerate(KINDS.items()):
        for kernel in kernels:
            rng = np.random.default_rng([seed, number, len(kernel)])
            n = between(rng, 2000, 10_000 if kind in (long_rows, documents) else 20_000)
            data = kind(rng, n, between(rng, 4, 60))
            C = rng.choice([1, 1, 10, 100] if kernel == "rbf" else [0.1, 1])
            more = {"epsilon": 0.1} if kind is regression else {}
            yield case(kind.__name__.replace("_", " "), data, kernel, float(C), coef0=1, **more)


def real_cases(folder: Path | None) -> Iterator[Case]:
    """One or two problems from each .npz file (arrays X and y) in the folder."""
    for path in sorted(folder.glob("*.npz")) if folder else []:
        with np.load(path) as arrays:
            X = arrays["X"]
            y = np.unique(arrays["y"], return_inverse=True)[1]
        are_pixels = X.shape[1] > 500 and X.max() == 255
        X = X / 255 if are_pixels else scale(X.astype(float))
        gamma = 1 / X.var(axis=0).sum()
        yield case(path.stem, (X, y), "rbf", 10, gamma=gamma)
        if y.max() > 2:
            yield case(path.stem, (X, 1 * (y > y.max() // 2)), "rbf", 10, gamma=gamma)
