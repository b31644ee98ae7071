import re

from playwright.sync_api import expect

from tests.browser.driving import button, choose, expect_step, panel, pixels

RING = "/Step_through?lattice=chain&size=3&periodic=true&beta=inf"


def player(page):
    return page.get_by_test_id("player")


def view(page, name):
    box = page.get_by_role("combobox", name="Step through")
    box.click()
    box.fill(name)
    box.press("Enter")


def test_the_main_pages_frame_opens_here(page):
    page.goto("/?seed=3")
    expect_step(page, 0)
    for step in (1, 2):
        button(page, "Step").click()
        expect_step(page, step)
    bonds = re.search(r"\d+ bonds, \d+ clusters", player(page).inner_text())[0]
    page.get_by_role("button", name=re.compile("Step through")).click()
    expect(player(page)).to_contain_text("Algorithm 2")
    expect(player(page)).to_contain_text(bonds)


def test_a_forced_coin_changes_the_subgraph_and_steps_go_back(page):
    page.goto(RING)
    expect_step(page, 0)
    start = pixels(page, "Random cluster")
    for step in (1, 2):
        button(page, "Step").click()
        expect_step(page, step)
    what_if = page.get_by_role("button", name="What if")
    heads = "heads" in what_if.inner_text()
    what_if.click()
    expect(player(page)).to_contain_text(f"{'heads' if heads else 'tails'} (forced)")
    expect_step(page, 2)
    expect(player(page)).to_contain_text("2 odd nodes" if heads else "✓ even degrees")
    for step in (1, 0):
        button(page, "Back").click()
        expect_step(page, step)
    assert pixels(page, "Random cluster") == start


def test_the_start_is_set_by_click_and_by_keyboard(page):
    page.goto("/Step_through?lattice=chain&size=2&beta=0.000001")
    expect(player(page)).to_contain_text("0 bonds, 2 clusters")
    panel(page, "Random cluster").click()
    expect(player(page)).to_contain_text("1 bond, 1 cluster")
    page.get_by_role("button", name="Change the start").press("Enter")
    button(page, "Toggle it").press("Enter")
    expect(player(page)).to_contain_text("0 bonds, 2 clusters")


def test_algorithm_1_shows_its_mixture_and_a_chain_its_moves(page):
    page.goto("/Step_through?lattice=square&size=3")
    view(page, "Subgraph → bonds")
    expect(player(page)).to_contain_text("Algorithm 1")
    button(page, "Step").click()
    expect(player(page)).to_contain_text("λ × 1 = 0.414")
    view(page, "Chain: Worm")
    expect(player(page)).to_contain_text("Start from the subgraph")
    button(page, "Step").click()
    expect(player(page)).to_contain_text("head and tail can start anywhere")


def test_models_that_do_not_fit_have_a_way_out(page):
    page.goto("/Step_through?lattice=triangular&size=64&couplings=antiferro")
    button(page, "Use the 16×16 torus").click()
    expect(player(page)).to_contain_text("Algorithm 2")
    choose(page, "Couplings", "Spin glass, ±1")
    button(page, "Step through spins → bonds").click()
    expect(player(page)).to_contain_text("Start from spins")
