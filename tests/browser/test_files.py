import io
import runpy

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

import ising_core as ic
from ising_core.formats.graphml import graphml_bytes
from tests.browser.driving import button, choose, enter, expect_step


def upload(page, label, name, text):
    box = page.get_by_test_id("stFileUploader").filter(has_text=label)
    box.locator("input").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def download(page, label):
    with page.expect_download() as waiting:
        page.get_by_role("dialog").get_by_test_id("stDownloadButton").get_by_text(label, exact=True).click()
    return waiting.value.path()


def close_dialog(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_file_is_read_with_the_viewers_choices(page):
    page.goto("/")
    sidebar = page.get_by_test_id("stSidebar")
    choose(page, "Graph", "Your own file")
    upload(
        page,
        "Graph file",
        "friends.csv",
        "From;To;Value\n<b>x</b>;$a_$;100\n$a_$;<b>x</b>;300\n$a_$;=1+1;200\n",
    )
    expect(sidebar).to_contain_text("has weight 100")
    assert "the pair <b>x</b>–$a_$ has" in sidebar.inner_text().replace("\u2060", "")
    button(page, "Their mean").click()
    expect(sidebar).to_contain_text("Read 3 nodes and 2 edges from friends.csv")
    page.wait_for_url(lambda url: "beta=0.00" in url)  # β follows the weights
    sidebar.get_by_text("Negate").click()
    expect(sidebar).to_contain_text("-200 to -200")
    enter(page, "Scale", "0.01")
    expect(sidebar).to_contain_text("-2 to -2")
    choose(page, "Weights", "Ignored")
    expect(sidebar).to_contain_text("Each edge listed has weight -0.01")

    sidebar.get_by_role("button", name="Options").click()
    expect(page.get_by_role("combobox", name="several weights")).to_have_value("Their mean")
    upload(page, "Node table", "nodes.csv", "node,field\n=1+1,inf\nlone,0\n")
    expect(sidebar).to_contain_text("Read 4 nodes")
    page.keyboard.press("Escape")
    choose(page, "Graph", "Lattice")
    expect(sidebar).to_contain_text("256 nodes")
    choose(page, "Graph", "Your own file")
    expect(sidebar).to_contain_text("4 nodes, 2 edges")


def test_a_bad_paste_names_its_line_and_can_be_mended(page):
    page.goto("/")
    sidebar = page.get_by_test_id("stSidebar")
    choose(page, "Graph", "Your own file")
    sidebar.get_by_role("button", name="Paste").click()
    for last, answer in [("c,d,x", "Line 3 of the pasted text"), ("c,d,1", "Read 4 nodes and 3 edges")]:
        page.get_by_label("Edges, a matrix").fill(f"a,b,1\nb,c,1\n{last}\nb,a,1")
        button(page, "Read it").click()
        expect(sidebar).to_contain_text(answer)


def test_the_frame_on_screen_can_be_taken_away(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page.goto("/?lattice=square&size=4&beta=0.3&seed=2")
    expect_step(page, 0)
    button(page, "Step").click()
    expect_step(page, 1)
    button(page, "Show the code").click()
    expect(page.get_by_role("dialog")).to_contain_text("chain.advance(1)")
    state = runpy.run_path(download(page, "Script"))["state"]
    close_dialog(page)

    button(page, "Save this frame").click()
    expect(page.get_by_role("dialog")).to_contain_text("Step 1.")
    assert download(page, "GraphML").read_bytes() == graphml_bytes(state)
    assert download(page, "PDF").read_bytes().startswith(b"%PDF")
    close_dialog(page)

    button(page, "Save a run").click()
    enter(page, "Steps, from step 1", "3")
    button(page, "Make the film").click()
    assert Image.open(io.BytesIO(download(page, "GIF").read_bytes())).n_frames == 3
    close_dialog(page)

    button(page, "Save draws").click()
    button(page, "Draw").click()
    assert np.array_equal(pd.read_csv(download(page, "CSV")), ic.sample(state.model, 100, rng=2).spins)
