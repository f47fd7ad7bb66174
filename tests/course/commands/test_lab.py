"""`svmlesson lab` as a student gets it: from a wheel or a git URL, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
import requests

from svmlesson._internal.mime import WIDGET_VIEW
from svmlesson.course import workspace
from svmlesson.course.commands.lab import FIRST_FIT

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[3]
PIP = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def built_wheel(scratch):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", scratch, ROOT], check=True)
    return next(scratch.glob("*.whl"))


def git_url(scratch):
    """A new repository with the work tree as it stands, committed or not."""
    repository = scratch / "course.git"
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run([*git, "add", "--all"], check=True, cwd=ROOT)
    subprocess.run([*git, *author, "commit", "--quiet", "--message=Snapshot"], check=True, cwd=ROOT)
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="module", params=[built_wheel, git_url])
def site(request, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("install")
    source = request.param(scratch)
    subprocess.run([*PIP, "install", *OFFLINE, "--target", scratch / "site", source], check=True)
    return scratch / "site"


def wait_for(find, process):
    deadline = time.monotonic() + 200
    while not (found := find()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.2)
    return found


@contextmanager
def lab(site, home):
    """Start the installed command, and yield its process and what Jupyter records about the server."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith("JUPYTER")}
    settings |= {"PYTHONPATH": str(site), "HOME": str(home), "JUPYTER_RUNTIME_DIR": str(home / "run")}
    settings["NUMBA_CACHE_DIR"] = str(home / "compiled")
    settings["PATH"] = os.defpath  # no environment is active
    command = [site / "bin" / "svmlesson", "lab", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=home, env=settings, stdin=subprocess.DEVNULL) as process:
        try:
            record = wait_for(lambda: "".join(map(Path.read_text, home.glob("run/jpserver-*.json"))), process)
            yield process, json.loads(record)
        finally:
            process.terminate()


def test_the_background_fit_succeeds():
    """Its output is hidden from the student, so nobody would see it fail."""
    fit = subprocess.run([sys.executable, "-c", FIRST_FIT], capture_output=True, text=True)
    assert fit.returncode == 0, fit.stderr


def test_the_package_holds_lessons_and_sheets_but_no_solutions(site):
    def notebooks(folder, part):
        found = (path for path in (folder / part).rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
        return {path.relative_to(folder) for path in found}

    lessons, sheets = notebooks(ROOT, "notebooks"), notebooks(ROOT, "exercises")
    assert lessons and sheets
    assert notebooks(site / "svmlesson/course/material", ".") == lessons | sheets
    everything = list(site.rglob("*.ipynb"))
    assert len(everything) == len(lessons | sheets)
    for marker in (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS"):
        assert not [path for path in everything if marker in path.read_bytes()]


def test_lab_opens_lesson_one_behind_a_token_and_keeps_the_students_work(site, tmp_path):
    lesson = workspace.lessons()[0]
    mine = tmp_path / "svm-course" / lesson
    mine.parent.mkdir(parents=True)
    mine.write_text("my notes")

    with lab(site, tmp_path) as (process, server), requests.Session() as browser:
        browser.trust_env = False
        (compiler,) = [child for child in psutil.Process(process.pid).children() if "-c" in child.cmdline()]
        wait_for(lambda: compiler.status() == psutil.STATUS_ZOMBIE, process)
        assert list(tmp_path.glob("compiled/**/*.nbc"))

        url = server["url"]
        assert urlsplit(url).hostname in ("localhost", "127.0.0.1")
        assert browser.get(f"{url}api/contents").status_code == 403
        page = browser.get(url, params={"token": server["token"]})
        assert page.ok and urlsplit(page.url).path == f"/lab/tree/{lesson.as_posix()}"
        listing = browser.get(f"{url}api/contents", params={"token": server["token"]}).json()
        assert sorted(entry["name"] for entry in listing["content"]) == ["docs", "exercises", "notebooks"]

    assert process.returncode == 0
    assert mine.read_text() == "my notes"
    assert (mine.parent / "00_start.ipynb").read_bytes() == (ROOT / "notebooks/00_start.ipynb").read_bytes()


def test_a_live_figure_is_saved_as_its_picture_and_kernels_find_the_command(site, tmp_path):
    slider = {WIDGET_VIEW: {"model_id": "0"}, "text/plain": "a widget with no picture"}
    still = {"image/png": "AAAA", "text/plain": "a live figure"}
    outputs = [nbformat.v4.new_output("display_data", data) for data in (slider, slider | still)]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("figure", outputs=outputs)])

    with lab(site, tmp_path) as (process, server), requests.Session() as browser:
        browser.trust_env = False
        browser.params = {"token": server["token"]}
        wait_for(lambda: psutil.Process(process.pid).net_connections(), process)
        api = f"{server['url']}api"
        assert browser.put(f"{api}/contents/mine.ipynb", json={"type": "notebook", "content": notebook}).ok
        text = {"type": "file", "format": "text", "content": "my notes"}
        assert browser.put(f"{api}/contents/notes.txt", json=text).ok
        assert browser.post(f"{api}/kernels").ok
        kernel = max(psutil.Process(process.pid).children(), key=psutil.Process.create_time)
        assert os.get_exec_path(kernel.environ())[0] == sysconfig.get_path("scripts")
        assert Path(psutil.Process(process.pid).cwd()).samefile(tmp_path / "svm-course")

    (cell,) = nbformat.read(tmp_path / "svm-course/mine.ipynb", as_version=4).cells
    assert [output.data for output in cell.outputs] == [slider, still]
