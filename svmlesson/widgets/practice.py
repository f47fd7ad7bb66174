"""Lesson 09's live figures: a feature's unit, the map of C and σ, three classes, and the regression tube."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Ellipse
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler, label_binarize, scale

from svmlesson import SVC, SVR, c_path, datasets, plots
from svmlesson._internal.arrays import Floats, Ints
from svmlesson.datasets.subsets import bills_of_three_species, diabetes_by_body_mass, training_tumours
from svmlesson.kernels import RBF
from svmlesson.plots import style
from svmlesson.plots.fields import BOUNDARY_CURVE, SIGN_FILL, Grid, paint
from svmlesson.widgets import Frame, LiveFigure, controls

# These figures have many points: the fill is paler than usual, and the boundary is drawn over them.
PALE_FILL = SIGN_FILL | {"alpha": 0.6}
TOP_BOUNDARY = BOUNDARY_CURVE | {"zorder": 4}


def change_the_unit() -> LiveFigure:
    """The default Gaussian SVM on penguins, as the unit in which their mass is recorded changes.

    Examples
    --------
    >>> change_the_unit().set(standardise=True)["wrong"]
    0
    """
    X, y = datasets.penguins("Gentoo", "Adelie", ("body_mass_g", "bill_depth_mm"))
    limits = (2500, 6500, 12, 22.5)
    grid = Grid(limits, 90, 90)

    def background(ax: Axes) -> None:
        labels = ("body mass (g)", "bill depth (mm)")
        plots.points(X, y, names=("gentoo", "Adélie"), axis_labels=labels, limits=limits, ax=ax)
        ax.set_aspect("auto")
        ax.plot([], [], color=style.GREEN, label="one σ from the mean")
        plots.legend(ax)

    def draw(ax: Axes, grams: float, standardise: bool) -> Frame:
        units = X.std(axis=0) if standardise else np.array([grams, 1])
        variances = (X / units).var(axis=0)
        sigma = np.sqrt(variances.sum() / 2)
        svm = SVC(kernel=RBF(sigma)).fit(X / units, y)
        paint(ax, grid, svm.decision_function(grid.points() / units), PALE_FILL, TOP_BOUNDARY)
        reach = Ellipse(X.mean(axis=0), *2 * sigma * units, fill=False, color=style.GREEN, lw=2, zorder=4)
        ax.add_artist(reach)
        share = variances[0] / variances.sum()
        wrong = int(np.sum(svm.predict(X / units) != y))
        words = f"Mass makes up {share:.1%} of squared distances. Mistakes on these {len(y)} birds: {wrong}."
        return Frame(words, share=share, wrong=wrong)

    return LiveFigure(
        draw,
        {
            "grams": controls.log_slider("grams a unit", 1, 100_000, 1),
            "standardise": controls.switch("standardise"),
        },
        alt="With mass in grams, the boundary between two species is upright: it ignores the bill's depth.",
        background=background,
        height=3.7,
    )


def validation_map() -> LiveFigure:
    """Five-fold error over C and σ on two features of 200 tumours, beside the machine at one setting.

    Examples
    --------
    >>> figure = validation_map()
    """
    raw, y = training_tumours()
    log_C = np.linspace(-2, 3, 11)
    log_sigma = np.linspace(-1.5, 1.5, 13)
    errors = _fold_errors(raw, y, 10**log_C, 10**log_sigma)
    X = scale(raw)
    limits = (-2.6, 4, -2.6, 4)
    grid = Grid(limits, 90, 90)

    def background(chart: Axes, plane: Axes) -> None:
        cells = chart.pcolormesh(10**log_sigma, 10**log_C, errors, shading="gouraud")
        chart.figure.colorbar(cells, ax=chart)
        chart.set(xscale="log", yscale="log", xlabel="σ", ylabel="C", title="five-fold error")
        labels = ("radius, standardised", "texture, standardised")
        plots.points(X, y, names=("malignant", "benign"), axis_labels=labels, limits=limits, ax=plane)
        plane.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, columnspacing=0.5, borderaxespad=0)

    def draw(chart: Axes, plane: Axes, C: float, sigma: float) -> Frame:
        i = abs(log_C - np.log10(C)).argmin()
        j = abs(log_sigma - np.log10(sigma)).argmin()
        C = 10 ** log_C[i]
        sigma = 10 ** log_sigma[j]
        svm = SVC(C, RBF(sigma)).fit(X, y)
        chart.plot(sigma, C, "D", color=style.RED, markeredgecolor="white", markersize=11, clip_on=False)
        paint(plane, grid, svm.decision_function(grid.points()), PALE_FILL, TOP_BOUNDARY)
        training = float(np.mean(svm.predict(X) != y))
        words = f"Training error {training:.1%}; five-fold error {errors[i, j]:.1%}"
        return Frame(
            f"{words} (the map's least is {errors.min():.1%}).", training=training, error=errors[i, j]
        )

    sliders = {
        "C": controls.log_slider("C", 0.01, 1000, 1),
        "sigma": controls.log_slider("σ", 10**-1.5, 10**1.5, 1),
    }
    # The sliders stop only where the map was measured.
    sliders["C"].step = 0.5
    sliders["sigma"].step = 0.25
    return LiveFigure(
        draw,
        sliders,
        alt="Left, a map of error with a dark valley that climbs to large C and σ. "
        "Right, the boundary between benign and malignant tumours at the marked setting.",
        background=background,
        panels=2,
        widths=(1.1, 1),
        height=3.7,
    )


def three_species() -> LiveFigure:
    """The regions that two-class machines give to three species, by each way of combining them.

    Examples
    --------
    >>> three_species().set(way="largest")["unclear"]
    0
    """
    X, y = bills_of_three_species()
    limits = (-3.5, 3.5, -3, 3)
    tints = ListedColormap([*((colour, 0.22) for colour in style.COLOURS[:3]), "white", (style.GREY, 0.7)])
    grid = Grid(limits, 160, 160)
    ways = {"one-versus-one": "votes", "one-versus-rest": "largest", "each says yes or no": "labels"}

    def background(ax: Axes) -> None:
        for k, name in enumerate(("Adélie", "chinstrap", "gentoo")):
            look: dict[str, Any] = style.POINT | {
                "s": 25,
                "color": style.COLOURS[k],
                "marker": style.MARKERS[k],
            }
            ax.scatter(*X[y == k].T, label=name, **look)
        for k, name in (3, "claimed by none"), (4, "claimed by several"):
            ax.scatter([], [], marker="s", s=150, color=tints(k), edgecolors=style.GREY, label=name)
        ax.set(
            xlim=limits[:2], ylim=limits[2:], xlabel="bill length, standardised", ylabel="depth, standardised"
        )
        plots.legend(ax)

    def draw(ax: Axes, way: str, kernel: str, C: float) -> Frame:
        svm = SVC(C, kernel).fit(X, y if way == "votes" else label_binarize(y, classes=range(3)))
        scores = svm.decision_function(np.vstack([X, grid.points()]))
        predicted = scores.argmax(axis=1)
        if way == "labels":
            claims = np.sum(scores >= 0, axis=1)
            predicted = np.select([claims == 0, claims > 1], [3, 4], predicted)
        own, regions = np.split(predicted, [len(X)])
        picture = grid.reshape(regions)
        ax.imshow(picture, tints, vmin=0, vmax=4, extent=limits, origin="lower", aspect="auto", zorder=0)
        right = int(np.sum(own == y))
        unclear = int(np.sum(own > 2))
        words = f"{right} of {len(y)} birds get just their own label; {unclear} get none or several."
        return Frame(words, right=right, unclear=unclear, regions=regions)

    return LiveFigure(
        draw,
        {
            "way": controls.choice("combine by", ways),
            "kernel": controls.choice("kernel", {"linear": "linear", "Gaussian": "rbf"}),
            "C": controls.log_slider("C", 0.01, 100, 1),
        },
        alt="Three species of penguin, and the three regions into which two-class machines divide the plane.",
        background=background,
        height=3.7,
    )


def regression_tube() -> LiveFigure:
    """Support vector regression of diabetes' progress on body mass index, for 80 patients.

    Examples
    --------
    >>> regression_tube().set(epsilon=160)["support"]
    0
    """
    x, y = diabetes_by_body_mass()
    along = np.linspace(17, 40, 150)
    free: dict[str, Any] = style.FREE | {"s": 110}
    outside: dict[str, Any] = style.BOUNDED | {"s": 80}

    def background(ax: Axes) -> None:
        ax.scatter(x, y, s=18, color=style.BLUE, zorder=3, label="patient")
        ax.scatter([], [], label="on the edge", **free)
        ax.scatter([], [], label="outside: |c| = C", **outside)
        ax.fill([], [], label="the tube, f ± ε", **style.SLAB)
        ax.set(xlim=(17, 40), ylim=(0, 370), xlabel="body mass index", ylabel="progress after a year")
        plots.legend(ax)

    def draw(ax: Axes, epsilon: float, C: float, sigma: float) -> Frame:
        svr = SVR(C, RBF(sigma), epsilon=epsilon).fit(x, y)
        f = svr.predict(along[:, None])
        held = np.column_stack([x, y])[svr.support_]
        ax.plot(along, f, **style.BOUNDARY)
        ax.fill_between(along, f - epsilon, f + epsilon, **style.SLAB)
        bounded = np.isclose(abs(svr.dual_coef_[0]), C)
        ax.scatter(*held[~bounded].T, **free)
        ax.scatter(*held[bounded].T, **outside)
        return Frame(f"{len(held)} of {len(y)} patients are support vectors.", support=len(held), f=f)

    return LiveFigure(
        draw,
        {
            "epsilon": controls.slider("ε", 0, 160, 70, step=2),
            "C": controls.log_slider("C", 1, 10_000, 300),
            "sigma": controls.log_slider("σ", 0.5, 30, 8),
        },
        alt="A rising curve inside a tube. Only the patients on the tube's edge or outside it are ringed.",
        background=background,
        height=3.7,
    )


def _fold_errors(X: Floats, y: Ints, Cs: Floats, sigmas: Floats) -> Floats:
    """Five-fold error with a row for each C and a column for each σ, standardising inside each fold."""
    wrong = np.zeros((len(Cs), len(sigmas)))
    for train, held in StratifiedKFold(5).split(X, y):
        Z = StandardScaler().fit(X[train]).transform(X)
        for j, sigma in enumerate(sigmas):
            path = c_path(SVC(kernel=RBF(sigma)), Z[train], y[train], Cs)
            wrong[:, j] += [np.sum(svm.predict(Z[held]) != y[held]) for svm in path]
    return wrong / len(y)
