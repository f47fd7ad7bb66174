"""release, check and grade, through the command line."""

import csv
import json
import os
import shutil
import zipfile

import pytest

from svmlesson.cli import main
from svmlesson.course.grading.store import Store

MARKUP = "=1+1<b>&"


def table(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def encoded(notebook):
    return json.dumps(notebook).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def grade(course, submissions, out, *options):
    options = ["--sheet", "42", "--solutions", course.solutions, "--out", out, "--jobs", "1", *options]
    return main(["grade", str(submissions), *map(str, options)])


@pytest.fixture(scope="module")
def graded(course, sandbox, cache_home, tmp_path_factory):
    other_sheet = course.answered()
    other_sheet["metadata"]["svmlesson"]["sheet"] = "03"
    right = encoded(course.answered())
    files = {
        "ann.ipynb": right,
        "山田 太郎/課題 (1).ipynb": b"\xef\xbb\xbf" + right,
        "bo/a-blank.ipynb": course.blank,
        "bo/b-done.ipynb": right,
        f"{MARKUP}.ipynb": encoded(course.answered(own="raise ValueError('<script>alert(1)</script>')")),
        "cut.ipynb": right[:200],
        "lesson.ipynb": encoded({"cells": [{"cell_type": "code", "source": "1"}]}),
        "other.ipynb": encoded(other_sheet),
        "pdf/sheet.pdf": b"%PDF",
    }
    folder = tmp_path_factory.mktemp("class")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache_home))
        assert grade(course, write(folder / "in", files), folder / "out", "--layout", "folders") == 0
        assert all((folder / "in" / name).read_bytes() == content for name, content in files.items())
        yield folder


def test_every_student_has_a_score_or_a_reason(graded):
    header, *rows = table(graded / "out" / "grades.csv")
    assert header == ["student", "sheet", "score", "max_score", "status", "double", "own", "quadruple"]
    rows = {row[0]: row[1:] for row in rows}
    for student in "ann", "bo", "山田 太郎":
        assert rows.pop(student) == ["42", "6", "6", "graded", "1", "2", "3"]
    assert rows.pop(f"'{MARKUP}") == ["42", "4", "6", "graded", "1", "0", "3"]
    reasons = {
        "cut": "damaged",
        "lesson": "not a copy of sheet 42",
        "other": "sheet 03",
        "pdf": "no notebook",
    }
    assert set(rows) == set(reasons)
    for student, (_, score, _, status, *points) in rows.items():
        assert reasons[student] in status
        assert [score, *points] == [""] * 4
    assert table(graded / "out" / "tasks.csv")[2] == ["own", "2", "3", "4", "0.75"]
    assert len(table(graded / "out" / "canvas.csv")) == 2 + 4


def test_feedback_keeps_text_as_text_and_hidden_tests_hidden(graded):
    pages = [path.read_text(encoding="utf-8") for path in (graded / "out" / "feedback").iterdir()]
    assert len(pages) == 8
    assert sum("ValueError: &lt;script&gt;" in page for page in pages) == 1
    assert not any(text in page for page in pages for text in ("<script", "<b>", "31337"))


@pytest.mark.parametrize(
    ("name", "file", "rows"),
    [
        (
            "doejo_LATE_12_345_a.ipynb",
            "canvas.csv",
            ["Student,ID,SIS User ID,SIS Login ID,Section,Week 3", "Points Possible,,,,,6", "doejo,12,,,,6"],
        ),
        (
            "Jo Doe_31_assignsubmission_file/a.ipynb",
            "moodle.csv",
            [
                "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)",
                "Participant 31,Jo Doe,6,6,2037-12-31",
            ],
        ),
    ],
)
def test_a_platforms_zip_gives_its_import_file(course, graded, tmp_path, capsys, name, file, rows):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, encoded(course.answered()))
    out = shutil.copytree(graded / "out", tmp_path / "out")
    assert grade(course, tmp_path / "a.zip", out, "--assignment", "Week 3", "--new-class") == 0
    assert (out / file).read_text().splitlines() == rows
    assert "notebooks run this time: 0" in capsys.readouterr().out
    (earlier,) = (out / "state" / "earlier").glob("grades-*")
    assert earlier.read_bytes() == (graded / "out" / "grades.csv").read_bytes()


def test_a_folder_of_grades_is_not_reused_for_another_sheet_or_by_an_older_release(
    course, graded, tmp_path, capsys
):
    for about, said in ({"format": 1, "sheet": "03"}, "sheet 03"), ({"format": 99, "sheet": "42"}, "newer"):
        assert grade(course, graded / "in", write(tmp_path, {"state/about.json": encoded(about)})) == 2
        assert said in capsys.readouterr().err


