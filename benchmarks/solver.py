"""Time svmlesson beside scikit-learn and scikit-learn-intelex, through the public API.

python benchmarks/solver.py [--seeds N ...] [--data FOLDER] [--plot FILE] [SECTION ...]

Seeds 0 and 1 are for tuning. Report others.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import sklearn.svm
import sklearnex.svm
import solver_cases as kinds
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, make_blobs
from sklearn.preprocessing import scale
from solver_cases import Case, case, drawn_cases, real_cases
from solver_gaps import duality_gap
from timing import best_of

import svmlesson

LIBRARIES = {"svmlesson": svmlesson, "scikit-learn": sklearn.svm, "intelex": sklearnex.svm}
CACHE_MB = 400
SIZES = (200, 600, 1000, 2000, 5000)


def model_for(library: str, case: Case, **changes: Any) -> Any:
    kind = LIBRARIES[library].SVR if case.regression else LIBRARIES[library].SVC
    return kind(cache_size=CACHE_MB, **{**case.settings, **changes})


def timed(work: Callable[[], object], repeats: int = 7) -> float:
    time.sleep(0.2)  # lets the last library's idle threads stop spinning
    return best_of(work, repeats, budget=2.0)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row("---", *["--:"] * (len(names) - 1))


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:.3g}"


def time_fit(library: str, case: Case, repeats: int = 7) -> tuple[float, str, Any]:
    """Seconds to a gap of 1e-3, and the table's cell. A peer that stops short is timed again, tighter."""
    cells = []
    for tol in (1e-3, 1e-4, 1e-5):
        model = model_for(library, case, tol=tol)
        seconds, gap = timed(partial(model.fit, case.X, case.y), repeats), duality_gap(model, case)
        cells.append(f"{ms(seconds)} ({gap:.0e})")
        if gap <= 1e-3 or library == "svmlesson":
            break
    return seconds, " → ".join(cells[:1] + cells[1:][-1:]), model


def race(problems: Iterable[Case]) -> dict[str, tuple[float, ...]]:
    """Print a row for each problem and a summary, and return each library's seconds."""
    header("`fit`, ms (gap)", *LIBRARIES, "× scikit-learn", "× faster peer")
    times = {}
    for problem in problems:
        seconds, cells, _ = zip(*[time_fit(library, problem) for library in LIBRARIES], strict=True)
        times[problem.describe()] = seconds
        ratios = seconds[1] / seconds[0], min(seconds[1:]) / seconds[0]
        row(problem.describe(), *cells, *(f"{ratio:.1f}" for ratio in ratios))
    for name, chosen in ("all", times), ("not linear", [key for key in times if "linear" not in key]):
        mean = geometric_mean(times[key][1] / times[key][0] for key in chosen)
        worst = min(min(times[key][1:]) / times[key][0] for key in chosen)
        print(f"\n{len(chosen)}, {name}: mean {mean:.1f} × scikit-learn; worst {worst:.1f} × faster peer")
    return times


def drawn(arguments: argparse.Namespace) -> None:
    times = race(problem for seed in arguments.seeds for problem in drawn_cases(seed))
    if arguments.plot:
        plot(times, arguments.plot)


def real(arguments: argparse.Namespace) -> None:
    if arguments.data:
        race(real_cases(arguments.data))


def plot(times: dict[str, tuple[float, ...]], path: Path) -> None:
    from matplotlib.figure import Figure

    names = list(dict.fromkeys(key.split(",")[0] for key in times))
    figure = Figure(figsize=(8, 0.3 * len(names) + 1.3), layout="constrained")
    ax = figure.subplots()
    for is_linear, marker, colour, label in (
        (False, "o", "#0072B2", "Gaussian or polynomial"),
        (True, "s", "#D55E00", "linear"),
    ):
        chosen = {key: t for key, t in times.items() if ("linear" in key) == is_linear}
        places = [names.index(key.split(",")[0]) for key in chosen]
        ax.plot(
            [min(t[1:]) / t[0] for t in chosen.values()], places, marker, color=colour, label=label, alpha=0.8
        )
    ax.axvline(2, color="#555555", linestyle="--", linewidth=1)
    ax.set(
        xscale="log", xlabel="the faster peer's time ÷ ours", ylim=(len(names) - 0.4, -0.6), xlim=(1, None)
    )
    ax.set_yticks(range(len(names)), names)
    ticks = [tick for tick in (1, 2, 5, 10, 20, 50, 100, 200, 500) if tick < ax.get_xlim()[1]]
    ax.set_xticks(ticks, [str(tick) for tick in ticks])
    ax.grid(alpha=0.3)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=100)


