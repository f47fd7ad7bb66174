"""The solver asks two things of the Gram matrix K: a small block of it, and products K @ u.

So K need not be stored. `engineering/stored_rows.py` has the kind of `Rows` that does store it, and
`engineering/computed_rows.py` the kinds that compute a row only when it is needed.
"""

from svmlesson._internal.arrays import Floats, Index, Ints


class Rows:
    """A symmetric matrix K."""

    def block(self, index: Index) -> Floats:
        """K[np.ix_(index, index)]. It must not be written to."""
        raise NotImplementedError

    def times(self, u: Floats) -> Floats:
        """K @ u. It reads only the rows where u is not zero."""
        raise NotImplementedError

    # The rest serves the engineering.

    lengths: Floats
    """‖φ(x_i)‖ = √K_ii, which sets the size of rounding errors."""
    float32_errors: Floats | None = None
    """If K is held in single precision: e, such that K_ij is off by about e_i e_j."""

    entry_cost = 0.0
    """Roughly how many nanoseconds an entry takes to compute."""

    def times_at(self, u: Floats, index: Ints) -> Floats:
        """(K @ u)[index]."""
        return self.times(u)[index]

    def write_rows(self, index: Ints, out: Floats) -> None:
        """out[:] = K[index]."""
        raise NotImplementedError

    def in_float64(self) -> "Rows":
        """The same matrix in double precision."""
        return self

    def part(self, index: Ints, cache_share: float) -> "Rows":
        """The Gram matrix of some of the samples, which may use this share of the memory for rows."""
        raise NotImplementedError
