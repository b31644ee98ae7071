import json

import numpy as np
from playwright.sync_api import expect

from ising_core.analysis.checking.planted import FAULTS
from tests.browser.driving import ROOT, button, choose, panel, serving


def main(page):
    return page.get_by_test_id("stMain")


def test_a_planted_fault_is_shown_and_a_hidden_one_can_be_guessed(page):
    page.goto("/Debug")
    expect(main(page)).to_contain_text("the field off by a factor of 0.5")
    expect(panel(page, "Observed").first).to_be_in_viewport()
    expect(main(page)).to_contain_text("Smallest counterexample: 1 node")
    page.get_by_text("Find the bug").click()
    expect(main(page)).to_contain_text("Which mistake?")
    expect(main(page)).not_to_contain_text("Likely cause")
    world = main(page).get_by_text("Which mistake?").locator("strong").inner_text()
    choose(page, "Your guess", next(fault.title for fault in FAULTS.values() if fault.target != world))
    expect(main(page)).to_contain_text("Not that one")
    button(page, "Next bug").click()
    expect(main(page)).to_contain_text("Which mistake?")


def test_an_upload_that_breaks_a_rule_opens_its_row(page, tmp_path):
    page.goto("/Debug?lattice=square&size=2")
    page.get_by_text("Your samples").click()
    choose(page, "World", "The samples are subgraphs")
    expect(main(page)).to_contain_text("each of the 4 edges")
    with page.expect_download() as download:
        button(page, "Download a test case").click()
    law = json.loads(download.value.path().read_text())["subgraph"]
    rows = np.random.default_rng(0).choice(law["states"], 2000, p=law["probabilities"])
    for name, words in (("right.txt", "Pass."), ("odd.txt", "Row 812: node 0 has odd degree")):
        np.savetxt(tmp_path / name, rows, fmt="%d")
        main(page).locator("input[type=file]").set_input_files(tmp_path / name)
        expect(main(page)).to_contain_text(words)
        rows[812, 0] ^= 1
    expect(panel(page, "Row 812")).to_be_visible()


def test_a_students_reduction_is_played_and_checked_again_after_an_edit(page, tmp_path):
    right, file = (ROOT / "examples/my_reduction.py").read_text(), tmp_path / "mine.py"
    file.write_text(right.replace("coin(0.5)", "coin(0.4)"))
    with serving("--reduction", f"{file}:bonds_to_subgraph") as app:
        page.goto(f"{app.url}/Debug")
        expect(main(page)).to_contain_text("Smallest counterexample: 3 nodes")
        expect(main(page)).to_contain_text("The function is called on this state")
        button(page, "Step").last.click()
        expect(page.locator("li.now")).to_contain_text("coin(0.4)")
        button(page, "What if True?").click()
        expect(main(page)).to_contain_text("gets True from coin(0.4)")
        for text, words in (("def oops(", "SyntaxError"), (right, "has the exact law")):
            file.write_text(text)
            button(page, "Check again").click()
            expect(main(page)).to_contain_text(words)
        expect(main(page)).to_contain_text("The function is called on this state")
