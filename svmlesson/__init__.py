"""Support vector machines and kernel methods, written to be read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmlesson.path import c_path
    from svmlesson.solver.checks import IndefiniteKernelWarning
    from svmlesson.solver.dual import smo_steps, solve_dual
    from svmlesson.svm import SVC
    from svmlesson.svr import SVR

__version__ = "0.2.0"
__all__ = ["SVC", "SVR", "IndefiniteKernelWarning", "c_path", "smo_steps", "solve_dual"]


def __getattr__(name: str) -> Any:
    """Import the solver on first use, so that the commands need not wait for scikit-learn and Numba."""
    if name in (*__all__, "kernels", "solver"):
        for home in ("path", "solver.checks", "solver.dual", "svm", "svr"):
            names = vars(import_module(f"svmlesson.{home}"))
            globals().update({public: names[public] for public in __all__ if public in names})
        return globals()[name]
    raise AttributeError(f"module 'svmlesson' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
