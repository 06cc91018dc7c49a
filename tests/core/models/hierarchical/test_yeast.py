"""The published figures, and those of an independent implementation of the ridge pipeline."""

import pytest

import hmlc_core as hc
from hmlc_core.condense.selection import entry_budgets
from hmlc_core.evaluation.ranking import auprc, average_precision, scored_columns
from tests.support.published import published_figure

REFERENCE_RIDGE = {  # AUPRC and average precision
    "cellcycle_FUN": (0.200, 0.214),
    "church_FUN": (0.170, 0.175),
    "derisi_FUN": (0.177, 0.183),
    "eisen_FUN": (0.229, 0.254),
    "pheno_FUN": (0.164, 0.171),
    "seq_FUN": (0.233, 0.258),
    "eisen_GO": (0.483, 0.420),
    "pheno_GO": (0.432, 0.346),
}


@pytest.fixture
def fit(datasets, monkeypatch):
    """Fit an estimator on a public set's training rows, and return it with the test rows."""
    monkeypatch.setenv("HMLC_DATA", str(datasets))

    def fitted(name, estimator, **settings):
        data = hc.load(name)
        model = estimator(data.hierarchy, **settings).fit(data.X[data.train_rows], data.Y[data.train_rows])
        return model, data.X[data.test_rows], data.Y[data.test_rows]

    return fitted


@pytest.mark.parametrize("name", REFERENCE_RIDGE)
def test_ridge_reaches_the_reference(fit, name):
    model, X, Y = fit(name, hc.HierarchicalClassifier)
    reference_auprc, reference_precision = REFERENCE_RIDGE[name]
    budgets = model.widen(entry_budgets(model.kept_scores(X), model.hierarchy_), Y.shape[1])
    assert auprc(Y, -budgets) >= reference_auprc - 0.0025
    assert (
        average_precision(Y, model.ranking(X), scored_columns(model.hierarchy.labels)) >= reference_precision - 0.0025
    )


@pytest.mark.parametrize("name", ["cellcycle_FUN", "eisen_GO"])
def test_clus_is_near_the_published_one(fit, name):
    model, X, Y = fit(name, hc.ClusHMC)
    assert auprc(Y, model.ranking(X)) == pytest.approx(published_figure(name, "CLUS-HMC", "auprc"), abs=0.015)


def test_strong_is_ahead_of_c_hmcnn(fit):
    model, X, Y = fit("eisen_FUN", hc.HierarchicalClassifier, regressor="strong")
    assert average_precision(Y, model.ranking(X)) > published_figure("eisen_FUN", "C-HMCNN", "average_precision")
