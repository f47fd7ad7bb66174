"""Lesson 15's live figures: what two words share, and the Gram matrix of real DNA."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm

from svmlesson import SVC
from svmlesson.datasets.examples import WORDS
from svmlesson.datasets.subsets import WINDOWS, splice_sites
from svmlesson.kernels import Normalised, Spectrum, Subsequence
from svmlesson.plots import style
from svmlesson.widgets import Frame, LiveFigure, NoSolution, controls

# Lesson 15 imports its data from here too.
__all__ = ["gram_of_dna", "shared_subsequences", "splice_sites"]

LONGEST = 16
BARS = 10


def _features(word: str, length: int, decay: float) -> dict[str, float]:
    phi: dict[str, float] = defaultdict(float)
    for places in combinations(range(len(word)), length):
        phi["".join(word[i] for i in places)] += decay ** (places[-1] - places[0] + 1)
    return phi


def shared_subsequences() -> LiveFigure:
    """The subsequences that two typed words have in common, and each one's part in their cosine.

    Examples
    --------
    >>> shared_subsequences().set(x="cat", z="car").readout
    'Shared subsequences: 1. The cosine is 0.44.'
    """

    def background(ax: Axes) -> None:
        ax.set(xlim=(-0.6, BARS - 0.4), ylim=(0, 0.4), xticks=[])
        ax.set(xlabel="shared subsequences u, heaviest first", ylabel="part of the cosine")

    def draw(ax: Axes, x: str, z: str, length: int, decay: float) -> Frame:
        if not all(length <= len(word) <= LONGEST for word in (x, z)):
            raise NoSolution(f"Type two words of {length} to {LONGEST} letters.")
        phi, psi = _features(x, length, decay), _features(z, length, decay)
        norms = np.linalg.norm(list(phi.values())) * np.linalg.norm(list(psi.values()))
        parts = {u: phi[u] * psi[u] / norms for u in phi if u in psi}
        shown = sorted(parts, key=lambda u: -parts[u])[:BARS]
        ax.bar(range(len(shown)), [parts[u] for u in shown], color=style.GREEN, alpha=0.7)
        for place, u in enumerate(shown):
            height = min(parts[u], 0.3) + 0.01  # a bar that runs off the top keeps its label
            ax.text(place, height, f"{u}\n{parts[u]:.2f}", ha="center", va="bottom", parse_math=False)
        cosine = sum(parts.values())
        return Frame(f"Shared subsequences: {len(parts)}. The cosine is {cosine:.2f}.", cosine=cosine)

    return LiveFigure(
        draw,
        {
            "x": controls.text_box("x", WORDS[0]),
            "z": controls.text_box("z", WORDS[1]),
            "length": controls.int_slider("length p", 1, 4, 2),
            "decay": controls.slider("decay λ", 0.05, 1, 0.5, step=0.05),
        },
        alt="A bar for each subsequence that two words share. Those with gaps weigh less.",
        background=background,
        height=2.9,
    )


def gram_of_dna() -> LiveFigure:
    """A string kernel's Gram matrix on 60 windows of DNA, and the SVM's scores on 140 others.

    Examples
    --------
    >>> gram_of_dna().set(kind="acceptor")["K"].shape
    (60, 60)
    """
    sites = {kind: splice_sites(kind, 100) for kind in WINDOWS}
    seen = np.arange(200) % 100 < 30
    heights = np.random.default_rng(0).uniform(-0.7, 0.7, 200)
    shades = PowerNorm(0.5, 0, 1)  # most cosines are small

    def background(gram: Axes, scores: Axes) -> None:
        gram.set(xlim=(-0.5, 59.5), ylim=(59.5, -0.5), aspect="equal", title="Gram matrix")
        gram.set_xticks([15, 45], ["site", "none"])
        gram.set_yticks([15, 45], ["site", "none"])
        gram.figure.colorbar(ScalarMappable(shades), ax=gram, ticks=[0, 0.1, 0.5, 1])
        scores.set(xlim=(-2.5, 2.5), ylim=(-2, 2), xlabel="score f", title="Held-out windows")
        scores.set_yticks([1, -1], ["site", "none"])
        scores.axvline(0, **style.BOUNDARY)

    def draw(gram: Axes, scores: Axes, kind: str, gaps: bool, length: int, decay: float) -> Frame:
        strings, y = sites[kind]
        kernel = Normalised(Subsequence(length, decay) if gaps else Spectrum(length))
        K = kernel(np.array(strings)[seen].tolist(), strings).T
        f = SVC(kernel="precomputed", C=1).fit(K[seen], y[seen]).decision_function(K)
        gram.imshow(K[seen], norm=shades, interpolation="nearest")
        for sign, marker in style.CLASS_MARKERS.items():
            rows = ~seen & (y == sign)
            scores.plot(f[rows], sign + heights[rows], marker, color=style.CLASS_COLOURS[sign], markersize=5)
        accuracy, likeness = np.mean((y * f > 0)[~seen]), K[seen][np.triu_indices(60, 1)].mean()
        readout = f"Mean cosine of two windows: {likeness:.3f}. Held-out accuracy: {accuracy:.0%}."
        return Frame(readout, K=K[seen], accuracy=accuracy, likeness=likeness)

    return LiveFigure(
        draw,
        {
            "kind": controls.choice("site", list(WINDOWS)),
            "length": controls.int_slider("length p", 1, 8, 3),
            "gaps": controls.switch("allow gaps"),
            "decay": controls.slider("decay λ", 0.05, 1, 0.7, step=0.05),
        },
        when={"decay": lambda state: state["gaps"]},
        alt="Left, a Gram matrix in which the splice sites form a brighter block. Right, the scores of "
        "held-out windows, most of them on their own side of zero.",
        background=background,
        panels=2,
        height=3.5,
    )
