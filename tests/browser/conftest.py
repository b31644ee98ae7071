import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import launch, serving

expect.set_options(timeout=60_000)  # a cold server compiles its kernels on first use


@pytest.fixture(scope="session")
def server():
    """The address of the app, served on loopback."""
    with serving() as app:
        yield app.url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def context(browser, server):
    """Shared, so that Streamlit's JavaScript is compiled once. Each page is still a viewer of its own."""
    context = browser.new_context(
        base_url=server,
        viewport={"width": 1280, "height": 720},
        has_touch=True,
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(60_000)
    return context


@pytest.fixture
def page(context):
    """A 1280×720 page on the app's address. A traceback or an outside request fails the test."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    local = ("http://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    page.close()
    assert not faults
