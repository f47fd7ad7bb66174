"""What must hold for every sheet. `pytest tests/course/test_sheets.py -k sheet_01` tests one.

SVMLESSON_SOLUTIONS names a private folder of masters to test in place of solutions/.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from svmlesson.course.grading.marking import mark
from svmlesson.course.grading.runner import Limits, make_runner
from svmlesson.course.sheets.joining import join
from svmlesson.course.sheets.notebook import read_notebook
from svmlesson.course.sheets.release import student_copy
from svmlesson.course.sheets.sheet import find_masters, read_master

ROOT = Path(__file__).parents[2]
PRIVATE = os.environ.get("SVMLESSON_SOLUTIONS")
MASTERS = find_masters(Path(PRIVATE or ROOT / "solutions").expanduser())

every_sheet = pytest.mark.parametrize("master", MASTERS.values(), ids=[f"sheet_{n}" for n in MASTERS])


@pytest.fixture(scope="module")
def runner(request):
    """One server for all sheets, which has made the imports of those that are being tested."""
    chosen = {item.callspec.params["master"] for item in request.session.items if item.path == request.path}
    imports = sorted({line for master in chosen for line in read_master(master).imports})
    with make_runner(Limits(seconds=120), imports) as runner:
        yield runner


def released(master):
    return ROOT / "exercises" / master.parent.name / master.name


@every_sheet
def test_master_scores_full_marks(master, runner):
    sheet = read_master(master)
    marks = mark(runner, sheet, join(sheet, read_notebook(master.read_bytes())))
    assert marks.failures == {}
    assert marks.incidents == []
    assert PRIVATE or 5 <= sum(sheet.part_number(task) == 1 for task in sheet.tasks) <= 7
    assert all(task.points > 0 and task.heading for task in sheet.tasks.values())


@every_sheet
def test_blank_scores_nothing(master, runner):
    sheet = read_master(master)
    marks = mark(runner, sheet, join(sheet, read_notebook(student_copy(master))))
    assert set(marks.failures) == set(sheet.tasks)
    assert all("Not answered" in message for message in marks.failures.values()), marks.failures


@pytest.mark.skipif(bool(PRIVATE), reason="exercises/ is made from the public masters")
@every_sheet
def test_students_copy_is_up_to_date(master):
    cure = f"run `svmlesson release --sheet {master.parent.name}`"
    assert released(master).exists(), cure
    assert json.loads(released(master).read_bytes()) == json.loads(student_copy(master)), cure
    assert [path.name for path in released(master).parent.glob("[!.]*")] == [master.name]


@every_sheet
def test_each_wrong_answer_earns_its_hint(master, runner):
    sheet = read_master(master)
    wrong_answers = tomllib.loads(master.with_name("wrong_answers.toml").read_text(encoding="utf-8"))
    assert set(wrong_answers) == set(sheet.tasks)
    surprises = []
    for task, slips in wrong_answers.items():
        assert len({slip["hint"] for slip in slips}) >= 2, f"{task} needs two slips with different hints"
        answer = sheet.answer_cells(task)[-1]
        for slip in slips:
            if "code" not in slip:
                assert answer.source.count(slip["old"]) == 1, f"{task}: {slip['old']!r} must occur once"
            wrong = replace(
                answer, source=slip.get("code") or answer.source.replace(slip["old"], slip["new"])
            )
            cells = [wrong if cell == answer else cell for cell in sheet.cells]
            said = mark(runner, sheet, cells, [task]).failures.get(task)
            if said is None or slip["hint"] not in said:
                surprises.append(f"{task}: wanted {slip['hint']!r}, got {said or 'a pass'!r}")
    assert not surprises, "\n".join(surprises)


@pytest.mark.slow
@every_sheet
def test_plain_nbgrader_agrees(master, tmp_path, monkeypatch):
    """In a real kernel, where an error in a given cell shows, and tests share their variables."""
    from nbgrader.api import Gradebook

    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # it runs `alembic`
    number, sheet = master.parent.name, read_master(master)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    shutil.copytree(master.parent, tmp_path / "solutions" / number)
    for student, notebook in ("full", master.read_bytes()), ("blank", student_copy(master)):
        (tmp_path / "submitted" / student / number).mkdir(parents=True)
        (tmp_path / "submitted" / student / number / master.name).write_bytes(notebook)
    for command in "generate_assignment", "autograde":
        subprocess.run([sys.executable, "-m", "nbgrader", command, number], cwd=tmp_path, check=True)

    assert [path.name for path in (tmp_path / "exercises" / number).iterdir()] == [master.name]
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}", "svmlesson") as gradebook:
        assert gradebook.find_submission(number, "full").score == sum(
            task.points for task in sheet.tasks.values()
        )
        assert gradebook.find_submission(number, "blank").score == 0
    cells = json.loads((tmp_path / "autograded" / "full" / number / master.name).read_bytes())["cells"]
    assert not [out for cell in cells for out in cell.get("outputs", []) if out["output_type"] == "error"]
