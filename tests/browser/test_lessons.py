import re

import pytest
from playwright.sync_api import expect

from ising_core.formats.lessons import BUILT_IN, lessons_in
from ising_core.ui.pages import PAGES
from tests.browser.driving import button, expect_step

MARKUP = "![x](http://127.0.0.1:1/x.png) $a_$ :red[x] :smile: :material/home: :streamlit:"
MARKUP += " www.example.com e@example.com a -> b -- c >= d"
OWN = f"""
title = "<b>Mine</b>"
[[stop]]
title = "**One**"
link = "lattice=chain&size=2&beta=0.5"
look = "{MARKUP}"
question = "Energy?"
answer = "It is {{energy}}."
"""


# Two that cross between pages. tests/formats/test_lessons.py opens and answers every stop of all eight.
@pytest.mark.parametrize("lesson", lessons_in(BUILT_IN)[2:4], ids=lambda lesson: lesson.title)
def test_a_lecturer_goes_through_a_lesson(page, lesson):
    page.goto("/Lessons")
    button(page, f"1. {lesson.stops[0].title}").click()
    for number, stop in enumerate(lesson.stops):
        if number:
            button(page, "Next stop").click()
        expect(page.locator(".st-key-tour").get_by_text(stop.question)).to_be_visible()
        expect(page).to_have_title(re.compile(f"^{PAGES[stop.page].title}"))
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        assert page.get_by_text("cannot be opened").count() == 0
        assert page.get_by_test_id("stException").count() == 0
    button(page, "Leave lesson").click()
    expect(page.get_by_text("Bring your own lesson")).to_be_visible()


def test_presenter_mode_follows_a_lesson_from_page_to_page(page):
    page.goto("/Lessons")
    button(page, "1. Even subgraphs").click()
    expect_step(page, 0)
    button(page, "Present").click()
    player = page.locator(":popover-open[data-testid=player]")
    player.get_by_role("button", name="Answer").click()
    expect(player.get_by_text("which is 0.462117 (exact)")).to_be_visible()
    player.get_by_role("button", name="Next stop").click()
    expect(player.get_by_text("with probability p, or λ?")).to_be_visible()
    page.keyboard.press("PageDown")
    expect_step(page, 1)


def test_an_uploaded_lesson_runs_and_its_text_stays_text(page):
    page.goto("/Lessons")
    page.get_by_text("Bring your own lesson").click()
    upload = {"name": "mine.toml", "mimeType": "text/plain", "buffer": OWN.encode()}
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("<b>Mine</b>")).to_be_visible()
    button(page, "1. **One**").click()
    button(page, "Answer").click()
    bar = page.locator(".st-key-tour")
    expect(bar.get_by_text("−0.231059 (exact)")).to_be_visible()
    assert MARKUP in bar.inner_text()
    assert bar.locator("a, img").count() == 0
