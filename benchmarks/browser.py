"""The main page in headless Chromium, which paints without a GPU and shares the machine with the server."""

import os
import statistics
import tempfile
import time

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import print_table, verdict
from tests.browser.driving import button, launch, serving

CRITICAL = "periodic=true&beta=0.4406868&speed=60"
COUNT_FRAMES = """async (seconds) => {
    const player = window.player;
    let painted = 0;
    const watcher = new MutationObserver(() => painted++);
    watcher.observe(player, { attributeFilter: ["data-frame"] });
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    watcher.disconnect();
    return painted / seconds;
}"""
# From the slider's event to the animation frame after the one that paints the changed model.
TIME_CHANGE = """(beta) => new Promise((done) => {
    const slider = player.querySelector("[data-part=betaSlider]");
    const caption = player.querySelector("[data-part=caption]");
    const began = performance.now();
    const watcher = new MutationObserver(() => {
        if (!caption.textContent.includes("carry on")) return;
        watcher.disconnect();
        requestAnimationFrame(() => done(performance.now() - began));
    });
    watcher.observe(player, { attributeFilter: ["data-frame"] });
    slider.value = beta;
    slider.dispatchEvent(new Event("input"));
})"""


def opened(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address)
    page.locator("[data-frame]").evaluate("(player) => { window.player = player }", timeout=120_000)
    return page


def first_picture(browser: Browser, cache: str) -> float:
    """Seconds from the command to the picture, with compiled kernels kept in this folder."""
    began = time.perf_counter()
    with serving(env=os.environ | {"NUMBA_CACHE_DIR": cache}) as app:
        page = opened(browser, app.url)
        seconds = time.perf_counter() - began
        page.close()
    return seconds


def frames_a_second(browser: Browser, address: str) -> float:
    page = opened(browser, address)
    button(page, "Play").click()
    page.locator("[data-frame]:not([data-frame='0'])").wait_for(timeout=120_000)
    page.wait_for_timeout(2000)
    rate = page.evaluate(COUNT_FRAMES, 6)
    page.close()
    return rate


def change_delays(browser: Browser, address: str) -> list[float]:
    """Milliseconds for each of some changes of β, made while the chain plays."""
    page = opened(browser, address)
    button(page, "Play").click()
    delays = []
    for k in range(20):
        page.wait_for_timeout(430)
        delays.append(page.evaluate(TIME_CHANGE, 0.43 + k / 1000))
    page.close()
    return delays


def main() -> None:
    rows = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache:
        browser = launch(playwright)
        for name, most in (("the very first start", 20), ("a later start", 5)):
            seconds = first_picture(browser, cache)
            rows.append((f"First picture, {name}", f"{seconds:.1f} s", f"{most} s", verdict(seconds <= most)))
        with serving() as app:
            for name, query, least in (
                ("square 32²", "lattice=square&size=32", None),
                ("square 128²", "lattice=square&size=128", 55),
                (
                    "square 128², loop-cluster, field",
                    "lattice=square&size=128&method=loop-cluster&field=0.01",
                    55,
                ),
                ("square 512²", "lattice=square&size=512", 25),
                ("square 512², loop-cluster", "lattice=square&size=512&method=loop-cluster", 25),
                ("square 1024²", "lattice=square&size=1024", None),
                ("honeycomb 100², uneven weights", "lattice=honeycomb&size=100&couplings=uneven", None),
                ("3-regular, 5,000 nodes", "graph=random-regular&size=5000", None),
            ):
                rate = frames_a_second(browser, f"{app.url}/?{query}&{CRITICAL}")
                target = (least, verdict(rate >= least)) if least else ("", "")
                rows.append((f"Frames a second, {name}", f"{rate:.0f}", *target))
            delays = change_delays(browser, f"{app.url}/?lattice=square&size=128&{CRITICAL}")
            result = f"median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
            rows.append(("A change of β during play, 128²", result, "150 ms", verdict(max(delays) <= 150)))
    print_table(("", "Result", "Target", ""), rows, title="The main page")


if __name__ == "__main__":
    main()
