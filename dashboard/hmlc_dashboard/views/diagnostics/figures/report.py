"""The whole diagnosis as one HTML file that needs no server and no network."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from hmlc_core.dataset import Dataset
from hmlc_core.datasets.loading import load_call
from hmlc_core.diagnostics.findings import Finding, Findings, diagnose
from hmlc_core.diagnostics.overlap import first_broad_level, frequent_labels
from hmlc_core.diagnostics.statistics import describe
from hmlc_core.diagnostics.suggestions import label_spectrum, suggest
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.drawing.panel import Panel
from hmlc_dashboard.views.diagnostics.figures import combinations, distributions, measures
from hmlc_dashboard.views.diagnostics.figures.findings import finding_figure

_TABLE_LINES = 50
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_AXIS = {
    "gridcolor": theme.tint(theme.GREY, 0.2),
    "zeroline": False,
    "automargin": True,
    "ticks": "",
    "ticklabelstandoff": 4,
}
_LOOK = {
    "xaxis": _AXIS | {"showgrid": False},
    "yaxis": _AXIS,
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "font_family": "system-ui, sans-serif",
}
_TEMPLATE = go.layout.Template(layout=_LOOK, data_bar=[{"marker_line_width": 0}])


def report(data: Dataset, findings: Findings | None = None) -> str:
    """The findings, suggestions, statistics and figures of a data set, with Plotly's script inside.

    Pass the result of ``diagnose`` if you have it already.
    """
    links = body = ""
    for place, (title, html) in enumerate(_sections(data, diagnose(data) if findings is None else findings)):
        links += f'<a href="#section-{place}">{title}</a>'
        body += f'<h2 id="section-{place}">{title}</h2>{html}'
    title = f"Diagnostics of {html_text(data.name)}"
    style = f":root {{ {theme.CSS_VARIABLES} }}" + Path(__file__).with_suffix(".css").read_text("utf-8")
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy" '
        f'content="{_POLICY}"><style>{style}{measures.STYLE}</style><script>{get_plotlyjs()}</script></head><body>'
        f'<h1>{title}</h1><p class="quiet">{len(data):,} rows and {len(data.labels):,} labels. {html_text(data.credit)}'
        f"</p><nav>{links}</nav>{body}</body></html>"
    )


def _sections(data: Dataset, findings: Findings) -> Iterator[tuple[str, str]]:
    index = "".join(f'<p><a href="#{finding.kind}-section">{_headline(finding)}</a></p>' for finding in findings)
    index = index or "<p>No check that could run found anything that will hurt a model.</p>"
    scope = "<br>".join(map(html_text, findings.scope()))
    details = "".join(_finding(finding, data) for finding in findings)
    yield "Findings", f'<article class="index">{index}<p class="quiet">{scope}</p></article>{details}'
    if data.notes:
        yield "Notes from loading", "".join(f"<p>{html_text(note)}</p>" for note in data.notes)
    if data.Y[data.train_rows].nnz:
        spectrum = label_spectrum(data)
        suggested = suggest(data, spectrum=spectrum)
        lines = "".join(
            f"<p><b>{name} = {value}.</b> {html_text(why)}</p>" for name, value, why in suggested.itertuples()
        )
        figure = _panel(distributions.spectrum(spectrum, suggested.loc["m", "value"])) if len(spectrum) else ""
        yield "Suggested settings", f"<article>{lines}</article>{figure}"
    if data.Y.nnz:
        yield from _descriptions(data)
    code = f"import hmlc_core as hc\n\ndata = {load_call(data)}\nhc.diagnose(data), hc.suggest(data), hc.describe(data)"
    yield "The same in Python", f"<pre>{html_text(code)}</pre>"


def _descriptions(data: Dataset) -> Iterator[tuple[str, str]]:
    summary = describe(data)
    yield "Statistics", f"<p>{html_text(measures.verdict(summary))}</p>{measures.measures_html(summary)}"
    spread = (distributions.label_frequencies, distributions.row_sizes, distributions.labelset_tail)
    yield "Labels", _columns(distributions.commonest_labels(data, 9), *(draw(data) for draw in spread))
    level = first_broad_level(data)
    columns = frequent_labels(data, 20, level=level)
    if len(columns) > 1:
        where = "" if level is None else f" of level {level}"
        upset = _panel(combinations.upset(data, columns[:8]))
        # The style sheet shows the heat map whose radio button is chosen.
        maps = "".join(
            f'<label><input type="radio" name="switch"{" checked" if measure == "count" else ""}> {name}</label>'
            + _panel(combinations.heat_map(data, columns, measure))
            for measure, name in combinations.MEASURE_NAMES.items()
        )
        yield (
            "Combinations",
            f'<p class="quiet">The commonest labels{where}, in all rows.</p>{upset}<div class="switch">{maps}</div>',
        )
    if data.hierarchy is not None:
        by_level = _columns(*distributions.level_panels(data))
        yield "Hierarchy", _panel(distributions.hierarchy_by_support(data)) + by_level


def _finding(finding: Finding, data: Dataset) -> str:
    return (
        f'<article class="finding columns" id="{finding.kind}-section"><div>'
        f"<h3>{_headline(finding)}</h3><p>{html_text(finding.evidence)}</p>"
        f"<p><b>What to do.</b> {html_text(finding.advice)}</p>{_table(finding.table)}</div>"
        f"{_figure(finding_figure(finding, data), finding.kind.replace('_', '-'))}</article>"
    )


def _headline(finding: Finding) -> str:
    return f'<span class="badge {finding.severity}">{finding.severity.capitalize()}</span>{html_text(finding.title)}'


def _columns(*panels: Panel) -> str:
    return f'<div class="columns">{"".join(map(_panel, panels))}</div>'


def _panel(panel: Panel) -> str:
    table = "" if panel.table is None else _table(panel.table)
    words = f'<h3>{html_text(panel.title)}</h3><p class="quiet">{html_text(panel.sentence)}</p>'
    return f"<article>{words}{_figure(panel.figure, panel.name)}{table}</article>"


def _figure(figure: go.Figure, name: str) -> str:
    config = {"displaylogo": False, "modeBarButtons": [["resetScale2d", "toImage"]], "responsive": True}
    figure.update_layout(template=_TEMPLATE)
    return figure.to_html(config, full_html=False, include_plotlyjs=False, div_id=name)


def _table(table: pd.DataFrame) -> str:
    shown = table.head(_TABLE_LINES).map(lambda cell: shorten(cell, 200) if isinstance(cell, str) else cell)
    html = shown.to_html(index=table.index.name is not None, border=0, na_rep="–", float_format="{:.4g}".format)
    more = f" (the first {_TABLE_LINES} of {len(table):,} lines)" if len(table) > _TABLE_LINES else ""
    return f"<details><summary>Table{more}</summary>{html}</details>"
