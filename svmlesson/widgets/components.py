"""Lesson 12's live figures: kernel principal components, the scores of a new point, and denoising."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from svmlesson import datasets
from svmlesson._internal.arrays import Floats
from svmlesson.datasets.subsets import digits_to_denoise
from svmlesson.kernels import RBF
from svmlesson.methods import KernelPCA
from svmlesson.plots import style
from svmlesson.plots.components import cloud, digit_rows, levels
from svmlesson.widgets import Frame, LiveFigure, controls

COMPONENTS = 8


def ring_components() -> LiveFigure:
    """One component of two rings under the Gaussian kernel, its scores by radius, and the spectrum.

    Examples
    --------
    >>> ring_components().set(component=3)["apart"]
    True
    """
    X, ring = datasets.rings(150, noise=0.1)
    radius, numbers = np.linalg.norm(X, axis=1), np.arange(1, COMPONENTS + 1)
    compass = X @ [1, 0.5] + radius**2  # signs are arbitrary: keep them from flickering as σ slides

    def background(plane: Axes, by_radius: Axes, spectrum: Axes) -> None:
        cloud(X, ax=plane)
        by_radius.set(xlim=(0.4, 2.6), ylim=(-4, 4), xlabel="radius ‖x‖", ylabel="score ÷ its deviation")
        spectrum.set(xlim=(0.3, COMPONENTS + 0.7), ylim=(0, 65), xticks=numbers)
        spectrum.set(xlabel="component", ylabel="share of variance (%)")

    def draw(plane: Axes, by_radius: Axes, spectrum: Axes, sigma: float, component: int) -> Frame:
        pca, p = KernelPCA(COMPONENTS, kernel=RBF(sigma)), component - 1
        scores = pca.fit_transform(X)[:, p]
        unit = np.copysign(scores.std(), scores @ compass)
        levels(lambda Z: pca.transform(Z)[:, p], unit, ax=plane)
        by_radius.scatter(radius, np.clip(scores / unit, -4, 4), s=12, color=style.INK, clip_on=False)
        shares = 100 * pca.eigenvalues_ / pca.trace_
        colours = [style.RED if number == component else style.GREY for number in numbers]
        spectrum.vlines(numbers, 0, shares, colors=colours, linewidth=10)
        spectrum.plot(component, shares[p] + 3, "v", color=style.RED)
        inner, outer = scores[ring > 0], scores[ring < 0]
        apart = bool(inner.min() > outer.max() or outer.min() > inner.max())
        verdict = "A threshold on it separates the rings." if apart else "The rings overlap along it."
        readout = f"Component {component} holds {shares[p]:.2g}% of the variance. {verdict}"
        return Frame(readout, shares=shares, scores=scores, apart=apart)

    return LiveFigure(
        draw,
        {
            "sigma": controls.log_slider("width σ", 0.15, 15, 1.5),
            "component": controls.int_slider("component", 1, COMPONENTS, 3),
        },
        alt="Left, two rings of points on the level curves of one component. Middle, each point's score "
        "against its radius. Right, the share of the variance in each of eight components.",
        background=background,
        panels=3,
        widths=(1.35, 1, 1),
        height=3.5,
    )


def new_point() -> LiveFigure:
    """A point that was not trained on, in the plane and among the training scores.

    Examples
    --------
    >>> new_point().set(radius=2.0, angle=0)["point"].tolist()
    [2.0, 0.0]
    """
    X, _ = datasets.rings(150, noise=0.1)
    pca, shown = KernelPCA(3, kernel=RBF(1.5)), [0, 2]
    training = pca.fit_transform(X)[:, shown]

    def background(plane: Axes, scores: Axes) -> None:
        cloud(X, reach=7.5, ax=plane)
        scores.scatter(training[:, 0], training[:, 1], s=12, color=style.INK, linewidths=0)
        scores.set(xlim=(-0.8, 0.8), ylim=(-0.9, 0.65), xlabel="score 1", ylabel="score 3")
        scores.text(-0.77, 0.55, "outer ring", color=style.GREY)
        scores.text(-0.77, -0.45, "inner ring", color=style.GREY)

    def draw(plane: Axes, scores: Axes, radius: float, angle: float, centre: bool) -> Frame:
        ray = np.outer(np.linspace(0, radius, 40), [np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        k_x = pca.kernel_(ray, X)
        track = (pca.transform(ray) if centre else k_x @ pca.dual_coef_)[:, shown]
        for ax, path in (plane, ray), (scores, track):
            ax.plot(*path.T, color=style.RED, linewidth=1.2)
            ax.plot(*path[-1], "*", color=style.RED, markersize=18, markeredgecolor="white", zorder=5)
        first, third = track[-1].round(2) + 0
        readout = f"Scores {first:.2f} and {third:.2f}. The largest entry of kₓ is {k_x[-1].max():.2f}."
        return Frame(readout.replace("-", "−"), point=ray[-1], scores=track[-1])

    return LiveFigure(
        draw,
        {
            "radius": controls.slider("radius", 0, 7, 2.1, step=0.1),
            "angle": controls.slider("angle", 0, 360, 45, step=5),
            "centre": controls.switch("centre the new point", True),
        },
        alt="Left, a star moves out from the centre of two rings. Right, its first and third scores "
        "move among those of the training points, which form two bands.",
        background=background,
        panels=2,
        widths=(1, 1.4),
        height=3.6,
    )


def denoise_digits() -> LiveFigure:
    """Ten noisy digits, cleaned by PCA and by kernel PCA, both fitted to 400 other digits.

    Examples
    --------
    >>> figure = denoise_digits()
    """
    training, clean, unit_noise = digits_to_denoise()
    linear = KernelPCA(256, kernel="linear").fit(training)
    gaussian = lru_cache(16)(lambda sigma: KernelPCA(256, kernel=RBF(sigma)).fit(training))

    def cleaned(pca: KernelPCA, noisy: Floats, count: int) -> Floats:
        scores = pca.transform(noisy)
        scores[:, count:] = 0
        return pca.inverse_transform(scores).clip(0, 1)

    def draw(ax: Axes, noise: float, count: int, sigma: float) -> Frame:
        noisy = clean + noise * unit_noise
        rows = {"original": clean, "noisy": noisy}
        rows |= {"PCA": cleaned(linear, noisy, count), "kernel PCA": cleaned(gaussian(sigma), noisy, count)}
        digit_rows(rows, ax=ax)
        before, flat, curved = (float(np.sqrt(np.mean((row - clean) ** 2))) for row in [*rows.values()][1:])
        readout = f"Error per pixel: noisy {before:.2f}, PCA {flat:.2f}, kernel PCA {curved:.2f}."
        return Frame(readout, noisy=before, linear=flat, gaussian=curved)

    return LiveFigure(
        draw,
        {
            "noise": controls.slider("noise", 0, 0.6, 0.3, step=0.05),
            "count": controls.choice("components", [2**power for power in range(9)], 32),
            "sigma": controls.log_slider("width σ", 1.25, 20, 2),
        },
        alt="The digits 0 to 9 in four rows: original, noisy, cleaned by PCA, and cleaned by kernel PCA.",
        height=3.6,
    )
