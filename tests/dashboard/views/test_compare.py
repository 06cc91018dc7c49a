"""The Compare page's choices, marks and sentences, without a browser."""

import numpy as np
import pandas as pd

import hmlc_core as hc
from hmlc_dashboard.views.compare import results
from hmlc_dashboard.views.compare.styles import method_styles
from hmlc_dashboard.views.compare.sweeps import highest_point
from tests.support.pages import open_page

LABELS = ["GO:0003674", "a", "b", "c"]
X = np.random.default_rng(0).normal(size=(90, 3))
DATA = hc.Dataset(
    X=X,
    Y=np.column_stack([np.ones(90), X + np.random.default_rng(1).normal(size=X.shape) > 0.5]),
    labels=LABELS,
    hierarchy=hc.Hierarchy.from_edges([(LABELS[0], label) for label in LABELS[1:]], LABELS),
)


def test_ppt_is_picked_to_begin_with_only_where_it_is_quick(monkeypatch):
    def picked():
        app = open_page(monkeypatch, "compare", DATA)
        assert not app.exception
        return app.session_state["compare-methods"]

    assert "hierarchical-ppt" in picked()
    monkeypatch.setattr("hmlc_dashboard.visitor.models.is_slow", lambda *_: True)
    assert picked() == ["cssag", "linear"]


def test_the_mark_of_t_leaves_out_the_gene_ontologys_top_terms_as_its_curve_does(monkeypatch):
    charts = {}
    monkeypatch.setattr(results, "chart", lambda figure, key: charts.update({key: figure}))
    comparison = hc.compare(DATA, ["cssag"], t=0.4)
    results.show_curves(comparison, method_styles())
    (curve,), (mark,) = (charts["curve-t"].select_traces({"name": f"CSSAG{at}"}) for at in ("", " at t = 0.4"))
    true, predicted = DATA.Y[DATA.test_rows].toarray()[:, 1:], comparison.predictions["cssag"].toarray()[:, 1:]
    assert mark.x[0] == (true & predicted).sum() / true.sum()
    assert (mark.x[0], mark.y[0]) in zip(curve.x, curve.y, strict=True)


def test_a_sweeps_caption_names_the_highest_line_even_if_it_is_level():
    table = pd.DataFrame({"method": ["clus", "clus", "cssag", "cssag"], "x": [0, 1] * 2, "f1": [0.5, 0.5, 0.3, 0.4]})
    assert highest_point(table, "x", "f1", method_styles()) == (
        "The highest is **CLUS**, with 0.500 at every x. "
        "Of those that change with x, it is **CSSAG**, with 0.400 at x = 1."
    )
