import copy
import io
import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import hmlc_core as hc
from hmlc_core.formats.stored import read_stored
from hmlc_core.predictions.model_file import PIECES
from hmlc_core.storage.container import write_stored
from tests.support.tagged_texts import NEW

VERSION_1 = Path(__file__).with_name("version_1")
SCORES = {name: each for path in VERSION_1.glob("*.json") for name, each in json.loads(path.read_text()).items()}
ROWS = NEW.assign(p=[0.5, -1], q=[1.5, 0], r=[-0.5, 2])
JUNK = [None, -1, 0, 3, 10**6, 0.5, float("nan"), "and", "scaler", True, [], [1], {}, hc.Hierarchy("ab")]


@cache
def content_of(name):
    """What version 2 holds for one of the old files. "neighbours" is the old strong model, given some rows."""
    file = io.BytesIO()
    hc.load_model(VERSION_1 / f"{name.replace('neighbours', 'strong')}.hmlc").save(file)
    content = read_stored(hc.Upload("model.hmlc", file.getvalue()), "model", dict, dict)
    if name == "neighbours":
        rows = np.random.default_rng(0).normal(size=(30, 3))
        neighbours = {"piece": "neighbours", "rows": rows, "labels": sparse.csr_matrix(rows > 0)}
        content["estimator"]["scorer"]["neighbours"] = neighbours
        content["holds_rows"] = True
    return content


def opened(content):
    file = io.BytesIO()
    write_stored(file, "model", content)
    return hc.load_model(hc.Upload("model.hmlc", file.getvalue()))


def test_every_old_file_is_tested():
    assert {path.stem for path in VERSION_1.glob("*.hmlc")} == set(SCORES) != set()


@pytest.mark.parametrize("name", sorted(SCORES))
def test_a_file_of_version_1_gives_the_scores_that_it_gave_and_so_does_its_copy_in_version_2(name):
    for model in (hc.load_model(VERSION_1 / f"{name}.hmlc"), opened(content_of(name))):
        np.testing.assert_allclose(model.predict(ROWS).scores(slice(None)), SCORES[name], atol=1e-4)
        assert model.report.empty


def test_the_manual_names_every_piece_and_entry():
    page = (Path(__file__).parents[3] / "docs" / "reference" / "model-file.md").read_text("utf-8")
    names = {name for piece, (_, entries) in PIECES.items() for name in [piece, *(entry[0] for entry in entries)]}
    assert names | set(content_of("cssag")) <= set(re.findall("`([^`]+)`", page))


@pytest.mark.parametrize(
    ("name", "path", "change"),
    [
        ("linear", ["estimator", "scaler", "piece"], lambda old: "Popen"),
        ("linear", ["estimator", "scaler", "fill"], lambda old: old * np.nan),
        ("linear", ["estimator", "scaler", "factor"], lambda old: old[:1]),
        ("linear", ["estimator", "kept"], lambda old: old.astype(int)),
        ("linear", ["estimator", "parameters", "t"], lambda old: "high"),
        ("linear", ["names"], lambda old: old[1:]),
        ("linear", ["hierarchy"], lambda old: hc.Hierarchy("xy")),
        ("cssag", ["estimator", "scorer", "weights"], lambda old: old[:, :1]),
        ("clus", ["estimator", "trees", 0, "feature"], lambda old: old - 1),
        ("clus", ["estimator", "trees", 0, "right"], lambda old: np.append(99, old[1:])),
        ("neighbours", ["holds_rows"], lambda old: False),
    ],
)
def test_a_wrong_entry_is_refused_on_opening(name, path, change):
    content = copy.deepcopy(content_of(name))
    parent = content
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = change(parent[path[-1]])
    with pytest.raises(hc.InputError, match="is damaged"):
        opened(content)


def places(value):
    """Each container in a file's content, with each of its first keys."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys[: 20 if isinstance(value, dict) else 2]:
        yield value, key
        yield from places(value[key])


def altered_array(array, rng):
    one_entry = rng.random(array.shape) < 2 / max(array.size, 1)
    options = [
        array[:-1],
        array[:1],
        array[..., :-1],
        array[..., :1],
        array.T,
        array[None],
        np.concatenate([array, array]),
        array.astype(rng.choice(["f2", "f8", ">f8", "i8", "u1", "?", "U3"])),
        np.where(one_entry, rng.choice([np.nan, np.inf, 1e30, -5.0]), array),
        np.where(one_entry, rng.choice([-1, -99, 2, 10**6]), array),
    ]
    return options[rng.integers(len(options))]


def alter(content, rng):
    found = list(places(content))
    parent, key = found[rng.integers(len(found))]
    value = parent[key]
    if rng.random() < 0.15:
        del parent[key]
    elif isinstance(value, np.ndarray) and rng.random() < 0.9:
        parent[key] = altered_array(value, rng)
    elif sparse.issparse(value):
        parent[key] = [value[:-1], value[:, :-1], value.T, value * np.nan, value.toarray()][rng.integers(5)]
    else:
        parent[key] = JUNK[rng.integers(len(JUNK))]


def check_altered_file(seed):
    """Return whether the file opened. If it does, it must work."""
    rng = np.random.default_rng(seed)
    content = copy.deepcopy(content_of(rng.choice([*sorted(SCORES), "neighbours"])))
    alter(content, rng)
    try:
        model = opened(content)
    except hc.InputError:
        return False
    model._repr_html_()
    predictions = model.predict(ROWS)
    predictions.table()
    assert np.isfinite(predictions.scores(slice(None))).all()
    model.explain(ROWS)
    model.save(io.BytesIO())
    return True


def test_an_altered_file_is_refused_on_opening_or_else_works():
    opens = [check_altered_file(seed) for seed in range(100)]
    assert 0 < sum(opens) < 50
