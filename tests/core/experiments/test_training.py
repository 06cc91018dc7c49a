from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import hmlc_core as hc
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.training import train_and_try
from tests.support.tagged_texts import tagged_texts


def dataset(rule, n_rows=400, **fields):
    X = np.random.default_rng(0).normal(size=(n_rows, 3))
    return hc.Dataset(X=X, Y=rule(X), labels=["a", "b", "c"], **fields)


def test_a_slower_method_is_chosen_only_where_it_is_better():
    shares = []
    curved = hc.train(dataset(lambda X: np.abs(X) > 0.7), progress=lambda share, work: shares.append(share))
    assert curved.method == "strong"
    assert curved.validation.query("chosen").average_precision.item() == curved.validation.average_precision.max()
    assert shares == sorted(shares)
    assert hc.train(dataset(lambda X: X > 0)).method in ("cssag", "linear")


def test_rows_marked_for_testing_are_never_seen():
    data = dataset(lambda X: X > 0, split=np.array(["train", "test"] * 200))
    spoilt = replace(data, Y=data.Y.toarray() ^ (data.split == "test")[:, None], given=None)
    models = hc.train(data, "ppt-n-c"), hc.train(spoilt, "ppt-n-c")
    assert models[0].n_rows == 200
    assert models[0].validation.equals(models[1].validation)
    np.testing.assert_array_equal(*(model.estimator.ranking(data.X) for model in models))
    assert hc.train(replace(data, split=None), "linear").n_rows == 400


def test_given_settings_are_kept_and_the_others_chosen():
    data = dataset(lambda X: X > 0)
    assert hc.train(data, m=2, L=1).settings == {"m": 2, "x": 0, "L": 1}
    ppt = hc.train(data, "ppt-n-c", x=3)
    assert ppt.settings["x"] == 3
    assert ppt.validation.micro_f1.item() > hc.train(data, "ppt-n-c", x=3, t=0.05).validation.micro_f1.item()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"features": None}, {}, "has no features"),
        ({"Y": np.zeros((400, 3))}, {}, "No training row has a label"),
        ({}, {"method": "svm"}, "no method called"),
        ({}, {"method": "linear", "m": 5}, "has no m"),
        ({}, {"x": 999}, "prunes every label"),
    ],
)
def test_what_cannot_be_trained_is_named(change, options, message):
    with pytest.raises(hc.InputError, match=message):
        hc.train(replace(dataset(lambda X: X > 0), **change), **options)


def test_the_words_of_every_row_are_learnt():
    table = tagged_texts(40)
    table["text"] += [f" only{row}" for row in range(40)]
    data = hc.load(table)
    assert not set(data.feature_names) >= {f"text: only{row}" for row in range(40)}
    assert set(hc.train(data, "linear").encoder.feature_names) >= {f"text: only{row}" for row in range(40)}


def test_suggested_edits_do_not_flatter_the_validation_figures():
    X = np.random.default_rng(0).normal(size=(120, 2))
    data = hc.Dataset(X=X, Y=X > 0, labels=["right", "up"])
    rows, columns = np.nonzero(X <= 0)
    edits = [
        hc.Edit("add", data.row_names[row], data.labels[column], suggested=True)
        for row, column in zip(rows, columns, strict=True)
    ]
    # Every row now has both labels, and about half of those are right.
    assert hc.train(hc.apply_edits(data, edits), "cssag").validation.micro_f1[0] == pytest.approx(2 / 3, abs=0.1)


def test_the_report_on_the_datas_own_test_rows_is_scikit_learns():
    tree = hc.Hierarchy("abc", [(0, 1), (0, 2)])
    data = dataset(lambda X: X > 0.5, hierarchy=tree, split=np.array(["train", "test"] * 200))
    model = hc.train(data, "cssag")
    true, predicted = data.Y[1::2].toarray(), model.estimator.predict(data.X[1::2])
    expected = np.transpose(metrics.precision_recall_fscore_support(true, predicted))
    np.testing.assert_allclose(model.report.loc[list("abc"), ["precision", "recall", "f1", "rows"]], expected)
    specific, everything = model.quality.f1
    assert specific < everything == pytest.approx(metrics.f1_score(true, predicted, average="micro"))


def test_the_interval_holds_the_f1_of_new_rows_and_no_row_that_chose_the_method_counts():
    n_held = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        X = random.normal(size=(3120, 12))
        Y = X[:, :3] + random.normal(size=(3120, 3)) > 0.5
        data = hc.Dataset(X=X[:120], Y=Y[:120], labels=list("abc"))
        trial = train_and_try(data, "linear")
        assert not set(trial.rows) & set(Experiment.on_validation_rows(data).rows)
        found = trial.measured(data).quality.iloc[0]
        on_new_rows = metrics.f1_score(Y[120:], trial.model.estimator.predict(X[120:]), average="micro")
        n_held += found.low <= on_new_rows <= found.high
    assert n_held >= 18


def test_a_label_that_only_its_held_out_row_names_is_not_found():
    tags = [
        f"{colour}_{thing}" for colour in ("red", "blue", "green", "black") for thing in ("cat", "hat", "pen", "cup")
    ]
    rows = [*tags, *tags[::5] * 5]
    fillers = np.random.default_rng(0).choice(list("bdfgimosu"), (len(rows), 9, 5))
    texts = [
        f"{tag.replace('_', ' ')} {' '.join(map(''.join, filler))}" for tag, filler in zip(rows, fillers, strict=True)
    ]
    recall = hc.train(hc.load(pd.DataFrame({"text": texts, "tags": rows})), "linear").report.recall
    assert recall.drop(tags[::5]).max() == 0 < recall[tags[::5]].max()
