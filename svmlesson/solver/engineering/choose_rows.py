"""Which kind of `Rows` suits a kernel and its samples."""

import numpy as np
from scipy import sparse

from svmlesson._internal.arrays import ALL, Floats, Samples
from svmlesson.kernels import Kernel, Linear
from svmlesson.kernels.geometry import squared_norms
from svmlesson.kernels.gram import check_finite
from svmlesson.kernels.precision import magnitudes
from svmlesson.solver.engineering.computed_rows import KernelRows
from svmlesson.solver.engineering.costs import entry_cost
from svmlesson.solver.engineering.linear_rows import LinearRows
from svmlesson.solver.engineering.stored_rows import StoredRows
from svmlesson.solver.engineering.working_set import MOST, NEWCOMERS
from svmlesson.solver.rows import Rows

FLOAT32_EPSILON = float(np.finfo(np.float32).eps)
SAFE_RANGE = 1e15  # float32 can square any value from 1/SAFE_RANGE to this
MOST_CANCELLATION = 1e3  # it can spare three of its seven digits
MOST_OUTLIERS = 0.1  # and this share of the samples may lose more
QUICK_TO_STORE = 2.5  # nanoseconds an entry; then all of a K that fits one block costs less than its rounds
FEW_DOCUMENTS = 3000  # up to here, the blocks of a sparse fit alone hold as many entries as half of K


def choose_rows(kernel: Kernel, X: Samples, cache_bytes: float, *, for_pairs: bool) -> Rows:
    """The cheapest form of k(X, X) that is safe to start with. Pairs of classes each take a part of it."""
    with np.errstate(over="ignore", invalid="ignore"):  # check_finite says it better
        is_wide_linear = isinstance(kernel, Linear) and entry_cost(kernel, X) > QUICK_TO_STORE
        if X.shape[0] <= (2 * NEWCOMERS if is_wide_linear else NEWCOMERS):  # the first blocks would cost more
            return StoredRows(check_finite(kernel.blocks(X, X)(ALL, ALL)))
        if isinstance(kernel, Linear):
            return LinearRows(X, np.sqrt(check_finite(squared_norms(X))))
        diagonal = np.abs(check_finite(kernel.diagonal(X)))
        errors = _float32_errors(magnitudes(kernel, X), diagonal.max())
    rows = KernelRows(kernel, X, cache_bytes, np.sqrt(diagonal), errors)
    if sparse.issparse(X) and 2 * rows.matrix_bytes <= cache_bytes:
        rows = rows.in_float64()  # a sparse product is no quicker in float32, and would need a recheck
    are_objects = X.ndim == 1  # strings, trees or graphs: no entry should be computed twice
    are_few_documents = sparse.issparse(X) and X.shape[0] <= FEW_DOCUMENTS
    is_quick = not for_pairs and rows.entry_cost <= QUICK_TO_STORE and X.shape[0] <= MOST
    if (are_objects or are_few_documents or is_quick) and rows.matrix_bytes <= cache_bytes:
        return rows.stored()
    return rows


def _float32_errors(magnitudes: Floats, largest_entry: float) -> Floats | None:
    """`Rows.float32_errors`, or None if K needs float64."""
    in_range = largest_entry > 1 / SAFE_RANGE and magnitudes.max() < SAFE_RANGE
    imprecise = magnitudes >= MOST_CANCELLATION * largest_entry
    if not in_range or imprecise.mean() > MOST_OUTLIERS:
        return None
    return np.sqrt(FLOAT32_EPSILON * magnitudes)
