"""Incomplete Cholesky: K ≈ GᵀG from a few rows of K, in n·r² steps and n·r memory for rank r."""

from typing import NamedTuple

import numpy as np

from svmlesson._internal.arrays import ALL, Blocks, Floats, Ints, spans
from svmlesson._internal.progress import tick
from svmlesson.kernels.gram import check_finite
from svmlesson.kernels.tiles import weighted_sums
from svmlesson.methods.eigen import positive_part, rounding_level


class Factor(NamedTuple):
    """Column i of G holds the coordinates of φ(x_i) in the span of the pivots' feature vectors."""

    G: Floats
    pivots: Ints
    residual: Floats
    """The diagonal of K − GᵀG: each φ(x_i)'s squared distance from that span."""
    floor: float
    """The rounding level of the eigenvalues."""

    @property
    def indefinite(self) -> bool:
        """A squared distance came out clearly negative, which a PSD kernel cannot give."""
        return bool(self.residual.min() < -self.floor)

    def centred_spectrum(self) -> tuple[Floats, Floats, Floats]:
        """λ and v of H GᵀG H, and the axes w in G's coordinates, from an r × r eigenproblem."""
        centred = self.G - self.G.mean(axis=1, keepdims=True)
        values, W = positive_part(np.linalg.eigh(centred @ centred.T), self.floor)
        return values, centred.T @ (W / np.sqrt(values)), W


def incomplete_cholesky(blocks: Blocks, n: int, max_rank: int, tol: float = 0.0) -> Factor:
    """Gram–Schmidt in feature space, always on the sample that is farthest from the span so far.

    It stops at `max_rank` pivots, or when the trace of K − GᵀG is within `tol` or down to rounding.
    """
    residual = check_finite(np.concatenate([blocks(span, span).diagonal() for span in spans(n, 100)]))
    floor = rounding_level(residual)
    G, pivots = np.empty((min(max_rank, n), n)), list[int]()
    for r in range(len(G)):
        tick()
        i = int(residual.argmax())
        if residual[i] <= floor / 4 or 0 <= residual.sum() <= tol:
            break
        # g = (K_i − Σ_earlier g_i g)/√residual_i
        G[r] = (blocks(slice(i, i + 1), ALL)[0] - G[:r, i] @ G[:r]) / np.sqrt(residual[i])
        residual -= G[r] ** 2
        pivots.append(i)
    return Factor(G[: len(pivots)], np.array(pivots, np.intp), residual, floor)


def sharpened(factor: Factor, blocks: Blocks) -> tuple[Factor, Floats]:
    """A closer factor of the same rank, for one pass over K; and C, such that φ(x) has coordinates Cᵀk_x.

    In many dimensions a few samples span the leading directions poorly. The sums Σ_i v_i φ(x_i) over all
    samples, for the factor's eigenvectors v, span them far better.
    """
    n = factor.G.shape[1]
    V = np.column_stack([np.full(n, n**-0.5), factor.centred_spectrum()[1]])
    KV = weighted_sums(blocks, n, V)
    values, U = positive_part(np.linalg.eigh(V.T @ KV), factor.floor)
    U /= np.sqrt(values)  # now the sums are orthonormal: CᵀKC = I for C = VU
    G = U.T @ KV.T
    residual = factor.residual + (factor.G**2).sum(axis=0) - (G**2).sum(axis=0)
    return Factor(G, np.arange(n), residual, factor.floor), V @ U
