import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import button, enter


def open_view(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()


def download(page, label):
    with page.expect_download() as event:
        page.get_by_role("button", name=label).click()
    return event.value.path()


def dots(page):
    return page.get_by_test_id("stVegaLiteChart").first.locator(".mark-symbol.role-mark").last.locator("path")


def test_curves_can_be_taken_away_and_a_point_opens_on_the_main_page(page):
    page.goto("/Tune?lattice=square&size=4&periodic=true")
    expect(page.get_by_text("Grey curves are exact.")).to_be_visible()
    table = pd.read_csv(download(page, "CSV"))
    assert len(table) == 21 and table["reliable"].all()
    assert b"<svg" in download(page, "SVG").read_bytes()
    assert "ic.sweep(" in download(page, "Script").read_text()
    expect(dots(page)).to_have_count(21)
    dots(page).nth(10).click()
    expect(page.get_by_test_id("player")).to_be_visible()
    expect(page).to_have_url(re.compile(f"beta={table['beta'][10]}&"))


def test_points_fill_in_and_cancel_keeps_them(page):
    page.goto("/Tune?lattice=square&size=3")
    expect(page.get_by_text("Grey curves are exact.")).to_be_visible()
    enter(page, "Sweeps", "500000")
    button(page, "Cancel").wait_for()
    expect(page.get_by_text("Measuring. A cross")).to_be_visible()
    dots(page).first.wait_for(state="attached")
    button(page, "Cancel").click()
    expect(button(page, "Start again")).to_be_visible()
    assert 0 < len(pd.read_csv(download(page, "CSV"))) < 21


def test_a_weighted_network_is_followed_to_where_it_orders(page):
    page.goto("/Tune?graph=karate&weighted=true")
    open_view(page, "Critical point")
    expect(page.get_by_text("The susceptibility peaks at β = 0.09")).to_be_visible()
    page.get_by_role("button", name="Open β = 0.09").click()
    expect(page).to_have_url(re.compile(r"/\?.*beta=0\.09"))


def test_the_other_views_answer_and_a_cell_of_the_map_opens(page):
    page.goto("/Tune?lattice=chain&size=3")
    for view, answer in (("Solve for a target", "is 0.6 at β"), ("Correlations", "agree at 2 of 2")):
        open_view(page, view)
        expect(page.get_by_text(answer)).to_be_visible()
    open_view(page, "Race the chains")
    enter(page, "Seconds", "0.002")
    expect(page.get_by_text("Loop–cluster is the paper’s chain.")).to_be_visible()
    open_view(page, "β × field")
    enter(page, "Columns", "2")
    expect(page.get_by_text("Click a cell to open it.")).to_be_visible()
    cells = page.get_by_test_id("stVegaLiteChart").first.locator(".mark-rect.role-mark path")
    expect(cells).to_have_count(18)
    cells.first.click()
    expect(page).to_have_url(re.compile(r"/\?.*beta=0\.2&field=-1&"))


def test_a_bad_value_is_named_and_a_long_study_waits(page):
    page.goto("/Tune?lattice=square&size=600")
    expect(button(page, "Start")).to_be_visible()
    enter(page, "β to", "warm")
    expect(page.get_by_text("must be one number")).to_be_visible()
