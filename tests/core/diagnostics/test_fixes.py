"""The newer checks, what the checks say of their own scope, and that a fix ends its finding."""

from dataclasses import replace

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.diagnostics.findings import finding_rows
from hmlc_core.diagnostics.fixes import fixes
from hmlc_core.edits.applying import apply_edits
from tests.support.faulty_data import HOSTILE, faulty_data


def kinds(data):
    return {finding.kind: finding for finding in hc.diagnose(data)}


@pytest.mark.parametrize("split", [True, False])
def test_each_fix_ends_its_finding(split):
    data = faulty_data() if split else replace(faulty_data(), split=None)
    mended = set()
    for kind, finding in kinds(data).items():
        assert finding.has_rows == bool(len(finding_rows(data, finding)))
        if edits := [edit for fix in fixes(data, finding) for edit in fix.edits]:
            edited = apply_edits(data, edits)
            assert kind not in kinds(edited) and edited.notes == data.notes
            mended.add(kind)
    assert {"identical_labels", "implied_labels", "redundant_edges", "giveaway_features"} < mended
    assert ("leaking_rows" if split else "repeated_rows") in mended


def test_labels_that_differ_in_case_spacing_or_plural():
    alike = [
        ["cat", "Cats"],
        ["sci-fi", "Sci Fi", "scifi"],
        ["box", "boxes"],
        ["story", "stories"],
        ["movie", "movies"],
    ]
    apart = ["C", "C++", "C#", "cs", "css", "1-11", "11-1", "new", "news", "http", "https", "a/other", "b/other"]
    labels = [label for group in alike for label in group] + apart
    table = kinds(hc.Dataset(Y=np.eye(len(labels)), labels=labels))["similar_labels"].table
    assert table.groupby("group")["label"].agg(list).tolist() == alike


def test_a_repeated_name_counts_only_among_siblings():
    hierarchy = hc.Hierarchy(["1", "2", "3", "4", "5"], [(0, 2), (1, 3), (1, 4)])
    data = hc.Dataset(
        Y=np.eye(5), labels=hierarchy.labels, names=["a", "b", "misc", "misc", "Misc"], hierarchy=hierarchy
    )
    assert kinds(data)["similar_labels"].table["label"].tolist() == ["4", "5"]


def test_near_copies_equal_enumeration():
    random = np.random.default_rng(0)
    texts = [[f"w{word}" for word in random.choice(300, 14, replace=False)] for _ in range(300)]
    for row in range(200, 230):
        texts[row] = [*texts[row - 200][: 13 - row % 3], f"new{row}"]
    texts[230] = texts[30]
    lines = [f"{' '.join(words)},tag{row % 2},{'test' if row >= 200 else 'train'}" for row, words in enumerate(texts)]
    data = hc.load(hc.Upload("a.csv", "\n".join(["text,labels,split", *lines]).encode()))
    sets = list(map(set, texts))
    near = {
        (a, b)
        for a in range(200)
        for b in range(200, 300)
        if 0.75 <= len(sets[a] & sets[b]) / len(sets[a] | sets[b]) < 1
    }
    finding = kinds(data)["near_copies"]
    assert len(near) == 20 and sorted(finding.rows) == sorted(np.ravel(list(near)))
    assert "near_copies" not in kinds(apply_edits(data, fixes(data, finding)[0].edits))


def test_a_check_with_too_few_rows_says_so():
    held = np.arange(8) % 2
    findings = hc.diagnose(hc.Dataset(X=held[:, None] * 1.0, Y=np.column_stack([held, 1 - held]), labels=["a", "b"]))
    assert {"giveaway features", "identifier features", "identical labels", "implied labels"} < findings.skipped.keys()
    assert "giveaway" not in findings.scope()[0] and not findings.skipped["giveaway features"].partly
    assert "rare labels" in findings.checked


def test_findings_show_themselves_in_a_notebook():
    findings = hc.diagnose(faulty_data())
    for html in (findings._repr_html_(), findings[0]._repr_html_()):
        assert findings[0].title in html and HOSTILE not in html


def edits_for(data, kind):
    return [edit for fix in fixes(data, kinds(data)[kind]) for edit in fix.edits]


def test_mending_a_leak_drops_the_training_copies_and_no_test_row():
    data = faulty_data()
    assert kinds(data)["leaking_rows"].table["part"].value_counts().to_dict() == {"train": 12, "test": 12}
    assert apply_edits(data, edits_for(data, "leaking_rows")).row_names == data.row_names[12:]


def test_mending_repeats_keeps_a_row_with_the_commonest_labelset():
    X = np.random.default_rng(0).normal(size=(100, 6))
    X[:3] = X[0]
    data = hc.Dataset(X=X, Y=np.eye(2)[[0, 1, 1, *np.arange(97) % 2]], labels=["a", "b"])
    assert [edit.row for edit in edits_for(data, "repeated_rows")] == ["row 1", "row 3"]


def test_mending_a_rare_label_merges_it_into_its_deepest_parent():
    hierarchy = hc.Hierarchy.from_edges([("top", "middle"), ("top", "rare"), ("middle", "rare")])
    data = hc.Dataset(Y=[[1, 1, 0]] * 9 + [[1, 1, 1]], labels=hierarchy.labels, hierarchy=hierarchy)
    assert edits_for(data, "rare_labels") == [hc.Edit("merge labels", label="rare", to="middle")]
