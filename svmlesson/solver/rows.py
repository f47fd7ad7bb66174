"""All that the solver asks of the Gram matrix K: a small block of it, and products K @ v.

So K need not be stored. `engineering/stored_rows.py` has the kind that does store it, and
`engineering/computed_rows.py` the kinds that compute a row only when it is needed.
"""

from svmlesson._internal.arrays import Floats, Index, Ints


class Rows:
    """A symmetric matrix K."""

    lengths: Floats
    """‖φ(x_i)‖ = √K_ii, which sets the size of rounding errors."""
    float32_errors: Floats | None = None
    """If K is held in single precision: e, such that K_ij is off by about e_i e_j."""

    def block(self, index: Index) -> Floats:
        """The rows and columns of K with these numbers. It must not be written to."""
        raise NotImplementedError

    def times(self, v: Floats) -> Floats:
        """K @ v. It reads only the rows where v is not zero."""
        raise NotImplementedError

    def times_at(self, v: Floats, index: Ints) -> Floats:
        """(K @ v)[index]."""
        return self.times(v)[index]

    def in_float64(self) -> "Rows":
        """The same matrix in double precision."""
        return self

    def part(self, index: Ints, cache_share: float) -> "Rows":
        """The Gram matrix of some of the samples."""
        raise NotImplementedError
