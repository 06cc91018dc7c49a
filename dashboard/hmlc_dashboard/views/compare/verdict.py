"""The sentence on whether a lead is real."""

from collections.abc import Mapping

import streamlit as st

from hmlc_core.evaluation.lead_interval import Lead
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.styles import Style

__all__ = ["show_verdict"]


def show_verdict(lead: Lead | None, styles: Mapping[str, Style]) -> None:
    """Say it, if there is anything to compare."""
    if lead is not None:
        sign = ":green[:material/check_circle:]" if lead.is_real else ":orange[:material/balance:]"
        st.markdown(f"{sign} {lead.sentence(lambda name: f'**{markdown_text(styles[name].title)}**')}")
