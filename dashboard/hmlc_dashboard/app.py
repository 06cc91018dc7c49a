"""The script that Streamlit runs: navigation, the sidebar, then the page."""

from pathlib import Path

import streamlit as st

from hmlc_core.errors import InputError
from hmlc_dashboard import sidebar
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.player.component import preload
from hmlc_dashboard.visitor import address, pages, startup, state
from hmlc_dashboard.widgets.page import progress_bar

HERE = Path(__file__).parent

st.set_page_config("hmlc", HERE / "icon.svg", layout="wide", initial_sidebar_state=230)
st.logo(HERE / "logo.svg", icon_image=HERE / "icon.svg", size="large")
st.html(HERE / "app.css")
chosen = st.navigation([pages.page(name) for name in pages.TITLES], position="top")
name = chosen.url_path or "hierarchy"

if name in ("hierarchy", "cooccurrence", "learn"):
    preload()
notice = st.empty()
while not startup.loading_kernels.acquire(timeout=0.25):
    if startup.compiling.is_set():
        notice.info("Compiling the algorithms for this machine. This happens on the first start only…", icon="spinner")
startup.loading_kernels.release()
notice.empty()

just_opened = st.session_state.pop("data just opened", "data" not in st.session_state)
with progress_bar() as progress:
    try:
        state.restore(address.enter(name), progress)
    except InputError as error:
        st.session_state["link problem"] = str(error)
if just_opened and name == "hierarchy" and state.current().hierarchy is None:
    pages.go("cooccurrence")

sidebar.show()
with st.container(key="link-problem"):
    if problem := st.session_state.pop("link problem", None):
        st.error(markdown_text(problem))
address.publish()
try:
    chosen.run()
except InputError as error:
    st.error(markdown_text(error))
address.publish()
