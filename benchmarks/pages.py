"""Every view of every page in Chromium, with odd models and with untuned graphs.

For each: the seconds until the page has answered or shows progress, and whether it showed a traceback.
Usage: python -m benchmarks.pages [part of a model's name]
"""

import sys
import time
from collections.abc import Callable, Iterator

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import print_table
from benchmarks.untuned import FIELD, SHAPES, edge_list
from ising_core.ui.pages import PAGES
from tests.browser.driving import choose, launch, serving

LINKS = {
    "the default": "",
    "one node": "lattice=square&size=1",
    "no edges": "graph=erdos-renyi&size=5&degree=0",
    "β = 0": "lattice=square&size=3&beta=0",
    "β = ∞": "lattice=square&size=3&beta=inf",
    "all pinned": "lattice=square&size=3&field=inf",
    "frustrated": "lattice=triangular&size=3&couplings=antiferro",
    "frustrated, 32²": "lattice=square&size=32&periodic=true&couplings=glass",
    "the largest, 1448²": "lattice=square&size=1448&periodic=true&field=0.01",
}
IDLE = "[data-test-script-state=notRunning]"
WORKING = "[data-testid=stProgress], [data-testid=stSpinner], [data-part=busy]:not([hidden])"
WATCH = 1.5  # seconds for which slow work may still go wrong before the next view is opened


def answered(page: Page, action: Callable[[], object]) -> float:
    action()
    began = time.perf_counter()
    page.wait_for_timeout(150)  # for the run to begin
    page.locator(f"{IDLE}, {WORKING}").first.wait_for(state="attached", timeout=120_000)
    seconds = time.perf_counter() - began
    while not page.locator(IDLE).count() and time.perf_counter() - began < seconds + WATCH:
        page.wait_for_timeout(100)
    return seconds


def visit(page: Page) -> Iterator[tuple[str, float]]:
    for _, title in [*PAGES.values()][::-1]:
        yield title, answered(page, page.get_by_role("link", name=title, exact=True).click)
        views = page.get_by_test_id("stMain").get_by_test_id("stButtonGroup").first.get_by_role("radio")
        for name in views.all_inner_texts()[1:]:
            yield f"{title}: {name}", answered(page, views.filter(has_text=name).first.click)


def row(page: Page, name: str) -> tuple[str, int, str, str, str]:
    times, broken = {}, []
    for view, seconds in visit(page):
        times[view] = seconds
        broken += [f"{view}: {text[:300]!r}" for text in page.get_by_test_id("stException").all_inner_texts()]
    page.close()
    slowest = max(times, key=times.__getitem__)
    late = sum(seconds > 1 for seconds in times.values())
    return name, len(times), str(late), f"{times[slowest]:.1f} s, {slowest}", "; ".join(broken) or "none"


def rows(only: str) -> Iterator[tuple[str, int, str, str, str]]:
    with serving() as app, sync_playwright() as playwright:
        browser = launch(playwright)

        def opened(query: str) -> Page:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{app.url}/?{query}")
            page.locator("[data-frame]").wait_for(timeout=120_000)
            return page

        for name, query in LINKS.items():
            if only in name:
                yield row(opened(query), name)
        for shape in SHAPES:
            for edges in (2_000, 20_000):
                if only in (name := f"{shape}, {edges:,} edges"):
                    page = opened(f"field={FIELD}")
                    choose(page, "Graph", "Your own file")
                    file = {
                        "name": "graph.csv",
                        "mimeType": "text/csv",
                        "buffer": edge_list(shape, edges).encode(),
                    }
                    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(file)
                    page.get_by_label("Negate").wait_for(state="attached")
                    yield row(page, name)


if __name__ == "__main__":
    header = ("Model", "Views", "Over 1 s", "Slowest", "Tracebacks")
    print_table(header, rows("".join(sys.argv[1:])), title="Every page, until it answers or shows progress")
