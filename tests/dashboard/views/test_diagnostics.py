"""Every tab of the page on awkward data, without a browser."""

from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import hmlc_core as hc
from hmlc_dashboard.views.diagnostics import TABS
from tests.support.faulty_data import faulty_data

AWKWARD = {
    "faulty": faulty_data,
    "one cell": lambda: hc.Dataset(Y=[[1]], labels=["a"], hierarchy=hc.Hierarchy(["a"])),
    "labels only": lambda: hc.Dataset(Y=[[1, 0], [1, 1], [0, 1]], labels=["rows", "label"]),
    "labels in test only": lambda: hc.Dataset(Y=[[0], [1]], labels=["a"], split=np.array(["train", "test"])),
    "no truth": lambda: replace(faulty_data(), Y=np.zeros((900, 10)), given=None, has_truth=False),
}


def open_tab(data, **view):
    app = AppTest.from_string("from hmlc_dashboard.views.diagnostics import show\nshow()", default_timeout=60)
    session = {
        "data": data,
        "upload": data,
        "data name": "upload",
        "page": "diagnostics",
        "views": {"diagnostics": view},
    }
    for key, value in (session | {"python-lines": True}).items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
    return app


@pytest.mark.parametrize("name", AWKWARD)
def test_every_tab_copes(name):
    data = AWKWARD[name]()
    for tab in TABS:
        open_tab(
            data, tab=tab, other="human_compartments", level="99", most="999", m="0", root="0", sets="1-x-77", x="-3"
        )


def test_each_tabs_python_runs():
    data = hc.load("human_EC")
    for tab in TABS:
        code = open_tab(data, tab=tab, other="human_compartments").code[0].value
        assert code.count("hc.") > 1
        exec(code, {})


def test_pruning_everything_away_says_so():
    assert "smaller x" in open_tab(faulty_data(), tab="Downloads", x="899").warning[0].value