def outliers(arguments: argparse.Namespace) -> None:
    header("15,000 × 12, with 0.1% far rows", "clean `fit`, ms", "`fit` ÷ clean", "`predict` ÷ clean")
    rng = np.random.default_rng(arguments.seeds[0])
    clean, y = kinds.table(rng, 15_000, 12)
    dirty = kinds.with_outliers(rng, clean)
    kernels: dict[str, dict[str, Any]] = {
        "Gaussian": {"gamma": 0.1},
        "linear": {"kernel": "linear"},
        "quadratic": {"kernel": "poly", "degree": 2, "gamma": 0.1, "coef0": 1},
        "cubic": {"kernel": "poly", "degree": 3, "gamma": 0.1, "coef0": 1},
    }
    for name, settings in kernels.items():
        svm = svmlesson.SVC(**settings)
        before, after = (
            [timed(partial(svm.fit, X, y)), timed(partial(svm.predict, X))] for X in (clean, dirty)
        )
        row(name, ms(before[0]), f"{after[0] / before[0]:.2f}", f"{after[1] / before[1]:.2f}")


def linear(arguments: argparse.Namespace) -> None:
    header("Linear, C = 1, ms", "svmlesson", "`LinearSVC`, hinge", "×", "squared hinge", "×")
    sizes: list[tuple[Any, int]] = [(kinds.documents, n) for n in (10_000, 100_000, 1_000_000)]
    sizes += [(kind, n) for kind in (kinds.table, kinds.few_vectors) for n in (20_000, 100_000, 1_000_000)]
    for kind, n in sizes:
        X, y = kind(np.random.default_rng(arguments.seeds[0]), n, 20)
        svm = svmlesson.SVC(kernel="linear").fit(X, y)
        ours = timed(partial(svm.fit, X, y))
        cells = []
        for loss in "hinge", "squared_hinge":
            peer = sklearn.svm.LinearSVC(loss=loss)
            with warnings.catch_warnings(action="ignore"):
                seconds = timed(partial(peer.fit, X, y))
            cells += [ms(seconds) + "*" * (peer.n_iter_ >= peer.max_iter), f"{seconds / ours:.1f}"]
        row(f"{kind.__name__.replace('_', ' ')}, {n:,} × {X.shape[1]:,}", ms(ours), *cells)


def classes(arguments: argparse.Namespace) -> None:
    """And small problems of two classes. The peer is timed at its first tolerance."""
    header("× scikit-learn, Gaussian, C = 10", *(f"n = {n:,}" for n in SIZES))
    seed = arguments.seeds[0]
    digits, names = load_digits(return_X_y=True)
    makers: dict[str, Callable[[int], kinds.Data]] = {
        "2 classes, 10 columns": lambda n: kinds.table(np.random.default_rng(seed), n, 10),
        **{
            f"{m} classes, {d} columns": partial(
                kinds.many_classes, np.random.default_rng(seed), d=d, classes=m
            )
            for m, d in [(3, 10), (10, 30), (26, 15)]
        },
        "5 distant classes, 8 columns": lambda n: make_blobs(
            n, 8, centers=5, cluster_std=3, random_state=seed
        ),
        "digits, up to 1,797": lambda n: (digits[:n], names[:n]),
    }
    for name, make in makers.items():
        cells = []
        for n in SIZES:
            X, y = make(n)
            problem = case(name, (scale(X), y), "rbf", 10)
            models = (model_for(library, problem) for library in ("svmlesson", "scikit-learn"))
            ours, theirs = (timed(partial(model.fit, problem.X, y), 50) for model in models)
            cells.append(f"{theirs / ours:.1f}")
        row(name, *cells)


def predict(arguments: argparse.Namespace) -> None:
    header("`decision_function`, 10,000 rows, ms", *LIBRARIES, "× scikit-learn", "× intelex")
    for problem in samples_of_each_route(arguments.seeds[0]):
        queries = problem.X[np.arange(10_000) % problem.X.shape[0]]
        models = [model_for(library, problem).fit(problem.X, problem.y) for library in LIBRARIES]
        ours, *peers = [timed(partial(model.decision_function, queries)) for model in models]
        row(problem.describe(), *map(ms, [ours, *peers]), *[f"{peer / ours:.1f}" for peer in peers])


def path(arguments: argparse.Namespace) -> None:
    header("20 values of C from 0.01 to 100, ms", "`c_path`", "separate fits", "× separate")
    Cs = np.logspace(-2, 2, 20)
    for problem in samples_of_each_route(arguments.seeds[0]):
        svm, X, y = model_for("svmlesson", problem), problem.X, problem.y
        together = timed(partial(svmlesson.c_path, svm, X, y, Cs))
        apart = sum(best_of(partial(clone(svm).set_params(C=C).fit, X, y), 3, budget=0.2) for C in Cs)
        row(problem.describe().rpartition(",")[0], ms(together), ms(apart), f"{apart / together:.1f}")


