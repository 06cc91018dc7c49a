"""Upload files, see what was understood, and open the result."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.files import Upload
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.data import contents, corrections
from hmlc_dashboard.views.data.attempt import Attempt
from hmlc_dashboard.views.data.named import go_to_data
from hmlc_dashboard.visitor import state
from hmlc_dashboard.widgets.page import progress_bar

__all__ = ["show"]

GUIDE = {
    "A table": (
        "id,length,note,labels\nr1,12.5,a short text,fish\nr2,80,some other words,bird;fish",
        "CSV, TSV, Excel or Parquet. Labels are a list in one column, 0/1 columns, or one a line. "
        "ARFF (Mulan, MEKA, Clus), LIBSVM and GAF work too.",
    ),
    "A hierarchy, if you have one": (
        "parent,child\nanimal,fish\nanimal,bird",
        "Edges like these, paths such as animal/fish, or an OBO file.",
    ),
    "Your model's scores, if you like": (
        "id,animal,fish,bird\nr1,0.4,0.9,0.1\nr2,0.8,0.2,0.7",
        "One column for each label, or CAFA's lines of item, term and score. True labels are then optional.",
    ),
}


def show(key: str, prompt: str, base: Dataset | None = None) -> Dataset | None:
    """Draw an uploader with its preview, and return the data set that the files make, if they do."""
    opened = st.session_state.get(f"{key} opened", 0)
    files = st.file_uploader(prompt, accept_multiple_files=True, key=f"upload-{key}-{opened}")
    if not files:
        st.session_state.pop(f"{key} attempt", None)
        if base is None:
            _guide()
        return None
    identity = ([file.file_id for file in files], base and base.fingerprint)
    attempt = st.session_state.get(f"{key} attempt")
    if attempt is None or attempt.identity != identity:
        attempt = st.session_state[f"{key} attempt"] = Attempt(
            identity, revision=attempt.revision + 1 if attempt else 0
        )
    if attempt.is_stale:
        with progress_bar() as progress:
            attempt.read([Upload(file.name, file.getvalue()) for file in files], base, progress)
    roles, result = st.columns([2, 3], gap="medium")
    with roles:
        corrections.show(attempt, key)
    with result:
        st.subheader("What was understood", anchor=False)
        if attempt.data is None:
            st.error(markdown_text(attempt.error))
            st.caption("Correct a role, or fix the file and drop it again. The open data set stays.")
            return None
        contents.summary(attempt.data)
        if st.button("Open this data set", key=f"open-{key}", type="primary"):
            state.open_upload(attempt.data)
            st.session_state[f"{key} opened"] = opened + 1
            del st.session_state[f"{key} attempt"]
            go_to_data()
        contents.first_rows(attempt.data)
    return attempt.data


def _guide() -> None:
    for column, (title, (example, explanation)) in zip(st.columns(len(GUIDE)), GUIDE.items(), strict=True):
        column.markdown(f"**{title}**")
        column.code(example, language=None)
        column.caption(explanation)
    st.caption(
        "Files named train, valid and test become those parts. Any file may be compressed (gz, bz2, xz, zip). "
        "No other visitor sees your files, and they are not saved."
    )
