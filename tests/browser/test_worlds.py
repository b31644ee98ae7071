import re

import numpy as np
from playwright.sync_api import expect

import ising_core as ic
from ising_core.figures.frames import cluster_ranks
from tests.browser.driving import button, choose, enter, expect_step, panel, pixels, serving, step_on_screen

TITLES = ("Spins", "Random cluster", "Even subgraph")


def picture(page):
    return [pixels(page, title) for title in TITLES]


def expect_carried_on(page):
    expect(page.get_by_text("The spins carry on")).to_be_visible()


def test_it_opens_paused_on_a_perfect_draw_and_fits_the_screen(page):
    page.goto("/")
    expect_step(page, 0)
    expect(page.get_by_text("A perfect draw")).to_be_visible()
    for control in [
        *(panel(page, title) for title in TITLES),
        button(page, "Play"),
        button(page, "Copy link"),
    ]:
        expect(control).to_be_in_viewport(ratio=1)


def test_the_panels_show_the_chain_that_python_gives(page):
    page.goto(
        "/?lattice=square&size=12&periodic=true&beta=0.44&field=0.1&method=loop-cluster&seed=1&speed=60&step=7"
    )
    expect_step(page, 7)
    model = ic.Model(ic.lattice("square", 12, periodic=True), 0.44, field=0.1)
    chain = ic.Chain(model, "loop-cluster", start="perfect", rng=1)
    chain.advance(7)
    state = chain.state()
    expect(panel(page, "Random cluster")).to_have_attribute(
        "aria-label", re.compile(f" {state.bonds.sum()} bonds")
    )
    expect(panel(page, "Even subgraph")).to_have_attribute(
        "aria-label", re.compile(f" {state.subgraph.sum()} edges")
    )
    pixels(page, "Spins")
    warm = panel(page, "Spins").evaluate("""(canvas) => Array.from({ length: 144 }, (_, i) => {
        const at = (k) => 4 + ((k + 0.25) * (canvas.width - 8)) / 12;
        const pixel = canvas.getContext("2d").getImageData(at(i % 12), at(Math.floor(i / 12)), 1, 1);
        const [red, , blue] = pixel.data;
        return red > blue;
    })""")
    assert np.array_equal(warm, state.spins > 0)
    ranks = page.evaluate("[...[...isingWidgets.values()][0].stage.frame.panels[1].clusters]")
    assert np.array_equal(ranks, cluster_ranks(model, state.bonds)[0])


def test_play_step_back_and_the_keys(page):
    page.goto("/")
    expect_step(page, 0)
    first = picture(page)
    button(page, "Step").click()
    expect_step(page, 1)
    expect(page.get_by_text("Spins → bonds")).to_be_visible()
    assert pixels(page, "Spins") == first[0]
    assert pixels(page, "Random cluster") != first[1]
    button(page, "Back").click()
    expect_step(page, 0)
    assert picture(page) == first
    for key, step in [("ArrowRight", 1), ("PageDown", 2), ("PageUp", 1)]:
        page.keyboard.press(key)
        expect_step(page, step)
    page.get_by_label("Speed").select_option("30")
    button(page, "Play").click()
    expect(page.get_by_test_id("player")).to_have_attribute("data-frame", re.compile(r"^([4-9]\d|\d{3,})$"))
    button(page, "Pause").click()
    page.get_by_label("History").fill("20")
    expect_step(page, 20)
    page.keyboard.press("c")
    expect_step(page, 0)
    expect(panel(page, "Spins")).to_have_attribute("aria-label", "Spins: 256 up, 0 down")


def test_beta_responds_during_a_drag_and_the_spins_carry_on(page):
    page.goto("/?step=4")
    expect_step(page, 4)
    spins = pixels(page, "Spins")
    box = page.get_by_role("slider", name="β").bounding_box()
    page.mouse.move(box["x"] + 0.44 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] - 5, box["y"] + box["height"] / 2, steps=20)
    expect(panel(page, "Random cluster")).to_have_attribute(
        "aria-label", re.compile(" 0 bonds, 256 clusters")
    )
    page.mouse.up()
    expect(page.get_by_text("h = field / β = undefined")).to_be_visible()
    expect_step(page, 4)
    assert pixels(page, "Spins") == spins
    button(page, "Critical β").click()
    expect(page).to_have_url(re.compile("beta=0.44068679"))


def test_a_bad_number_is_named_and_changes_nothing(page):
    page.goto("/")
    expect_step(page, 0)
    enter(page, "Exact β", "-2")
    expect(page.get_by_role("alert")).to_contain_text("cannot be negative")
    expect(page.get_by_label("Exact β")).to_have_value("0.44")
    enter(page, "Exact β", "0,5")
    expect(page.get_by_text("T = 2 ")).to_be_visible()


