"""The Predictions page and its outline, without a browser."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import hmlc_core as hc
from hmlc_dashboard.drawing.outline import Row, row_outline
from hmlc_dashboard.visitor import state

TREE = hc.Hierarchy.from_edges([("a", "b"), ("b", "c"), ("a", "d")], ["a", "b", "c", "d", "e"])


def open_page(data, **view):
    app = AppTest.from_string("from hmlc_dashboard.views.predictions import show\nshow()", default_timeout=60)
    for key, value in {"data": data, "page": "predictions", "views": {"predictions": view}}.items():
        app.session_state[key] = value
    assert not app.run().exception
    return app


def test_the_outline_hangs_each_label_from_its_parent_and_marks_it_against_the_truth():
    data = hc.Dataset(Y=[[1, 1, 1, 0, 0]], labels=TREE.labels, hierarchy=TREE)
    scores = np.array([0.9, 0.6, 0.2, 0.7, 0.3])
    figure = row_outline(Row(data, scores, scores > 0.5, data.Y.toarray()[0]), None)
    lines = {
        int(place): (text.strip(), int(indent), trace.name)
        for trace in figure.select_traces({"mode": "markers+text"})
        for place, text, indent in zip(trace.y, trace.text, trace.x, strict=True)
    }
    assert [lines[place] for place in range(5)] == [
        ("a", 0, "hit"),
        ("d", 1, "false alarm"),
        ("b", 1, "hit"),
        ("c", 2, "miss"),
        ("e", 0, "rightly left out"),
    ]
    assert list(figure.data[0].x) == [0.9, 0.7, 0.6, 0.2, 0.3]


@pytest.mark.parametrize("m", [1, 5])
def test_the_hierarchy_pages_model_serves_every_m_without_a_new_fit(monkeypatch, m):
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 5))
    data = hc.Dataset(X=X, Y=X > 0.5, labels=TREE.labels, hierarchy=TREE)
    model = state.held_out(data).model()
    monkeypatch.setattr(hc.HierarchicalClassifier, "fit", None)
    for row, number in enumerate(data.test_rows[:3]):
        count = np.count_nonzero(hc.select(model.kept_scores(data.X[[number]], m), TREE, t=0.4))
        said = open_page(data, m=str(m), L="off", t="0.4", row=str(row)).markdown
        assert any(f"This row gets **{count} label" in text.value for text in said)
