from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import hmlc_core as hc
from hmlc_core.predictions.new_rows import NewRows
from hmlc_core.predictions.trained_model import TrainedModel
from tests.support.tagged_texts import tagged_texts

X = np.array([[1.0], [2.0], [30.0], [31.0]])
PETS = pd.DataFrame({"cat": [1, 1, 0, 0], "dog": [0, 0, 1, 1], "pet": [1, 1, 1, 1]})


def pets(labels, flat=False):
    hierarchy = None if flat else hc.Hierarchy.from_edges([("pet", "cat"), ("pet", "dog")], labels)
    return hc.Dataset(X=X, Y=PETS[labels].to_numpy(), labels=labels, hierarchy=hierarchy)


@pytest.mark.parametrize("flat", [False, True])
def test_a_cat_stays_a_cat_when_the_labels_are_reordered(flat):
    model = hc.HierarchicalClassifier(pets(list(PETS), flat).hierarchy, t=0.5).fit(X, PETS)
    reordered = pets(["pet", "dog", "cat"], flat)
    result = hc.predict_rows(model, reordered, NewRows(X, list("abcd"), []))
    rows = slice(None)
    for found in (result.selected(rows).toarray(), result.scores(rows) > 0.5, result.selected_scores(rows) > 0):
        np.testing.assert_array_equal(found, reordered.Y.toarray())
    with pytest.raises(hc.InputError, match="order"):
        model.score(X, PETS[reordered.labels])


def test_other_labels_are_refused():
    other = hc.Dataset(X=X, Y=PETS[["cat", "dog"]].to_numpy(), labels=["cat", "dog"])
    with pytest.raises(hc.InputError, match=r"different labels.*pet"):
        hc.predict_rows(hc.PPTClassifier().fit(X, PETS), other)
    with pytest.raises(hc.InputError, match="has 3 labels"):
        hc.predict_rows(hc.PPTClassifier().fit(X, PETS.to_numpy()), other)


def test_what_is_no_fitted_estimator_of_ours_is_refused():
    for model in (hc.HierarchicalClassifier(), Ridge().fit(X, PETS)):
        with pytest.raises(hc.InputError, match="hmlc's estimators, and fitted"):
            hc.predict_rows(model, pets(list(PETS)))


def test_the_same_words_with_other_weights_are_other_features():
    data = hc.load(tagged_texts())
    model = TrainedModel.of(hc.FrequencyClassifier(data.hierarchy).fit(data.X, data.Y), data, "frequencies", len(data))
    assert hc.predict_rows(model, data).table().equals(hc.predict_rows(model.estimator, data).table())
    reweighted = {column: dict.fromkeys(words, 1.0) for column, words in data.encoder.vocabularies.items()}
    with pytest.raises(hc.InputError, match="features are not those"):
        hc.predict_rows(replace(model, encoder=replace(data.encoder, vocabularies=reweighted)), data)
