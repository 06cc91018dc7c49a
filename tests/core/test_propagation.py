import numpy as np
import pytest
from scipy import sparse

from hmlc_core import Hierarchy
from hmlc_core.propagation import fill_ancestors, propagate_max


@pytest.mark.parametrize("seed", range(10))
def test_scores_pass_up_as_the_recursive_definitions_say(seed):
    random = np.random.default_rng(seed)
    hierarchy = Hierarchy("abcdefghi", random.permutation(9)[np.argwhere(np.triu(random.random((9, 9)) < 0.3, 1))])
    values, listed = random.integers(-1, 5, (6, 9)) / 4, random.random((6, 9)) < 0.4
    scores = sparse.csr_matrix((values[listed], np.nonzero(listed)), shape=listed.shape)

    def expected(row, label, raising):
        own = [values[row, label]] if listed[row, label] else []
        below = [expected(row, child, raising) for child in hierarchy.children(label) if raising or not own]
        return max(own + below, default=-np.inf)

    for found, raising in [(fill_ancestors(scores, hierarchy), False), (propagate_max(scores, hierarchy), True)]:
        wanted = np.array([[expected(row, label, raising) for label in range(9)] for row in range(6)])
        assert found.nnz == np.isfinite(wanted).sum()
        np.testing.assert_array_equal(found.toarray(), np.nan_to_num(wanted, neginf=0))
    np.testing.assert_array_equal(propagate_max(np.where(listed, values, -np.inf), hierarchy), wanted)
