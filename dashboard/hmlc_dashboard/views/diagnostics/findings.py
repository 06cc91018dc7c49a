"""The first tab: what is wrong, and which settings to start from."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.findings import Finding
from hmlc_core.diagnostics.fixes import fixes, merge_into_parents, remove_labels
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.diagnostics import layout, spread
from hmlc_dashboard.views.diagnostics.figures.findings import finding_figure
from hmlc_dashboard.visitor import pages
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.choice import choice, toggle
from hmlc_dashboard.widgets.editing import edit_button, undo_bar
from hmlc_dashboard.widgets.findings import findings_of
from hmlc_dashboard.widgets.page import chart, download_table, line
from hmlc_dashboard.widgets.rows_link import rows_button

MOST_FIXES = 3
BADGES = {"serious": ":red-badge[Serious]", "warning": ":orange-badge[Warning]", "note": ":gray-badge[Note]"}


def show(data: Dataset) -> list[str]:
    """The ranked list beside the chosen finding, then the suggestions."""
    found = findings_of(data)
    undo_bar()
    if found:
        left, right = st.columns([2, 3], gap="medium")
        with left, st.container(key="findings"):
            titles = {finding.kind: headline(finding) for finding in found}
            label = "The worst first. Choose one to see its evidence."
            kind = choice(label, "finding", titles, widget=st.radio, width="stretch")
        with right, st.container(border=True, gap="xsmall", key="finding"):
            _finding(found[list(titles).index(kind)], data)
    else:
        st.success("No check that could run found anything that will hurt a model.", icon=":material/check_circle:")
    st.caption("  \n".join(map(markdown_text, found.scope())))
    lines = [
        "for finding in hc.diagnose(data):",
        "    print(finding.title, finding.evidence, finding.table, sep='\\n')",
    ]
    if not data.Y[data.train_rows].nnz:
        return lines
    _suggestions(data)
    return [*lines, "hc.suggest(data)"]


def headline(finding: Finding) -> str:
    """A finding's badge and title, as Markdown."""
    return f"{BADGES[finding.severity]} {markdown_text(finding.title)}"


def _finding(finding: Finding, data: Dataset) -> None:
    st.markdown(f"**{markdown_text(finding.title)}.** {markdown_text(finding.evidence)}")
    chart(finding_figure(finding, data), "finding-figure")
    st.markdown(f"**What to do.** {markdown_text(finding.advice)}")
    _fixes(finding, data)
    with line(horizontal_alignment="distribute"):
        listed = toggle(f"List the cases ({len(finding.table):,})", "cases")
        with line(gap="xsmall", width="content"):
            if finding.has_rows:
                rows_button(key="finding-rows", finding=finding.kind)
            download_table(finding.table, finding.kind.replace("_", "-"))
    if listed:
        layout.show_table(finding.table)


def _fixes(finding: Finding, data: Dataset) -> None:
    """A button for each of the first cases, and one for them all."""
    offered = fixes(data, finding)
    for fix in offered[:MOST_FIXES]:
        edit_button(fix.title, data, fix.edits, icon=":material/build:")
    of_single_labels = finding.fix in (merge_into_parents, remove_labels)
    if len(offered) < 2 and not of_single_labels:
        return
    with line(gap="xsmall"):
        if len(offered) > 1:
            edits = [edit for fix in offered for edit in fix.edits]
            edit_button(f"Do so for all {len(offered):,}", data, edits, icon=":material/done_all:")
        if of_single_labels and st.button("Rename, move or remove a label", icon=":material/edit:"):
            pages.go("review", tab="Labels", edit=finding.table.index[0])


def _suggestions(data: Dataset) -> None:
    suggested = spread.suggested_settings(data)
    values = suggested["value"].to_dict()
    target = "cooccurrence" if data.hierarchy is None else "hierarchy"
    with line():
        st.markdown("**Suggested settings,** from the training rows' labels. The Compare page can tune them further.")
        if st.button(f"Apply and open {pages.TITLES[target]}", type="primary", icon=":material/tune:", key="apply"):
            pages.go(target, **values, t=None, step=None, focus=None)
        if st.button(
            "Use for the model", key="apply-to-model", help="Make them the model's settings, and open Compare."
        ):
            pages.go("compare", **values, t=None)
    cards = st.container(key="suggestions").columns(3, border=True, gap="xsmall")
    for card, (name, value, reason) in zip(cards, suggested.itertuples(), strict=True):
        with card.container(gap="xxsmall", key=f"suggested-{name}"):
            st.markdown(f"**{name} = {value}** · {parameters.MEANINGS[name]}")
            st.caption(markdown_text(reason))
