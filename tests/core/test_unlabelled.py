"""A row that nobody has labelled is no row without labels: not in a file, a statistic, a model or an edit."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import hmlc_core as hc
from hmlc_core.diagnostics.findings import findings_table
from tests.support.tagged_texts import TOPICS, tagged_texts

TABLE = tagged_texts(240)
IS_TAGGED = np.arange(240) % 3 == 1
TABLE.loc[7, "tags"] = "animal/cat"  # a wrong label, for label_issues to find
TABLE.loc[10, "text"] = TABLE.text[4]  # a copy, for the findings
MOSTLY_BLANK = TABLE.assign(tags=TABLE.tags.where(IS_TAGGED))
PETS = pd.DataFrame({"id": list("abcde"), "kg": [1.5, 2.5, 3.5, 4.5, 5.5], "labels": ["cat", "dog", None, None, None]})
LISTS = PETS.assign(labels=[["cat"], ["dog"], None, None, None])
EDITS = [
    hc.Edit("remove", "a", "cat"),
    hc.Edit("fill", "c", "cat", confidence=0.75),
    hc.Edit("fill", "c", "dog", confidence=0.75),
    hc.Edit("no label", "d"),
]


def upload(name, table):
    content = io.BytesIO()
    writers = {
        "csv": lambda: table.to_csv(content, index=False),
        "xlsx": lambda: table.to_excel(content, index=False),
        "parquet": lambda: table.to_parquet(content),
        "jsonl": lambda: table.to_json(content, orient="records", lines=True),
    }
    writers[name.rpartition(".")[2]]()
    return hc.Upload(name, content.getvalue())


def label_studio():
    def annotations(label):
        result = {"from_name": "pet", "to_name": "kg", "type": "choices", "value": {"choices": [label]}}
        return [{"result": [result]}] if isinstance(label, str) else []

    tasks = [{"id": id, "data": {"kg": kg}, "annotations": annotations(label)} for id, kg, label in PETS.to_numpy()]
    return hc.Upload("tasks.json", json.dumps(tasks).encode())


def answers(data):
    labels = [sorted(data.names[column] for column in row.indices) for row in data.given]
    return list(zip(data.labelled_by.tolist(), labels, strict=True))


@pytest.fixture(scope="module")
def both():
    return hc.load(MOSTLY_BLANK, blank="unknown"), hc.load(TABLE[IS_TAGGED])


def test_up_to_a_tenth_of_blanks_are_unknown_and_more_are_asked_about():
    def load(n_blank, **options):
        return hc.load(TABLE.assign(tags=TABLE.tags.mask(TABLE.index < n_blank)), **options)

    assert load(24).unlabelled_rows.tolist() == list(range(24))
    assert any("24 of its 240 rows" in note and "nobody has labelled" in note for note in load(24).notes)
    with pytest.raises(hc.InputError, match=r'25 of its 240 rows.*blank="none"'):
        load(25)
    assert len(load(25, blank="unknown").unlabelled_rows) == 25
    assert len(load(25, blank="none").unlabelled_rows) == 0
    with pytest.raises(hc.InputError, match="blank must be"):
        load(0, blank="empty")


@pytest.mark.parametrize(
    "text",
    [
        "kg,labels\n1.5,cat;dog\n2.5,[]\n",
        "kg,labels\n1.5,\"['cat', 'dog']\"\n2.5,[]\n",
        "kg,cat,dog\n1.5,1,1\n2.5,0,0\n",
    ],
)
def test_an_empty_list_and_zeros_mean_none(text):
    assert answers(hc.load(hc.Upload("t.csv", text.encode()))) == [("person", ["cat", "dog"]), ("person", [])]


def test_rows_without_annotations_are_unlabelled_only_if_that_is_stated():
    files = upload("rows.csv", PETS[["id", "kg"]]), upload("labels.csv", PETS[["id", "labels"]][:2])
    assert hc.load(*files).unlabelled_rows.tolist() == []
    assert hc.load(*files, blank="unknown").unlabelled_rows.tolist() == [2, 3, 4]


RESULTS = {
    "describe": hc.describe,
    "label_table": hc.label_table,
    "level_table": hc.level_table,
    "labels_per_row": hc.labels_per_row,
    "labelset_table": hc.labelset_table,
    "intersections": lambda data: hc.intersections(data, [0, 1]),
    "association": lambda data: hc.association(data, measure="phi"),
    "pruning_coverage": hc.pruning_coverage,
    "prune": lambda data: hc.describe(hc.prune(data, 1)),
    "suggest": hc.suggest,
    "diagnose": lambda data: findings_table(hc.diagnose(data)),
    "label_issues": lambda data: hc.label_issues(data).drop(columns="row"),
    "train": lambda data: hc.train(data, "linear").report,
    "compare": lambda data: hc.compare(data, ["linear"]).table.filter(regex="^(?!.*seconds)"),
    "folds": lambda data: hc.compare(data, ["linear"], folds=3).table.filter(regex="^(?!.*seconds)"),
    "evaluate": lambda data: hc.evaluate(data, {"a": data.X[:, : len(data.labels)].toarray()}).table,
    "tune": lambda data: [repr(hc.tune(data))],
    "sweep": lambda data: hc.sweep(data, "L").filter(regex="^(?!.*seconds)"),
    "edit_effect": lambda data: hc.edit_effect(hc.apply_edits(data, [hc.Edit("add", "note-1", "plant/tree")])),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_the_same_without_the_blank_rows(both, name):
    mixed, alone = (pd.DataFrame(RESULTS[name](data)) for data in both)
    assert len(alone)
    pd.testing.assert_frame_equal(mixed, alone, atol=1e-4)


def test_results_give_positions_among_all_rows(both):
    data = both[0]
    assert hc.label_issues(data).row[0] == 7
    copies = next(finding for finding in hc.diagnose(data) if len(finding.rows))
    assert sorted(copies.rows) == [4, 10]
    data = hc.apply_edits(data, [hc.Edit("no label", "note-9")])
    empty = next(finding for finding in hc.diagnose(data) if finding.kind == "empty_rows")
    assert hc.fixes(data, empty)[0].edits == [hc.Edit("drop row", "note-9")]


def test_an_answer_gives_its_row_a_part_and_a_fill_does_not(both):
    data = both[0]
    answered = data.unlabelled_rows[:60]
    edits = [hc.Edit("add", TABLE.id[row], TABLE.tags[row]) for row in answered]
    edits += [hc.Edit("fill", name, "plant/tree", confidence=0.9) for name in TABLE.id]
    edited = hc.apply_edits(data, edits)
    assert edited.unlabelled_rows.tolist() == data.unlabelled_rows[60:].tolist()
    assert set(edited.parts[answered]) == {"train", "test"}
    assert np.delete(edited.parts, answered).tolist() == np.delete(data.parts, answered).tolist()
    assert (edited.Y != hc.apply_edits(data, edits[:60]).Y).nnz == 0
    assert edited.learning_rows.tolist() == edited.labelled_rows.tolist()


def test_an_answered_copy_joins_the_part_of_its_original():
    tagged = TABLE[:30].drop(10)
    data = hc.load(pd.concat([tagged, tagged.assign(id=tagged.id + "b", tags=None)]), blank="unknown")
    parts = hc.apply_edits(data, [hc.Edit("no label", name) for name in tagged.id + "b"]).parts
    assert parts[29:].tolist() == parts[:29].tolist()


def test_a_later_fill_or_answer_replaces_a_fill():
    data = hc.apply_edits(hc.load(PETS, blank="unknown"), EDITS)
    assert answers(data)[2] == ("model", ["cat", "dog"])
    assert answers(hc.apply_edits(data, [hc.Edit("fill", "c", "dog", confidence=0.5)]))[2] == ("model", ["dog"])
    assert answers(hc.apply_edits(data, [hc.Edit("add", "c", "dog")]))[2] == ("person", ["dog"])
    assert hc.read_edits(hc.edits_csv(EDITS)) == EDITS


SOURCES = {
    **{name: lambda name=name: upload(name, PETS) for name in ("t.csv", "t.xlsx", "t.parquet", "t.jsonl")},
    **{name: lambda name=name: upload(name, LISTS) for name in ("lists.parquet", "lists.jsonl")},
    "DataFrame": lambda: LISTS,
    "Label Studio": label_studio,
    "headings taken": lambda: upload("t.csv", PETS.assign(confidence=PETS.kg, **{"labelled by": "Ann"})),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_filled_file_loads_again_as_the_same_data(source, tmp_path):
    data = hc.load(SOURCES[source](), blank="unknown")
    edited = hc.apply_edits(data, EDITS)
    expected = [("person", []), ("person", ["dog"]), ("model", ["cat", "dog"]), ("person", []), ("", [])]
    edited.save(tmp_path / "t.hmlc")
    for file in (tmp_path / "t.hmlc", hc.export_dataset(edited, "csv"), hc.corrected_file(edited)):
        again = hc.load(file)
        assert answers(again) == expected
        assert again.unlabelled_rows.tolist() == [2, 4] and again.Y.nnz == 1
        assert again.feature_names == data.feature_names
    assert pd.to_numeric(again.table[again.schema.columns("confidence")[0]].astype(object)).dropna().tolist() == [0.75]
    checked = hc.load(hc.corrected_file(hc.apply_edits(again, [hc.Edit("add", "c", "cat")])))
    assert answers(checked)[2] == ("person", ["cat"]) and list(checked.table) == list(again.table)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,tags\na,cat\nb,cat;dog\n", "id,tags\na,[]\nb,cat;dog\n"),
        ("id,level1,level2\na,cat,tabby\nb,cat,manx\n", "id,level1,level2\na,[],\nb,cat,manx\n"),
        ("id,label\na,cat\nb,cat\nb,dog\n", "id,label\na,[]\nb,cat\nb,dog\n"),
    ],
    ids=["lists", "levels", "long"],
)
def test_a_row_whose_last_label_was_removed_is_not_unknown(before, after):
    file = hc.corrected_file(hc.apply_edits(hc.load(hc.Upload("t.csv", before.encode())), EDITS[:1]))
    assert file.content.decode() == after
    assert answers(hc.load(file))[0] == ("person", [])


def test_an_export_keeps_none_and_arff_leaves_unlabelled_rows_out():
    exported = hc.load(hc.export_dataset(hc.load(upload("t.csv", PETS), blank="none"), "csv"))
    assert len(exported.labelled_rows) == 5
    assert hc.load(hc.export_dataset(hc.load(PETS, blank="unknown"))).row_names == ["a", "b"]


@pytest.mark.parametrize("columns", [["text"], ["id", "text"], ["id", "text", "labels"]])
def test_a_table_without_labels_opens_beside_a_taxonomy_and_gets_some(columns):
    taxonomy = hc.Upload("taxonomy.txt", "\n".join(TOPICS).encode())
    data = hc.load(upload("notes.csv", TABLE.assign(labels=None)[columns]), taxonomy)
    assert len(data.unlabelled_rows) == 240 and not data.has_truth and data.X.shape[1]
    edited = hc.apply_edits(data, [hc.Edit("add", data.row_names[row], TABLE.tags[row]) for row in range(40)])
    assert hc.train(edited, "linear").n_rows == 40
    assert answers(hc.load(hc.corrected_file(edited), taxonomy, blank="unknown")) == answers(edited)


def test_unannotated_tasks_open_beside_a_list_of_labels_and_get_some():
    tasks = [{"id": row, "data": {"text": text}, "annotations": []} for row, text in enumerate(TABLE.text)]
    labels = hc.Upload("labels.txt", b"cat\ndog\n")
    data = hc.load(hc.Upload("tasks.json", json.dumps(tasks).encode()), labels)
    with pytest.raises(hc.InputError, match="No row of tasks is labelled"):
        hc.export_dataset(data, "arff")
    file = hc.corrected_file(hc.apply_edits(data, [hc.Edit("add", "0", "dog")]))
    assert answers(hc.load(file, labels))[:2] == [("person", ["dog"]), ("", [])]


def test_a_label_without_rows_is_not_to_be_removed_beside_text():
    data = hc.load(TABLE, hc.Upload("taxonomy.txt", "\n".join([*TOPICS, "plant/moss"]).encode()))
    unused = next(finding for finding in hc.diagnose(data) if finding.kind == "unused_labels")
    assert "remove" not in unused.advice and not hc.fixes(data, unused)
