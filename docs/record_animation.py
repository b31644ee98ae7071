"""Record the README's animation from the running app: python -m docs.record_animation"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driving import enter, expect_step, launch, serving

STEPS = {"0.3": 4, "0.4406868": 8, "0.55": 6}  # at each β


def main() -> None:
    shots, step = [], 0
    with serving() as app, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{app.url}/?lattice=square&size=20&periodic=true&beta=0.3")
        page.locator("[data-frame]").wait_for(timeout=120_000)
        for beta, steps in STEPS.items():
            enter(page, "Exact β", beta)
            page.get_by_label("Exact β").blur()
            page.wait_for_timeout(1000)
            for _ in range(steps):
                page.keyboard.press("PageDown")
                expect_step(page, step := step + 1)
                page.wait_for_timeout(300)
                shots.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    palette = shots[len(shots) // 3].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    first.save(Path(__file__).with_name("app.gif"), save_all=True, append_images=rest, duration=800, loop=0)


if __name__ == "__main__":
    main()
