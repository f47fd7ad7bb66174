"""What importing the data sets costs, and the paths by which older pickles name their classes."""

import pickle
import subprocess
import sys

import pytest

from svmlesson import text


def modules_after(code):
    command = [sys.executable, "-c", f"{code}\nimport sys\nprint(*sys.modules)"]
    return set(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split())


def test_a_toy_data_set_loads_no_slow_library():
    loaded = modules_after("from svmlesson.datasets import *\nmoons()")
    assert "svmlesson.datasets.toys" in loaded
    assert not loaded & {"svmlesson.solver", "svmlesson.kernels", "numba", "Stemmer", "pandas", "sklearn"}


def test_a_corpus_needs_neither_the_text_package_nor_the_solver():
    loaded = modules_after("from svmlesson.datasets import load_reuters\nload_reuters().count('wheat')")
    assert "Stemmer" in loaded
    assert not loaded & {"svmlesson.text", "svmlesson.solver"}


@pytest.mark.parametrize(
    ("module", "name"), [("corpus", "Corpus"), ("corpus", "Story"), ("terms", "tokenise")]
)
def test_pickles_of_released_versions_find_their_names(module, name):
    reference = f"csvmlesson.text.{module}\n{name}\n.".encode()
    assert pickle.loads(reference) is getattr(text, name)
