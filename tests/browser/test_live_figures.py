"""Live figures as a student meets them: real Jupyter, real Chromium, mouse and keyboard."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

IMPORTS = "import math, time\nfrom svmlesson.widgets import *\nfrom svmlesson.widgets import controls\n"
TWO_POINTS = "explorer([[-1, 0], [1, 0]], [-1, 1], kernel='linear', C=math.inf, controls=())"
HANDLE = ":is(.noUi-handle, .ui-slider-handle)"
PLAYER = """
def draw(ax, t, on, words, step):
    ax.plot([0, 1], [t, step])
    if not words:
        raise NoSolution("Type something.")
    return Frame(f"{t:.2f} {on} {words} {step}")

LiveFigure(draw, {"t": controls.slider("t", 0, 1, 0.5), "on": controls.switch("on"),
    "words": controls.text_box("words", "a"), "step": controls.player("step", LAST, seconds=0.1)},
    alt="A line.")
"""


@pytest.fixture(scope="module", params=["jupyterlab", "colab_versions"])
def lab(request, lab_session, environment):
    """Jupyter in Chromium: ``lab.run(cell, ...)`` gives the page."""
    if request.param == "jupyterlab":
        session = lab_session["jupyterlab"]()
    else:
        session = lab_session["classic_notebook"](environment("colab"))
    with session as running:
        yield running


def start(lab, cell):
    page = lab.run(IMPORTS + cell)
    page.locator("[data-frame]").wait_for()
    return page


@contextmanager
def redrawing(page):
    view = page.locator(".svm-view")
    before = view.get_attribute("data-frame")
    yield
    expect(view).not_to_have_attribute("data-frame", before)


def figure(page, name):
    return page.locator(f"dt:text-is('{name}') + dd")


def pixels(page):
    return page.locator(".svm-plot canvas").evaluate("canvas => canvas.toDataURL()")


def slider(page, label):
    return page.locator(f".widget-slider:has(label:text-is('{label}')) {HANDLE}")


def plane(page):
    """From data coordinates to the screen's, for TWO_POINTS, found from where the two points are painted."""
    (left, level), (right, _) = page.locator(".svm-plot canvas").evaluate("""canvas => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const box = canvas.getBoundingClientRect(), zoom = box.width / width;
      return ["230,159,0", "0,114,178"].map((colour) => {
        let x = 0, y = 0, n = 0;
        for (let i = 0; i < data.length / 4; i++)
          if (data.subarray(4 * i, 4 * i + 3).join() === colour)
            x += i % width, y += Math.floor(i / width), n++;
        return [box.left + (x / n + 0.5) * zoom, box.top + (y / n + 0.5) * zoom];
      });
    }""")
    unit = (right - left) / 2
    return lambda x, y: (left + (x + 1) * unit, level - y * unit)


def expect_width(page, width):
    page.wait_for_function(
        "width => Math.abs(document.querySelectorAll('.svm-side dd')[1]?.textContent - width) < 0.02",
        arg=width,
    )


def test_each_slider_and_menu_redraws_the_explorer(lab):
    page = start(lab, "explorer()")
    first, width = pixels(page), figure(page, "margin width").inner_text()
    for kernel, labels in (("polynomial", ["C", "degree"]), ("linear", ["C"]), ("Gaussian", ["C", "σ"])):
        with redrawing(page):
            page.get_by_label("kernel", exact=True).select_option(kernel)
        expect(page.locator(".widget-slider:visible label")).to_have_text(labels)
        for label in labels:
            before = pixels(page)
            with redrawing(page):
                slider(page, label).press("Home" if kernel == "polynomial" else "PageUp")
            assert pixels(page) != before
    page.get_by_label("data", exact=True).select_option("blank")
    expect(page.locator(".svm-notice")).to_contain_text("needs points of both classes")
    with redrawing(page):
        page.get_by_role("button", name="Reset", exact=True).click()
    expect(figure(page, "margin width")).to_have_text(width)
    assert pixels(page) == first


