"""The Compare page's opening choice and its marks, without a browser."""

import numpy as np
from streamlit.testing.v1 import AppTest

import hmlc_core as hc
from hmlc_dashboard.views.compare import results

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
        app = AppTest.from_string("from hmlc_dashboard.views.compare import show\nshow()", default_timeout=60)
        app.session_state["data"], app.session_state["page"] = DATA, "compare"
        assert not app.run().exception
        return app.session_state["compare-methods"]

    assert "hierarchical-ppt" in picked()
    monkeypatch.setattr("hmlc_dashboard.visitor.ppt_models._QUICK_CELLS", 1)
    assert picked() == ["cssag"]


def test_the_mark_of_t_leaves_out_the_gene_ontologys_top_terms_as_its_curve_does(monkeypatch):
    charts = {}
    monkeypatch.setattr("hmlc_dashboard.views.compare.results.chart", lambda figure, key: charts.update({key: figure}))
    comparison = hc.compare(DATA, ["cssag"], t=0.4)
    results.curves(DATA, comparison)
    (curve,), (mark,) = (charts["curve-t"].select_traces({"name": f"CSSAG, ridge{at}"}) for at in ("", " at t = 0.4"))
    true, predicted = DATA.Y[DATA.test_rows].toarray()[:, 1:], comparison.predictions["cssag"].toarray()[:, 1:]
    assert mark.x[0] == (true & predicted).sum() / true.sum()
    assert (mark.x[0], mark.y[0]) in zip(curve.x, curve.y, strict=True)
