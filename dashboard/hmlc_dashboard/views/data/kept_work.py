"""The list of what this browser keeps on the server: open it, download it, or delete it."""

import io
from datetime import datetime
from functools import partial

import streamlit as st

from hmlc_core.datasets.samples import SAMPLES
from hmlc_core.formats.writers.headings import file_stem
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.views.data.named import go_to_data
from hmlc_dashboard.visitor import identity, kept_data, state, storage
from hmlc_dashboard.visitor.kept_data import Work
from hmlc_dashboard.widgets.data_facts import file_size
from hmlc_dashboard.widgets.download_button import download_button

__all__ = ["download_whole", "show"]

_MOST_FILES = 3


def show() -> None:
    """Draw the list, and say where its files are."""
    st.subheader("Your kept work", anchor=False)
    if not identity.has_cookie():
        st.warning(
            "This browser did not accept hmlc's cookie, so a reload will lose your work. "
            "Allow cookies for this address, or download your work before you leave."
        )
    listing = kept_data.listing()
    for work in listing:
        _line(work)
    if not listing:
        st.markdown("Nothing yet. The files that you open and the edits that you make will be listed here.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_where())
        with st.popover("Delete all", type="tertiary", icon=":material/delete:", key=_fresh_key("delete-all")):
            st.markdown("Delete every data set, edit, setting and typed example that this browser keeps here?")
            st.button("Delete all for good", type="primary", on_click=_delete, args=storage.names())


def download_whole(name: str, title: str, label: str) -> None:
    """A button for a data set as one .hmlc file."""

    def content() -> bytes:
        file = io.BytesIO()
        state.named(name).save(file)
        return file.getvalue()

    about = "One .hmlc file with the rows, labels, scores and edits. It opens in any hmlc, and with hc.load."
    download_button(label, content, f"{file_stem(title)}.hmlc", key=f"{label}-{name}", help=about)


def _line(work: Work) -> None:
    title = _title(work)
    is_data_set = work.name != storage.DRAFTS
    with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"kept-{work.name}"):
        badge = " :blue-badge[open]" if work.name == state.name() else ""
        st.container().markdown(f"**{markdown_text(shorten(title, 80))}**{badge}  \n:gray[{_contents(work)}]")
        if is_data_set:
            if st.button("Open", key=f"open-kept-{work.name}"):
                state.open_named(work.name)
                go_to_data()
            download_whole(work.name, title, "Download")
        with st.popover("Delete", icon=":material/delete:", key=_fresh_key(f"delete-{work.name}")):
            what = "this data set, with its edits" if work.title else "what you added" if is_data_set else "these files"
            st.markdown(f"Delete {what}? This cannot be undone.")
            delete = partial(_delete, work.name) if is_data_set else kept_data.delete_drafts
            st.button("Delete for good", key=f"confirm-{work.name}", type="primary", on_click=delete)


def _title(work: Work) -> str:
    if work.name == storage.DRAFTS:
        return "Files that you have not opened yet"
    public = SAMPLES[work.name].title if work.name in SAMPLES else state.choices().get(work.name, work.name)
    return work.title or f"Your work on {public}"


def _contents(work: Work) -> str:
    parts = [markdown_text(shorten(work.summary, 100))] if work.summary else []
    if work.n_edits:
        parts.append(counted(work.n_edits, "edit"))
    parts += [markdown_text(shorten(name, 40)) for name in work.files[:_MOST_FILES]]
    if len(work.files) > _MOST_FILES:
        parts.append(f"{len(work.files) - _MOST_FILES} more")
    changed = datetime.fromtimestamp(work.changed)
    return " · ".join([*parts, file_size(work.size), f"changed {changed.day} {changed:%B %Y}"])


def _where() -> str:
    private = "Only this browser can open it: a cookie is the key, so download what you need before you clear cookies."
    if storage.limits is None:
        folder = f"**{markdown_text(storage.place())}**"
        return f"Your work and settings are stored on this computer, in {folder}, until you delete them. {private}"
    return (
        f"Your work and settings are stored on the server: {file_size(storage.size())} of this browser's "
        f"{storage.limits.megabytes:,} MB. They are deleted after {counted(storage.limits.days, 'day')} without a "
        f"visit. {private}"
    )


def _fresh_key(key: str) -> str:
    """A popover stays open until its key changes."""
    return f"{key}-{st.session_state.get('deletions', 0)}"


def _delete(*names: str) -> None:
    st.session_state["deletions"] = st.session_state.get("deletions", 0) + 1
    for name in names:
        state.delete(name)
