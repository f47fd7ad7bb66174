"""A whole term with the marking page in Chromium: grade, mark, appeal, late zip, gradebook."""

import base64
import io
import os
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.slide_session import serving
from tests.course.grading.instructor import Instructor

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

MARKUP = r"""<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'">
[link](javascript:alert(1)) ![far](http://127.0.0.1:1/a.png)
$\href{javascript:alert(1)}{x}$ $\def\alpha{7}$"""


def with_plot(notebook):
    Image.new("RGB", (120, 80), "teal").save(png := io.BytesIO(), "png")
    shown = [
        {"image/png": base64.b64encode(png.getvalue()).decode()},
        {"text/html": MARKUP, "text/plain": "<b>"},
    ]
    (cell,) = (cell for cell in notebook["cells"] if cell.get("id") == "plot")
    cell.update(
        source="plot(data)", outputs=[{"output_type": "display_data", "data": data} for data in shown]
    )
    return notebook


def test_a_term(page, tmp_path):
    teacher = Instructor(tmp_path)
    in_a_new_cell = teacher.notebook("YOUR ANSWER HERE")
    in_a_new_cell["cells"].insert(
        12, {"cell_type": "markdown", "source": r"Since $\alpha + \alpha$ is a sum."}
    )
    files = {"first_101_9001_s.ipynb": with_plot(in_a_new_cell)}
    files["second_102_9002_s.ipynb"] = teacher.notebook(MARKUP, own="return x")
    teacher.grade(teacher.zipped("class.zip", files))
    answer, keys = page.locator("#answer"), page.keyboard

    with serving("mark", str(teacher.out)) as address:
        root = address.partition("?")[0]
        assert root.startswith("http://127.0.0.1:")
        for path in "", "questions", "answers/why/0?token=wrong":
            assert page.request.get(root + path).status == 403
        assert page.request.put(f"{root}answers/why/0", data={"points": 4, "comment": ""}).status == 403

        page.goto(address)
        expect(page.locator("#rubric")).to_have_text("2 for the sum; 2 for a reason")
        expect(page.locator("#model svg")).to_have_count(1)
        if "Since" in answer.inner_text():
            keys.press("PageDown")
        expect(answer).to_contain_text("<script>")
        assert not answer.locator("a, script, img").count() and page.title() == "Marking"
        keys.type("9")
        keys.press("Enter")
        expect(page.locator("#status")).to_contain_text("Give 0 to 4 points")
        keys.press("Backspace")
        keys.type("0,5")
        keys.press("Tab")
        keys.type("1")
        expect(page.locator("#status")).to_have_text("Saved.")
        keys.press("Backspace")
        keys.type("=Say why.")
        expect(page.locator("#status")).to_have_text("Saved.")
        keys.press("Enter")
        expect(answer).to_contain_text("Since")
        assert "second 102,why,0.5,'=Say why." in teacher.read("out/marks.csv")
        expect(answer.locator("[data-c='1D6FC']")).to_have_count(2)  # alpha is still alpha
        expect(page.locator("#comments option")).to_have_text(["=Say why."])
        assert "first" not in page.content() and "second" not in page.content()
        if folder := os.environ.get("SVMLESSON_SCREENSHOTS"):
            page.screenshot(path=Path(folder, "marking.png"))
        keys.type("4\n")

        expect(page.locator("#most")).to_have_text("of 2")
        if not answer.inner_text():
            keys.press("PageUp")
        expect(answer).to_contain_text("plot(data)")
        assert answer.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 120
        keys.type("2\n")
        expect(answer).to_be_empty()
        keys.type("0\n")
        expect(page.locator("#status")).to_contain_text("All marked")
    assert not page.faults
    assert teacher.column() == {"first 101": "12", "second 102": "4.5"}

    teacher.write("out/marks.csv", teacher.read("out/marks.csv") + "second 102,own,1,On appeal\n")
    assert "CHANGED second 102: 4.5 to 5.5" in teacher.grade()
    said = teacher.grade(teacher.zipped("late.zip", {"third_LATE_103_9003_s.ipynb": teacher.notebook()}))
    assert "NOT GRADED third 103: unmarked: why, plot" in said
    term = ["gradebook", teacher.out, "--out", tmp_path / "term"]
    assert "NO TOTAL for third 103" in teacher.run(*term)

    with serving("mark", str(teacher.out)) as address:
        page.goto(address)
        expect(answer).to_have_text("It is twice x.")
        keys.type("3\n")
        expect(answer).to_be_empty()
        keys.type("0\n")
        expect(page.locator("#status")).to_contain_text("All marked")
    teacher.run(*term)
    totals = {"Points Possible": "100", "first": "100", "second": "45.83", "third": "75"}
    assert teacher.column("Term", "term/term-canvas.csv") == totals
    page.goto((teacher.out / "feedback/second 102.html").as_uri())
    expect(page.locator(".comment")).to_contain_text(["On appeal", "=Say why."])
    if folder:
        page.screenshot(path=Path(folder, "feedback.png"), full_page=True)
