import io
import json
import zipfile
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import hmlc_core as hc
from hmlc_core import limits
from hmlc_core.datasets.saved import load_saved
from hmlc_core.edit import Edit
from hmlc_core.edits.applying import apply_edits
from hmlc_core.storage.container import write_stored
from tests.support.examples import dense, edges, labelsets
from tests.support.readable_inputs import CASES, INPUTS

ROWS = b"id,text,price,labels\na,red ripe apple,3,apple\nb,green sour pear,,pear\nc,old fruit bowl,5,fruit\n"
TREE = b"parent,child\nfruit,apple\nfruit,pear\n"


@pytest.fixture
def data():
    return hc.load(hc.Upload("rows.csv", ROWS), hc.Upload("tree.csv", TREE), rule="or", columns={"text": "text"})


def saved(data):
    file = io.BytesIO()
    data.save(file)
    return file.getvalue()


def opened(content):
    return load_saved(hc.Upload("work.hmlc", content))


def with_document(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            member = old.read(name)
            if name == "hmlc.json":
                change(document := json.loads(member))
                member = json.dumps(document)
            new.writestr(name, member)
    return file.getvalue()


def test_everything_comes_back(data, tmp_path):
    scored = replace(data, scores=sparse.csr_matrix(np.tril(np.ones((3, 3)))), groups=np.array([0, 0, 1]))
    for original in (data, scored, replace(data, features=None), hc.load("human_EC")):
        original.save(tmp_path / "work.hmlc")
        again = load_saved(tmp_path / "work.hmlc")
        assert again.fingerprint == original.fingerprint
        assert (again.encoder, again.schema, again.options) == (original.encoder, original.schema, original.options)
    assert [path.name for path in tmp_path.iterdir()] == ["work.hmlc"]


def test_the_original_files_and_the_texts_are_kept(data):
    files = {"rows.csv": ROWS, "long.csv": ROWS * 100, "empty.txt": b""}
    with_files = replace(data, files=files)
    again = opened(saved(apply_edits(with_files, [Edit("drop row", row="a")])))
    assert again.origin.files == files and again.schema == data.schema
    assert again.features.learnt["text"].texts.to_pylist() == ["green sour pear", "old fruit bowl"]
    assert list(again.fit_features([1]).vocabularies["text"]) == ["bowl", "fruit", "old"]
    assert with_files.fingerprint != replace(data, files={"rows.csv": ROWS + b"\n"}).fingerprint
    assert with_files.subset([0]).origin.files == {}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content["features"]["learnt"]["text"]["words"].pop(),
        lambda content: content["features"]["learnt"].clear(),
        lambda content: content["features"]["encoder"]["roles"].pop("price"),
        lambda content: content["features"]["learnt"]["text"]["texts"].reverse(),
        lambda content: content["schema"].update(files=3),
    ],
)
def test_parts_that_do_not_fit_together_are_refused_on_opening(data, damage):
    with pytest.raises(hc.InputError):
        opened(with_document(saved(data), lambda document: damage(document["content"])))


def test_edits_come_back_and_can_be_undone(data):
    edited = apply_edits(data, [Edit("merge labels", label="pear", to="apple")])
    again = opened(saved(edited))
    assert (again.labels, again.edits) == (["fruit", "apple"], edited.edits)
    assert again.original.fingerprint == data.fingerprint != again.fingerprint == edited.fingerprint


@pytest.mark.parametrize(
    "index", [None, pd.Index(["x", "y", "x"], name="key"), pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (2, "a")])]
)
def test_a_table_keeps_its_index_names_and_types(data, index):
    columns = {
        "text": ["=1+1", None, "café\n"],
        "mixed": [1, "X", None],
        "lists": [["a"], {"b", "c"}, ("d", None)],
        "records": [{"k": [1, 2], 3: b"\0"}, None, {}],
        "vectors": list(np.eye(3, dtype=np.float32)),
        "arrays": [np.array(["a", "bc"]), np.array(["d"], dtype=object), np.array([1, 2])],
        "when": pd.to_datetime(["2024-01-01", None, "2024-03-01"], utc=True),
        "kind": pd.Categorical(["p", "q", "p"]),
        "rare": pd.arrays.SparseArray([0, 2.5, 0], fill_value=0),
        "arrow": pd.array([[1], None, [2, 3]], dtype=pd.ArrowDtype(pa.list_(pa.int64()))),
        7: pd.array([1, None, 3], dtype="Int64"),
    }
    table = pd.DataFrame(columns, index=index).rename(columns={"kind": "text"})
    with_table = replace(data, table=table)
    again = opened(saved(with_table))
    pd.testing.assert_frame_equal(again.table, table)
    assert again.fingerprint == with_table.fingerprint != replace(data, table=table[::-1]).fingerprint


def test_cells_of_other_types_come_back_as_text(data):
    odd = [pd.cut([1, 2, 3], 2), pd.period_range("2024-01", periods=3, freq="M"), [1j, 2, 3], [Decimal(1)] * 3]
    table = pd.DataFrame(dict(enumerate(odd)))
    assert opened(saved(replace(data, table=table))).table.to_numpy().tolist() == [
        list(map(str, row)) for row in table.itertuples(index=False)
    ]


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_input_is_saved_whole(case):
    data = hc.load(INPUTS / case)
    again = opened(saved(data))
    assert again.fingerprint == data.fingerprint
    if data.table is not None:
        pd.testing.assert_frame_equal(again.table, data.table, check_column_type=False)


