import re

from playwright.sync_api import expect

from tests.browser.driving import button, panel


def view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def test_potentials_cancel_and_new_cliques_appear(page):
    page.goto("/Markov_fields")
    expect(page.get_by_role("row", name="Not cliques")).to_have_text("Not cliques19none")
    expect(panel(page, "Recovered")).to_be_in_viewport(ratio=0.99)

    view(page, "Term by term")
    expect(page.get_by_text("Ψ = 0")).to_be_visible()
    button(page, "D").press("Space")
    expect(page.get_by_text("Ψ = +1.76")).to_be_visible()  # 4β on the edge that is left

    view(page, "New cliques")
    expect(page.get_by_text("2 new edges")).to_be_visible()
    page.get_by_text("Add a three-spin term").click()
    expect(page.get_by_role("row", name="{A, D, E}")).to_contain_text("+4")

    view(page, "Bonds")
    expect(panel(page, "Ψ = +1 × log 2")).to_be_visible()
    button(page, "D–E").click()
    expect(page.get_by_text("4 edges, not 2-connected")).to_be_visible()

    view(page, "Zeros")
    expect(page.get_by_text("it is Markov")).to_be_visible()


def test_a_table_of_ones_own(page):
    page.goto("/Markov_fields")
    view(page, "Your own table")
    expect(page.get_by_text("Markov on this graph, tested")).to_be_visible()
    button(page, "sky–street").click()
    expect(page.get_by_text("is not a neighbour of")).to_be_visible()

    typed = page.get_by_role("textbox", name="Type a table")
    typed.fill("a,b,p\n0,0,1\n0,1,2\n1,0,3\n")
    typed.press("Control+Enter")
    expect(page.get_by_text("There is no row for a = 1, b = 1")).to_be_visible()

    data = b"<b>x</b>;*y*;p\n0;0;1\n0;1;2\n1;0;3\n1;1;0,5\n"
    upload = page.get_by_test_id("stMain").locator("input[type=file]")
    upload.set_input_files({"name": "law.csv", "mimeType": "text/csv", "buffer": data})
    expect(page.get_by_text(re.compile(r"<.?b>.?x<.?/b>.?–\*y\*"))).to_be_visible()
    view(page, "Zeros")
    view(page, "Your own table")
    expect(page.get_by_text("Showing law.csv")).to_be_visible()
