"""Where a fitted method goes wrong: by pair of labels, by label and by depth, each beside the rows."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.methods import BASELINE, METHODS, Method
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.views.compare import mistakes
from hmlc_dashboard.views.compare.charts import against, framed
from hmlc_dashboard.views.compare.runs import OUTDATED, Plan
from hmlc_dashboard.views.compare.styles import Styles, method_styles
from hmlc_dashboard.visitor import address, pages
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.page import chart, download_table, line

MOST_POINTS = 2500
STEPPED = ("cssag", "linear", "strong")  # The Hierarchy page can show these very models.
NO_ROWS = 0.7  # Where a label without training rows goes on a logarithmic axis.


def show(plan: Plan, comparison: Comparison, behind: dict[str, list[str]]) -> None:
    """One chart on the left, and the rows that it leads to on the right."""
    data = plan.data
    styles = method_styles(behind[OUTDATED])
    offered = list(comparison.results)
    wanted = address.get("method", "", among=plan.methods)
    if wanted and not any(wanted in names for names in (offered, comparison.failures, *behind.values())):
        st.caption(f"**{styles[wanted].title}** is still being fitted.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        with line("bottom"):
            # The baseline comes first, and is shown only if it is alone.
            method = mistakes.choose(offered, offered[:2][-1], styles)
            charts = {"pairs": "Mistaken for", "label": "By label"}
            if data.hierarchy is not None:
                charts["depth"] = "By depth"
            kind = choice(
                "Chart", "chart", charts, "pairs" if address.get("label", -1) < 0 else "label", resets=("pair",)
            )
        made = comparison.mistakes(method)
        if kind == "pairs":
            mistakes.confusions(data, made)
        elif kind == "label":
            _by_label(data, comparison.by_label(), method, styles)
        else:
            _by_depth(comparison.by_depth(), method, styles)
    result = comparison.results[method]
    used = result.arguments(comparison.L, comparison.t)
    is_shown_elsewhere = method not in behind[OUTDATED] and not plan.folds
    closer = partial(_look_closer, data, METHODS[method], used) if is_shown_elsewhere else None
    with right:
        mistakes.show_rows(data, made, styles[method].title, result.row_scores, used.get("t"), closer)


def _by_label(data: Dataset, table: pd.DataFrame, method: str, styles: Styles) -> None:
    """One method's average precision on each label against the label's training rows, over the baseline's."""
    points = table.dropna(subset="average_precision").assign(x=table.training_rows.clip(lower=NO_ROWS))
    own = points[points.method == method]
    own = own.loc[(own.misses + own.false_alarms).nlargest(MOST_POINTS).index]
    size = 5 if len(own) > 200 else 9
    names = mistakes.label_names(data)
    figure = framed("Training rows that hold the label", "The label's average precision")
    for name, scale in {BASELINE: 0.6, method: 1}.items():
        rows = points[(points.method == name) & points.column.isin(own.column)]
        figure.add_scatter(
            x=rows.x,
            y=rows.average_precision,
            name=styles[name].title,
            mode="markers",
            marker_size=scale * size,
            marker_color=theme.tint(styles[name].colour, 0.6),
            unselected_marker_opacity=1,
            customdata=rows[["column", "training_rows"]].to_numpy().tolist(),
            text=[plotly_text(names[column]) for column in rows.column],
            hovertemplate="%{text}<br>%{customdata[1]} training rows, average precision %{y:.3f}<extra></extra>",
        )
    if len(chosen := own[own.column == address.get("label", -1)]):
        ring = {"symbol": "circle-open", "size": 16, "color": theme.RED, "line_width": 2.5}
        figure.add_scatter(
            x=chosen.x, y=chosen.average_precision, name="Chosen label", mode="markers", marker=ring, hoverinfo="skip"
        )
    powers = 10 ** np.arange(7)
    figure.update_xaxes(type="log", tickvals=[NO_ROWS, *powers], ticktext=["0", *map(str, powers)])
    mistakes.clickable(figure.update_yaxes(range=[-0.03, 1.04]), "by-label", "label")
    some = f", of the {MOST_POINTS:,} with the most mistakes" if len(own) == MOST_POINTS else ""
    st.caption(f"A point is a label that some scored row holds{some}. Click one to list the rows that get it wrong.")
    download_table(table.assign(name=pd.Series(data.names)[table.column].array), "by-label", "By label")


def _by_depth(table: pd.DataFrame, method: str, styles: Styles) -> None:
    chart(
        against(table.assign(micro_f1=table.f1), "depth", "micro_f1", "Depth: 1 is the top level", styles), "by-depth"
    )
    hit = table.depth[(table.method == method) & (table.hits > 0)]
    reach = f"has its deepest hit at depth {hit.max()} of {table.depth.max()}" if len(hit) else "has no hit"
    st.caption(f"F1 over the labels of each level. **{styles[method].title}** {reach}.")
    download_table(table, "by-depth", "By depth")


def _look_closer(data: Dataset, method: Method, used: dict[str, float], row: int) -> None:
    """A button to the page that shows this very model at work, if there is one."""
    view = {"row": row, "L": "off", "t": "off"} | used
    if data.hierarchy is not None and method.name in STEPPED:
        about = "Watch CSSAG pick these labels on the Hierarchy page."
        if st.button("Step through", icon=":material/play_arrow:", help=about):
            address.put(row=None)
            pages.go("hierarchy", **view, model=method.name, rule=data.rule, projection=None, step="end", focus=None)
    elif data.hierarchy is None and method.is_ppt:
        about = "See PPT's confidences in this row on the Co-occurrence page."
        if st.button("Look closer", icon=":material/search:", help=about):
            address.put(row=None)
            pages.say_on_arrival("The row is further down this page, under the graph.")
            pages.go("cooccurrence", row=row, x=used["x"], t=view["t"], split=method.fixed.get("split", True))
