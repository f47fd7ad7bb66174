import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.svm import SVC

from svmlesson import datasets, text
from svmlesson.course.checks import Hint, expect_close, without


@pytest.mark.parametrize(
    ("got", "said"),
    [
        ([2, 4], "Doubled."),
        ([1, 3], "Wrong."),
        ([1, np.nan], "Wrong."),
        ([[1], [2]], r"shape \(2, 1\)"),
        (1, "a single number"),
        (None, "return"),
        ("one", "array of numbers"),
    ],
)
def test_expect_close_names_the_slip(got, said):
    expect_close((1, 2 + 1e-9), [1, 2], "Wrong.")
    with pytest.raises(Hint, match=said):
        expect_close(got, [1, 2], "Wrong.", {"Doubled.": [2, 4]})


def test_without_sees_calls_on_any_thread_and_only_inside_its_block():
    tracer = sys.gettrace()
    with pytest.raises(Hint), without(), ThreadPoolExecutor(1) as pool:
        pool.submit(SVC)
    with without("scipy.optimize"):
        SVC()
    assert sys.gettrace() is tracer


@pytest.mark.parametrize("banned", ["svmlesson.text", "svmlesson.text.terms"])
def test_a_ban_on_text_covers_the_tokeniser(banned):
    with pytest.raises(Hint), without(banned):
        text.tokenise("wheat")


def test_a_ban_on_text_covers_a_corpus_but_no_other_data():
    reuters = datasets.load_reuters()
    with pytest.raises(Hint), without("svmlesson.text"):
        reuters.with_topics("wheat")
    with without("svmlesson.text"):
        datasets.moons()
        datasets.penguins()


def test_without_allows_an_import(tmp_path, monkeypatch):
    (tmp_path / "shortcut.py").write_text("def solve(): pass\nsolve()")
    monkeypatch.syspath_prepend(tmp_path)
    with without("shortcut"):
        import shortcut
    with pytest.raises(Hint), without("shortcut"):
        shortcut.solve()


@pytest.mark.parametrize(
    "answer",
    [
        "from svmlesson.solver.smo import smo as loop\ndef solve(*arguments): loop(*arguments)",
        "import svmlesson\ndef solve(*arguments): svmlesson.solver.smo.smo(*arguments)",
        "def solve(*arguments):\n  from svmlesson.solver.smo import smo\n  smo(*arguments)",
    ],
)
def test_without_sees_the_compiled_solver(answer):
    student = {"__name__": "__main__"}
    exec(answer, student)
    arguments = np.eye(2), np.array([-1.0, 1]), np.zeros(2), np.array([-1.0, 0]), np.array([0.0, 1]), 0.0, 1
    student["solve"](*arguments)
    with pytest.raises(Hint), without():
        student["solve"](*arguments)
