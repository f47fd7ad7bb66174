"""How the library behaves as part of a process: imports, Ctrl-C, forks and read-only installs."""

import os
import re
import signal
import subprocess
import sys
import threading
import time

import pytest

from svmlesson._internal import progress, threads
from svmlesson._internal.bars import progress_bar

DATA = """
import numpy as np
from svmlesson import SVC
X = np.random.default_rng(0).normal(size=(3000, 4))
y = X[:, 0] * X[:, 1] > 0
"""
TWO_THREADS = os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}


def run(code, **options):
    options = {"env": TWO_THREADS, "timeout": 200, **options}
    return subprocess.run(
        [sys.executable, "-c", code], check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def test_import_is_light():
    code = """
import sys, svmlesson.cli
print({"numba", "sklearn"} & set(sys.modules))
from svmlesson import *
print({"matplotlib", "ipywidgets", "nbgrader"} & set(sys.modules), svmlesson.solver.smo.smo.signatures)
"""
    assert run(code) == "set()\nset() []\n"


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_fits_after_a_fork():
    code = """
import multiprocessing
def fit(_): return SVC().fit(X, y).dual_coef_.tobytes()
first = fit(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(fit, range(2)) == [first, first])
"""
    assert run(DATA + code) == "True\n"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_long_fit_shows_progress_and_stops_at_ctrl_c(classes):
    code = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.default_rng(0).normal(size=(60_000, 10))
SVC(C=1e6).fit(X, np.arange(60_000) % {classes})
"""
    command = [sys.executable, "-c", DATA + code]
    with subprocess.Popen(command, env=TWO_THREADS, stderr=subprocess.PIPE) as process:
        try:
            shown = b""
            while b"duality gap" not in shown and process.poll() is None:
                shown += process.stderr.read1()
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]  # the fit would take far longer
        finally:
            process.kill()


@pytest.mark.slow
def test_runs_where_no_folder_is_writable():
    code = """
import tempfile
def refuse(*args, **kwargs): raise PermissionError("read-only")
tempfile.TemporaryFile = refuse  # how Numba tries each folder; file modes would not stop root
"""
    report = "import svmlesson; print(SVC().fit(X, y).converged_, svmlesson.solver.smo.smo.stats.cache_path)"
    assert run(code + DATA + report) == "True None\n"


@pytest.mark.parametrize(
    ("limits", "expected"), [({}, 8), ({"VECLIB_MAXIMUM_THREADS": "2"}, 2), ({"OMP_NUM_THREADS": "1"}, 1)]
)
def test_all_cores_are_used_where_blas_cannot_be_seen(monkeypatch, limits, expected):
    monkeypatch.setattr(threads, "_cores", lambda: 8)
    monkeypatch.setattr(os, "environ", limits)
    assert threads._thread_count(blas_threads=[]) == expected


def test_a_log_gets_a_long_fits_first_and_last_state(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.long_job("Training") as fit:
        for steps in range(1, 8):
            fit.report(steps, 0.5)
            time.sleep(0.1)
    assert re.findall(r"(\d) steps", capsys.readouterr().err) == ["1", "7"]


def test_ctrl_c_in_the_middle_of_a_redraw_blocks_no_other_thread(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    bar = progress_bar(disable=False)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bar, "display", interrupt)
        bar.refresh()
    other = threading.Thread(target=bar.close, daemon=True)
    other.start()
    other.join(30)
    assert not other.is_alive()
