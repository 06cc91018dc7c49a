import numpy as np
import pytest

from hmlc_core import Hierarchy


@pytest.fixture(scope="session")
def planted():
    """Make (X, Y, hierarchy): a random tree or DAG whose labels follow the features."""

    def make(seed=0, n_rows=120, n_features=6, n_labels=20, tree=False, rule="and"):
        rng = np.random.default_rng(seed)
        edges = [(rng.integers(child), child) for child in range(3, n_labels) for _ in range(1 if tree else 2)]
        hierarchy = Hierarchy([f"n{column}" for column in range(n_labels)], edges)
        X = rng.normal(size=(n_rows, n_features))
        pull = X @ rng.normal(size=(n_features, n_labels)) / np.sqrt(n_features)
        chosen = pull + 0.3 * rng.normal(size=pull.shape) > 1.3
        return X, hierarchy.close(chosen, rule).toarray(), hierarchy

    return make
