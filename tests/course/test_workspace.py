from pathlib import Path

import pytest

from svmlesson.course import workspace
from svmlesson.course.errors import CommandError

HANDOUTS = ["exercises/01/sheet.ipynb", "notebooks/00_start.ipynb", "notebooks/01_margins.ipynb"]
PRIVATE = ["solutions/01/sheet.ipynb", "notebooks/.ipynb_checkpoints/01_margins-checkpoint.ipynb"]


@pytest.fixture
def installed(tmp_path, monkeypatch):
    material = tmp_path / ".venv" / "material"
    for name in HANDOUTS + PRIVATE:
        (material / name).parent.mkdir(parents=True, exist_ok=True)
        (material / name).write_text(name)
    monkeypatch.setattr(workspace, "PACKAGED", material)
    return material


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.ipynb")}


def test_a_clone_keeps_its_workspace_where_git_ignores_it(tmp_path, monkeypatch):
    clone = Path(__file__).resolve().parents[2]
    for here in tmp_path, clone, clone / "notebooks":
        monkeypatch.chdir(here)
        assert workspace.default_folder() == clone / "svm-course"
    assert "svm-course/" in (clone / ".gitignore").read_text(encoding="utf-8").split()


def test_lessons_leave_out_the_start_page(installed):
    assert workspace.lessons() == [Path("notebooks/01_margins.ipynb")]


def test_only_lessons_and_sheets_are_copied(installed, tmp_path):
    folder = tmp_path / "授業" / "week 1"
    assert workspace.fill(folder) == [Path(name) for name in HANDOUTS]
    assert contents(folder) == {name: name for name in HANDOUTS}


def test_the_manual_comes_too(tmp_path):
    workspace.fill(tmp_path)
    assert (tmp_path / "docs/notation.md").is_file()


def test_work_is_kept_and_a_deleted_file_comes_back(installed, tmp_path):
    folder = tmp_path / "work"
    workspace.fill(folder)
    (folder / HANDOUTS[0]).write_text("my answers")
    (folder / HANDOUTS[1]).unlink()
    assert workspace.fill(folder) == [Path(HANDOUTS[1])]
    assert contents(folder) == {name: name for name in HANDOUTS} | {HANDOUTS[0]: "my answers"}


def test_an_interrupted_copy_leaves_no_stub(installed, tmp_path, monkeypatch):
    def interrupt(path, content):
        path.touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        workspace.fill(tmp_path / "work")
    assert contents(tmp_path / "work") == {}


def test_the_workspace_is_found_again_from_inside(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = workspace.default_folder()
    assert folder == tmp_path / "svm-course"
    workspace.fill(folder)
    monkeypatch.chdir(folder / "exercises" / "01")
    assert workspace.default_folder() == folder


def test_a_file_in_place_of_the_folder_is_reported(installed, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(CommandError, match=r"notes.*Name a folder"):
        workspace.fill(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"
