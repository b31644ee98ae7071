from playwright.sync_api import expect

from tests.browser.driving import button, expect_step, panel


def test_a_draw_is_watched_to_its_end_and_checked(page):
    page.goto("/Perfect_sampling?lattice=triangular&size=6&couplings=antiferro")
    expect(page.get_by_text("This model is frustrated")).to_be_visible()
    button(page, "Use the critical 16×16 torus").click()
    expect_step(page, 0)
    expect(panel(page, "Where they differ")).to_have_attribute("aria-label", "Where they differ: 512 edges")
    page.get_by_label("Speed").select_option("30")
    button(page, "Play").click()
    expect(page.get_by_text("Huber’s perfect sampler")).to_be_visible()
    expect(page.get_by_text("Time in sweeps")).to_be_in_viewport()
    page.get_by_text("Is it exact?").click()
    expect(page.get_by_text("100,000 draws each")).to_be_visible()
    page.get_by_text("Time to meet").click()
    expect(page.get_by_text("Sweeps until the copies meet")).to_be_visible()