def test_points_are_added_dragged_and_removed(lab):
    page = start(lab, TWO_POINTS)
    at, mouse, count = plane(page), page.mouse, figure(page, "support vectors")
    expect_width(page, 2)

    mouse.move(*at(1, 0))
    mouse.down()
    mouse.move(*at(0.5, 0), steps=30)
    mouse.up()
    expect_width(page, 1.5)

    mouse.click(*at(0, 0))
    expect(count).to_have_text("2 of 3")
    expect_width(page, 1)

    page.keyboard.down("Shift")
    mouse.click(*at(0.25, 0))
    page.keyboard.up("Shift")
    expect(page.locator(".svm-notice")).to_contain_text("Not separable")
    mouse.click(*at(0.25, 0), button="right")
    expect(count).to_have_text("2 of 3")
    expect(page.locator(".lm-Menu")).to_have_count(0)

    page.get_by_role("button", name="y = −1").click()
    mouse.click(*at(-0.4, 0))
    expect_width(page, 0.4)

    page.get_by_role("button", name="Reset", exact=True).click()
    expect_width(page, 2)
    expect(page.get_by_role("button", name="y = +1")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="remove", exact=True).click()
    mouse.click(*at(-1, 0))
    expect(page.locator(".svm-notice")).to_contain_text("needs points of both classes")


def test_a_slow_kernel_skips_stale_drags_and_ends_on_the_last(lab):
    page = start(lab, f"e = {TWO_POINTS}\ne.view.observe(lambda _: time.sleep(0.5), 'points')\ne")
    at = plane(page)
    page.mouse.move(*at(1, 0))
    page.mouse.down()
    page.mouse.move(*at(-0.5, 0), steps=60)
    page.mouse.up()
    expect_width(page, 0.5)
    assert int(page.locator(".svm-view").get_attribute("data-frame")) < 40


def test_users_names_stay_text(lab):
    page = start(lab, "explorer([[0, 0], [1, 1]], ['<img src=x>', '<b>甲</b>'])")
    expect(page.locator(".svm-tools button")).to_have_text(["<img src=x>", "<b>甲</b>", "remove"])


def test_every_kind_of_control_drives_a_live_figure(lab):
    page = start(lab, PLAYER.replace("LAST", "4"))
    readout = page.locator(".svm-readout")
    with redrawing(page):
        slider(page, "t").press("ArrowRight")
    page.get_by_label("on", exact=True).check()
    page.get_by_label("words").fill("<i>b</i>")
    page.get_by_role("button", name="+1").click()
    expect(readout).to_have_text("0.51 True <i>b</i> 1")
    page.get_by_role("button", name="Play").click()
    expect(readout).to_have_text("0.51 True <i>b</i> 4")
    assert page.get_by_alt_text("A line.").evaluate("image => image.decode().then(() => image.naturalWidth)")
    page.get_by_label("words").fill("")
    expect(page.locator(".svm-notice")).to_have_text("Type something.")


def test_no_key_in_a_figure_reaches_the_notebook(lab):
    page = lab.run(IMPORTS + "explorer()", PLAYER.replace("LAST", "4"), "'the last cell'")
    expect(page.locator("[data-frame]")).to_have_count(2)
    code_cells = page.locator(".jp-CodeCell, .code_cell")

    def type_shortcuts():
        for key in ("x", "m", "d", "d", "a", "ArrowDown"):
            page.keyboard.press(key)
        assert page.evaluate("!!document.activeElement.closest('.svm-live')")

    for control in page.locator(f".svm-live :is(select, button, input, [tabindex='0'], {HANDLE})").all():
        if control.is_visible() and control.is_enabled():
            control.focus()
            type_shortcuts()
    for clicked in (".svm-plot canvas", ".slider-container", ".svm-view img"):
        page.evaluate("document.activeElement.blur()")
        page.locator(clicked).first.click()
        type_shortcuts()
    expect(code_cells).to_have_count(3)
    expect(page.locator(".svm-live")).to_have_count(2)

    page.keyboard.press("Escape")
    page.keyboard.press("b")
    expect(code_cells).to_have_count(4)


def test_a_menu_and_a_slider_get_their_keys(lab):
    page = start(lab, "explorer()")
    page.get_by_label("kernel", exact=True).press("ArrowUp")
    expect(slider(page, "degree")).to_have_attribute("aria-label", "degree")
    with redrawing(page):
        slider(page, "degree").press("ArrowDown")
    expect(page.locator(".widget-readout:visible").last).to_have_text("2")


