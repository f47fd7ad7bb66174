"""The kernel sample-space projection classifier (Washizawa and Yamashita 2003)."""

from typing import Any

import numpy as np

from svmlesson._internal.arrays import Floats, Samples
from svmlesson._internal.factorising import check_can_factorise, factorising
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.kernels.gram import check_finite, is_psd
from svmlesson.kernels.tiles import assemble
from svmlesson.methods.base import KernelClassifier
from svmlesson.methods.eigen import FORGIVEN, positive_part, rounding_level, warn_indefinite


class SampleSpaceClassifier(KernelClassifier):
    """Choose the class whose samples span most of φ(x): the largest k_xᵀ(K_j + εI)⁻¹k_x.

    Parameters
    ----------
    n_components : int, optional
        Keep only this many leading eigenvectors of each class's K_j. By default, all.
    kernel : kernel object, name or function
    ridge : float, optional
        ε. By default, a hundredth of the mean of k(x_i, x_i). With 0 the score is k_xᵀK_j⁺k_x,
        the squared length of the projection.

    Attributes
    ----------
    members_ : list of arrays
        The training samples of each class.
    bases_ : list of arrays
        For each class, C_j with C_j C_jᵀ = (K_j + εI)⁻¹ on the eigenvectors kept.
    ridge_ : float

    Examples
    --------
    >>> model = SampleSpaceClassifier(kernel="linear", ridge=0).fit([[1, 0], [0, 1]], ["x", "y"])
    >>> model.projections([[3, 4]])
    array([[ 9., 16.]])
    """

    def __init__(
        self, n_components: int | None = None, *, kernel: Any = "rbf", ridge: float | None = None
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.ridge = ridge

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> "SampleSpaceClassifier":
        """Find each class's span, for samples X with labels y."""
        if self.ridge is not None:
            check_positive("ridge", self.ridge, zero=True)
        if self.n_components is not None:
            check_whole("n_components", self.n_components)
        blocks = self._keep_samples(X, centre=False)
        labels = self._number_classes(y)
        self.members_ = [np.flatnonzero(labels == j) for j in range(len(self.classes_))]
        largest = max(map(len, self.members_))
        check_fits_in_memory(largest, largest, copies=3 + -(-len(labels) // largest))
        check_can_factorise(largest, "Use fewer samples in each class.")

        def spectrum(own: np.ndarray) -> tuple[Floats, Floats]:
            n = len(own)
            K = check_finite(
                assemble(lambda rows, columns: blocks(own[rows], own[columns]), n, n, symmetric=True)
            )
            if not self.kernel_.always_psd and not is_psd(K, FORGIVEN * float(np.linalg.norm(K))):
                warn_indefinite()
            return positive_part(factorising(n, lambda: np.linalg.eigh(K)), rounding_level(K.diagonal()))

        spectra = [spectrum(own) for own in self.members_]
        trace = sum(values.sum() for values, _ in spectra)
        self.ridge_ = float(0.01 * trace / len(labels)) if self.ridge is None else self.ridge
        # (K_j + εI)⁻¹ = Σ v vᵀ/(λ + ε)
        self.bases_ = [(V / np.sqrt(values + self.ridge_))[:, : self.n_components] for values, V in spectra]
        return self

    def projections(self, X: Any) -> Floats:
        """Each class's score, of shape (len(X), classes). It lies between 0 and k(x, x)."""
        return self._scores(self._check_new_samples(X))

    def _scores(self, X: Samples) -> Floats:
        spans = zip(self.bases_, self.members_, strict=True)
        return np.column_stack([(self._expand(X, C, own) ** 2).sum(axis=1) for C, own in spans])
