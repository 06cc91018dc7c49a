import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA, KernelPCA

from hmlc_core.models.projection import LabelProjection


@pytest.mark.parametrize("shape", [(60, 20), (20, 60), (400, 350), (350, 400)])
def test_closed_is_pca(shape):
    Y = np.random.default_rng(0).random(shape) < 0.1
    ours, theirs = LabelProjection(8).fit(sparse.csr_matrix(Y)), PCA(8, svd_solver="full").fit(Y)
    np.testing.assert_allclose(ours.rebuild(Y), theirs.inverse_transform(theirs.transform(Y)), atol=1e-7)
    np.testing.assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)


def test_ancestor_is_kernel_pca_decoded_by_least_squares(planted):
    _, Y, hierarchy = planted()
    above = np.array([np.isin(range(20), hierarchy.with_ancestors([label])) for label in range(20)], dtype=float)
    Z = KernelPCA(5, kernel="precomputed").fit_transform(Y @ above @ above.T @ Y.T)
    rebuilt = Z @ np.linalg.lstsq(Z, Y - Y.mean(axis=0))[0] + Y.mean(axis=0)
    projection = LabelProjection(9, "ancestor", hierarchy).fit(Y)
    np.testing.assert_allclose(projection.rebuild(Y, 5), rebuilt, atol=1e-8)
    assert projection.explained_variance_ratio_[:5].sum() == pytest.approx(rebuilt.var(0).sum() / Y.var(0).sum())


@pytest.mark.parametrize("n_labelsets", [1, 2, 7])
@pytest.mark.parametrize("size", [30, 400])
def test_m_is_capped_at_the_rank(n_labelsets, size):
    Y = (np.random.default_rng(0).random((n_labelsets, size)) < 0.3)[np.arange(size) % n_labelsets]
    projection = LabelProjection(20).fit(Y)
    assert projection.m_ == n_labelsets - 1
    np.testing.assert_allclose(projection.rebuild(Y), Y, atol=1e-8)


def test_equal_eigenvalues_are_all_found():
    Y = np.eye(400, dtype=bool)[np.concatenate([np.arange(400), np.tile(np.arange(30), 5)])]
    expected = PCA(25, svd_solver="full").fit(Y).explained_variance_ratio_
    np.testing.assert_allclose(LabelProjection(25).fit(Y).explained_variance_ratio_, expected)
