"""Tuning, which sets the sliders on every page when it is ready, says what it gained, and can be undone."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import streamlit as st

from hmlc_core.experiments.methods import METHODS
from hmlc_core.experiments.tuning import deciding_methods, tune
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.runs import Plan, is_large
from hmlc_dashboard.visitor import address, jobs, state

__all__ = ["button", "note", "tuned_methods"]

_KEY = "tuning"


def tuned_methods(plan: Plan) -> list[str]:
    """Every picked method that the sliders move, so that none is harmed unseen. The library's own choice decides."""
    usual = deciding_methods(plan.data)
    moved = [name for name in plan.methods if METHODS[name].uses]
    return [*(name for name in usual if name in moved), *(name for name in moved if name not in usual)] or usual


def button(plan: Plan) -> None:
    """Start tuning from the sliders' present values."""
    names = tuned_methods(plan)
    about = f"Look for reliably better settings for {METHODS[names[0]].title}, without the test rows, then run."
    st.button("Tune for me", icon=":material/tune:", help=about, on_click=_start, args=[plan, names])


def note(plan: Plan) -> None:
    """What the last tuning found, for as long as the sliders are where it left them."""
    kept = state.recall(_KEY)
    if not kept or kept["data"] != plan.data.fingerprint or kept["settings"] != asdict(plan.settings):
        return
    verdict, accuracies = map(markdown_text, kept["sentences"])
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        st.container().markdown(f":material/tune: **{verdict}** {accuracies}")
        if kept["undo"]:
            st.button("Undo", icon=":material/undo:", on_click=_undo, args=[kept["undo"]], help="Back to your settings")


def _start(plan: Plan, names: list[str]) -> None:
    # All the work is in the job: going to another page cuts a slow callback short.
    task = partial(tune, plan.data, names, **asdict(plan.settings))
    state.remember(_KEY, None)
    jobs.start(_KEY, [task], title="Tuning", large=is_large(plan.data), then=partial(_apply, plan))


def _apply(plan: Plan, request: jobs.Request) -> None:
    """This runs on whichever page is open when tuning ends."""
    (job,) = request.jobs
    if job.error:
        _failed(job.error)
        return
    tuning = job.result
    undo = {}
    values = asdict(tuning.settings)
    if tuning.changed:
        undo = {name: address.get(name, "", page="compare") or None for name in values}
        address.preset("compare", **{name: "off" if value is None else value for name, value in values.items()})
        address.preset("hierarchy", step=None, focus=None)
    sentences = tuning.sentences()
    state.remember(_KEY, {"data": plan.data.fingerprint, "settings": values, "sentences": sentences, "undo": undo})
    if st.session_state["page"] != "compare":
        st.toast(markdown_text(sentences[0]), icon=":material/tune:", duration="long")
    replace(plan, settings=tuning.settings).start()


def _undo(values: dict[str, Any]) -> None:
    address.put(**values)
    state.remember(_KEY, None)


def _failed(reason: str) -> None:
    st.toast(f"Tuning failed. {markdown_text(reason)}", icon=":material/error:", duration="long")
