"""Starts the app and Chromium, and works the page as a user does."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(*options, port=None, command=(sys.executable, "-m", "ising_core"), cwd=ROOT, env=None):
    """Run `ising` with these options. Yields its .url, .port and .process."""
    port = port or free_port()
    arguments = [*command, "--port", str(port), "--no-browser", *options]
    with subprocess.Popen(arguments, cwd=cwd, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for(port, process)
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, process=process)
        finally:
            process.kill()


def _wait_for(port, process):
    for _ in range(1200):
        assert process.poll() is None, "the server ended"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError("the server did not start")


def launch(playwright):
    """The system's Chromium or Chrome if there is one, and otherwise Playwright's own."""
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    return playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--disable-quic"])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, label, option):
    """Pick an option of a Streamlit selectbox."""
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def enter(page, label, text):
    """Type a value into a field, and press Enter."""
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def expect_step(page, step):
    expect(page.get_by_test_id("player")).to_have_attribute("data-frame", str(step))


def step_on_screen(page):
    return int(page.get_by_test_id("player").get_attribute("data-frame"))


def panel(page, title):
    return page.locator(f'canvas[aria-label^="{title}"]')


def pixels(page, title):
    """What a panel shows, for comparing."""
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return panel(page, title).evaluate("(canvas) => canvas.toDataURL()")
