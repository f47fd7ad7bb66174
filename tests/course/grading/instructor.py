"""An instructor with sheet 42, which has two written questions, and the zips of a class."""

import contextlib
import csv
import io
import json
import zipfile

import nbformat
from nbformat.v4 import new_markdown_cell

from svmlesson.cli import main
from svmlesson.course.sheets.release import student_copy
from tests.course.grading.conftest import Course, code_cell

WHY = """\
### BEGIN SOLUTION
Because $2x = x + x$.
### END SOLUTION
=== BEGIN MARK SCHEME ===
- 2 for the sum; 2 for a reason
=== END MARK SCHEME ==="""


class Instructor:
    def __init__(self, folder, written=True):
        self.folder, self.out = folder, folder / "out"
        self.course = Course(folder)
        if written:
            plot = code_cell("plot", "### BEGIN SOLUTION\nmodel_plot = 1\n### END SOLUTION", solution=True)
            plot.metadata.nbgrader.update(grade=True, points=2)
            why = new_markdown_cell(WHY, id="why", metadata=plot.metadata.copy())
            why.metadata.nbgrader = plot.metadata.nbgrader | {"grade_id": "why", "points": 4}
            prompts = [
                new_markdown_cell(f"## {title}") for title in ("Why is $2x$ even?", "Plot it", "The end")
            ]
            self.edit_master(lambda cells: cells.extend([prompts[0], why, prompts[1], plot, prompts[2]]))

    def edit_master(self, change):
        master = nbformat.read(self.course.master, 4)
        change(master.cells)
        nbformat.write(master, self.course.master)
        self.course.blank = student_copy(self.course.master)

    def notebook(self, why="It is twice x.", **bodies):
        notebook = self.course.answered(**bodies)
        for cell in notebook["cells"]:
            if cell["id"] == "why":
                cell["source"] = why
        return notebook

    def zipped(self, name, files):
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for path, notebook in files.items():
                archive.writestr(path, json.dumps(notebook))
        return self.folder / name

    def run(self, *words, status=0):
        """What the command printed."""
        with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
            assert main(list(map(str, words))) == status, said.getvalue()
        return said.getvalue()

    def grade(self, *words, status=0):
        first = [] if self.out.exists() else ["--sheet", "42", "--solutions", self.course.solutions]
        return self.run("grade", *first, "--out", self.out, "--no-sandbox", "--jobs=1", *words, status=status)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8", newline="")
        return self.folder / name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8-sig")

    def column(self, title="score", name="out/grades.csv"):
        """By the first column."""
        return {next(iter(row.values())): row[title] for row in csv.DictReader(self.read(name).splitlines())}
