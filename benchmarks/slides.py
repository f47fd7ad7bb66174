"""Time the start of `svmlesson present`, and page loads: ``python benchmarks/slides.py [LESSON ...]``.

A load ends when the maths is set and every live figure of the lesson is drawn.
"""

import argparse
import time

from lab_session import CHROMIUM, PATIENCE
from playwright.sync_api import Browser, sync_playwright
from slide_session import READY, serving
from timing import best_of

from svmlesson.course import workspace


def row(browser: Browser, lesson: str, repeats: int) -> str:
    """One lesson's line of the table."""
    begun = time.perf_counter()
    with serving("present", lesson) as address:
        start = time.perf_counter() - begun
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(1000 * PATIENCE)

        def load() -> None:
            page.goto(address)
            page.wait_for_function(READY)

        first, later = best_of(load, repeats=1), best_of(load, repeats, budget=30)
        slides, live = page.locator(".slide").count(), page.locator(".live").count()
        page.close()
    return f"| {lesson} | {slides} | {live} | {start:.1f} s | {first:.2f} s | {later:.2f} s |"


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=[lesson.stem[:2] for lesson in workspace.lessons()])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| Lesson | Slides | Live figures | Start | First load | Later load |\n|---|--:|--:|--:|--:|--:|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for lesson in arguments.lessons:
            print(row(browser, lesson, arguments.repeats), flush=True)


if __name__ == "__main__":
    main()
