"""The Predictions page and its outline, without a browser."""

import io

import numpy as np
import pandas as pd

import hmlc_core as hc
from hmlc_core.predictions.labelled_file import labelled_file
from hmlc_dashboard.drawing.outline import Row, row_outline
from tests.support.pages import open_page

TREE = hc.Hierarchy.from_edges([("a", "b"), ("b", "c"), ("a", "d")], ["a", "b", "c", "d", "e"])


def test_the_outline_hangs_each_label_from_its_parent_and_marks_it_against_the_truth():
    data = hc.Dataset(Y=[[1, 1, 1, 0, 0]], labels=TREE.labels, hierarchy=TREE)
    scores = np.array([0.9, 0.6, 0.2, 0.7, 0.3])
    figure = row_outline(Row(data, scores, scores > 0.5, data.Y.toarray()[0]), None)
    lines = {
        int(place): (text.strip(), int(indent), trace.name)
        for trace in figure.select_traces({"mode": "markers+text"})
        for place, text, indent in zip(trace.y, trace.text, trace.x, strict=True)
    }
    assert [lines[place] for place in range(5)] == [
        ("a", 0, "hit"),
        ("d", 1, "false alarm"),
        ("b", 1, "hit"),
        ("c", 2, "miss"),
        ("e", 0, "rightly left out"),
    ]
    assert list(figure.data[0].x) == [0.9, 0.7, 0.6, 0.2, 0.3]


def test_each_repair_is_called_a_gain_or_a_loss(monkeypatch):
    # The parent a is always right, and its child d is noise.
    Y = np.tile([[1, 0, 0, 0, 0], [0, 0, 0, 0, 1]], (20, 1))
    scores = 0.9 * Y + np.tile([[0, 0, 0, 0, 0], [0, 0, 0, 0.95, 0]], (20, 1))
    data = hc.Dataset(Y=Y, labels=TREE.labels, hierarchy=TREE, scores=scores)
    for repair, said in (("cssag", "0.857 → 1.000, :green[a real gain]"), ("max", "0.857 → 0.800, :red[a real loss]")):
        assert any(said in text.value for text in open_page(monkeypatch, "predictions", data, repair=repair).markdown)


def test_a_labelled_table_quotes_its_labels_if_the_training_table_did():
    data = hc.load(pd.DataFrame({"size": [1.5, 2.5, 30, 40], "tags": ['"a", "b, c"'] * 2 + ['"d"'] * 2}))
    new = hc.Upload("new.csv", b"id,size\nn1,2.0\n")
    file = labelled_file("new", data, hc.train(data, "cssag").predict(new), new)
    assert pd.read_csv(io.BytesIO(file.content))["predicted labels"].tolist() == ['"a", "b, c"']
