from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import hmlc_core as hc
from tests.support.driving import settle

PATIENT = {"timeout": 120_000}


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def finish(page):
    expect(page.locator(".st-key-compare-status").get_by_test_id("stProgress")).to_have_count(0, **PATIENT)
    settle(page)


def open_view(page, title):
    page.locator(".st-key-compare-view").get_by_text(title).click()
    settle(page)


def drawn(page, key):
    """A chart's traces by name, as {x: y}."""
    traces = page.locator(f".st-key-{key} .js-plotly-plot").evaluate("chart => chart.data")
    return {trace.get("name"): dict(zip(trace["x"], trace["y"], strict=True)) for trace in traces}


def bars(page, side, kind="Measured here"):
    return {name: value for value, name in drawn(page, f"measure-{side}")[kind].items()}


def titled(column):
    return pytest.approx({hc.METHODS[name].title: value for name, value in column.items()}, abs=1e-4)


def test_from_a_comparison_to_its_worst_row(visit, public):
    data = public("pheno_FUN")
    page = visit("compare?data=pheno_FUN&methods=cssag+hierarchical-ppt&L=6&t=0.1&x=5")
    press(page, "Run")
    finish(page)
    expected = hc.compare(data, ["cssag", "hierarchical-ppt"], L=6, t=0.1, x=5)
    assert bars(page, "left") == titled(expected.table.average_precision)
    assert bars(page, "right") == titled(expected.table.auprc)
    assert bars(page, "right", "Published") == {"CSSA(G), published": 0.167, "CLUS-HMC, published": 0.166}

    page.get_by_role("slider").first.press("ArrowRight")
    page.wait_for_url("**L=7**")
    settle(page)
    with page.expect_download() as download:
        page.locator(".st-key-download-comparison button").click()
    expected = hc.compare(data, ["cssag", "hierarchical-ppt"], L=7, t=0.1, x=5)
    assert pd.read_csv(download.value.path()).accuracy.tolist() == pytest.approx(expected.table.accuracy.tolist())

    open_view(page, "Precision and recall")
    at_7 = expected.trials["cssag"].against["L"].set_index("L").loc[7]
    assert list(drawn(page, "curve-L")["CSSAG, ridge at L = 7"].items()) == [
        pytest.approx((at_7.recall, at_7.precision))
    ]
    assert {"Frequencies alone", "Hierarchical PPT at t = 0.1"} <= drawn(page, "curve-t").keys()

    open_view(page, "Where it goes wrong")
    point = page.locator(".st-key-by-label .trace").nth(1).locator(".point").first
    point.click(force=True)
    page.wait_for_url("**label=**")
    settle(page)
    label = int(parse_qs(urlsplit(page.url).query)["label"][0])
    press(page, "Step through")
    page.wait_for_url(f"**row={expected.worst_rows('cssag', [label]).row.iloc[0]}**")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".st-key-by-depth .js-plotly-plot")).to_be_visible(**PATIENT)


def test_a_sweep_and_tuning_on_flat_data(visit, public, datasets, monkeypatch):
    data = public("music")
    page = visit("compare?data=music&methods=none&view=x")
    page.locator(".st-key-compare-methods").get_by_text("PPT-n-c").click()
    page.wait_for_url("**methods=ppt-n-c**")
    settle(page)
    press(page, "Sweep x")
    finish(page)
    expected = hc.sweep(data, "x", methods=["ppt-n-c"], L=2).query("method == 'ppt-n-c'")
    assert drawn(page, "accuracy-against-x")["PPT-n-c"] == pytest.approx(expected.set_index("x").accuracy.to_dict())

    open_view(page, "Results")
    press(page, "Tune for me")
    expect(page.get_by_text("Tuned to")).to_be_visible(**PATIENT)
    best = hc.tune(data).settings
    assert page.get_by_test_id("stSliderThumbValue").all_inner_texts() == [*map(str, (best.L, best.m, best.x, best.t))]

    finish(page)
    page.get_by_text("The same in Python").click()
    names = {}
    monkeypatch.setenv("HMLC_DATA", str(datasets))
    exec(page.get_by_test_id("stCode").inner_text(), names)
    assert bars(page, "right") == titled(names["result"].table.accuracy)


def test_a_failure_is_explained_and_a_long_method_can_be_stopped(visit, datasets):
    page = visit("compare?data=delicious&methods=ppt+pt1&x=30")
    press(page, "Run")
    expect(page.get_by_text("The largest x that works is")).to_be_visible(**PATIENT)
    expect(page.get_by_text("1 of 3 fits to go. PT1, binary relevance: fitting model")).to_be_visible(**PATIENT)
    press(page, "Stop")
    finish(page)
    expect(page.get_by_text("Not run: PT1")).to_be_visible()
    assert bars(page, "left")["Frequencies alone"] > 0