def test_points_are_picked_moved_added_and_removed_by_keyboard(lab):
    page = start(lab, TWO_POINTS)
    count, keys = figure(page, "support vectors"), page.keyboard
    page.get_by_role("button", name="Reset", exact=True).focus()
    keys.press("Tab")
    expect(page.locator(".svm-caption")).to_contain_text("N and P pick")

    keys.press("Enter")  # the cross begins midway between the two points
    expect(count).to_have_text("2 of 3")
    expect_width(page, 1)
    keys.press("Delete")
    expect_width(page, 2)

    keys.press("p")
    expect(page.locator(".svm-spoken")).to_contain_text("A point of y = +1")
    at = plane(page)
    pixels_a_unit = (
        (at(1, 0)[0] - at(0, 0)[0]) * 666 / page.locator(".svm-plot canvas").bounding_box()["width"]
    )
    keys.press("Shift+ArrowLeft")
    keys.press("ArrowLeft")
    expect_width(page, 2 - 24 / pixels_a_unit)
    keys.press("n")
    keys.press("Backspace")
    expect(page.locator(".svm-notice")).to_contain_text("needs points of both classes")
    keys.press("Shift+Enter")
    expect(count).to_have_text("2 of 2")


def test_reset_stops_the_player(lab):
    page = start(lab, PLAYER.replace("LAST", "999"))
    readout = page.locator(".svm-readout")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
    for _ in range(3):
        page.get_by_role("button", name="Play").click()
        expect(readout).not_to_have_text("0.50 False a 0")
        page.get_by_role("button", name="Reset", exact=True).click()
        expect(readout).to_have_text("0.50 False a 0")
        page.wait_for_timeout(700)
        assert readout.inner_text() == "0.50 False a 0"


def test_a_tiny_value_is_readable(lab):
    cell = "LiveFigure(lambda ax, e: Frame(), {'e': controls.log_slider('ε', 1e-8, 1, 1e-6)}, alt='')"
    page = start(lab, cell)
    readout = page.locator(".widget-readout")
    assert readout.evaluate("box => box.scrollWidth <= box.clientWidth")
    slider(page, "ε").press("Home")
    expect(readout).to_have_text("1e-8")


@pytest.mark.parametrize(("in_lab", "in_classic"), [("restartKernel", "restart"), ("shutdown", "kill")])
def test_a_figure_says_when_its_kernel_has_gone(lab, in_lab, in_classic):
    page = start(lab, "explorer()")
    page.evaluate(
        f"window.jupyterapp ? jupyterapp.shell.currentWidget.sessionContext.{in_lab}() "
        f": Jupyter.notebook.kernel.{in_classic}()"
    )
    expect(page.locator(".svm-stopped")).to_contain_text("run the notebook's cells again")
    expect(figure(page, "training error")).to_be_hidden()


def test_a_figure_says_when_it_waits_and_only_then(lab):
    slow = "draw = e._draw\ne._draw = lambda state: time.sleep(4) or draw(state)"
    page = start(lab, f"e = {TWO_POINTS}\n{slow}\ne")
    page.get_by_role("button", name="y = −1").click()  # a touch that causes no frame
    page.wait_for_timeout(3000)
    expect(page.locator(".svm-stopped")).to_be_empty()
    page.mouse.click(*plane(page)(-0.5, 0))
    expect(page.locator(".svm-stopped")).to_contain_text("Waiting for Python")
    expect_width(page, 1.5)
    expect(page.locator(".svm-stopped")).to_be_empty()


def test_a_page_that_stalls_while_it_loads_a_figure_recovers(lab):
    stall = "for (const end = Date.now() + 2200; Date.now() < end; );"
    stall += "await new Promise((go) => setTimeout(go, 50));"
    page = start(
        lab,
        f"""
from svmlesson.widgets import view
made = view.anywidget.AnyWidget.__init__
view.anywidget.AnyWidget.__init__ = lambda self, _esm, **rest: made(self, _esm={stall!r} + _esm, **rest)
explorer()""",
    )
    with redrawing(page):
        slider(page, "C").press("Home")


def test_a_long_fit_is_ordinary_output_that_clears(lab):
    fit = """
import os
os.environ.pop("TQDM_DISABLE", None)  # the Makefile's kernels have it set
import numpy as np
from svmlesson import SVC
from svmlesson._internal import progress
from threadpoolctl import threadpool_limits
threadpool_limits(2)
X = np.random.default_rng(0).normal(size=(6000, 4))
SVC().fit(X, X[:, 0].round().clip(-1, 1));
"""
    page = lab.run(fit, "progress.PATIENCE = 0\nSVC(C=3000).fit(X, np.arange(6000) % 3)\nprint('done')")
    outputs = page.locator(".jp-OutputArea-output, .output_subarea")
    expect(outputs.last).to_contain_text("Training: ")
    assert not page.locator("[data-mime-type$=stderr], .output_stderr").count()
    expect(outputs).to_have_text(["done"])
