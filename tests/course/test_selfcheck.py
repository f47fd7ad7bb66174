"""The cell at a sheet's foot, in a real kernel that has no file to read."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parents[2]


def test_it_tests_every_task_though_no_test_cell_was_run(tmp_path):
    master = nbformat.read(ROOT / "solutions/01/sheet_01.ipynb", 4)
    sheet = nbformat.read(ROOT / "exercises/01/sheet_01.ipynb", 4)
    answers = {cell.id: cell.source for cell in master.cells if cell.id.endswith("-answer")}
    right = dict(answers)
    answers["by_hand-answer"] = "functional, geometric = 16, 0.8"
    del answers["in_the_way-answer"]
    foot = sheet.cells[-1]
    sheet.cells = [cell for cell in sheet.cells if not cell.metadata.get("nbgrader", {}).get("grade")]
    for cell in sheet.cells:
        cell.source = answers.get(cell.id, cell.source)
    sheet.cells += [
        nbformat.v4.new_code_cell(source) for source in (*right.values(), "passed = birds = 0", foot.source)
    ]

    NotebookClient(sheet, timeout=200, coalesce_streams=True).execute(cwd=tmp_path)

    (first,), (second,) = foot.outputs, sheet.cells[-1].outputs
    assert "FAIL  Task 1 · Two margins, by hand\n      A data set's functional margin is the" in first.text
    assert "Not answered yet" in first.text and "4 of 6 tasks pass" in first.text
    assert "6 of 6 tasks pass" in second.text and "✓" not in second.text
