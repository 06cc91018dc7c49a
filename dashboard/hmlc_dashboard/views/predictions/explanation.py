"""Why one row gets its labels: the features that count most, and the training rows that are most like it."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.sentences import label_titles
from hmlc_core.formats.row_text import row_text
from hmlc_core.predictions.explaining import feature_effects
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import markdown_text, plotly_text, shorten
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.page import chart
from hmlc_dashboard.widgets.rows_link import rows_button

__all__ = ["show"]

MOST_FEATURES = 10
MOST_ROWS = 3
HALF_WIDTH = 365
MOST_LABELS = 3  # of a similar row
NEXT_BEST = 5  # labels that can be explained though they were not selected
SMALLEST_SHARE = 0.01  # of the largest effect. Near a score of 1 all effects are small


def show(data: Dataset, model: Any, features: Any) -> None:
    """Draw both, for a ``TrainedModel`` and one row of X."""
    names = distinct_names(label_titles(data), data.labels)
    texts = [name for name, role in model.encoder.roles.items() if role == "text"]
    # Side by side where there is room.
    both = st.container(horizontal=True, gap="medium")
    with both.container(width=HALF_WIDTH):
        column = _choose_label(data, model.estimator, features, names)
        # With one text, a word needs no column name before it.
        _effects(model, features, column, f"{texts[0]}: " if len(texts) == 1 else "")
    with both.container(width=HALF_WIDTH):
        _similar_rows(data, features, column, names, 140 if texts else 50)


def _choose_label(data: Dataset, estimator: Any, features: Any, names: list[str]) -> int:
    """One of the selected labels, the most specific first, or of the next best."""
    selected = estimator.predict_sparse(features)
    specific = selected if data.hierarchy is None else data.hierarchy.most_specific(selected)
    tier = selected.toarray()[0].astype(int) + specific.toarray()[0]
    offered = np.lexsort((-estimator.ranking(features)[0], -tier))[: selected.nnz + NEXT_BEST].tolist()
    titles = {column: names[column] if tier[column] else f"{names[column]} (not selected)" for column in offered}
    return choice("**Why** this label?", "why", titles, widget=st.selectbox)


def _effects(model: Any, features: Any, column: int, prefix: str) -> None:
    effects = feature_effects(model.estimator, model.encoder, features, [column])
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
        plotly_text(shorten(name.removeprefix(prefix), 26) + ("" if np.isnan(value) else f" = {value:.4g}"))
        for name, value in zip(effects.feature, effects.value, strict=True)
    ]
    bars = go.Bar(
        x=effects.effect,
        orientation="h",
        marker_color=np.where(effects.effect > 0, theme.BLUE, theme.PINK),
        customdata=[plotly_text(shorten(name, 120)) for name in effects.feature],
        hovertemplate="%{customdata}: %{x:+.3f}<extra></extra>",
    )
    figure = go.Figure(bars)
    figure.update_xaxes(zeroline=True, zerolinecolor=theme.GREY, fixedrange=True, exponentformat="none", nticks=5)
    figure.update_yaxes(fixedrange=True, zeroline=False, showgrid=False)
    figure.update_yaxes(tickvals=np.arange(len(ticks)), ticktext=ticks)
    return figure.update_layout(height=40 + 24 * len(ticks), margin={"l": 0, "r": 8, "t": 4, "b": 30})


def _similar_rows(data: Dataset, features: Any, column: int, names: list[str], most_characters: int) -> None:
    from hmlc_core.models.similar_rows import similar_rows

    st.markdown("**The most similar training rows**, and their labels")
    found = similar_rows(data, features, MOST_ROWS, data.train_rows)
    if not found:
        st.caption("No training row has anything in common with this one.")
        return
    for row, similarity in found:
        labels = data.Y[row] if data.hierarchy is None else data.hierarchy.most_specific(data.Y[row])
        others = [markdown_text(shorten(names[each], 40)) for each in labels.indices if each != column]
        shown = [f"**{markdown_text(shorten(names[column], 40))}**", *others] if data.Y[row, column] else others
        more = f" and {len(shown) - MOST_LABELS:,} more" if len(shown) > MOST_LABELS else ""
        title = markdown_text(shorten(data.row_titles[row], 50))
        text = markdown_text(row_text(data, row, most_characters))
        held = " · ".join(shown[:MOST_LABELS]) or "no labels"
        st.markdown(f":gray[{title} · {similarity:.0%} alike]  \n{text}  \n:material/label: {held}{more}")
    rows_button(
        "Show these rows", key="similar-rows", rows=[each.row for each in found], title="The similar training rows"
    )
