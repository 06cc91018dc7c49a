import streamlit as st

from dashboard import address, widgets
from dashboard.escaping import markdown_text


def show() -> None:
    widgets.heading("Hierarchy", "How?")
    st.slider("m", 1, 200, **address.bind("m", address.number("m", 50, 1, 200)))
    st.markdown(markdown_text("![i](http://127.0.0.1:9/x) www.a.org a@b.org :smile: :material/home: :red[x] $a$ a -> b -- c <= d **b** <b>x</b> GO:0001 &amp;"))
