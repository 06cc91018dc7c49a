import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from hmlc_core.models import descent
from hmlc_core.models.descent import Descent, linear_scores
from hmlc_core.progress import silent

# The smaller the penalty, the slower the descent, and the product stops after 30 passes.
MOST_DISTANCES = (0.02, 0.02, 0.02, 0.04, 0.08, 0.1, 0.1, 0.2)


@pytest.fixture
def problem(monkeypatch):
    monkeypatch.setattr(descent, "BLOCK", 3)
    rng = np.random.default_rng(0)
    X = sparse.random(300, 40, 0.2, "csr", rng=rng) * 3
    return X, X @ rng.normal(size=(40, 5)) + rng.normal(size=(300, 5))


@pytest.mark.parametrize("penalty", [1 / 3, 3])
def test_the_squared_error_gives_ridge(problem, penalty):
    X, Z = problem
    solver, rows = Descent(X, hinge=False), np.arange(200)
    with_constant = np.column_stack([X.toarray(), np.full(300, solver.unit)])
    theirs = Ridge(penalty * solver.unit**2, fit_intercept=False).fit(with_constant[rows], Z[rows])
    error = linear_scores(X, solver.fit(Z, penalty, rows, silent)) - theirs.predict(with_constant)
    assert error.std() < 0.08 * Z.std()


def distance_from_svm(X, Z, penalty, focused):
    """The margins' mean distance from scikit-learn's, in standard deviations of those."""
    focus = np.random.default_rng(1).normal(size=(41, 5))
    weights = Descent(X, hinge=True).fit(
        sparse.csr_matrix(Z > 1), penalty, slice(None), silent, focus if focused else None
    )
    distances = []
    for label, ours in enumerate(linear_scores(X, weights).T):
        stretched = X.toarray() * (np.abs(focus[:-1, label]) ** 0.5 if focused else 1)
        stretched /= np.square(stretched).sum(axis=1).mean() ** 0.5
        svm = LinearSVC(C=0.5 / penalty, tol=1e-8).fit(stretched, Z[:, label] > 1)
        theirs = svm.decision_function(stretched)
        distances.append(np.abs(ours - theirs).mean() / theirs.std())
    return np.mean(distances)


@pytest.mark.parametrize(("penalty", "most"), list(zip(descent.PENALTIES, MOST_DISTANCES, strict=True)))
@pytest.mark.parametrize("focused", [False, True])
def test_the_passes_that_the_product_makes_come_close_to_a_linear_svm(problem, focused, penalty, most):
    assert distance_from_svm(*problem, penalty, focused) < most


@pytest.mark.parametrize("focused", [False, True])
def test_more_passes_would_reach_it(problem, monkeypatch, focused):
    monkeypatch.setattr(descent, "_passes", lambda penalty: 100)
    assert distance_from_svm(*problem, 1, focused) < 1e-4
