"""One state of the explorer: fit the SVM, and work out all that is drawn."""

from typing import Any

import numpy as np

from svmlesson import SVC
from svmlesson._internal.arrays import Floats
from svmlesson.kernels import RBF, Kernel, Linear
from svmlesson.plots.fields import Grid
from svmlesson.widgets.exploring.scene import Scene
from svmlesson.widgets.live import Frame, NoSolution


def fit(scene: Scene, points: Floats, kernel: Kernel, C: float) -> Frame:
    """Train on `points`, whose rows are x₁, x₂ and a label of ±1, and score on the scene's held-out rows."""
    X, y = points[:, :2], points[:, 2]
    if missing := [name for name, label in zip(scene.names, (1, -1), strict=True) if label not in y]:
        raise NoSolution(f"An SVM needs points of both classes. Add some of “{missing[0]}”.")
    try:
        svm = SVC(C=C, kernel=kernel).fit(X, y)
    except ValueError as error:
        if "separable" not in str(error):
            raise NoSolution(str(error)) from error
        boundary = "line" if isinstance(kernel, Linear) else "boundary of this kernel"
        raise NoSolution(
            f"Not separable: no {boundary} divides the classes, so there is no hard margin."
        ) from error

    both = np.vstack([points, scene.held_out])
    wrong = (svm.decision_function(both[:, :2]) >= 0) != (both[:, 2] > 0)
    figures = {
        "support vectors": f"{len(svm.support_)} of {len(y)}",
        "margin width": f"{svm.margin_:#.3g}".rstrip(".").replace("inf", "∞"),
    }
    numbers: dict[str, Any] = {"alpha": svm.alpha_, "bounded": svm.alpha_ >= C * (1 - 1e-9)}
    for name, errors in (("training", wrong[: len(y)]), ("held-out", wrong[len(y) :])):
        if len(errors):
            numbers[f"{name}_error".replace("-", "_")] = errors.mean()
            figures[f"{name} error"] = f"{errors.mean():.1%}"
    readout = ", ".join(f"{name} {value}" for name, value in figures.items())
    return Frame(
        readout, svm=svm, width=svm.margin_, field=_field(svm, scene.view), figures=figures, **numbers
    )


def _field(svm: SVC, view: Floats) -> Floats:
    """The score f on a grid over the view; row 0 is at the bottom."""
    limits = view.ravel().tolist()
    k = svm.kernel_
    if isinstance(k, RBF):  # a Gaussian is a product of one factor for each axis, so a fine grid is cheap
        grid = Grid(limits, columns=145, rows=97)
        Z = svm.support_vectors_
        K1 = k(grid.x1[:, None], Z[:, :1])
        K2 = k(grid.x2[:, None], Z[:, 1:])
        return (K2 * svm.dual_coef_) @ K1.T + svm.intercept_
    grid = Grid(limits, columns=73, rows=49)
    return grid.reshape(svm.decision_function(grid.points()))
