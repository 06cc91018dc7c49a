import numpy as np
import pandas as pd
import pytest

import hmlc_core as hc
from hmlc_core.predictions.label_order import in_order_of

X = np.array([[1.0], [2.0], [30.0], [31.0]])
PETS = pd.DataFrame({"cat": [1, 1, 0, 0], "dog": [0, 0, 1, 1], "pet": [1, 1, 1, 1]})


def pets(labels, flat=False):
    hierarchy = None if flat else hc.Hierarchy.from_edges([("pet", "cat"), ("pet", "dog")], labels)
    return hc.Dataset(X=X, Y=PETS[labels].to_numpy(), labels=labels, hierarchy=hierarchy)


@pytest.mark.parametrize("flat", [False, True])
def test_a_cat_stays_a_cat_when_the_labels_are_reordered(flat):
    model = hc.HierarchicalClassifier(pets(list(PETS), flat).hierarchy, t=0.5).fit(X, PETS)
    reordered = pets(["pet", "dog", "cat"], flat)
    matched = in_order_of(model, reordered)
    for found in (matched.predict_sparse(X).toarray(), matched.predict_proba(X) > 0.5, matched.selected_scores(X) > 0):
        np.testing.assert_array_equal(found, reordered.Y.toarray())
    with pytest.raises(hc.InputError, match="order"):
        model.score(X, PETS[reordered.labels])


def test_other_labels_are_refused():
    other = hc.Dataset(X=X, Y=PETS[["cat", "dog"]].to_numpy(), labels=["cat", "dog"])
    with pytest.raises(hc.InputError, match=r"different labels.*pet"):
        in_order_of(hc.PPTClassifier().fit(X, PETS), other)
    with pytest.raises(hc.InputError, match="has 3 labels"):
        in_order_of(hc.PPTClassifier().fit(X, PETS.to_numpy()), other)
