from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hmlc_core as hc
from hmlc_core.stratify import copy_groups


def test_the_split_is_seeded_and_shares_labels_out_better_than_chance():
    rng = np.random.default_rng(0)
    Y = sparse.csr_matrix(rng.random((900, 60)) < np.geomspace(0.004, 0.2, 60))

    def error(is_test):
        return np.abs(Y[is_test].sum(axis=0) / Y.sum(axis=0) - 1 / 3).mean()

    is_test = hc.stratified_split(Y) == "test"
    assert is_test.sum() == pytest.approx(300, abs=1)
    assert error(is_test) < 0.5 * np.mean([error(rng.permutation(is_test)) for _ in range(10)])
    assert (is_test == (hc.stratified_split(Y) == "test")).all()
    assert (is_test != (hc.stratified_split(Y, seed=1) == "test")).any()


def test_rows_with_unique_labels_do_not_all_go_to_training():
    rng = np.random.default_rng(0)
    rich = np.arange(600) < 300
    Y = np.hstack([rng.random((600, 200)) < np.where(rich, 0.3, 0.02)[:, None], np.eye(600, 300)])
    is_test = hc.stratified_split(Y) == "test"
    assert Y[is_test].sum(axis=1).mean() == pytest.approx(Y[~is_test].sum(axis=1).mean(), rel=0.15)


@pytest.mark.parametrize("n_rows", range(2, 8))
def test_a_tiny_set_gets_both_parts(n_rows):
    for Y in (np.ones((n_rows, 1)), np.eye(n_rows), np.zeros((n_rows, 2))):
        assert set(hc.stratified_split(Y)) == {"train", "test"}


@pytest.mark.parametrize("cell", [list, set, tuple, np.array])
def test_a_column_of_label_lists_splits_as_its_matrix_does(cell):
    Y = np.random.default_rng(0).random((90, 5)) < 0.3
    lists = [cell(np.array(list("abcde"))[row].tolist()) if row.any() else None for row in Y]
    column = pd.Series(lists, index=np.arange(90)[::-1])
    for given in (column, column.tolist(), column.to_frame(), [np.flatnonzero(row) for row in Y], pd.DataFrame(Y)):
        assert (hc.stratified_folds(given, 3) == hc.stratified_folds(Y, 3)).all()


def test_groups_stay_whole_and_the_folds_stay_even():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        groups, Y = rng.integers(0, 150, 600), rng.random((600, 8)) < 0.2
        folds = hc.stratified_folds(Y, 5, groups=[f"author {group}" for group in groups], seed=seed)
        assert pd.Series(folds).groupby(groups).nunique().max() == 1
        assert np.abs(np.bincount(folds) - 120).max() <= 3
        assert np.abs([Y[folds == fold].sum(axis=0) / Y.sum(axis=0) - 0.2 for fold in range(5)]).max() < 0.06


def test_rows_without_a_group_are_not_one_group():
    assert set(hc.stratified_split(np.ones((9, 1)), groups=[None] * 9)) == {"train", "test"}


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, np.float32])
def test_copies_are_the_rows_that_are_equal(form):
    rng = np.random.default_rng(0)
    X = rng.choice([0, -0.0, 1, 2, 0.5, np.nan, -np.nan], (2000, 5))
    equal = pd.DataFrame(X + 0.0).groupby(list(range(5)), dropna=False, sort=False).ngroup()
    assert copy_groups(form(X)).tolist() == equal.tolist()


def test_a_value_that_most_rows_share_makes_no_copies():
    for X in (np.arange(300)[:, None] % 2, np.zeros((6, 3))):
        data = hc.Dataset(X=X, Y=np.ones((len(X), 1)), labels=["a"])
        assert len(data.test_rows) == len(X) // 3


def test_a_data_set_keeps_copies_and_groups_in_one_part_and_one_fold():
    rng = np.random.default_rng(0)
    source = np.r_[np.arange(240), np.arange(60)]
    X, Y, groups = rng.normal(size=(240, 4))[source], rng.random((300, 6)) < 0.3, np.arange(300) // 3
    data = hc.Dataset(X=X, Y=Y, labels=list("abcdef"), groups=groups)
    for shared in (source, groups):
        for places in (data.parts, data.folds()):
            assert pd.Series(places).groupby(shared).nunique().max() == 1
        assert pd.Series(data.folds(4, data.train_rows)).groupby(shared[data.train_rows]).nunique().max() == 1
    assert len(data.test_rows) == pytest.approx(100, abs=3)


@pytest.mark.parametrize(("options", "cause"), [({"shares": 0}, "number of folds"), ({"groups": [1]}, "1 groups")])
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.stratified_folds(np.eye(4), **options)


def test_repeated_rows_do_not_make_noise_look_learnable():
    rng = np.random.default_rng(0)
    words = np.array([f"word{number}" for number in range(2000)])
    rows = pd.DataFrame({"text": [" ".join(rng.choice(words, 12)) for _ in range(480)]})
    rows["labels"] = [rng.choice(list("abcdefghij"), 2, replace=False).tolist() for _ in range(480)]
    data = hc.load(pd.concat([rows, rows[:120]], ignore_index=True))
    leaky = replace(data, split=hc.stratified_split(data.Y))
    honest, flattered = (hc.compare(one).table["accuracy"].max() for one in (data, leaky))
    assert honest < 0.22 < 0.26 < flattered  # the best guess, all ten labels, gives .2