def test_a_frustrated_model_switches_method_and_back(page):
    page.goto("/?lattice=square&size=6&couplings=antiferro&method=loop-cluster")
    expect_step(page, 0)
    enter(page, "Exact field", "0.3")
    expect(page.get_by_text("so Swendsen–Wang runs")).to_be_visible()
    expect(panel(page, "Even subgraph")).to_have_attribute("aria-label", re.compile("frustrated"))
    button(page, "Step").click()
    expect(page.get_by_text("Spins → bonds")).to_be_visible()
    enter(page, "Exact field", "0")
    expect(page.get_by_text("so Swendsen–Wang runs")).to_be_hidden()
    button(page, "Step").click()
    expect(page.get_by_text("Subgraph → bonds")).to_be_visible()


def test_zoom_and_hover_are_shared(page):
    page.goto("/")
    expect_step(page, 0)
    plain = picture(page)
    panel(page, "Spins").hover()
    expect(page.get_by_text(re.compile(r"Node \d+: a cluster"))).to_be_visible()
    assert all(now != before for now, before in zip(picture(page), plain, strict=True))
    page.mouse.wheel(0, -400)
    expect(button(page, "Show all")).to_be_visible()
    page.mouse.move(0, 0)
    assert all(now != before for now, before in zip(picture(page), plain, strict=True))
    button(page, "Show all").click()
    assert picture(page) == plain


def test_a_slow_perfect_draw_can_be_cancelled(page):
    page.goto("/?lattice=square&size=600&periodic=true&beta=0.4407&step=1")
    expect_step(page, 1)
    before = pixels(page, "Spins")
    button(page, "New perfect draw").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("0")
    assert pixels(page, "Spins") == before


def test_the_graph_can_change_during_play(page):
    page.goto("/?lattice=square&size=32&speed=60")
    button(page, "Play").click()
    choose(page, "Lattice", "Cubic")
    expect(page.get_by_role("slider", name="Slice")).to_be_attached()
    choose(page, "Graph", "Named graph")
    expect(page.get_by_text("34 nodes, 78 edges")).to_be_visible()
    page.wait_for_function(
        "(canvas) => canvas.ariaLabel.match(/\\d+/g).reduce((sum, count) => sum + +count, 0) === 34",
        arg=panel(page, "Spins").element_handle(),
    )
    expect(button(page, "Pause")).to_be_visible()


def test_a_copied_link_and_a_saved_file_give_the_same_frame(page, tmp_path):
    page.goto("/?lattice=kagome&size=5&step=3")
    expect_step(page, 3)
    enter(page, "Exact field", "0.2")
    expect_carried_on(page)
    page.keyboard.press("PageDown")
    expect_step(page, 4)
    shown = picture(page)
    button(page, "Copy link").click()
    link = page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        button(page, "Save set-up").click()
    download.value.save_as(tmp_path / "saved.json")
    page.goto(link)
    expect_step(page, 4)
    assert picture(page) == shown
    page.goto("/")
    expect_step(page, 0)
    page.get_by_test_id("stPopoverButton").filter(has_text="Open").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "saved.json")
    expect_step(page, 4)
    assert picture(page) == shown


def test_a_link_with_a_bad_value_says_which(page):
    page.goto("/?lattice=square&size=5&beta=**hot**&seed=7")
    expect(page.get_by_text(re.compile(r"The link's beta cannot be used.*'\*\*hot\*\*'"))).to_be_visible()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("7")


def test_a_restarted_server_comes_back_to_the_same_model(page):
    with serving() as first:
        page.goto(f"{first.url}/?lattice=honeycomb&size=4&seed=5")
        expect_step(page, 0)
        enter(page, "Exact β", "0.77")
        expect(page).to_have_url(re.compile("beta=0.77"))
        page.keyboard.press("PageDown")
        expect_step(page, 1)
    with serving(port=first.port):
        expect(page.get_by_text("A perfect draw")).to_be_visible()
        button(page, "Play").click()
        expect(page.get_by_test_id("player")).to_have_attribute("data-frame", re.compile(r"^([4-9]|\d\d+)$"))
        expect(page.get_by_label("Exact β")).to_have_value("0.77")
        expect(page.get_by_text("32 nodes")).to_be_visible()
        assert step_on_screen(page) >= 4


def test_presenter_mode_gives_the_panels_the_screen(page):
    page.goto("/")
    expect_step(page, 0)
    before = panel(page, "Spins").bounding_box()["width"]
    button(page, "Present").click()
    expect(button(page, "Copy link")).to_be_hidden()
    assert panel(page, "Spins").bounding_box()["width"] > 1.2 * before
    page.keyboard.press("PageDown")
    expect_step(page, 1)
