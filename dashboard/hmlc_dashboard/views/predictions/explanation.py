"""Why one row gets its labels: the features that count most, and the training rows that are most like it."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import Draft
from hmlc_core.predictions.explaining import feature_effects
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.panel import canvas, name_axis
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.page import chart
from hmlc_dashboard.widgets.rows_link import rows_button
from hmlc_dashboard.widgets.similar_rows import add_style, label_names, similar_html

MOST_FEATURES = 10
MOST_ROWS = 3
HALF_WIDTH = 365
NEXT_BEST = 5  # labels that can be explained though they were not selected
SMALLEST_SHARE = 0.01  # of the largest effect. Near a score of 1 all effects are small


def show(data: Dataset, model: Any, features: Any, default_features: Any, training: NDArray, cells: Any) -> None:
    """Draw both for a row, given in the features of a model of the ``training`` rows, as in X, and as in any table."""
    texts = [name for name, role in model.encoder.roles.items() if role == "text"]
    add_style()
    # Side by side where there is room.
    both = st.container(horizontal=True, gap="medium")
    with both.container(width=HALF_WIDTH):
        column = _choose_label(data, model.estimator, features)
        # With one text, a word needs no column name before it.
        _effects(model, features, cells, column, f"{texts[0]}: " if len(texts) == 1 else "")
    with both.container(width=HALF_WIDTH):
        _similar_rows(data, default_features, column, training)


def _choose_label(data: Dataset, estimator: Any, features: Any) -> int:
    """One of the selected labels, the most specific first, or of the next best."""
    selected = estimator.predict_sparse(features)
    specific = selected if data.hierarchy is None else data.hierarchy.most_specific(selected)
    tier = selected.toarray()[0].astype(int) + specific.toarray()[0]
    offered = np.lexsort((-estimator.ranking(features)[0], -tier))[: selected.nnz + NEXT_BEST].tolist()
    names = label_names(data)
    titles = {column: names[column] if tier[column] else f"{names[column]} (not selected)" for column in offered}
    return choice("**Why** this label?", "why", titles, widget=st.selectbox)


def _effects(model: Any, features: Any, cells: Any, column: int, prefix: str) -> None:
    effects = feature_effects(model.estimator, model.encoder, features, [column], cells)
    sizes = effects.effect.abs()
    effects = effects[sizes > max(1e-7, SMALLEST_SHARE * sizes.max())].head(MOST_FEATURES)
    if effects.empty:
        st.caption("No single word or feature of this row moves the label's score.")
        return
    chart(_bars(effects, prefix), "feature-effects", config={"displayModeBar": False})
    has_numbers = effects.value.notna().any()
    taken = "that feature, or with its mean in place of a number" if has_numbers else "that word or feature"
    against = " Bars to the left speak against it." if (effects.effect < 0).any() else ""
    st.caption(f"A bar is the score that the label would lose without {taken}.{against}")


def _bars(effects: pd.DataFrame, prefix: str) -> go.Figure:
    effects = effects.sort_values("effect")
    ticks = [
        shorten(name.removeprefix(prefix), 26) + ("" if np.isnan(value) else f" = {value:.4g}")
        for name, value in zip(effects.feature, effects.value, strict=True)
    ]
    bars = go.Bar(
        x=effects.effect,
        orientation="h",
        marker_color=np.where(effects.effect > 0, theme.BLUE, theme.PINK),
        customdata=[plotly_text(shorten(name, 120)) for name in effects.feature],
        hovertemplate="%{customdata}: %{x:+.3f}<extra></extra>",
    )
    figure = canvas(bars, height=40 + 24 * len(ticks), margin_t=4, showlegend=False, yaxis=name_axis(ticks))
    return figure.update_xaxes(zeroline=True, zerolinecolor=theme.GREY, fixedrange=True, exponentformat="none")


def _similar_rows(data: Dataset, features: Any, column: int, training: NDArray) -> None:
    from hmlc_core.models.similar_rows import similar_rows

    found = similar_rows(data, features, MOST_ROWS, training)
    st.html(similar_html(Draft(data), found, [column], "Training rows"))
    if found:
        rows = [each.row for each in found]
        rows_button("Show these rows", key="similar-rows", rows=rows, title="The similar training rows")
