"""The first tab: what is wrong, and which settings to start from."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.findings import Finding
from hmlc_core.diagnostics.statistics import part_rows
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.diagnostics import common
from hmlc_dashboard.views.diagnostics.figures.findings import finding_panel
from hmlc_dashboard.visitor import address, pages
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["BADGES", "show"]

BADGES = {"serious": ":red-badge[Serious]", "warning": ":orange-badge[Warning]", "note": ":gray-badge[Note]"}


def show(data: Dataset) -> list[str]:
    """The ranked list beside the chosen finding, then the suggestions."""
    findings = {finding.kind: finding for finding in common.diagnose(data)}
    if findings:
        chosen = findings[address.get("finding", next(iter(findings)), among=findings)]
        left, right = st.columns([2, 3], gap="medium")
        with left, st.container(key="findings"):
            st.radio(
                "The worst first. Choose one to see its evidence.",
                list(findings),
                width="stretch",
                format_func=lambda kind: f"{BADGES[findings[kind].severity]} {markdown_text(findings[kind].title)}",
                **address.bind("finding", chosen.kind),
            )
            st.caption(_scope(data))
        with right, st.container(border=True, gap="xsmall", key="finding"):
            _finding(chosen, data)
    else:
        st.success("No check found anything that will hurt a model.", icon=":material/check_circle:")
        st.caption(_scope(data))
    lines = [
        "for finding in hc.diagnose(data):",
        "    print(finding.title, finding.evidence, finding.table, sep='\\n')",
    ]
    if not data.Y[data.train_rows].nnz:
        return lines
    _suggestions(data)
    return [*lines, "hc.suggest(data)"]


def _finding(finding: Finding, data: Dataset) -> None:
    panel = finding_panel(finding, data)
    st.markdown(f"**{markdown_text(finding.title)}.** {markdown_text(finding.evidence)}")
    chart(panel.figure, "finding-figure")
    st.markdown(f"**What to do.** {markdown_text(finding.advice)}")
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        listed = st.toggle(
            f"List the cases ({len(finding.table):,})", **address.bind("cases", address.get("cases", False))
        )
        download_table(finding.table, panel.name)
    if listed:
        common.show_table(finding.table)


def _scope(data: Dataset) -> str:
    """Say what was looked at, so that silence is not taken for more than it is."""
    checks = {
        "rare, unused, identical and implied labels": data.has_truth,
        "rows without labels": data.has_truth,
        "the hierarchy's edges and whether rows obey them": data.hierarchy is not None,
        "duplicate rows": data.X is not None,
        "constant, missing, identifier-like and giveaway features": data.X is not None,
        "unseen labels and drift between the parts": bool(part_rows(data)),
    }
    absent = {"features": data.X is None, "train and test parts": not part_rows(data)}
    checked, lacking = "; ".join(filter(checks.get, checks)), " or ".join(filter(absent.get, absent))
    return f"Checked: {checked or 'nothing'}." + (f" The data came with no {lacking} to check." if lacking else "")


def _suggestions(data: Dataset) -> None:
    suggested = common.suggest(data)
    target = "cooccurrence" if data.hierarchy is None else "hierarchy"
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown("**Suggested settings,** from the training rows' labels. The Compare page can tune them further.")
        apply = st.button(f"Apply and open {pages.TITLES[target]}", type="primary", icon=":material/tune:", key="apply")
    cards = st.container(key="suggestions").columns(3, border=True, gap="xsmall")
    for column, line in zip(cards, suggested.itertuples(), strict=True):
        with column.container(gap="xxsmall", key=f"suggested-{line.Index}"):
            st.markdown(f"**{line.Index} = {line.value}** · {parameters.MEANINGS[line.Index]}")
            st.caption(markdown_text(line.reason))
    if apply:
        values = suggested["value"].to_dict()
        address.preset("hierarchy", **values, t=None, step=None, focus=None)
        address.preset("cooccurrence", x=values["x"])
        address.preset("compare", **values, t=None)
        pages.go(target)
