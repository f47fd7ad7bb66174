import os
import re
import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def lab_session():
    """The names in benchmarks/lab_session.py. Skips without Chromium, but never in CI."""
    names = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "lab_session.py"))
    if not names["CHROMIUM"]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    return names


@pytest.fixture(scope="module")
def browser(lab_session):
    with lab_session["sync_playwright"]() as playwright:
        yield playwright.chromium.launch(executable_path=lab_session["CHROMIUM"])


@pytest.fixture
def page(browser, lab_session):
    """A page of 1280 by 720 that cannot leave this machine. ``page.faults`` lists its tries and errors."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(1000 * lab_session["PATIENCE"])
    page.faults = []

    def refuse(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
    page.on("pageerror", lambda error: page.faults.append(f"script error: {error}"))
    page.on("response", lambda answer: answer.ok or page.faults.append(f"{answer.status}: {answer.url}"))
    yield page
    page.close()


@pytest.fixture(scope="session")
def maths_faults():
    """JavaScript that lists the TeX in an element that was left raw or could not be set."""
    return r"""(element) => {
      const broken = "mjx-merror, mjx-mtext[style*='red'], mjx-mi[style*='red']";
      const faults = [...element.querySelectorAll(broken)].map((part) => {
        const formula = part.closest("mjx-container").textContent;
        return `bad TeX: ${part.getAttribute("data-mjx-error") ?? formula}`;
      });
      const prose = element.cloneNode(true);
      prose.querySelectorAll("mjx-container, pre, code, script, style, .code").forEach((e) => e.remove());
      const raw = prose.textContent.match(/.{0,30}(\$(?!\d[\d,.]*\s)|\\[a-zA-Z(\[]).{0,30}/g) ?? [];
      return [...faults, ...raw.map((text) => `raw TeX: ${text}`)];
    }"""
