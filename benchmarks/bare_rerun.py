"""The baseline of a rerun: a Streamlit app whose one button redraws a chart of 150 named points."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st


@st.fragment
def redraw() -> None:
    st.button("Next")
    turn = st.session_state["turn"] = st.session_state.get("turn", -1) + 1
    x, y = np.random.default_rng(turn).random((2, 150))
    points = go.Scatter(x=x, y=y, text=[f"label {number}" for number in range(150)], mode="markers+text")
    st.plotly_chart(go.Figure(points, {"meta": turn}), key="figure", theme=None, config={"staticPlot": True})


if __name__ == "__main__":
    redraw()
