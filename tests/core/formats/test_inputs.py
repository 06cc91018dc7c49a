"""Each folder of inputs/ is a kind of file that people bring, and expected.json says what it must give."""

import json
from pathlib import Path

import pytest

import hmlc_core as hc
from tests.support.examples import labelsets

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("kind", EXPECTED)
@pytest.mark.parametrize("order", [1, -1])
def test_each_kind_gives_its_expected_result(kind, order):
    files, expected = sorted((INPUTS / kind).iterdir())[::order], dict(EXPECTED[kind])
    if "refused" in expected:
        causes = {"workbook-cut-short": "its end is missing", "mostly-blank-labels": 'blank="unknown"'}
        cause = causes.get(kind, "files of this type are not read")
        with pytest.raises(hc.InputError, match=f"{expected['refused']}.*{cause}"):
            hc.load(*files)
        return
    options = {}
    if kind == "edges-child-first":
        with pytest.raises(hc.InputError, match="child before its parent"):
            hc.load(*files)
        options = {"roles": {"tree.csv": "hierarchy, child first"}}
    expected.pop("or_refused", None)
    data = hc.load(*files, **options)
    found = {
        "labels": list(map(sorted, labelsets(data))),
        "sizes": data.Y.getnnz(axis=1).tolist(),
        "edges": len(data.hierarchy.edges) if data.hierarchy else 0,
        "features": len(data.feature_names),
        "names": sorted(data.names),
        "words": [
            word for word in expected.get("words", []) if any(word in name.split() for name in data.feature_names)
        ],
        "row_names": data.row_names,
        "noted": any(character.isdigit() for character in "".join(data.notes)),
    }
    assert {key: found[key] for key in expected} == expected
