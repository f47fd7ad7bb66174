"""Time one update of every live figure in the kernel: computing, drawing and encoding the frame.

python benchmarks/live_figures.py [WORD]
"""

import argparse
import statistics
from functools import partial

from figure_catalogue import live_figures, positions
from timing import best_of

TARGET_MS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only figures whose name holds this")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(
        f"| Figure | Median ms | Slowest ms | Slowest at | Within {TARGET_MS} ms |\n|---|---:|---:|---|---|"
    )
    for name, make in live_figures().items():
        if options.word not in name:
            continue
        figure = make()
        moves = [{key: value} for key, control in figure.controls.items() for value in positions(control, 5)]
        times: dict[str, list[float]] = {}
        for _ in range(options.repeats):
            figure = make()  # a new one each round, so that nothing it has cached hides the work
            for move in moves or [{}]:
                figure.reset()
                label = ", ".join(f"{key} = {value!s:.12}" for key, value in move.items())
                times.setdefault(label, []).append(1000 * best_of(partial(figure.set, **move), repeats=1))
        best = {label: min(runs) for label, runs in times.items()}
        slowest = max(best, key=best.__getitem__)
        median, verdict = statistics.median(best.values()), "yes" if best[slowest] <= TARGET_MS else "no"
        print(f"| {name} | {median:.0f} | {best[slowest]:.0f} | {slowest} | {verdict} |")


if __name__ == "__main__":
    main()
