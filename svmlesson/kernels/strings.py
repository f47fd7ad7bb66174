"""Convolution kernels on strings (Haussler 1999): count the parts that two strings share."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Ints, Samples
from svmlesson._internal.compiling import WORK_PER_CALL, compiled
from svmlesson._internal.parameters import check_whole
from svmlesson._internal.progress import tick
from svmlesson.kernels.geometry import squared_norms
from svmlesson.kernels.objects import ObjectKernel, Row, check_decay, numbered
from svmlesson.kernels.products import inner_products

BATCH = 64  # strings that are compared with one string side by side
MOST_LETTERS = 50_000  # for the subsequence kernel, which takes some seconds on one pair this long


class _OnStrings(ObjectKernel):
    always_psd = True

    def read(self, sample: Any) -> Any:
        if isinstance(sample, str):
            return sample
        if isinstance(sample, list | tuple) and all(isinstance(word, Hashable) for word in sample):
            return tuple(sample)
        raise ValueError(f"{sample!r:.60} is not text. Give a string, or a list of words.")


class Spectrum(_OnStrings):
    """k(x, z) = Σ_u count_u(x) · count_u(z), over the substrings u of a given length.

    A sample is a string, or a list of words that then play the part of letters.

    Parameters
    ----------
    length : int
        The letters in each substring.

    Examples
    --------
    >>> Spectrum(length=2)(["banana"], ["ananas", "cab"])
    array([[8., 0.]])
    """

    def __init__(self, length: int = 3) -> None:
        self.length = length
        check_whole("length", length)

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        counts = self._counts(list(X) if X is Z else [*X, *Z])
        return inner_products(counts[: len(X)], counts[counts.shape[0] - len(Z) :], dtype)

    def diagonal(self, X: Any) -> Floats:
        return squared_norms(self._counts(list(self.check(X))))

    def _counts(self, samples: list[Any]) -> Samples:
        """φ itself: a row for each string, a column for each substring that occurs."""
        substrings, start = numbered(zip(*(x[k:] for k in range(self.length)), strict=False) for x in samples)
        shape = len(samples), substrings.max(initial=0) + 1
        counts = sparse.csr_array((np.ones(len(substrings)), substrings, start), shape)
        counts.sum_duplicates()
        return counts


class Subsequence(_OnStrings):
    """The gapped subsequence kernel (Lodhi et al. 2002).

    For each word u of p = `length` letters, φ_u(x) sums λ^span over the ways in which u occurs in x,
    with or without gaps. A sample is a string, or a list of words, of up to 50,000.

    Parameters
    ----------
    length : int
        p.
    decay : float
        λ, above 0 and at most 1. A smaller one makes gaps cost more.

    Examples
    --------
    >>> Subsequence(length=2, decay=0.5)(["cat"], ["car", "cat"])  # λ⁴ and 2λ⁴ + λ⁶
    array([[0.0625  , 0.140625]])
    """

    def __init__(self, length: int = 3, decay: float = 0.5) -> None:
        self.length, self.decay = length, decay
        check_whole("length", length)
        check_decay(decay)

    def read(self, sample: Any) -> Any:
        sample = super().read(sample)
        if len(sample) > MOST_LETTERS:
            raise ValueError(
                f"It has {len(sample):,} letters, and Subsequence takes at most {MOST_LETTERS:,}, because "
                "its time grows with the square of that. Cut it up, or use Spectrum."
            )
        return sample

    def rows(self, samples: list[Any]) -> Row:
        letters, start = numbered(samples)
        sizes, p, decay = np.diff(start), int(self.length), float(self.decay)

        def row(i: int, others: Ints) -> Floats:
            x, k = letters[start[i] : start[i + 1]], np.empty(len(others))
            order = np.argsort(sizes[others])  # strings of like length need little padding
            for first in range(0, len(others), BATCH):
                batch = order[first : first + BATCH]
                k[batch] = _subsequences(x, _side_by_side(letters, start, others[batch]), p, decay)
            return k

        return row


@compiled
def _side_by_side(letters: Ints, start: Ints, chosen: Ints) -> Ints:
    """One string a column, padded with a letter that matches nothing."""
    longest = 0
    for z in chosen:
        longest = max(longest, start[z + 1] - start[z])
    Z = np.empty((longest, len(chosen)), np.intp)
    for s, z in enumerate(chosen):
        for j in range(longest):
            Z[j, s] = letters[start[z] + j] if start[z] + j < start[z + 1] else -1
    return Z


def _subsequences(x: Ints, Z: Ints, p: int, decay: float) -> Floats:
    """k(x, z) for each column z of Z, in p·|x|·|z| steps.

    B_q(i, j) sums over the common subsequences of q letters in x[:i] and z[:j], each weighted by λ to the
    number of letters from its start to the end of both prefixes. B_0 = 1. Only the latest i is kept.
    """
    size, count = Z.shape
    k = np.zeros(count)
    B = np.zeros((p, size + 1, count))
    B[0] = 1.0
    at_once = WORK_PER_CALL // B.size + 1
    for first in range(0, len(x), at_once):
        tick()
        _read_letters(x[first : first + at_once], Z, decay, B, k)
    return k


@compiled
def _read_letters(letters: Ints, Z: Ints, decay: float, B: Floats, k: Floats) -> None:
    """Bring B and k up to date with some more letters of x.

    The innermost loops run over the strings s, which lets the processor take several in one instruction.
    """
    p = len(B)
    size, count = Z.shape
    run = np.zeros(count)
    square = decay * decay
    for letter in letters:
        # k = Σ_ij [x_i = z_j] λ² B_(p−1)(i − 1, j − 1)
        for j in range(size):
            for s in range(count):
                k[s] += (square if Z[j, s] == letter else 0.0) * B[p - 1, j, s]
        for q in range(p - 1, 0, -1):  # downwards, so that B_(q−1) still belongs to i − 1
            run[:] = 0.0
            shorter, longer = B[q - 1], B[q]
            for j in range(size):
                for s in range(count):
                    # run(j) = λ run(j − 1) + [x_i = z_j] λ² B_(q−1)(i − 1, j − 1)
                    run[s] = decay * run[s] + (square if Z[j, s] == letter else 0.0) * shorter[j, s]
                for s in range(count):
                    # B_q(i, j) = λ B_q(i − 1, j) + run(j)
                    longer[j + 1, s] = decay * longer[j + 1, s] + run[s]
