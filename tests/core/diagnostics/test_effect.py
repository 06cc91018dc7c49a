from dataclasses import replace

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.diagnostics.effect import edit_effect


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    X = random.normal(size=(450, 6))
    return hc.Dataset(X=X, Y=X[:, :3] > 0, labels=list("abc"), split=np.where(np.arange(450) < 300, "train", "test"))


def test_mending_training_rows_helps_and_no_edit_of_a_test_row_counts(data):
    Y = data.Y.toarray()
    lost = np.flatnonzero(Y[:300, 0] & (data.X[:300, 3] > -0.5))
    Y[lost, 0] = False
    noisy = replace(data, Y=Y, given=None)
    mended = hc.apply_edits(noisy, [hc.Edit("add", noisy.row_names[row], "a", suggested=True) for row in lost])
    found = edit_effect(mended)
    assert (found["low"] > 0.05).all()
    of_test = [hc.Edit("remove", name, "b") for name in data.row_names[300:350]] + [hc.Edit("drop row", "row 400")]
    assert edit_effect(hc.apply_edits(mended, of_test)).equals(found)


def test_a_merge_does_not_flatter_the_second_model(data):
    found = edit_effect(hc.apply_edits(data, [hc.Edit("merge labels", label="a", to="b")]))
    assert found.loc["F1 per row", "before"] > 0.9 and found.loc["F1 per row", "low"] <= 0


def test_ignoring_the_telling_column_lowers_the_score(data):
    assert (edit_effect(hc.apply_edits(data, [hc.Edit("ignore column", column="feature 1")]))["high"] < 0).all()


def test_copies_of_the_test_rows_do_not_narrow_the_interval(data):
    edits = [hc.Edit("ignore column", column="feature 1")]
    copied = replace(data.subset([*range(300), *np.repeat(data.test_rows, 9)]), row_names=[])
    once, nine_times = (edit_effect(hc.apply_edits(each, edits)) for each in (data, copied))
    np.testing.assert_allclose(nine_times["high"] - nine_times["low"], once["high"] - once["low"], rtol=0.25)


def test_random_wrong_labels_help_at_most_once_in_twenty():
    # On these rows the first fit's choices are unlucky, so a second fit that chose afresh would mostly beat it.
    random = np.random.default_rng(14)
    X = random.normal(size=(600, 100))
    data = hc.Dataset(X=X, Y=X[:, :12] + random.normal(size=(600, 12)) / 2 > 1, labels=list("abcdefghijkl"))
    n_helped = 0
    for _ in range(20):
        lacking = random.permutation(np.argwhere(~data.Y[data.train_rows].toarray()))[:10]
        edits = [hc.Edit("add", data.row_names[data.train_rows[row]], data.labels[column]) for row, column in lacking]
        n_helped += edit_effect(hc.apply_edits(data, edits))["low"].iloc[0] > 0
    assert n_helped <= 1


def test_one_row_with_a_second_label_does_not_change_every_answer():
    random = np.random.default_rng(0)
    X = random.normal(size=(450, 6))
    data = hc.Dataset(X=X, Y=np.eye(6)[(X + random.normal(size=X.shape)).argmax(axis=1)], labels=list("abcdef"))
    row = data.train_rows[0]
    edit = hc.Edit("add", data.row_names[row], data.labels[data.Y[row].indices[0] - 1])
    assert (edit_effect(hc.apply_edits(data, [edit]))["change"].abs() < 0.02).all()
