import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import hmlc_core as hc
from hmlc_core.formats.writers import dataset_export
from hmlc_core.formats.writers.dataset_export import dataset_files, export_dataset
from hmlc_core.formats.writers.safe_csv import table_csv
from tests.support.examples import assert_same
from tests.support.spreadsheets import assert_inert, awkward, distinct


@st.composite
def datasets(draw):
    n_rows, n_labels, n_features = draw(st.integers(1, 5)), draw(st.integers(1, 5)), draw(st.integers(0, 3))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    labels = draw(distinct(n_labels) | st.just([f"n{label}" for label in range(n_labels)]))
    order = random.permutation(n_labels)
    edges = order[np.argwhere(np.triu(random.random((n_labels, n_labels)) < 0.4, 1))]
    X = random.choice([0, 0, 1, -2.5, 1 / 3, 1e-300, np.nan], (n_rows, n_features))
    return hc.Dataset(
        Y=random.random((n_rows, n_labels)) < 0.4,
        labels=labels,
        names=draw(distinct(n_labels) | st.just([])),
        X=draw(st.sampled_from([np.asarray, sparse.csr_matrix]))(X) if n_features else None,
        feature_names=draw(distinct(n_features)),
        hierarchy=hc.Hierarchy(labels, edges) if draw(st.booleans()) else None,
        split=random.choice(["train", "valid", "test"], n_rows) if draw(st.booleans()) else None,
        row_names=draw(distinct(n_rows) | st.just([])),
        name=draw(awkward | st.sampled_from(["test", "scores", "tree", "readme", "label-names"])),
    )


@settings(max_examples=120)
@given(datasets(), st.sampled_from(["arff", "csv"]))
def test_exports_load_back_equal_and_start_no_formula(data, form):
    assert_same(hc.load(export_dataset(data, form)), data)
    for name, chunks in dataset_files(data, form).items():
        if name.endswith(".csv"):
            assert_inert(b"".join(chunks))


@pytest.mark.parametrize("name", ["human_EC", "human_compartments"])
def test_a_large_csv_lists_its_labels(name, monkeypatch):
    monkeypatch.setattr(dataset_export, "WIDE_CELLS", 0)
    data = hc.load(name)
    assert_same(hc.load(export_dataset(data, "csv")), data)


@pytest.mark.parametrize("name", ["pheno_FUN", "pheno_GO", "medical"])
def test_public_sets_load_back_from_arff(public, name):
    assert_same(hc.load(export_dataset(public(name), "arff")), public(name))


def test_tables_are_inert_everywhere_and_keep_their_numbers():
    frame = pd.DataFrame({"=a": ["-b", " +c"], "n": [-1.5, 2], "k": pd.Categorical(["@d", "e"])})
    content = table_csv(frame.set_axis(pd.Index(["=f", "g"], name="@h")))
    assert content.decode("utf-8-sig").splitlines() == ["'@h,'=a,n,k", "'=f,'-b,-1.5,'@d", "g,' +c,2.0,e"]
