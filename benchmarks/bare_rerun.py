"""The baseline of a drag: a Streamlit app whose one button redraws the next of some ready-made figures."""

import json
import os
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def figures() -> list[Any]:
    return [go.Figure(figure) for figure in json.loads(Path(os.environ["HMLC_FIGURES"]).read_text("utf-8"))]


@st.fragment
def redraw() -> None:
    st.button("Next")
    turn = st.session_state["turn"] = st.session_state.get("turn", -1) + 1
    st.plotly_chart(figures()[turn % len(figures())], key="figure", theme=None, config={"staticPlot": True})


if __name__ == "__main__":
    redraw()
