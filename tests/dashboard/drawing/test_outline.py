import numpy as np

import hmlc_core as hc
from hmlc_dashboard.drawing.outline import Row, row_outline


def test_each_label_stands_indented_under_its_parent_and_the_best_branch_comes_first():
    h = hc.Hierarchy.from_edges([("a", "b"), ("a", "c"), ("c", "d"), ("e", "f")], labels=list("abcdef"))
    data = hc.Dataset(Y=np.ones((1, 6)), labels=h.labels, hierarchy=h)
    scores = np.array([0.8, 0.5, 0.7, 0.6, 0.9, 0.1])
    figure = row_outline(Row(data, scores, scores > 0), None)
    bars, elbows, marks, _ = figure.data
    assert [(name.strip(), indent) for name, indent in zip(marks.text, marks.x, strict=True)] == [
        *[("e", 0), ("f", 1), ("a", 0), ("c", 1), ("d", 2), ("b", 1)]
    ]
    assert list(bars.x) == [0.9, 0.1, 0.8, 0.7, 0.6, 0.5]
    assert list(figure.layout.yaxis.ticktext) == ["0.90", "0.10", "0.80", "0.70", "0.60", "0.50"]
    assert list(zip(elbows.y[::4], elbows.y[1::4], strict=True)) == [(0, 1), (2, 3), (3, 4), (2, 5)]