@pytest.mark.slow
def test_an_interrupted_run_goes_on_where_it_stopped(own_course, tmp_path, capsys, monkeypatch):
    files = {f"{k}.ipynb": encoded(own_course.answered(f"x = {k}")) for k in range(3)}
    arguments = own_course, write(tmp_path / "in", files), tmp_path / "out", "--no-sandbox"
    keep, kept = Store.put, []

    def keep_two(*arguments):
        if len(kept) == 2:
            raise KeyboardInterrupt
        kept.append(keep(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(Store, "put", keep_two)
        assert grade(*arguments) == 130
    assert grade(*arguments) == 0
    assert "Graded 3 of 3 students; notebooks run this time: 1" in capsys.readouterr().out

    master = own_course.master
    master.write_text(master.read_text().replace("> 9", "> 10"))
    assert grade(*arguments) == 0
    assert "notebooks run this time: 3" in capsys.readouterr().out

    master.write_text(master.read_text().replace("> 10", "< 10"))
    assert grade(*arguments) == 2
    assert "the master fails" in capsys.readouterr().err


def test_without_bubblewrap_nothing_runs(course, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert grade(course, write(tmp_path / "in", {"a.ipynb": course.blank}), tmp_path / "out") == 2
    assert "--no-sandbox" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_where_namespaces_are_forbidden_the_cure_is_named(course, tmp_path, capsys, monkeypatch):
    write(tmp_path, {"bwrap": b"#!/bin/sh\necho 'setting up uid map: Permission denied' >&2\nexit 1"})
    (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert grade(course, write(tmp_path / "in", {"a.ipynb": course.blank}), tmp_path / "out") == 2
    assert "bwrap-userns-restrict" in capsys.readouterr().err


def test_check_names_the_slip_and_fails(course, tmp_path, capsys):
    notebook = course.answered(double="return x**2")
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "quadruple"]
    assert main(["check", str(write(tmp_path, {"a.ipynb": encoded(notebook)}) / "a.ipynb")]) == 1
    said = capsys.readouterr().out
    for part in "FAIL  Write double\n      You squared it.", "pass  Write own", "test cell is gone", "Hidden":
        assert part in said


@pytest.mark.slow
def test_check_passes_what_only_a_hidden_test_would_catch(course, tmp_path):
    notebook = course.answered("import os; os.abort()", double="return abs(2 * x)")
    assert main(["check", str(write(tmp_path, {"a.ipynb": encoded(notebook)}) / "a.ipynb")]) == 0


def release(course, *options):
    out = course.solutions.with_name("exercises")
    return main(["release", "--solutions", str(course.solutions), "--out", str(out), *options])


def test_release_leaves_out_answers_hidden_tests_outputs_and_other_files(own_course, tmp_path):
    master = json.loads(own_course.master.read_text())
    master["metadata"]["widgets"] = {"state": "secret"}
    master["cells"][2]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "secret"}]
    write(own_course.master.parent, {own_course.master.name: encoded(master), "wrong_answers.toml": b""})
    assert release(own_course) == 0
    (copy,) = (tmp_path / "exercises" / "42").iterdir()
    assert copy.read_bytes() == own_course.blank
    assert not any(text in copy.read_text() for text in ("secret", "2 * x", "31337", "HIDDEN"))


def test_release_keeps_a_sheet_that_was_worked_on(own_course, tmp_path):
    work = encoded(own_course.answered())
    copy = write(tmp_path, {"exercises/42/sheet_42.ipynb": work}) / "exercises/42/sheet_42.ipynb"
    assert (release(own_course), copy.read_bytes()) == (2, work)
    assert (release(own_course, "--force"), copy.read_bytes()) == (0, own_course.blank)


@pytest.mark.parametrize("new_cell", [True, False])
def test_release_keeps_a_sheet_with_notes_added(own_course, tmp_path, new_cell):
    sheet = json.loads(own_course.blank)
    if new_cell:
        sheet["cells"].append({"cell_type": "markdown", "id": "5f1c", "metadata": {}, "source": "My proof."})
    else:
        next(cell for cell in sheet["cells"] if cell["cell_type"] == "markdown")["source"] += ["My proof."]
    copy = write(tmp_path, {"exercises/42/sheet_42.ipynb": encoded(sheet)}) / "exercises/42/sheet_42.ipynb"
    assert (release(own_course), copy.read_bytes()) == (2, encoded(sheet))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("BEGIN HIDDEN", "BEGIN HIDEN"),
        ("HIDDEN TESTS", "hidden tests"),
        ("END SOLUTION", ""),
        ("SOLUTION", "ANSWER"),
    ],
)
def test_release_refuses_a_mistyped_marker(own_course, tmp_path, capsys, old, new):
    own_course.master.write_text(own_course.master.read_text().replace(old, new))
    assert release(own_course) == 2
    assert "in pairs" in capsys.readouterr().err
    assert not (tmp_path / "exercises").exists()


def test_check_says_where_it_looked_for_a_missing_sheet(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check", "sheet_01.ipynb"]) == 2
    assert f"{tmp_path / 'sheet_01.ipynb'}: there is no such file" in capsys.readouterr().err
