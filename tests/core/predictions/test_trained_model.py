import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import hmlc_core as hc
from hmlc_core.models.hierarchical.strong import network
from hmlc_core.predictions.trained_model import TrainedModel
from tests.support.tagged_texts import LEAVES, NEW, tagged_texts


@pytest.fixture(scope="module")
def texts():
    return hc.load(tagged_texts())


@pytest.fixture
def measured(monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 30)
    X = np.random.default_rng(0).normal(size=(60, 3))
    hierarchy = hc.Hierarchy.from_edges([("a", "b")], ["a", "b", "c"])
    return hc.Dataset(X=X, Y=X > 0, labels=hierarchy.labels, hierarchy=hierarchy, feature_names=list("pqr"))


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return hc.Upload("model.hmlc", file.getvalue())


@pytest.mark.parametrize("method", hc.METHODS)
def test_every_method_predicts_the_same_once_saved(measured, method):
    model, new = hc.train(measured, method), pd.DataFrame(measured.X, columns=list("pqr"))[["r", "p", "q"]]
    opened = hc.load_model(saved(model))
    assert (opened.description, opened.verdict) == (model.description, model.verdict)
    pd.testing.assert_frame_equal(opened.report, model.report)
    pd.testing.assert_frame_equal(opened.predict(new).table(), model.predict(new).table())
    np.testing.assert_allclose(opened.predict(new).scores(slice(None)), model.estimator.predict_proba(measured.X))


@pytest.mark.parametrize("method", ["strong", "ppt-n-c", "clus"])
def test_a_file_holds_nothing_for_each_row(measured, texts, method):
    for data in (measured.subset(np.arange(59)), texts):
        with zipfile.ZipFile(io.BytesIO(saved(hc.train(data, method)).content)) as archive:
            document = archive.read("hmlc.json").decode()
        shapes = []
        json.loads(document, object_hook=lambda part, shapes=shapes: shapes.extend(part.get("shape", ())))
        assert shapes
        assert len(data) not in shapes
        assert "note-" not in document
        assert tagged_texts().text[0] not in document


def test_a_model_that_holds_rows_says_so(measured):
    estimator = hc.HierarchicalClassifier(regressor="strong", keep_rows=True).fit(measured.X, measured.Y)
    file = saved(TrainedModel.of(estimator, measured, "strong-neighbours", 60))
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        assert json.loads(archive.read("hmlc.json"))["content"]["holds_rows"] is True
    opened = hc.load_model(file)
    assert opened.description.endswith("holds training rows")
    np.testing.assert_allclose(opened.estimator.ranking(measured.X), estimator.ranking(measured.X))
    assert not hc.train(measured, "strong").holds_rows


def test_foreign_code_is_not_saved(measured, tmp_path):
    estimator = hc.HierarchicalClassifier(measured.hierarchy, regressor=Ridge()).fit(measured.X, measured.Y)
    with pytest.raises(hc.InputError, match="holds a Ridge cannot be saved"):
        TrainedModel.of(estimator, measured, "cssag", 60).save(tmp_path / "model.hmlc")
    assert not list(tmp_path.iterdir())


def test_l_and_t_can_be_set_when_predicting(texts):
    model = hc.train(texts, "linear")
    assert len(model.predict(NEW, L=3).table()) >= 6
    assert model.predict(NEW, t=1).table().label.tolist() == ["", ""]
    assert len(model.predict(NEW).table()) == 4
    with pytest.raises(hc.InputError, match="has no L"):
        hc.train(texts, "pt2").predict(NEW, L=3)


def test_features_of_another_data_set_are_refused(texts):
    with pytest.raises(hc.InputError, match="features are not those"):
        hc.predict_rows(hc.train(texts, "linear"), hc.load(tagged_texts(50)))


@pytest.mark.parametrize("method", ["cssag", "linear", "strong", "ppt-n-c"])
def test_the_telling_words_and_rows_explain_a_label(texts, method):
    why = hc.load_model(saved(hc.train(texts, method))).explain(NEW, 0, n=3, data=texts)
    for_cat = why.features[why.features.label == LEAVES["n1"]]
    assert set(for_cat.feature[:2]) == {"text: kitten", "text: purrs"}
    assert (for_cat.effect[:2] > 0).all()
    assert all(LEAVES["n1"] in labels for labels in why.similar_rows.labels)
    assert all("kitten" in text or "purrs" in text for text in why.similar_rows.text)


def test_a_measurements_effect_is_its_weight_times_its_distance_from_the_mean(measured):
    flat = replace(measured, hierarchy=None)
    estimator = hc.HierarchicalClassifier(regressor=Ridge(0)).fit(flat.X, flat.Y)
    why = TrainedModel.of(estimator, flat, "cssag", 60).explain(
        pd.DataFrame({"p": [2], "q": [0], "r": [-1]}), label="c"
    )
    weights = Ridge(0).fit(flat.X, flat.Y[:, 2].toarray().ravel()).coef_
    np.testing.assert_allclose(why.features.sort_values("feature").effect, weights * ([2, 0, -1] - flat.X.mean(axis=0)))


def test_a_model_shows_itself_in_a_notebook(texts):
    model = hc.train(texts, "linear")
    assert "learnt from 160 rows" in model._repr_html_()
    assert "kitten" in model.explain(NEW, data=texts)._repr_html_()


def test_a_bad_setting_is_refused_at_once(measured):
    model, new = hc.train(measured, "cssag"), pd.DataFrame(measured.X, columns=measured.feature_names)
    for call, options, cause in [
        (model.predict, {"L": 0}, "L must"),
        (model.predict, {"t": np.nan}, "t must"),
        (model.explain, {"n": -1}, "n must"),
        (model.explain, {"row": "row 1"}, "no row at"),
    ]:
        with pytest.raises(hc.InputError, match=cause):
            call(new, **options)
