"""Files that release 0.1.0 exported, and the data sets that it was given. They must open whole in every release."""

import json
from pathlib import Path

import numpy as np
import pytest

import hmlc_core as hc
from tests.support.examples import assert_same

FOLDER = Path(__file__).with_name("released")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("form", ["arff", "csv"])
@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_of_the_first_release_opens_whole(name, form):
    fields = dict(EXPECTED[name])
    edges, X = fields.pop("edges"), fields.pop("X")
    hierarchy = None if edges is None else hc.Hierarchy(fields["labels"], edges)
    expected = hc.Dataset(**fields, hierarchy=hierarchy, X=None if X is None else np.array(X))
    [path] = FOLDER.glob(f"{name}.{form}*")
    assert_same(hc.load(path), expected)
