import re

from playwright.sync_api import expect

from ising_core.formats.links import from_link
from tests.browser.driving import button, choose, expect_step, panel

CORNERS = [(0.2, 0.75), (0.8, 0.75), (0.5, 0.25)]


def at(page, share):
    box = page.get_by_label("Drawing board").bounding_box()
    return box["x"] + share[0] * box["width"], box["y"] + share[1] * box["height"]


def click(page, share):
    page.mouse.click(*at(page, share))


def drag(page, start, end):
    page.mouse.move(*at(page, start))
    page.mouse.down()
    page.mouse.move(*at(page, end), steps=4)
    page.mouse.up()


def expect_graph(page, holds):
    """Wait until the graph in the address bar is as expected."""
    for _ in range(600):
        if "drawing=" in page.url and holds(graph := from_link(page.url).graph):
            return graph
        page.wait_for_timeout(50)
    raise AssertionError(f"the address holds {from_link(page.url).graph}")


def blank_board(page):
    page.goto("/")
    expect_step(page, 0)
    choose(page, "Graph", "Draw your own")
    expect(page.get_by_text("Click on the board")).to_be_visible()
    expect(page.get_by_text("Click to add a node")).to_be_visible()
    page.wait_for_function("() => document.querySelector('[data-testid=stSidebar]').offsetWidth === 384")


def test_draw_a_triangle_frustrate_it_and_undo(page):
    blank_board(page)
    for corner in CORNERS:
        click(page, corner)
    for k in range(3):
        drag(page, CORNERS[k], CORNERS[k - 1])
    expect_graph(page, lambda graph: (graph.n, len(graph.edges)) == (3, 3))
    expect(panel(page, "Spins")).to_be_visible()

    click(page, (0.5, 0.75))
    page.get_by_label("Weight of edge").fill("-2")
    page.keyboard.press("Enter")
    expect(panel(page, "Even subgraph")).to_have_attribute("aria-label", re.compile("frustrated"))
    button(page, "Undo").click()
    expect(panel(page, "Even subgraph")).to_have_attribute("aria-label", re.compile(r"\d edges"))
    button(page, "Redo").click()
    expect_graph(page, lambda graph: graph.weights.min() == -2)

    button(page, "Move").click()
    drag(page, CORNERS[2], (0.5, 0.1))
    expect_graph(page, lambda graph: graph.positions[2, 1] > 85)
    button(page, "Erase").click()
    click(page, CORNERS[0])
    expect_graph(page, lambda graph: (graph.nodes, len(graph.edges)) == ((1, 2), 1))

    page.get_by_role("link", name="Perfect sampling").click()
    expect(page).to_have_url(re.compile("Perfect_sampling.*drawing="))
    page.reload()
    expect(page.get_by_test_id("editor").locator("circle")).to_have_count(2)


def test_touch_draws_and_contradictory_pins_are_refused(page):
    blank_board(page)
    page.touchscreen.tap(*at(page, CORNERS[0]))
    touch = page.context.new_cdp_session(page)
    for kind, corners in [("touchStart", CORNERS[:1]), ("touchMove", CORNERS[1:2]), ("touchEnd", [])]:
        points = [dict(zip("xy", at(page, corner), strict=True)) for corner in corners]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_graph(page, lambda graph: len(graph.edges) == 1)
    for place, action in [((0.5, 0.75), "Lock equal"), (CORNERS[0], "Pin down"), (CORNERS[1], "Pin up")]:
        page.touchscreen.tap(*at(page, place))
        button(page, action).click()
    expect(page.get_by_text("contradict each other")).to_be_visible()
    expect(button(page, "Pin up")).to_have_attribute("aria-pressed", "false")
    expect(panel(page, "Spins")).to_have_attribute("aria-label", "Spins: 0 up, 2 down")


def test_a_named_graph_is_edited_from_the_keyboard(page):
    page.goto("/?graph=petersen")
    button(page, "Edit this graph").click()
    page.get_by_text("Edit as tables").click()
    page.get_by_test_id("data-grid-canvas").first.focus()
    for column in (1, 2):
        expect(page.get_by_test_id(f"glide-cell-{column}-0").first).to_be_focused()
        page.keyboard.press("ArrowRight")
    weight = page.get_by_test_id("glide-cell-3-0").first
    expect(weight).to_be_focused()
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("inf")
    page.keyboard.press("Enter")
    expect(weight).to_have_text("inf")
    button(page, "Apply").click()
    graph = expect_graph(page, lambda graph: graph.weights.max() == float("inf"))
    assert (graph.n, len(graph.edges)) == (10, 15)