def test_a_version_1_file_opens_whole():
    """Never write this file again: it stands for those that users have."""
    data = hc.load(Path(__file__).with_name("version1.hmlc"))
    assert (data.name, data.rule, data.options) == ("tickets", "or", {"columns": {"author": "group", "text": "text"}})
    assert data.table["text"].tolist() == ["please refund my café order", "cannot log in", "refund it, I cannot log in"]
    assert (data.row_names, data.groups.tolist()) == (["t1", "t2", "t3"], [0, 0, 1])
    assert data.parts.tolist() == ["train", "train", "test"]
    assert edges(data) == {("billing", "refund"), ("account", "refund"), ("account", "login")}
    assert labelsets(data, data.original.given) == [{"refund"}, {"login"}, {"refund"}]
    assert labelsets(data, data.given)[2] == {"refund", "login"}
    assert data.edits == (Edit("add", row="t3", label="login"),)
    assert dense(data.scores)[1, data.labels.index("login")] == 0.75
    assert data.X[:, -1].toarray().ravel().tolist() == [1.5, 0, -2]
    new = hc.read_new_rows(data, data.table[["text", "cost"]])
    np.testing.assert_allclose(new.X.toarray(), data.X.toarray())


def test_a_save_that_fails_leaves_the_earlier_file(data, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "work.hmlc"
    data.subset([0]).save(path)
    earlier = path.read_bytes()
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(hc.InputError, match="No space left"):
        data.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [earlier]


def test_a_model_and_a_newer_file_are_named_as_such(data):
    write_stored(model := io.BytesIO(), "model", {})
    with pytest.raises(hc.InputError, match=r"holds a model, not a data set.*load_model"):
        opened(model.getvalue())
    with pytest.raises(hc.InputError, match="newer release"):
        opened(with_document(saved(data), lambda document: document.update(version=3)))


def test_a_damaged_file_is_refused_or_unchanged(data):
    content, refused = saved(data), 0
    for place in np.random.default_rng(0).integers(len(content), size=100):
        for damaged in (content[:place], content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :]):
            try:
                assert opened(damaged).fingerprint == data.fingerprint
            except hc.InputError:
                refused += 1
    assert refused > 130


@pytest.mark.parametrize("claim", [{"dtype": "|O"}, {"shape": [10**6]}, {"member": "hmlc.json"}])
def test_an_array_must_be_what_its_member_holds(data, claim):
    content = with_document(saved(data), lambda document: document["content"]["Y"]["arrays"][1].update(claim))
    with pytest.raises(hc.InputError, match="damaged"):
        opened(content)


def test_a_file_past_the_limit_is_neither_unpacked_nor_written(data, monkeypatch):
    content = saved(data)
    monkeypatch.setitem(limits.LIMITS, "bytes after decompression", 100)
    for work in (lambda: opened(content), lambda: saved(data)):
        with pytest.raises(hc.InputError, match="past the limit"):
            work()


def test_a_data_set_made_from_pandas_columns_is_saved():
    rows = pd.DataFrame({"x": [1.5, 2, 3], "part": ["train", "test", "train"], "author": ["Bo", "Ann", "Bo"]})
    again = opened(
        saved(hc.Dataset(Y=np.eye(3), labels=list("abc"), X=rows[["x"]], split=rows["part"], groups=rows["author"]))
    )
    assert (again.X.tolist(), again.test_rows.tolist(), again.groups.tolist()) == ([[1.5], [2], [3]], [1], [0, 1, 0])


def test_the_name_of_the_scores_file_is_kept(tmp_path):
    data = hc.load(hc.Upload("rows.csv", b"id,x,labels\nr1,1.5,a\nr2,2.5,b\n"), hc.Upload("blast.txt", b"r1\ta\t0.5\n"))
    data.save(tmp_path / "work.hmlc")
    assert hc.load(tmp_path / "work.hmlc", {"top": ["a", "b"]}).scores_file == "blast.txt"


def test_an_index_past_a_sparse_matrix_and_a_code_without_a_value_are_refused():
    rows = pd.DataFrame({"text": "two words", "zip": range(60), "labels": "a;b"})
    content = saved(hc.load(rows, columns={"text": "text", "zip": "category"}))
    for column, change in (("text", {"words": ["two"]}), ("zip", {"values": ["0"]})):

        def damage(document, column=column, change=change):
            stored = document["content"]["features"]["learnt"][column]
            stored.update(change)
            if "counts" in stored:
                stored["counts"]["shape"][1] = 1

        with pytest.raises(hc.InputError, match="damaged"):
            opened(with_document(content, damage))


def test_arrays_count_toward_the_limit_at_their_unpacked_size(monkeypatch):
    content = saved(hc.Dataset(Y=[[1]] * 100, labels=["a"], X=np.zeros((100, 100)), feature_names=["x"] * 100))
    monkeypatch.setitem(limits.LIMITS, "bytes after decompression", 40_000)
    with pytest.raises(hc.InputError, match="past the limit"):
        opened(content)


def test_version_1_keeps_its_features_where_its_table_would_give_others():
    content = (Path(__file__).with_name("version_1") / "text.hmlc").read_bytes()

    def reweigh(document):
        document["content"]["encoder"]["vocabularies"]["text"]["w1"] += 1

    np.testing.assert_allclose(dense(opened(with_document(content, reweigh)).X), dense(opened(content).X))
