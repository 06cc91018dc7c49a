import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import hmlc_core as hc
from hmlc_core.edit import REQUIRED_FIELDS, Edit, from_records, to_records
from hmlc_core.edits.applying import apply_edits, for_scoring
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import edits_csv, read_edits
from hmlc_core.edits.row_index import row_index

PETS = b"id,weight,colour,labels\nRex,30,tan,dog\nTom,4,grey,cat\nKit,3,tan,Cats\nPug,8,tan,pug\nFin,1,red,fish"
KINDS = b"parent,child\nanimal,dog\nanimal,cat\nanimal,Cats\ndog,pug\nanimal,fish"


@pytest.fixture
def pets():
    return hc.load(hc.Upload("pets.csv", PETS), hc.Upload("kinds.csv", KINDS), columns={"colour": "category"})


def held(data):
    return {name: {data.labels[c] for c in data.Y[row].indices} for row, name in enumerate(data.row_names)}


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        (Edit("add", "Tom", "pug"), {"Tom": {"animal", "cat", "dog", "pug"}}),
        (Edit("remove", "Pug", "dog"), {"Pug": set()}),
        (Edit("move", "Rex", "pug", replaces="dog"), {"Rex": {"animal", "dog", "pug"}}),
        (Edit("move", "Pug", "cat", replaces="pug"), {"Pug": {"animal", "cat"}}),
        (Edit("reject", "Rex", "cat"), {}),
        (Edit("merge labels", label="Cats", to="cat"), {"Kit": {"animal", "cat"}}),
        (Edit("merge labels", label="dog", to="pug"), {"Rex": {"animal", "pug"}, "Pug": {"animal", "pug"}}),
        (Edit("rename label", label="fish", to="carp"), {"Fin": {"animal", "carp"}}),
        (Edit("move label", label="pug", to="cat"), {"Pug": {"animal", "cat", "pug"}}),
        (Edit("move label", label="fish"), {"Fin": {"fish"}}),
        (Edit("remove label", label="dog"), {"Rex": set(), "Pug": {"animal", "pug"}}),
        (Edit("add edge", label="Cats", to="cat"), {"Kit": {"animal", "cat", "Cats"}}),
        (Edit("remove edge", label="pug", to="dog"), {"Pug": {"pug"}}),
    ],
)
def test_an_edit_changes_its_rows_and_leaves_the_original(pets, edit, changed):
    before = held(pets)
    edited = apply_edits(pets, [edit])
    assert held(edited) == before | changed
    assert held(pets) == before and edited.original is pets and edited.edits == (edit,)


@pytest.mark.parametrize(
    "edit", [Edit("remove", "Pug", "pug"), Edit("move", "Pug", "cat", "pug"), Edit("move label", label="pug", to="cat")]
)
def test_it_makes_no_difference_whether_the_file_lists_ancestors(pets, edit):
    assert held(apply_edits(replace(pets, given=None), [edit])) == held(apply_edits(pets, [edit]))


def test_dropped_rows_and_ignored_columns_keep_the_rest_aligned(pets):
    edited = apply_edits(pets, [Edit("drop row", "Tom"), Edit("ignore column", column="colour")])
    assert edited.row_names == ["Rex", "Kit", "Pug", "Fin"]
    assert edited.X.tolist() == [[30], [3], [8], [1]]
    assert edited.encoder.feature_names == edited.feature_names == ["weight"]
    assert edited.parts.tolist() == np.delete(pets.parts, 1).tolist()


def test_edits_that_do_not_fit_are_skipped_and_counted(pets):
    edits = [Edit("add", "Nobody", "cat"), Edit("add edge", label="animal", to="pug"), Edit("add", "Rex", "cat")]
    edited = apply_edits(pets, edits)
    assert "2 edits do not fit" in edited.notes[-1] and "Nobody" in edited.notes[-1]
    assert held(edited)["Rex"] == {"animal", "dog", "cat"}


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_matrix])
def test_merged_labels_take_the_higher_score(matrix):
    data = hc.Dataset(Y=[[1, 0, 0], [0, 1, 0]], labels=list("abc"), scores=matrix([[0.2, 0.1, 0.7], [0.9, 0.3, 0.4]]))
    scores = apply_edits(data, [Edit("merge labels", label="a", to="c"), Edit("new label", label="d")]).scores
    assert sparse.csr_matrix(scores).toarray().tolist() == [[0.1, 0.7, 0], [0.3, 0.9, 0]]


def test_scoring_leaves_out_only_the_suggested_edits_of_test_rows():
    data = hc.Dataset(Y=[[1, 0]] * 3, labels=["a", "b"], split=np.array(["train", "test", "test"]))
    edits = [Edit("add", f"row {row}", "b", suggested=row < 3) for row in (1, 2, 3)]
    assert for_scoring(apply_edits(data, edits)).Y.toarray()[:, 1].tolist() == [True, False, True]
    assert for_scoring(apply_edits(data, edits), [0, 2]).Y.toarray()[:, 1].tolist() == [False, True, True]


@pytest.mark.parametrize("rule", ["and", "or"])
@pytest.mark.parametrize("seed", range(15))
def test_random_edits_keep_every_row_consistent_and_do_what_they_say(rule, seed):
    random, labels = np.random.default_rng(seed), list("abcdefghij")
    hierarchy = hc.Hierarchy(labels, np.argwhere(np.triu(random.random((10, 10)) < 0.25, 1)))
    data = hc.Dataset(Y=random.random((8, 10)) < 0.25, labels=labels, hierarchy=hierarchy, rule=rule)
    draft = Draft(data)
    for action in random.choice(list(REQUIRED_FIELDS), 40).tolist():
        label, other = random.choice([*labels, "k"], 2, replace=False).tolist()
        row = int(random.integers(8))
        draft.extend([Edit(action, data.row_names[row], label, other, other, "none")])
        if action in ("add", "remove") and len(draft.edits) - 1 not in draft.skipped:
            assert (draft.current(draft.columns[label]) in draft.row_labels(row)) == (action == "add")
    edited = apply_edits(data, draft.edits)
    assert nx.is_directed_acyclic_graph(edited.hierarchy.to_networkx())
    assert edited.hierarchy.orphans(edited.Y, rule).nnz == 0
    for name, row in zip(row_index(edited).identifiers, edited.original_rows, strict=True):
        assert held(edited)[name] == {draft.labels[column] for column in draft.row_labels(row)}


def test_a_list_survives_json_and_csv():
    edits = [
        Edit("move", '=1,"2"', "'+a", replaces="é;\nb", suggested=True, batch=3),
        Edit("ignore column", column=" x"),
    ]
    assert from_records(json.loads(json.dumps(to_records(edits)))) == edits == read_edits(edits_csv(edits))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,labels\n1,a", "no column named"),
        (b"action,row\nadd,x", "line 2.*needs 'label'"),
        (b"action,row,format\ndrop row,x,2", "newer release"),
        (b"action,row\npaint,x", "not 'paint'"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(content, cause):
    with pytest.raises(hc.InputError, match=cause):
        read_edits(content)
