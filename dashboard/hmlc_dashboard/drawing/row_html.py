"""One row's text and values as HTML, for pages and for files that stand alone."""

from collections.abc import Collection, Mapping

from hmlc_core.dataset import Dataset
from hmlc_core.formats.row_text import row_values
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing.escaping import html_text

MOST_SHORT_VALUES = 12
LONGEST_VALUE = 60
LONGEST_TEXT = 5000
HEADING = "opacity:.75;font-size:.85em;margin-right:.35em"
PARAGRAPH = "max-height:7.5em;overflow-y:auto;white-space:pre-line;overflow-wrap:anywhere;margin-bottom:.25em"


def row_html(data: Dataset, row: int) -> str:
    """What the user wrote in a row, without its labels; empty if the row has no values."""
    return values_html(row_values(data, row), data.schema.columns("text"))


def values_html(values: Mapping[str, str], texts: Collection[str] = ()) -> str:
    """A paragraph for each long value and each column in ``texts``, then the short values side by side."""
    paragraphs = []
    short = []
    for name, value in values.items():
        heading = f'<span style="{HEADING}">{html_text(shorten(name, LONGEST_VALUE))}</span>'
        if name in texts or len(value) > LONGEST_VALUE:
            cut = value if len(value) <= LONGEST_TEXT else value[:LONGEST_TEXT] + "…"
            paragraphs.append(f'<div style="{PARAGRAPH}">{heading}{html_text(cut)}</div>')
        elif value:
            short.append(f"<span>{heading}{html_text(value)}</span>")
        else:
            short.append(f"<span>{html_text(shorten(name, LONGEST_VALUE))}</span>")
    if len(short) > MOST_SHORT_VALUES:
        short[MOST_SHORT_VALUES:] = [f'<span style="{HEADING}">and more</span>']
    if short:
        paragraphs.append(f'<div style="display:flex;flex-wrap:wrap;gap:0 1.1em">{"".join(short)}</div>')
    if not paragraphs:
        return ""
    style = "border-left:3px solid #8888;padding:.1em 0 .1em .7em;font-size:.92em"
    return f'<div class="row-view" style="{style}">{"".join(paragraphs)}</div>'
