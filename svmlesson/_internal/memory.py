"""A limit on the matrices that are held whole."""

import psutil

ALWAYS_FREE = 1e8  # bytes; for less than this, asking the system costs more than the work


def check_fits_in_memory(rows: int, columns: int, copies: int = 1) -> None:
    """Refuse at once a float64 Gram matrix that, with its working copies, is larger than the memory."""
    size = 8 * rows * columns
    needed = size * copies
    if needed <= ALWAYS_FREE:
        return
    free = psutil.virtual_memory().available
    if needed > free:
        work = f" ({needed / 1e9:,.1f} GB with working copies)" if copies > 1 else ""
        raise MemoryError(
            f"A {rows:,} × {columns:,} Gram matrix takes {size / 1e9:,.1f} GB{work}, "
            f"and {free / 1e9:,.1f} GB of memory is free. Use fewer samples."
        )
