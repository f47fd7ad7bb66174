"""Rough times for one entry of K, in nanoseconds on one core. They decide what is worth storing."""

from scipy import sparse

from svmlesson._internal.arrays import Samples
from svmlesson.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid

WRITE = 1.0  # to memory that has not been used before
READ = 0.4  # from memory, in order
PICK = 1.5  # from memory, out of order

FORMULA = 0.55  # the exp, power or tanh
FEATURE = 0.024  # one column's share of a matrix product
SPARSE = 5.0  # the product of two documents
UNKNOWN = 100.0


def entry_cost(kernel: Kernel, X: Samples) -> float:
    """The time to compute an entry in float32. In float64, it and the times above all double."""
    if not isinstance(kernel, Linear | Polynomial | RBF | Sigmoid):
        return UNKNOWN
    return FORMULA + (SPARSE if sparse.issparse(X) else FEATURE * X.shape[1])


def uses_worth_storing(cost: float) -> float:
    """Store a row at the use by which reading it would have saved the time of writing it."""
    return WRITE / (cost - READ)
