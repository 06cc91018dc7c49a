"""Data sets that release 0.2.0 saved, and what it made of them. Never write these files again."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_dashboard.visitor import state, storage
from tests.support.examples import dense

FOLDER = Path(__file__).with_name("version_1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def facts(data):
    weighted = dense(data.X) * np.arange(1, len(data) + 1)[:, None]
    return {
        "labels": data.labels,
        "row_names": data.row_names,
        "Y": data.Y.indices.tolist(),
        "parts": "".join(part[1] for part in data.parts),
        "folds": "".join(map(str, data.folds(3, data.train_rows))),
        "feature_names": data.feature_names,
        "column_sums": pytest.approx(np.nansum(weighted, axis=0).tolist(), abs=1e-5),
        "notes": data.notes,
        "options": data.options,
        "n_edits": len(data.edits),
        "scores": None if data.scores is None else pytest.approx(data.scores.sum()),
        "table": None if data.table is None else list(data.table.shape),
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_opens_whole_and_stays_so_when_saved_again(name):
    data = hc.load(FOLDER / f"{name}.hmlc")
    assert facts(data) == EXPECTED[name]
    data.save(file := io.BytesIO())
    assert facts(hc.load(hc.Upload("again.hmlc", file.getvalue()))) == EXPECTED[name]


def test_the_words_and_categories_of_a_table_can_be_learnt_from_other_rows():
    encoder = hc.load(FOLDER / "text.hmlc").fit_features([0, 1, 89])
    assert {word for word in encoder.vocabularies["text"] if "only" in word} == {"only0", "only1", "only89"}
    assert encoder.categories == {"zip": ["z0", "z1", "z19"], "colour": ["blue", "red"]}
    assert hc.load(FOLDER / "categories.hmlc").fit_features([3, 74]).categories["zip"] == ["3", "4"]


def test_the_layout_becomes_a_schema():
    schema = hc.load(FOLDER / "text.hmlc").schema
    assert (schema.file.delimiter, schema.columns("category")) == (";", ["zip", "colour"])
    assert hc.load(FOLDER / "excel.hmlc").schema.file.sheet == "Orders"


def test_the_folder_of_kept_work_opens_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("HMLC_WORK", str(shutil.copytree(FOLDER / "kept", tmp_path / "kept")))
    monkeypatch.setattr(storage, "visitor", lambda: "visitor")
    assert facts(state.named("own-0123abcd")) == EXPECTED["edits"]