def samples_of_each_route(seed: int) -> Iterator[Case]:
    routes: list[tuple[Any, str]] = [
        (kinds.table, "rbf"),
        (kinds.table, "poly"),
        (kinds.table, "linear"),
        (kinds.many_classes, "rbf"),
        (kinds.long_rows, "rbf"),
        (kinds.documents, "rbf"),
        (kinds.documents, "linear"),
    ]
    for kind, kernel in routes:
        yield case(
            kind.__name__.replace("_", " "), kind(np.random.default_rng(seed), 3000, 10), kernel, 1, coef0=1
        )


def hard(arguments: argparse.Namespace) -> None:
    header("Ill-conditioned problems", "`fit`, ms", "gap")
    signs, cancer = np.array([1, -1, 1]), load_breast_cancer(return_X_y=True)
    wide = kinds.unscaled(np.random.default_rng(arguments.seeds[0]), 50_000, 20)
    cubic = svmlesson.SVC(kernel="poly", gamma=1)
    for name, svm, (X, y) in [
        ("x = 0, 10⁵, 2·10⁵", svmlesson.SVC(1, "linear"), (np.c_[[0, 1e5, 2e5]], signs)),
        ("x = 0, 1, 2 with C = 10¹⁰", svmlesson.SVC(1e10, "linear"), (np.c_[[0.0, 1, 2]], signs)),
        ("x = 100, 200, 300 with (xz)³", cubic, (np.c_[[100.0, 200, 300]], signs)),
        ("raw breast cancer, linear, C = 1", svmlesson.SVC(1, "linear"), cancer),
        ("raw breast cancer, linear, C = 100", svmlesson.SVC(100, "linear"), cancer),
        ("50,000 × 20, scales from 0.01 to 1,000, linear, C = 100", svmlesson.SVC(100, "linear"), wide),
    ]:
        with warnings.catch_warnings(action="ignore"):  # the cubic is at the limit of float64
            row(name, ms(timed(partial(svm.fit, X, y))), f"{svm.duality_gap_:.0e}")


def in_new_process(code: str, **variables: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=environment | variables, check=True, capture_output=True, text=True
    ).stdout


def start(arguments: argparse.Namespace) -> None:
    header("A new process: import and fit 2,000 points", "s")
    code = "from {} import SVC; import numpy as np; X = np.random.default_rng(0).normal(size=(2000, 5)); "
    code += "SVC().fit(X, X[:, 0] * X[:, 1] > 0)"
    with tempfile.TemporaryDirectory() as empty:
        ours = partial(in_new_process, code.format("svmlesson"), NUMBA_CACHE_DIR=empty)
        row("svmlesson, first ever, compiling", f"{best_of(ours, 1):.2f}")
        row("svmlesson, later", f"{best_of(ours):.2f}")
    row("scikit-learn", f"{best_of(partial(in_new_process, code.format('sklearn.svm'))):.2f}")


MEMORY = """
import time, numpy as np, svmlesson
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
X = np.random.default_rng(0).normal(size=({n}, 10)); y = (X[:, :3] ** 2).sum(axis=1) > 2.4
svmlesson.SVC().fit(X[:1000], y[:1000]); before, started = peak(), time.perf_counter()
svm = svmlesson.SVC(cache_size={cache}).fit(X, y); fitted, seconds = peak(), time.perf_counter() - started
svm.predict(X); print(f"{{seconds:.1f}} {{fitted - before:.0f}} {{peak() - before:.0f}}")
"""


def memory(arguments: argparse.Namespace) -> None:
    header("Gaussian kernel, 10 features", "`fit`, s", "extra MB to fit", "and to predict")
    for n, cache in [(10_000, 100), (100_000, 100), (100_000, CACHE_MB)]:
        row(f"n = {n:,}, cache {cache} MB", *in_new_process(MEMORY.format(n=n, cache=cache)).split())


def main() -> None:
    sections = {
        section.__name__: section
        for section in (drawn, real, outliers, linear, classes, predict, path, hard, start, memory)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(sections), help=", ".join(sections))
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11], help="of the generated problems")
    parser.add_argument("--data", type=Path, help="a folder of .npz files with arrays X and y")
    parser.add_argument("--plot", type=Path, help="where to save the plot of the fit times")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", svmlesson.IndefiniteKernelWarning)
    for name in arguments.sections:
        sections[name](arguments)


if __name__ == "__main__":
    main()
