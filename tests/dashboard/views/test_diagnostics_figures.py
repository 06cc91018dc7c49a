"""The page's figures and its report, without a browser."""

from dataclasses import replace

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_dashboard.views.diagnostics.figures import combinations, distributions
from hmlc_dashboard.views.diagnostics.figures.findings import finding_figure
from hmlc_dashboard.views.diagnostics.figures.report import report
from tests.support.faulty_data import HOSTILE, faulty_data


def test_every_kind_of_finding_has_a_figure_that_keeps_names_literal():
    data = faulty_data()
    figures = {f.kind: finding_figure(f, one) for one in (data, replace(data, split=None)) for f in hc.diagnose(one)}
    assert len(figures) == 18
    for figure in figures.values():
        assert figure.data
        assert "<img" not in str(figure.to_plotly_json())


def test_the_report_holds_every_finding_and_no_users_markup():
    data = faulty_data()
    html = report(data)
    assert all(finding.title in html for finding in hc.diagnose(data))
    assert "&lt;img src=" in html
    assert HOSTILE not in html
    assert "u003cimg" not in html


@pytest.mark.parametrize(
    "Y", [[[1]], [[0]], [[1, 1], [1, 1]], [[1, 0], [0, 0], [0, 1]], [[1, 0]] * 8], ids=lambda Y: str(np.shape(Y))
)
@pytest.mark.parametrize("nested", [False, True])
def test_the_smallest_data_sets_get_a_report(Y, nested):
    labels = ["rows", "label"][: len(Y[0])]
    hierarchy = hc.Hierarchy(labels, [(0, 1)][: len(labels) - 1]) if nested else None
    assert ("Statistics" in report(hc.Dataset(Y=Y, labels=labels, hierarchy=hierarchy)).split("<body>")[-1]) == np.any(
        Y
    )


def test_upset_bars_count_the_rows_under_their_dots():
    data, columns = hc.load("human_compartments"), np.array([3, 0, 7, 20])
    bars, dots = combinations.upset(data, columns).figure.data[:2]
    Y = data.Y[:, columns].toarray()
    for place, height in enumerate(bars.y):
        assert (np.isin(np.arange(4), dots.y[dots.x == place]) == Y).all(axis=1).sum() == height
    assert bars.y.sum() == Y.any(axis=1).sum()


def test_the_thinned_frequency_curve_passes_through_every_label():
    data = hc.load("human_GO")
    curve = distributions.label_frequencies(data).figure.data[0]
    assert len(curve.x) < 500
    drawn = np.interp(np.arange(len(data.labels)) + 1, curve.x, curve.y)
    assert drawn * len(data) == pytest.approx(np.sort(data.counts)[::-1])


def figure_of(kind, data):
    return finding_figure(next(finding for finding in hc.diagnose(data) if finding.kind == kind), data)


def test_the_histogram_of_rare_labels_puts_each_count_in_its_bin():
    data = hc.Dataset(Y=np.arange(20)[:, None] < [1, 3, 5, 6, 11], labels=list("abcde"))
    figure = figure_of("rare_labels", data)
    names = figure.layout.xaxis.ticktext
    rare, others = ({names[x]: y for x, y in zip(bar.x, bar.y, strict=True) if y} for bar in figure.data)
    assert rare == {"1": 1, "3–5": 2}
    assert others == {"6–10": 1, "11–30": 1}


def test_the_histogram_of_a_drifting_feature_shows_shares_of_each_part():
    figure = figure_of("feature_drift", faulty_data())
    assert {bar.name: bar.y.sum() for bar in figure.data} == pytest.approx({"train": 1, "test": 1})
