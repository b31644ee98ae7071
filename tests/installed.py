"""Install the project in a clean environment, open every page there, and run the README's example.

Usage: python -m tests.installed [what pip should install; by default a wheel of this checkout]
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from ising_core.ui.pages import PAGES
from tests.browser.driving import ROOT, expect_step, launch, serving
from tests.test_docs import blocks


def install(folder, target):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if not target:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        [target] = folder.glob("*.whl")
    venv.create(folder / "env")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([*pip, "--python", folder / "env", "install", "--no-compile", target], check=True)
    return scripts


def open_every_page(url):
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto(f"{url}/?lattice=square&size=3")
        expect_step(page, 0)
        for _, title in list(PAGES.values())[1:]:
            page.get_by_role("link", name=title, exact=True).click()
            expect(page).to_have_title(f"{title} · Ising Worlds")
            expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
            assert not page.get_by_test_id("stException").all_inner_texts()
            print(f"{title}: served")


def main(target=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts = install(folder, target)
        with serving(command=[scripts / "ising"], cwd=folder) as app:
            open_every_page(app.url)
        example = "\n".join(blocks(ROOT / "README.md", "python"))
        assert example
        subprocess.run([scripts / "python", "-c", example], cwd=folder, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
