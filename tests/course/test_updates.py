"""A new wheel or a `git pull` loses nothing, and leaves nothing to resolve."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook, new_output

from svmlesson.cli import main
from svmlesson.course import workspace
from svmlesson.course.commands.check import find
from svmlesson.course.copies import Copies
from svmlesson.course.errors import CommandError

ROOT = Path(__file__).resolve().parents[2]
LESSON, SHEET = Path("notebooks/01_margins.ipynb"), Path("exercises/01/sheet_01.ipynb")
OLD_SHEET = Path(__file__).with_name("format_1").joinpath(SHEET.name).read_bytes()
NEW_SHEET = (ROOT / SHEET).read_bytes()
ANSWERED = OLD_SHEET.replace(b"raise NotImplementedError()", b"my_answer = 4")


def lesson(source, ran=False):
    notebook = new_notebook(cells=[new_code_cell(source, id="one")])
    if ran:  # with what JupyterLab adds along the way
        notebook.cells[0].update(execution_count=7, outputs=[new_output("stream", text="4")])
        notebook.cells[0].metadata.update(tags=[], slideshow={"slide_type": ""}, scrolled=True)
        notebook.cells.append(new_code_cell(""))
        notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    return nbformat.writes(notebook).encode()


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def shown(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*/**/*.ipynb")}


@pytest.fixture
def material(tmp_path, monkeypatch):
    folder = tmp_path / "material"
    put(folder, {LESSON: lesson("first"), SHEET: OLD_SHEET})
    monkeypatch.setattr(workspace, "material", lambda: folder)
    return folder


def test_a_lesson_that_was_only_run_is_refreshed(material, tmp_path, capsys):
    mine = tmp_path / "mine"
    workspace.fill(mine)
    put(mine, {LESSON: (ran := lesson("first", ran=True))})
    assert workspace.fill(mine) == []
    put(material, {LESSON: lesson("mended")})
    assert workspace.fill(mine) == [LESSON]
    assert shown(mine) == shown(material)
    assert f"Updated {LESSON}" in capsys.readouterr().out
    assert [path.read_bytes() for path in (mine / ".svmlesson/earlier").iterdir()] == [ran]


def test_a_new_version_goes_beside_a_changed_file_once(material, tmp_path, capsys):
    mine = tmp_path / "mine"
    workspace.fill(mine)
    put(mine, {LESSON: lesson("notes")})
    assert workspace.fill(mine) == []
    put(material, {LESSON: lesson("second")})
    (beside,) = workspace.fill(mine)
    assert "beside it: 01_margins.new.ipynb" in capsys.readouterr().out
    assert workspace.fill(mine) == []
    put(material, {LESSON: lesson("third")})
    assert workspace.fill(mine) == [beside]
    put(mine, {beside: lesson("more notes")})
    put(material, {LESSON: lesson("fourth")})
    workspace.fill(mine)
    assert shown(mine) == {
        "01_margins.ipynb": lesson("notes"),
        "01_margins.new.ipynb": lesson("more notes"),
        "01_margins.new2.ipynb": lesson("fourth"),
        SHEET.name: OLD_SHEET,
    }


@pytest.mark.parametrize(
    ("stored", "after"),
    [
        (OLD_SHEET, {"sheet_01.ipynb": NEW_SHEET}),
        (ANSWERED, {"sheet_01.ipynb": ANSWERED, "sheet_01.new.ipynb": NEW_SHEET}),
    ],
    ids=["blank", "answered"],
)
def test_a_workspace_of_the_first_release_is_updated(material, tmp_path, stored, after):
    put(material, {SHEET: NEW_SHEET})
    put(tmp_path / "mine", {SHEET: stored})
    workspace.fill(tmp_path / "mine")
    assert shown(tmp_path / "mine") == after | {LESSON.name: lesson("first")}


def test_answers_that_came_from_the_originals_are_still_answers(material, tmp_path):
    for version in ANSWERED, NEW_SHEET:
        put(material, {SHEET: version})
        workspace.fill(tmp_path / "mine")
    assert shown(tmp_path / "mine")[SHEET.name] == ANSWERED


@given(st.lists(st.sampled_from(["release", "edit", "edit newest", "lose the record"]), max_size=8))
def test_whatever_happens_typed_work_stays_and_the_newest_version_arrives(events):
    with tempfile.TemporaryDirectory() as temporary:
        mine, typed, newest = Path(temporary), {}, b""
        for step, event in enumerate(["release", *events]):
            if event == "release":
                newest, copies = lesson(f"version {step}"), Copies(mine)
                copies.update(LESSON, newest)
                copies.save()
                assert newest in shown(mine).values()
            elif event == "lose the record":
                shutil.rmtree(mine / ".svmlesson", ignore_errors=True)
            else:
                name = LESSON.name if event == "edit" else max(shown(mine))
                typed[name] = lesson(f"work {step}")
                put(mine, {LESSON.with_name(name): typed[name]})
            assert typed.items() <= shown(mine).items()


def git(folder, *words):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    command = ["git", *author, "-c", "core.autocrlf=false", "-c", "pull.rebase=false", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture
def clone(material, tmp_path, monkeypatch):
    """A student's clone, in which we stand. `material` is where it pulls from."""
    put(material, {"docs/page.md": b""})
    put(material, {"svmlesson/course/workspace.py": b"", ".gitignore": (ROOT / ".gitignore").read_bytes()})
    git(material, "init")
    commit(material, {})
    git(tmp_path, "clone", "--config=core.autocrlf=false", material, "clone")
    monkeypatch.setattr(workspace, "material", lambda: tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    return tmp_path / "clone"


def commit(folder, files):
    put(folder, files)
    git(folder, "add", "--all")
    assert git(folder, "commit", "--message=A change").returncode == 0


def lab():
    assert main(["lab", "--copy-only"]) == 0


def test_work_in_a_clone_never_meets_a_pull(material, clone):
    lab()
    put(clone / "svm-course", {SHEET: ANSWERED})
    commit(material, {SHEET: NEW_SHEET, LESSON: lesson("mended")})
    assert git(clone, "pull").returncode == 0
    lab()
    assert shown(clone / "svm-course") == {
        LESSON.name: lesson("mended"),
        "sheet_01.ipynb": ANSWERED,
        "sheet_01.new.ipynb": NEW_SHEET,
    }
    for typed in SHEET, Path(SHEET.name):
        assert find(typed).samefile(clone / "svm-course" / SHEET)


def test_work_that_is_already_in_a_clone_moves_out_even_from_a_conflict(material, clone):
    put(clone, {SHEET: ANSWERED, LESSON: lesson("notes", ran=True)})
    notes = (clone / LESSON).read_bytes()
    commit(material, {SHEET: NEW_SHEET, LESSON: lesson("mended")})
    git(clone, "pull", "--autostash")
    assert b"<<<<<<<" in (clone / LESSON).read_bytes()
    lab()
    assert git(clone, "status", "--porcelain").stdout == ""
    mine = shown(clone / "svm-course")
    assert (mine[LESSON.name], mine["01_margins.new.ipynb"]) == (notes, lesson("mended"))
    assert mine[SHEET.name].count(b"my_answer") == ANSWERED.count(b"my_answer")
    assert json.loads(mine[SHEET.name])["cells"]


def test_a_sheet_that_was_only_run_leaves_no_conflict(material, clone):
    put(clone, {SHEET: json.dumps(json.loads(OLD_SHEET)).encode()})
    commit(material, {SHEET: NEW_SHEET})
    git(clone, "pull", "--autostash")
    lab()
    assert git(clone, "status", "--porcelain").stdout == ""
    assert shown(clone / "svm-course") == shown(material)


def test_later_work_in_the_clone_moves_out_too(clone):
    lab()
    put(clone / "svm-course", {SHEET: (other := ANSWERED.replace(b"= 4", b"= 5"))})
    put(clone, {SHEET: ANSWERED, LESSON: lesson("first", ran=True)})
    assert find(SHEET) == SHEET
    lab()
    assert git(clone, "status", "--porcelain").stdout == ""
    assert shown(clone / "svm-course") == {
        LESSON.name: lesson("first"),
        "sheet_01.ipynb": other,
        "sheet_01.from-clone.ipynb": ANSWERED,
    }


def test_a_sheet_that_was_renamed_in_the_clone_comes_along(material, clone):
    (clone / SHEET).unlink()
    put(clone, {SHEET.with_stem("mine"): ANSWERED})
    commit(material, {SHEET: NEW_SHEET})
    git(clone, "pull", "--autostash")
    lab()
    assert git(clone, "status", "--porcelain").stdout == "?? exercises/01/mine.ipynb\n"
    assert shown(clone / "svm-course") == shown(material) | {"mine.ipynb": ANSWERED}


def test_an_authors_edits_stay_and_only_what_is_committed_is_handed_out(material, clone, tmp_path):
    put(clone, {LESSON: lesson("an author's")})
    for folder in tmp_path / "elsewhere", ".", "svm-course":
        assert main(["lab", str(folder), "--copy-only"]) == 0
    assert git(clone, "status", "--porcelain").stdout == f" M {LESSON.as_posix()}\n"
    assert shown(clone / "svm-course") == shown(tmp_path / "elsewhere") == shown(material)


def test_a_merge_that_is_under_way_is_left_alone(material, clone):
    commit(clone, {LESSON: lesson("committed notes")})
    commit(material, {LESSON: lesson("mended")})
    git(clone, "pull")
    with pytest.raises(CommandError, match="half-way through a merge"):
        workspace.fill(clone / "svm-course")
    assert not (clone / "svm-course").exists()
