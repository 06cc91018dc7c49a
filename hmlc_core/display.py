"""How results show themselves in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


_ROWS = 30
_COLUMNS = 14
_CHARACTERS = 200


def summary_html(heading: str, table: pd.DataFrame | None = None, notes: Iterable[str] = ()) -> str:
    """What a ``_repr_html_`` returns: a heading, a table cut to fit a screen, and some sentences. All are escaped."""
    import pandas as pd

    parts = [f"<p><b>{escape(heading)}</b></p>"]
    if table is not None and len(table):
        with pd.option_context("display.max_colwidth", _CHARACTERS, "display.precision", 3):
            parts.append(table.to_html(notebook=True, max_rows=_ROWS, max_cols=_COLUMNS, border=0, na_rep=""))
    parts.extend(f"<p>{escape(note)}</p>" for note in notes)
    # These classes keep Jupyter from typesetting the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
