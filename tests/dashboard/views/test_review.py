"""The Review page without a browser."""

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_dashboard.views.review import TABS
from tests.support.faulty_data import HOSTILE, faulty_data
from tests.support.pages import open_page

AWKWARD = {
    "faulty": faulty_data,
    "one cell": lambda: hc.Dataset(Y=[[1]], labels=["a"], hierarchy=hc.Hierarchy(["a"])),
    "labels only": lambda: hc.Dataset(Y=[[1, 1, 0]] * 30 + [[0, 0, 1]] * 30 + [[1, 0, 0]], labels=list("abc")),
    "no truth": lambda: hc.Dataset(Y=np.zeros((20, 2)), X=np.eye(20), labels=["a", "b"], has_truth=False),
}


def markup(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("name", AWKWARD)
def test_every_tab_copes_with_odd_data_and_addresses(monkeypatch, name):
    data = AWKWARD[name]()
    edited = hc.apply_edits(data, [hc.Edit("new label", label="<b>new"), hc.Edit("add", data.row_names[0], "<b>new")])
    odd = {
        "labels": "0-x-99",
        "row": "-4",
        "start": "999",
        "edit": "77",
        "first": "50",
        "group": "99999",
        "search": "(",
    }
    app = open_page(monkeypatch, "review", edited)
    for view in [*({"tab": tab} for tab in TABS), {"view": "groups"} | odd, {"tab": "Rows", "finding": "gone"} | odd]:
        app.query_params = view
        html = markup(app.run())
        assert HOSTILE[:20] not in html and "<b>new" not in html


def test_the_queue_follows_label_issues_and_undo_brings_an_entry_back(monkeypatch):
    data = hc.load("human_EC")
    issues, app = hc.label_issues(data), open_page(monkeypatch, "review", data, kind="move")
    entries = issues.index[issues["action"] == "move"]
    for key, place in [("accept", 1), ("skip", 2), ("reject", 3), ("undo", 2), ("back", 1), ("undo", 0)]:
        html = markup(app.button(key).click().run())
        assert f'data-entry="{entries[place]}"' in html and issues["row_name"][entries[place]][:12] in html
    assert f"<b>{len(entries)}</b> to go · 0 edits" in html


def test_a_link_leads_to_the_rows_of_a_labelset_or_a_finding(monkeypatch):
    data = faulty_data()
    Y = data.Y.toarray()
    counts = {
        "labels=0-3": (Y[:, 0] & Y[:, 3]).sum(),
        "labels=1&exact=1": (Y[:, 1] & (Y.sum(axis=1) == 2)).sum(),
        "finding=empty_rows": (~Y.any(axis=1)).sum(),
        "search=GRANDCHILD twin": (Y[:, 2] & Y[:, 4]).sum(),
    }
    app = open_page(monkeypatch, "review", data, tab="Rows")
    for query, count in counts.items():
        app.query_params = dict(pair.split("=") for pair in f"tab=Rows&{query}".split("&"))
        assert f"**{count}" in app.run().markdown[0].value
