"""`svmlesson reuters`: rerun the studies and print their tables as Markdown."""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from svmlesson._internal.arrays import spans
from svmlesson.course.errors import CommandError
from svmlesson.datasets.reuters import load_reuters
from svmlesson.datasets.reuters21578 import fetch_reuters21578
from svmlesson.text import Corpus, Study, best_setting, cross_validate, dumais, joachims, tuned, yang_liu

STUDIES = ("dumais", "joachims", "yang-liu", "tuned")
# The SVM that each study's other methods are tested against: the one that did best when published.
REFERENCE = {"dumais": "linear SVM", "joachims": "rbf 0.8", "yang-liu": "linear SVM"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--full",
        action="store_true",
        help="use the full collection where the study did; it is read from the folder or archive that "
        "SVMLESSON_REUTERS names, or else downloaded once (default: the embedded counts)",
    )
    parser.add_argument(
        "--study", choices=STUDIES, help="run only this one; 'tuned' is our own cross-validated linear SVM"
    )
    parser.add_argument("--plots", type=Path, metavar="DIR", help="also save a plot of each study here")


def run(arguments: argparse.Namespace) -> int:
    embedded = load_reuters()
    try:
        if arguments.plots:
            arguments.plots.mkdir(parents=True, exist_ok=True)
        corpus = fetch_reuters21578() if arguments.full and arguments.study != "yang-liu" else embedded
        for name in [arguments.study] if arguments.study else STUDIES:
            for block in (
                _tuned(corpus, embedded)
                if name == "tuned"
                else _rerun(name, corpus, embedded, arguments.plots)
            ):
                print(block, end="\n\n", flush=True)
    except (OSError, MemoryError) as error:
        raise CommandError(str(error)) from None
    print("Data: Reuters-21578, Distribution 1.0. Copyright Reuters Ltd.; for research purposes only.")
    return 0


def _rerun(name: str, corpus: Corpus, embedded: Corpus, plots: Path | None) -> Iterator[str]:
    progress = sys.stderr.isatty()
    if name == "yang-liu":
        study = yang_liu(embedded, progress=progress)
    else:
        study = (dumais if name == "dumais" else joachims)(corpus, progress=progress)
    yield f"## {study.title}"
    yield from _tables(study)
    tests = study.compare(REFERENCE[name]).rename(columns={"p": "bootstrap p"})
    if study.decides:
        tests = tests.join(study.sign_tests(REFERENCE[name]).rename(columns={"p": "sign test p"}))
    yield f"Paired tests of each method minus {REFERENCE[name]}, on {study.headline}:"
    yield _markdown(
        pd.DataFrame({title: [_number(title, x) for x in tests[title]] for title in tests}, tests.index)
    )
    if plots:
        _save_plot(study, plots / f"reuters-{name}.png")


def _tuned(corpus: Corpus, embedded: Corpus) -> Iterator[str]:
    yield "## A linear SVM tuned on the training stories"
    table = cross_validate(embedded.X_train, embedded.Y_train)
    yield f"The best five of {len(table)} settings, by cross-validation on ApteMod's training stories:"
    yield table.head().to_markdown(index=False, floatfmt=("g", "g", "g", ".2f", ".2f", ".2f"))
    for tested in dict.fromkeys([embedded, corpus]):
        yield from _tables(tuned(tested, best_setting(table)))


def _tables(study: Study) -> Iterator[str]:
    yield textwrap.fill(study.caption, 110, break_on_hyphens=False)
    table = study.table()
    for span in spans(table.shape[1], 5):  # so that a table fits a terminal
        yield _markdown(table.iloc[:, span])


def _number(title: str, value: float) -> str:
    if title.endswith(" p"):
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    return format(value, {"difference": "+.1f", "±": ".1f"}.get(title, "d"))


def _markdown(cells: pd.DataFrame) -> str:
    return cells.to_markdown(disable_numparse=True)


def _save_plot(study: Study, path: Path) -> None:
    from matplotlib.figure import Figure

    from svmlesson.plots import style
    from svmlesson.plots.studies import published_beside_measured

    style.use_style()
    figure = Figure(figsize=(style.WIDE[0], style.SINGLE[1]))
    published_beside_measured(study, ax=figure.subplots())
    figure.savefig(path)
