import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hmlc_core as hc
from tests.support.examples import assert_same, labelsets, read
from tests.support.readable_inputs import CASES, INPUTS

TICKETS = """ticket;author;text;change;tags
t1;Ann;=SUM(1) is "wrong";-1,5;refund|billing
t2;Ann;cannot log in, again;2,25;login
t3;Bo;please refund my order;0,5;refund
t4;Cy;my password is lost;+3,75;login|rare
"""
ROLES = {"ticket": "id", "author": "group", "text": "text"}
TREE = "parent,child\nbilling,refund\naccount,refund\naccount,login\naccount,rare\n"


def exported_table(data, **options):
    file = hc.export_dataset(data, "csv")
    content = zipfile.ZipFile(io.BytesIO(file.content)).read(file.name[:-4]) if ".zip" in file.name else file.content
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, **options)


@pytest.mark.parametrize("form", ["csv", "arff"])
@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_input_opens_again_from_its_export(case, form):
    data = hc.load(INPUTS / case)
    assert_same(hc.load(hc.export_dataset(data, form)), data)


def test_a_table_keeps_its_cells_rule_and_roles_and_takes_new_text():
    data = read({"tickets.csv": TICKETS, "tree.csv": TREE}, rule="or", columns=ROLES)
    typed = pd.read_csv(io.StringIO(TICKETS.replace("=SUM", "'=SUM")), sep=";", dtype=str)
    pd.testing.assert_frame_equal(exported_table(data, sep=";"), typed)
    again = hc.load(hc.export_dataset(data, "csv"))
    assert_same(again, data)
    assert (again.rule, again.schema.roles, again.groups.tolist()) == ("or", data.schema.roles, data.groups.tolist())
    assert hc.read_new_rows(again, pd.DataFrame({"text": ["refund"], "change": [1]})).X.shape == (1, data.X.shape[1])
    from_arff = hc.load(hc.export_dataset(data, "arff"))
    assert (from_arff.rule, from_arff.parts.tolist()) == ("or", data.parts.tolist())


def test_a_plain_file_comes_back_as_one_file_that_reads_the_same():
    text = 'id,price,note,tags\na,-3,"red, ripe apple",fruit; red\nb,5,old green pear,fruit\n'
    file = hc.export_dataset(read({"shop.csv": text}), "csv")
    assert (file.name, file.content.decode("utf-8-sig")) == ("shop.csv", text.replace("fruit; red", '"fruit; red"'))


def test_a_data_frame_keeps_its_index_types_and_vectors():
    columns = {
        "zip": pd.Categorical([10, 20, 10]),
        "v": list(np.arange(6.0).reshape(3, 2)),
        "raw": [{"a": 1}, None, b"x"],
    }
    frame = pd.DataFrame({**columns, "labels": [["b;c", "a"], [], ["a"]]}, index=["x", "y", "z"])
    data = hc.load(frame, columns={"zip": "category"})
    assert_same(hc.load(hc.export_dataset(data, "csv")), data)
    assert exported_table(data)["labels"].tolist() == ["b;c|a", "", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "id,size,tags\na,1.5,cat;pet\nb,2.5,dog;pet\nc,0.5,cat\n",
        "id,size,cat,dog,pet\na,1.5,yes,no,yes\nb,2.5,no,yes,yes\nc,0.5,yes,no,no\n",
        "id,size,level1,level2\na,1.5,pet,cat\nb,2.5,pet,dog\nc,0.5,wild,\n",
    ],
    ids=["lists", "flags", "levels"],
)
def test_the_labels_are_written_as_they_are_now(text):
    data = read({"pets.csv": text})
    edited = hc.apply_edits(data, [hc.Edit("add", row="c", label=data.labels[1])])
    for changed in (edited, replace(data, Y=data.given[::-1], given=None)):
        again = hc.load(hc.export_dataset(changed, "csv"))
        assert labelsets(again) == labelsets(changed)
        assert again.table["size"].tolist() == ["1.5", "2.5", "0.5"]


@pytest.mark.parametrize(("no", "yes"), [("0.00", "1.00"), ("no", "Yes"), ("", "x")])
def test_marks_stay_as_typed_and_pruning_drops_a_column(no, yes):
    marks = [[yes, no, no], [yes, no, no], [no, yes, no], [no, yes, no], [yes, no, yes]]
    table = pd.DataFrame(marks, columns=["label:a", "label:b", "label:c"]).assign(x=[0.5, 1.5, 2.5, 3.5, 4.5])
    data = read({"t.csv": table.to_csv(index=False)})
    assert exported_table(data).iloc[:, :3].to_numpy().tolist() == marks
    pruned = exported_table(hc.prune(data, 1))
    assert pruned.filter(like="label:").to_numpy().tolist() == [row[:2] for row in marks]


def test_a_rewritten_list_keeps_its_order_and_takes_a_separator_that_no_label_holds():
    data = read({"t.csv": "id,x,tags\na,0.5,dog;cat\nb,1.5,ant;cat\n"})
    renamed = replace(data, labels=["ant;bee", "cat", "dog"], names=[])
    assert exported_table(renamed)["tags"].tolist() == ["dog|cat", "cat|ant;bee"]
