import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from hmlc_core.models import descent
from hmlc_core.models.descent import Descent, linear_scores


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
    error = linear_scores(X, solver.fit(Z, penalty, rows)) - theirs.predict(with_constant)
    assert error.std() < 0.08 * Z.std()


@pytest.mark.parametrize("focused", [False, True])
def test_the_hinge_gives_a_linear_svm(problem, monkeypatch, focused):
    monkeypatch.setattr(descent, "_passes", lambda penalty: 100)
    X, Z = problem
    solver, focus = Descent(X, hinge=True), np.random.default_rng(1).normal(size=(41, 5))
    ours = linear_scores(X, solver.fit(sparse.csr_matrix(Z > 1), 1, focus=focus if focused else None))
    for label in range(5):
        stretched = X.toarray() * (np.abs(focus[:-1, label]) ** 0.5 if focused else 1)
        stretched /= np.square(stretched).sum(axis=1).mean() ** 0.5
        theirs = LinearSVC(C=0.5, tol=1e-8).fit(stretched, Z[:, label] > 1)
        np.testing.assert_allclose(ours[:, label], theirs.decision_function(stretched), atol=1e-3)
