import io

import networkx as nx
import numpy as np
from playwright.sync_api import expect

import hmlc_core as hc
from tests.support.cooccurrence import drawn_edges, drawn_prediction, edges_of, places
from tests.support.driving import settle

OVERLAPS = """texts => {
    const boxes = texts.map(text => text.getBoundingClientRect());
    const touch = (a, b) => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return texts.filter((_, i) => boxes.some(other => touch(boxes[i], other))).map(text => text.textContent);
}"""


def test_medicals_graph_is_pruned_clicked_and_predicted_as_in_the_library(visit, public):
    data = public("medical")
    page = visit("cooccurrence?data=medical")
    start, whole = places(page, data.labels), edges_of(hc.cooccurrence_graph(data, 0))
    assert sorted(start.values()) == sorted(data.labels)
    assert page.locator("[data-canvas=graph] .textpoint text").evaluate_all(OVERLAPS) == []

    for x, coverage in [(2, "93.3%"), (0, "100.0%"), (1, "97.5%")]:
        page.get_by_role("slider", name="x", exact=True).fill(str(x))
        graph = hc.cooccurrence_graph(data, x)
        assert drawn_edges(page, "kept", data.labels) == edges_of(graph)
        assert drawn_edges(page, "pruned", data.labels) == whole - edges_of(graph)
        assert places(page, data.labels) == start
        expect(page.locator("[data-slot=survival]")).to_contain_text(f"all their pairs{coverage}")

    label = "Class-4-753_0"
    page.get_by_role("button", name=label, exact=True).click()
    page.get_by_role("slider", name="t", exact=True).fill("5")
    settle(page)
    page = visit(page.url)
    assert drawn_edges(page, "neighbours", data.labels) == set(map(frozenset, graph.edges(label)))
    expect(page.locator("[data-slot=ranking]")).to_contain_text(f"{graph.degree[label]} of 13 neighbours kept")

    train, test = data.train_rows, data.test_rows
    model = hc.PPTClassifier(x=1, t=0.05).fit(data.X[train], data.Y[train])
    expect(page.get_by_text("Held-out accuracy at t = 0.05")).to_contain_text(
        f"{model.score(data.X[test], data.Y[test]):.3f}"
    )
    expect(page.get_by_text(f"Kept: {model.labelsets_.shape[0]} labelsets")).to_be_visible()
    row = data.row_names.index(page.get_by_role("combobox", name="Row").input_value())
    assert row in test
    assert drawn_prediction(page) == set(np.flatnonzero(model.predict(data.X[[row]])))

    page.get_by_text("Downloads", exact=True).click()
    assert edges_of(nx.read_graphml(io.BytesIO(download(page, "Graph (GraphML)").content))) == edges_of(graph)
    assert (hc.load(download(page, "Pruned data (ARFF)")).Y != hc.prune(data, 1).Y).nnz == 0

    page.get_by_text("The same in Python").click()
    code = page.get_by_test_id("stCode").inner_text().replace("hc.load(", "public(")
    exec(code, found := {"public": public})
    assert edges_of(found["graph"]) == edges_of(graph)
    assert found["accuracy"] == model.score(data.X[test], data.Y[test])


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return hc.Upload(started.value.suggested_filename, started.value.path().read_bytes())


def test_a_hierarchy_shows_ancestor_pairs_on_request_and_finds_hidden_labels(visit):
    data = hc.load("human_EC")
    page = visit("cooccurrence?data=human_EC&x=0", width=900, height=800)
    apart = edges_of(hc.cooccurrence_graph(data, 0))
    assert page.locator("[data-canvas=graph] .textpoint text").evaluate_all(OVERLAPS) == []
    assert set() < drawn_edges(page, "kept", data.labels) <= apart
    expect(page.get_by_text("commonest of 155 labels")).to_be_visible()

    page.get_by_text("Join labels to their ancestors").click()
    settle(page)
    assert frozenset(["2", "2.7"]) in drawn_edges(page, "kept", data.labels) - apart

    page.get_by_role("combobox", name="Find a label").fill("creatine kinase")
    page.get_by_role("option").first.click()
    settle(page)
    assert drawn_edges(page, "neighbours", data.labels) == {
        frozenset(["2.7.3.2", top]) for top in ("2", "2.7", "2.7.3")
    }

    page.get_by_role("combobox", name="Level").click()
    page.get_by_role("option", name="Level 1 only").click()
    settle(page)
    assert sorted(places(page, data.labels).values()) == list("123456")
    assert drawn_edges(page, "kept", data.labels) == edges_of(hc.cooccurrence_graph(data, 0, level=1))
