import re

import pytest
from playwright.sync_api import expect

import ising_core as ic
from tests.browser.driving import button, enter, panel


def view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def test_the_default_model_is_exact_and_estimated_and_a_small_one_is_a_click_away(page):
    page.goto("/Partition_function")
    exact = ic.log_partition(ic.Model(ic.lattice("square", 16, periodic=True), 0.44))
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{exact:.10g}")
    verdict = page.get_by_text("standard errors from the exact value")
    value, error = map(float, re.search(r"([\d.]+) ± ([\d.]+)", verdict.inner_text()).groups())
    assert value == pytest.approx(exact, abs=5 * error)
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_in_viewport(ratio=0.99)

    button(page, "Sum every state: 3×3, no field").click()
    for states in ("512", "4,096", "16"):
        expect(page.get_by_text(f"a sum of {states} states")).to_be_visible()
    enter(page, "β", "0.3")
    expect(
        page.get_by_text(f"{ic.log_partition(ic.Model(ic.lattice('square', 3), 0.3)):.10g}")
    ).to_have_count(3)


def test_the_small_views_show_a_stand_in_for_a_large_model(page):
    page.goto("/Partition_function?lattice=cubic&size=8&couplings=glass&beta=0.4")
    expect(page.get_by_text("No exact method applies")).to_be_visible()
    view(page, "High-temperature series")
    expect(page.get_by_text("Shown: the 4×4 torus")).to_be_visible()
    expect(page.locator("annotation", has_text=r"1 + 24\,\lambda^{4}")).to_be_attached()
    view(page, "Heaviest states")
    expect(panel(page, "91%")).to_be_visible()  # the empty subgraph
    view(page, "The older route")
    expect(page.get_by_text("00 subgraph draws")).to_be_visible()
    expect(panel(page, "Huber's one draw")).to_be_visible()
    button(page, "Make this my model").click()
    expect(page.get_by_text("Not your model")).to_have_count(0)
