import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

import hmlc_core as hc
from hmlc_core.models.similar_rows import similar_rows


def test_words_are_compared_by_their_cosine():
    X = sparse.random(200, 500, 0.03, "csr", rng=0)
    data = hc.Dataset(X=X[1:], Y=np.ones((199, 1)), labels=["a"])
    among = np.arange(0, 199, 2)
    distances, places = NearestNeighbors(n_neighbors=4, metric="cosine").fit(data.X[among]).kneighbors(X[3])
    found = similar_rows(data, X[3], 4, among)
    assert [each.row for each in found] == among[places[0]].tolist()
    np.testing.assert_allclose([each.similarity for each in found], 1 - distances[0], atol=1e-5)
    assert similar_rows(data, sparse.csr_matrix((1, 500))) == []
