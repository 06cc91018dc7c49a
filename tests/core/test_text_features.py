"""Runs of characters, the labels' names and embeddings."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import hmlc_core as hc
from hmlc_core.features.embeddings import DEFAULT_MODEL, Pretrained

ROWS = pd.DataFrame(
    [
        (f"{text} {n}0", label)
        for n in range(8)
        for text, label in [("my dog barks", "pets"), ("pay the bill", "money")]
    ],
    columns=["text", "labels"],
)


def load():
    return hc.load(ROWS, {"topics": ["pets", "money", "gardening", "x9"]}, columns={"text": "text"})


def reopened(thing, opener):
    thing.save(file := io.BytesIO())
    return opener(hc.Upload("saved.hmlc", file.getvalue()))


def leaves(model, *texts):
    return [label for label in model.predict(pd.DataFrame({"text": texts})).table().label if label != "topics"]


def test_a_label_without_rows_is_predicted_from_an_inflection_of_its_name_or_definition():
    data = replace(load(), descriptions={"x9": ["trains"]})
    model = reopened(hc.train(data, "linear"), hc.load_model)
    assert leaves(model, "gardeners", "train", "barking dogs") == ["gardening", "x9", "pets"]
    why = model.explain(pd.DataFrame({"text": ["two gardeners"]}), label="gardening").features
    assert why.feature.tolist() == ["text: gardeners", "text: two"]


def test_runs_of_characters_are_those_of_scikit_learn():
    data = load()
    known = [*ROWS.text[data.train_rows], "pets", "money", "gardening", "x9"]
    theirs = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(3, 5)).fit(known)
    ours = data.X[:, np.array(data.encoder.kinds) == "run of characters"]
    np.testing.assert_allclose(ours.toarray(), 2 * theirs.transform(ROWS.text).toarray())


def test_embeddings_know_words_that_no_row_has(require):
    try:
        Pretrained.fetch(DEFAULT_MODEL)
    except hc.InputError as error:
        require(False, str(error))
    data = reopened(load().embedded(), hc.load)
    model = reopened(hc.train(data), hc.load_model)
    assert model.method == "linear"
    assert leaves(model, "puppy", "invoice") == ["pets", "money"]
    reports = []
    new = model.read(ROWS[:3], progress=lambda _, work: reports.append(work))
    np.testing.assert_allclose(new.X.toarray(), data.encode(model.encoder, range(3)).toarray())
    assert "Embedding the texts" in reports
    why = model.explain(pd.DataFrame({"text": ["a small puppy"]}), label="pets", data=data)
    assert why.features.feature[0] == "text: puppy" and "pets" in why.similar_rows.labels[0]
    model.encoder.pretrained = replace(model.encoder.pretrained, checksum="0")
    with pytest.raises(hc.InputError, match="has changed"):
        leaves(model, "puppy")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(hc.InputError, match="give embed a folder"):
        load().embedded(tmp_path)
