"""The graph, the tables and the pruned data set as files."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.caching import shared
from dashboard.escaping import markdown_text
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.cooccurrence import cooccurrence_graph, graphml, pruning_coverage
from hmlc_core.diagnostics.ppt_tables import labelset_fates
from hmlc_core.diagnostics.pruning import prune
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets import Pruning

__all__ = ["show"]

_MOST_EDGES = 300_000

_button = partial(st.download_button, on_click="ignore", icon=":material/download:")


def show(data: Dataset, x: int, scope: dict[str, Any], n_edges: int, pruning: Pruning | None, split: bool) -> None:
    box = st.expander("Downloads", icon=":material/download:", key="downloads", on_change="rerun")
    if not box.open:
        return
    from hmlc_core.formats.csv_export import table_csv
    from hmlc_core.formats.dataset_export import export_name

    with box, st.container(horizontal=True, vertical_alignment="center"):
        too_many = n_edges > _MOST_EDGES
        _button(
            "Graph (GraphML)",
            lambda: graphml(cooccurrence_graph(data, x, **scope)),
            f"cooccurrence_x{x}.graphml",
            disabled=too_many,
        )
        _button("What survives at each x (CSV)", lambda: table_csv(pruning_coverage(data, **scope)), "coverage.csv")
        if pruning is not None:
            _button("Labelsets (CSV)", lambda: table_csv(labelset_fates(pruning, data.labels)), f"labelsets_x{x}.csv")
        limit = f" A download holds at most {_MOST_EDGES:,}: raise x or choose a level." * too_many
        st.caption(f"The whole graph has {n_edges:,} edges at this x.{limit}")
    with box, st.container(horizontal=True, vertical_alignment="center"):
        try:
            pruned = _pruned(data, x, split)
        except InputError as error:
            st.caption(markdown_text(error))
            return
        for form in ("arff", "csv"):
            _button(
                f"Pruned data ({form.upper()})",
                partial(_content, pruned, form),
                export_name(pruned, form),
            )
        st.caption(f"{markdown_text(pruned.notes[-1])} This counts all rows.")


def _content(data: Dataset, form: str) -> bytes:
    from hmlc_core.formats.dataset_export import export_dataset

    return export_dataset(data, form).content


@shared(2, "Pruning…")
def _pruned(data: Dataset, x: int, split: bool) -> Dataset:
    return prune(data, x, split=split)
