from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hmlc_core as hc


def pets():
    table = pd.DataFrame({"text": ["<b>purrs</b>", "barks", "sleeps"]}, index=[7, 8, 9])
    h = hc.Hierarchy.from_edges([("pet", "cat"), ("pet", "dog")])
    Y = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    return hc.Dataset(
        Y=Y, X=np.eye(3), labels=h.labels, hierarchy=h, table=table, groups=np.arange(3), notes=["Noted."]
    )


def test_a_subset_takes_everything_that_belongs_to_its_rows():
    some = pets().subset([2, 0])
    assert (some.row_names, some.table.index.tolist(), some.groups.tolist()) == (["row 3", "row 1"], [9, 7], [1, 0])
    assert some.given.toarray().tolist() == [[1, 0, 0], [0, 1, 0]]
    assert some.X.tolist() == [[0, 0, 1], [1, 0, 0]]


def test_the_fingerprint_follows_every_cell_of_the_table_and_the_groups():
    texts = [["a", "b", "c"], ["ab", "", "c"], ["a", "b", None], ["a", "b", ""]]
    changed = [replace(pets(), table=pd.DataFrame({"text": cells})) for cells in texts]
    changed.append(replace(changed[0], groups=[0, 0, 1]))
    assert len({data.fingerprint for data in changed}) == 5
    sliced = pd.DataFrame({"text": ["z", *texts[0]]})[1:]
    assert replace(pets(), table=sliced).fingerprint == changed[0].fingerprint


def test_a_data_set_and_a_trace_show_themselves_in_a_notebook():
    html = pets()._repr_html_()
    for shown in ("3 rows, 3 features, 3 labels in a tree", "&lt;b&gt;purrs", "pet; cat", "Noted."):
        assert shown in html
    assert "{pet, cat}" in hc.trace([0.2, 0.9, 0.1], pets().hierarchy)._repr_html_()


@pytest.mark.parametrize("form", [pd.DataFrame, sparse.coo_matrix, sparse.csc_array, np.ndarray.tolist])
def test_features_and_scores_come_in_any_form(form):
    values = np.array([[0.5, 0], [0, 0.25]])
    data = hc.Dataset(Y=np.eye(2), labels=["a", "b"], X=form(values), scores=form(values)).subset([1])
    for matrix in (data.X, data.scores):
        assert sparse.csr_matrix(matrix).toarray().tolist() == [[0, 0.25]]


def test_a_frame_names_the_features_and_orders_the_scores():
    frame = pd.DataFrame({"b": [0.25], "a": [0.5]})
    data = hc.Dataset(Y=[[1, 0]], labels=["a", "b"], X=frame, scores=frame)
    assert data.feature_names == ["b", "a"] and data.scores.tolist() == [[0.5, 0.25]]


@pytest.mark.parametrize(("X", "cause"), [([["red"]], "only numbers"), ([[np.inf]], "infinite"), ([1.0], "shape")])
def test_features_that_no_model_could_use_are_refused(X, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.Dataset(Y=[[1]], labels=["a"], X=X)


def test_a_model_for_use_learns_from_all_rows_but_those_that_came_as_test_rows():
    assert pets().learning_rows.tolist() == [0, 1, 2] and len(pets().test_rows) == 1
    assert replace(pets(), split=["valid", "test", "train"]).learning_rows.tolist() == [0, 2]
