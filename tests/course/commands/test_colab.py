import shutil
from pathlib import Path

import nbformat
import pytest

from svmlesson._internal.mime import WIDGET_VIEW
from svmlesson.cli import main
from svmlesson.course import workspace
from svmlesson.course.colab import requirement_for

ROOT = Path(__file__).resolve().parents[3]
WHEEL = "https://example.org/svmlesson-0.2.0-py3-none-any.whl"
AT = "https://github.com/OWNER/REPOSITORY/tree/main/colab"


def test_each_notebook_installs_first_keeps_its_code_and_links_to_the_others(tmp_path):
    assert main(["colab", WHEEL, "--out", str(tmp_path), "--at", AT]) == 0
    names = [*workspace.lessons(), *(path.relative_to(ROOT) for path in ROOT.glob("exercises/*/*.ipynb"))]
    opens = "https://colab.research.google.com/github/OWNER/REPOSITORY/blob/main/colab/"
    index = (tmp_path / "README.md").read_text(encoding="utf-8")
    for name in names:
        ours, original = nbformat.read(tmp_path / name, 4), nbformat.read(ROOT / name, 4)
        nbformat.validate(ours)
        assert f"%pip install --quiet {WHEEL}\n" in ours.cells[0].source
        pairs = zip(ours.cells[1:], original.cells, strict=True)
        assert all(new.source == old.source for new, old in pairs if old.cell_type == "code")
        text = nbformat.writes(ours)
        assert WIDGET_VIEW not in text and "](../" not in text and "Run All Cells" not in text
        assert f"({opens}{name.as_posix()})" in index
    assert f"({opens}exercises/01/sheet_01.ipynb)" in (tmp_path / names[0]).read_text(encoding="utf-8")


def test_a_repository_is_installed_by_git():
    assert requirement_for("https://example.org/a/b.git@v2") == "git+https://example.org/a/b.git@v2"
    assert requirement_for("git+https://example.org/a/b") == "git+https://example.org/a/b"


@pytest.mark.parametrize(
    "address",
    [
        "dist/svmlesson.whl",
        "https://example.org/renamed.whl",
        "https://example.org/svmlesson.tar.gz",
        "git@example.org:a/b.git",
        "https://me:secret@example.org/a/b",
        "https://example.org/a.whl?token=secret",
        "https://example.org/a/b/blob/main/a.whl",
        "https://example.org/a b; $HOME",
    ],
)
def test_an_address_that_colab_cannot_use_is_refused(address, tmp_path, capsys):
    assert main(["colab", address, "--out", str(tmp_path)]) == 2
    assert "public https:// address" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_own_sheets_are_taken_and_masters_are_not(tmp_path, capsys):
    command = ["colab", WHEEL, "--out", str(tmp_path / "out"), "--sheets"]
    assert main([*command, str(ROOT / "solutions")]) == 2
    assert "has answers" in capsys.readouterr().err and not (tmp_path / "out").exists()

    (tmp_path / "handouts/01").mkdir(parents=True)
    shutil.copy(ROOT / "tests/course/format_1/sheet_01.ipynb", tmp_path / "handouts/01")
    assert main([*command, str(tmp_path / "handouts")]) == 0
    assert nbformat.read(tmp_path / "out/exercises/01/sheet_01.ipynb", 4).cells[-1].cell_type == "markdown"


def test_an_answered_sheet_that_lost_its_metadata_is_not_published(tmp_path, capsys):
    (tmp_path / "handouts/01").mkdir(parents=True)
    answered = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("functional = 4")])
    nbformat.write(answered, tmp_path / "handouts/01/sheet_01.ipynb")
    command = ["colab", WHEEL, "--out", str(tmp_path / "out"), "--sheets", str(tmp_path / "handouts")]
    assert main(command) == 2
    assert "has answers" in capsys.readouterr().err
