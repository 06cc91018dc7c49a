import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import hmlc_core as hc
from tests.support.driving import drawn, settle
from tests.support.player import address, download, nudge, state


def scores_of(data, row, m=50, x=0):
    model = hc.HeldOut(data, x=x).model_for(row)
    return model.kept_scores(data.X[[row]], m)[0], model.hierarchy_


def opening_row(page, data):
    text = page.get_by_role("combobox", name="Row").input_value()
    return max(
        (row for row in data.test_rows if text.startswith(f"{data.row_names[row][:60]}")),
        key=lambda r: len(data.row_names[r]),
    )


def assert_ends_as_the_library(page, scores, h, **stop):
    page.get_by_role("button", name="Last").click()
    psi = hc.select(scores, h, **stop)
    assert int(state(page, "step")) == len(hc.trace(scores, h, **stop))
    assert sorted(drawn(page, "selected")) == np.flatnonzero(psi == 1).tolist()
    assert sorted(drawn(page, "fractional")) == np.flatnonzero(psi % 1).tolist()
    written = [float(text.replace("−", "-")) for text in drawn(page, "scores", key="text")]
    assert written == pytest.approx(scores[drawn(page, "scores")], abs=6e-4)


@pytest.mark.parametrize("name", ["human_GO", "eisen_GO", "cellcycle_FUN"])
def test_stepping_and_all_four_sliders_draw_what_the_library_computes(visit, request, name):
    data = hc.load(name) if name == "human_GO" else request.getfixturevalue("public")(name)
    page = visit("" if name == "human_GO" else f"?data={name}")
    row, L = opening_row(page, data), int(state(page, "l"))
    scores, h = scores_of(data, row)
    steps = hc.trace(scores, h, L)
    number, step = next((k, step) for k, step in enumerate(steps, start=1) if step.kind == "condense")
    places = drawn(page, "scores", key="x")

    for _ in range(number):
        page.keyboard.press("ArrowRight")
    assert state(page, "step") == str(number)
    assert sorted(drawn(page, "picked")) == list(step.picked.columns)
    assert sorted(drawn(page, "partner")) == list(step.partners[0].columns)
    assert step.results[0].first in drawn(page, "tags")
    expect(page.locator(".hp-code .hp-lit")).to_contain_text("condense")
    page.get_by_role("button", name="Back").click()
    assert (drawn(page, "picked"), drawn(page, "tags"), drawn(page, "scores", key="x")) == ([], [], places)

    truth = {h.column.get(data.labels[column]) for column in data.Y[row].indices}
    chosen = set(np.flatnonzero(hc.select(scores, h, L)))
    assert_ends_as_the_library(page, scores, h, L=L)
    assert (set(drawn(page, "hit")), set(drawn(page, "false alarm"))) == (chosen & truth, chosen - truth)
    top = np.isin(np.arange(len(h)), np.lexsort((h.rank, -scores.round(10)))[:L])
    assert sorted(drawn(page, "top-L orphan")) == h.orphans([top]).indices.tolist()

    nudge(page, "L", times=2)
    assert_ends_as_the_library(page, scores, h, L=L + 2)
    nudge(page, "t", "PageUp", 3)
    t = float(state(page, "t"))
    assert_ends_as_the_library(page, scores, h, L=L + 2, t=t)
    for slider, key in zip(
        page.get_by_test_id("stSlider").get_by_role("slider").all(), ["ArrowLeft", "ArrowRight"], strict=True
    ):
        slider.press(key)
        page.wait_for_timeout(300)
        settle(page)
    assert_ends_as_the_library(page, *scores_of(data, row, m=49, x=1), L=L + 2, t=t)
    settle(page)
    assert address(page).items() >= {"data": name, "m": "49", "x": "1", "L": str(L + 2), "t": f"{t:g}"}.items()

    again = visit(page.url)
    assert (state(again, "step"), drawn(again, "selected")) == (state(page, "step"), drawn(page, "selected"))


def test_a_training_row_under_or_with_the_optimum_and_its_downloads(visit, tmp_path):
    data = hc.load("human_GO")
    row = int(data.train_rows[3])
    scores, h = scores_of(data, row)
    page = visit(f"?row={row}&L=9&optimum=1")
    page.get_by_role("radio", name="OR").click()
    settle(page)
    assert_ends_as_the_library(page, scores, h, L=9, rule="or")
    best = hc.optimum(scores, h, np.count_nonzero(hc.select(scores, h, 9, rule="or")), "or")
    assert scores[drawn(page, "optimum")].sum() == pytest.approx(best @ scores)

    steps = list(csv.DictReader(download(page, "Steps as a table", tmp_path).read_text("utf-8-sig").splitlines()))
    assert [line["action"] for line in steps] == [step.kind for step in hc.trace(scores, h, 9, rule="or")]
    texts = set(ElementTree.parse(download(page, "SVG", tmp_path)).getroot().itertext())
    assert texts >= {"selected", *(h.labels[column] for column in drawn(page, "scores"))}
    assert download(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")


def test_the_overview_finds_a_label_and_draws_around_it(visit):
    data = hc.load("human_GO")
    page = visit("?overview=1&row=0")
    scores, h = scores_of(data, 0)
    column = h.column["GO:0004930"]
    assert column not in drawn(page, "scores")
    page.get_by_role("combobox", name="Find a label").click()
    page.keyboard.type("GO:0004930")
    page.get_by_role("option").first.click()
    settle(page)
    assert set(drawn(page, "scores")) >= set(h.with_ancestors([column]))
    step = next(k for k, s in enumerate(hc.trace(scores, h), 1) if s.kind == "select" and column in s.picked.columns)
    expect(page.locator(".st-key-label-facts")).to_contain_text(f"at step {step:,} ")
    page.get_by_role("button", name="Zoom in on it").click()
    settle(page)
    page.locator(".st-key-overview .bars .point path").first.click(force=True)
    settle(page)
    assert column in h.with_ancestors([h.column[data.labels[int(address(page)["label"])]]])
    assert address(page)["label"] != address(page)["root"]

    page.locator(f'.hp-spot[data-focus="{column}"]').click()
    expect(page.locator(".hp-details")).to_contain_text("G protein-coupled receptor activity")


def test_an_odd_address_opens_the_default_and_never_a_path(visit, tmp_path):
    (tmp_path / "private.csv").write_text("labels\nsecret\n")
    page = visit(f"hierarchy?data={tmp_path}/private.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("There is no sample")
    assert address(page)["data"] == "human_GO"
    page = visit("?row=-1&m=1e9&x=nan&L=0&t=inf&step=99999&rule=xor&focus=99999999&label=-7")
    assert (state(page, "l"), state(page, "t"), state(page, "step")) == ("1", "off", state(page, "last"))


def test_flat_data_opens_on_the_graph_and_pages_remember_their_view(visit):
    page = visit("?data=human_compartments")
    assert "/cooccurrence" in page.url
    page.get_by_role("link", name="Hierarchy").click()
    page.get_by_role("button", name="Open a hierarchical sample").click()
    settle(page)
    page.keyboard.press("End")
    settle(page)
    step = state(page, "step")
    for title in ("Learn", "Hierarchy"):
        page.get_by_role("link", name=title).click()
        settle(page)
    assert state(page, "step") == step != "0"
