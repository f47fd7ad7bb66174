"""The rows and columns of real data sets that the live figures show."""

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from svmlesson._internal.arrays import Floats, Ints
from svmlesson.datasets import load_penguins, load_splice

WINDOWS = {"donor": slice(24, 36), "acceptor": slice(14, 32)}
"""The letters near each kind of splice site, among the 60 of a sequence."""


def flippers_and_bills(seed: int = 0) -> tuple[Floats, Floats, Floats, Floats]:
    """Penguins for regression: one of each flipper length to train on, in order, and the rest held out.

    Parameters
    ----------
    seed : int
        Decides which penguin of each length is trained on.

    Returns
    -------
    X : ndarray of shape (n, 1)
        The flipper's length, with 170 to 235 mm mapped to [0, 1].
    y : ndarray of shape (n,)
        The bill's depth less 17 mm.
    X_held, y_held : ndarrays of shapes (342 − n, 1) and (342 − n,)

    Examples
    --------
    >>> X, y, X_held, y_held = flippers_and_bills()
    >>> X.shape, X_held.shape
    ((55, 1), (287, 1))
    """
    birds = np.random.default_rng(seed).permutation(load_penguins().data)
    X = (birds[:, [2]] - 170) / 65
    y = birds[:, 1] - 17
    _, train = np.unique(X[:, 0], return_index=True)
    return X[train], y[train], np.delete(X, train, axis=0), np.delete(y, train)


def bills_of_three_species() -> tuple[Floats, Ints]:
    """All the penguins, as a problem with three classes.

    Returns
    -------
    X : ndarray of shape (342, 2)
        The bill's length and depth, standardised.
    y : ndarray of shape (342,)
        0 for Adélie, 1 for chinstrap and 2 for gentoo.
    """
    birds = load_penguins()
    _, y = np.unique(birds.target, return_inverse=True)
    return scale(birds.data[:, :2]), y


def training_tumours() -> tuple[Floats, Ints]:
    """200 tumours from lesson 09's training set, so that its test set stays unseen.

    Returns
    -------
    X : ndarray of shape (200, 2)
        The mean radius and texture of the cells' nuclei.
    y : ndarray of shape (200,)
        +1 for malignant and −1 for benign.
    """
    X, benign = load_breast_cancer(return_X_y=True)
    train, _ = train_test_split(np.arange(len(benign)), test_size=0.3, stratify=benign, random_state=0)
    rows = train[:200]
    return X[rows, :2], 1 - 2 * benign[rows]


def diabetes_by_body_mass() -> tuple[Floats, Floats]:
    """The first 80 patients of scikit-learn's diabetes data.

    Returns
    -------
    X : ndarray of shape (80, 1)
        The body mass index.
    y : ndarray of shape (80,)
        The progress of the disease after a year.
    """
    X, y = load_diabetes(return_X_y=True, scaled=False)
    return X[:80, [2]], y[:80]


def digits_to_denoise() -> tuple[Floats, Floats, Floats]:
    """Images of digits, each 8 × 8 pixels from 0 to 1, and noise to add to some.

    Returns
    -------
    training : ndarray of shape (400, 64)
    clean : ndarray of shape (10, 64)
        The digits 0 to 9, none of them among the training images.
    noise : ndarray of shape (10, 64)
        Standard normal.
    """
    images, digits = load_digits(return_X_y=True)
    images = images / 16
    order = np.random.default_rng(0).permutation(len(digits))
    train, rest = np.split(order, [400])
    one_of_each = [rest[digits[rest] == digit][0] for digit in range(10)]
    clean = images[one_of_each]
    noise = np.random.default_rng(1).normal(size=clean.shape)
    return images[train], clean, noise


def splice_sites(kind: str, each: int = 150, *, whole: bool = False) -> tuple[list[str], Ints]:
    """Windows of real DNA: first those with a splice site, then as many with none.

    Parameters
    ----------
    kind : {"donor", "acceptor"}
    each : int
        The number of windows in each class.
    whole : bool
        Keep all 60 letters, and not only those near the site.

    Returns
    -------
    strings : list of str, of length 2 × each
    y : ndarray of shape (2 × each,)
        +1 for a site and −1 for none.

    Examples
    --------
    >>> strings, y = splice_sites("donor", 2)
    >>> len(strings[0]), y.tolist()
    (12, [1, 1, -1, -1])
    """
    splice = load_splice()
    window = slice(None) if whole else WINDOWS[kind]
    positive = np.flatnonzero(splice.target == kind)[:each]
    negative = np.flatnonzero(splice.target == "neither")[:each]
    strings = [splice.data[i][window] for i in (*positive, *negative)]
    return strings, np.repeat([1, -1], [len(positive), len(negative)])
