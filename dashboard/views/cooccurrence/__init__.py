"""The Co-occurrence page: the graph pruned at x, then what PPT learns and predicts there."""

import streamlit as st

from dashboard import state, widgets
from dashboard.views.cooccurrence import downloads, graph, ppt

__all__ = ["show"]


def show() -> None:
    widgets.heading("Co-occurrence", "Which labels go together, what does pruning keep, and what does PPT predict?")
    data = state.current()
    if not data.Y.nnz:
        st.info("No row of this data set has a true label, so nothing occurs together. Open another on the Data page.")
        return
    x, scope, n_edges = graph.show(data)
    pruning, split, model_lines = ppt.show(data, x)
    downloads.show(data, x, scope, n_edges, pruning, split)
    options = "".join(f", {name}={value}" for name, value in scope.items() if value)
    widgets.python_lines(
        data,
        f"graph = hc.cooccurrence_graph(data, x={x}{options})",
        f"coverage = hc.pruning_coverage(data{options})",
        f"pruned = hc.prune(data, x={x}, split={split})",
        *model_lines,
    )
