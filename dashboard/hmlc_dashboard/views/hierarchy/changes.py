"""When the settings change under a row: keep the visitor's place, and find the labels that came and went."""

from dataclasses import asdict, dataclass

import numpy as np
import streamlit as st

from hmlc_core.condense.steps import count_steps
from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.layers import Change
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.views.hierarchy.source import Source, scored_row
from hmlc_dashboard.visitor import address

_KEY = "hierarchy settings"


@dataclass
class _Shown:
    """The settings on screen, and those before them until the row, L or t changes."""

    row: tuple[str, int]
    source: Source
    stop: tuple[int | None, float | None]
    earlier: Source | None = None


def follow_change(data: Dataset, source: Source, L: int | None, t: float | None) -> Change | None:
    """What the latest change of settings did to this row's selection at L and t, if there was one."""
    last = st.session_state.get(_KEY)
    shown = _Shown((data.fingerprint, source.row), source, (L, t))
    scored = scored_row(data, source)
    if last and last.row == shown.row:
        if last.source != source:
            _keep_place(scored_row(data, last.source), scored, L, t)
            shown.earlier = last.source
        elif last.stop == shown.stop:
            shown.earlier = last.earlier
    st.session_state[_KEY] = shown
    if shown.earlier is None:
        return None
    before = _selected(scored_row(data, shown.earlier), L, t)
    now = _selected(scored, L, t)
    column = scored.hierarchy.column
    return Change(
        _cause(shown.earlier, source),
        L,
        t,
        came=frozenset(column[label] for label in now - before),
        went=frozenset(column[label] for label in before - now if label in column),
        pruned=len(before - column.keys()),
    )


def _keep_place(before: ScoredRow, now: ScoredRow, L: int | None, t: float | None) -> None:
    """The step's number stays. But the end stays the end, and a clicked label stays clicked though x renumbers it."""
    if address.get("step", 0) >= max(1, count_steps(before.scores, before.hierarchy, L, t, before.rule)):
        address.put(step="end")
    focus = address.position("focus", len(before.hierarchy))
    if focus is not None:
        address.put(focus=now.hierarchy.column.get(before.hierarchy.labels[focus]))


def _selected(scored: ScoredRow, L: int | None, t: float | None) -> set[str]:
    return {scored.hierarchy.labels[column] for column in np.flatnonzero(scored.selection(L, t))}


def _cause(before: Source, now: Source) -> str:
    old = _in_words(before)
    differences = [f"{name} {old[name]} → {new}" for name, new in _in_words(now).items() if new != old[name]]
    return f"After {', '.join(differences)}"


def _in_words(source: Source) -> dict[str, object]:
    return asdict(source) | {"rule": source.rule.upper()}
