import configparser
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from svmlesson._internal.mime import WIDGET_VIEW
from svmlesson.course.refresh import main


def write(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_outputs_are_stored_and_a_second_run_touches_nothing(tmp_path, monkeypatch, capsys):
    (tmp_path / "notebooks").mkdir()
    path = write(
        tmp_path / "notebooks" / "01_a.ipynb",
        "print('α', flush=True)\nprint(6 * 7)",
        "import ipywidgets\nipywidgets.IntSlider()",
    )
    monkeypatch.chdir(tmp_path)
    assert main([]) == 0
    stored, written = path.read_bytes(), path.stat().st_mtime_ns
    notebook = nbformat.read(path, 4)
    assert [output.text for output in notebook.cells[0].outputs] == ["α\n42\n"]
    assert WIDGET_VIEW in notebook.cells[1].outputs[0].data
    assert "widgets" not in notebook.metadata

    assert main([]) == 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (stored, written)
    assert re.findall(r": (\w+)", capsys.readouterr().out) == ["updated", "unchanged"]
    assert list(path.parent.iterdir()) == [path]


def test_failures_are_reported_and_change_nothing(tmp_path, capsys):
    failing, corrupt = write(tmp_path / "failing.ipynb", "1 / 0"), tmp_path / "corrupt.ipynb"
    corrupt.write_text("{")
    before = failing.read_bytes()
    assert main([str(tmp_path / "absent.ipynb"), str(corrupt), str(failing)]) == 1
    assert failing.read_bytes() == before
    report = capsys.readouterr().err
    assert all(word in report for word in ("absent.ipynb", "corrupt.ipynb", "ZeroDivisionError"))


def test_an_edit_saved_during_the_run_is_kept(tmp_path, capsys):
    path = write(tmp_path / "a.ipynb", "from pathlib import Path\nPath('a.ipynb').write_text('my edit')")
    assert main([str(path)]) == 1
    assert path.read_text() == "my edit"
    assert "edited while it ran" in capsys.readouterr().err


def test_a_folder_without_lessons_is_an_error(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main([])
    assert "project's root" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stored", "fresh", "same"),
    [
        ("b = -0.000", "b = 0.000", True),
        ("[ 1. -0.  2.]", "[ 1.  0.  2.]", True),
        ("took  9.5 ms", "took 12.0 ms", True),
        ("<A at 0x7f00aa10>", "<A at 0x7f11bb20>", True),
        ("b = -0.001", "b = 0.001", False),
        ("b = -10.0", "b = 10.0", False),
        ("3 support vectors", "4 support vectors", False),
        ("3.2 mm", "3.3 mm", False),
    ],
)
def test_the_sanitiser_hides_only_what_varies(stored, fresh, same):
    rules = configparser.ConfigParser(interpolation=None)
    rules.read(Path(__file__).with_name("nbval.cfg"), encoding="utf-8")
    for name in rules.sections():
        stored, fresh = (
            re.sub(rules[name]["regex"], rules[name]["replace"], text) for text in (stored, fresh)
        )
    assert (stored == fresh) == same
