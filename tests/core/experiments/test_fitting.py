"""Every caller fits and scores in the same way."""

import io

import numpy as np
import pandas as pd
import pytest

import hmlc_core as hc
from hmlc_core.experiments import experiment, training
from hmlc_core.experiments.fitting import fit
from hmlc_core.experiments.methods import METHODS, Settings, method_named
from tests.support.tagged_texts import tagged_texts

N_ROWS = 60


@pytest.fixture
def marked():
    """Texts in which each row has a word of its own, so that a vocabulary tells which rows it came from."""
    table = tagged_texts(N_ROWS)
    table["text"] += [f" only{row}" for row in range(N_ROWS)]
    return hc.load(table)


@pytest.fixture
def fits(monkeypatch):
    """For each fit on those texts: the rows whose words it knows, and how many rows its estimator learnt from."""
    found = []

    def recording(data, rows, *more):
        model = fit(data, rows, *more)
        if len(data) == N_ROWS:
            known = {row for row in range(N_ROWS) if f"text: only{row}" in model.encoder.feature_names}
            assert known == set(rows.tolist())
            found.append(known)
        return model

    for module in (experiment, training):
        monkeypatch.setattr(module, "fit", recording)
    return found


def test_each_fold_has_the_words_of_its_own_training_rows(marked, fits):
    result = hc.compare(marked, [], folds=3)
    assert fits == [set(range(N_ROWS)) - set(fold.scored) for fold in result.experiment.folds]


def test_tune_and_train_validate_on_the_same_rows_and_know_none_of_their_words(marked, fits):
    n_validated = hc.tune(marked, "linear").n_rows
    validation_rows = set(marked.train_rows) - fits[0]
    assert len(validation_rows) == n_validated
    fits.clear()
    hc.train(marked, "linear")
    assert fits == [set(range(N_ROWS)) - validation_rows, set(range(N_ROWS))]


def made_up(**fields):
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 4))
    Y = X @ random.normal(size=(4, 5)) + random.normal(size=(150, 5)) > 1
    hierarchy = hc.Hierarchy("abcde", [(0, 2), (0, 3), (1, 4)])
    return hc.Dataset(X=X, Y=Y, labels=list("abcde"), hierarchy=hierarchy, **fields)


def test_the_figure_that_train_reports_is_measured_on_the_rows_of_tune():
    data = made_up(split=np.repeat(["train", "test"], [100, 50]))
    rows = experiment.Experiment.on_validation_rows(data).rows
    split = np.where(np.isin(np.arange(100), rows), "test", "train")
    alone = hc.Dataset(X=data.X[:100], Y=data.Y[:100], labels=data.labels, hierarchy=data.hierarchy, split=split)
    expected = hc.compare(alone, "cssag").table.loc["cssag"]
    assert hc.train(data, "cssag").validation.micro_f1.item() == pytest.approx(expected.micro_f1)
    assert hc.tune(data, "cssag").before["cssag"] == pytest.approx(expected.accuracy)


@pytest.mark.parametrize("name", METHODS)
def test_what_compare_ranks_is_what_train_saves(name):
    data = made_up(split=np.repeat(["train", "test"], [100, 50]), groups=np.arange(150) // 2)
    file = io.BytesIO()
    hc.train(data, name).save(file)
    model = hc.load_model(hc.Upload("model.hmlc", file.getvalue()))
    # train chooses x and t for the methods that cannot learn them. The others must agree with nothing set.
    chosen = {} if "L" in METHODS[name].uses else {key: model.settings[key] for key in METHODS[name].uses}
    compared = hc.compare(data, name, **chosen).predictions[name]
    assert (compared != model.estimator.predict_sparse(data.X[100:])).nnz == 0


def test_a_method_has_one_name_and_its_old_one_still_works():
    for name, method in METHODS.items():
        assert method.title.lower() == name
        assert method_named(method.title) is method
    assert hc.train(made_up(), "ridge").method == "cssag"
    pd.testing.assert_index_equal(
        hc.compare(made_up(), "ridge").table.index, hc.compare(made_up(), "cssag").table.index
    )


def test_variants_of_a_method_are_told_apart():
    variant = METHODS["cssag"].with_arguments(rule="or")
    assert variant.fingerprint != METHODS["cssag"].fingerprint
    assert variant.build(Settings(), rule="and").rule == "or"


def test_the_estimator_is_told_the_groups_of_its_rows(monkeypatch):
    told = []
    monkeypatch.setattr(hc.FrequencyClassifier, "_fit", lambda self, X, Y, groups, progress: told.append(groups))
    fit(made_up(groups=np.arange(150) // 50), np.arange(40, 60), METHODS["frequencies"], Settings())
    assert pd.factorize(told[0])[0].tolist() == [0] * 10 + [1] * 10
