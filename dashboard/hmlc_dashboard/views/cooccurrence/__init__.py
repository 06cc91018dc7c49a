"""The Co-occurrence page: the graph pruned at x, then what PPT learns and predicts there."""

from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.ppt_tables import labelset_fates
from hmlc_core.models.labelsets.classes import Pruning
from hmlc_dashboard.views.cooccurrence import graph, ppt
from hmlc_dashboard.visitor import state
from hmlc_dashboard.widgets.page import heading, python_lines

__all__ = ["show"]


def show() -> None:
    heading("Co-occurrence", "Which labels go together, what does pruning keep, and what does PPT predict?")
    data = state.current()
    if not data.Y.nnz:
        st.info("No row of this data set has a true label, so nothing occurs together. Open another on the Data page.")
        return
    rows_address = f"review?{urlencode({'data': state.name(), 'tab': 'Rows'})}"
    x, scope, coverage = graph.show(data, f"{rows_address}&labels=")
    # On a hierarchy a class holds only the labels that survive x, so its rows may hold rarer ones too.
    exact = "&exact=1" if data.hierarchy is None else ""
    pruning, split, model_lines = ppt.show(data, x, f"{rows_address}{exact}&labels=")
    box = st.expander("Downloads", icon=":material/download:", key="downloads", on_change="rerun")
    if box.open:
        with box:
            _downloads(data, x, scope, coverage, pruning, split)
    options = "".join(f", {name}={value}" for name, value in scope.items() if value)
    python_lines(
        data,
        f"graph = hc.cooccurrence_graph(data, x={x}{options})",
        f"coverage = hc.pruning_coverage(data{options})",
        f"pruned = hc.prune(data, x={x}, split={split})",
        *model_lines,
    )


def _downloads(
    data: Dataset, x: int, scope: dict[str, Any], coverage: pd.DataFrame, pruning: Pruning | None, split: bool
) -> None:
    from hmlc_dashboard.widgets import downloads

    downloads.graph(data, x, coverage["edges"], **scope)
    downloads.pruned(data, x, split)
    with st.container(horizontal=True):
        downloads.table(data, "What survives at each x", lambda: coverage)
        if pruning is not None:
            downloads.table(data, "Kept and pruned labelsets", lambda: labelset_fates(pruning, data.labels))
