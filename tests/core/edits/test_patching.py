"""The corrected file is the user's own. Every file here is written by another library, or typed."""

import csv
import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from pyarrow import parquet

import hmlc_core as hc
from hmlc_core.edits.corrected_file import has_original
from hmlc_core.edits.corrected_table import has_labelled_table
from hmlc_core.predictions.labelled_file import labelled_file
from tests.support.examples import labelsets
from tests.support.paths import ROOT
from tests.support.readable_inputs import CASES, INPUTS

LABELS = ["ant", "bee", "cat", "dog", "élan"]
SHEET = "xl/worksheets/sheet1.xml"


def frame_of(random):
    """Twelve rows, each with two or three labels."""
    tags = [sorted(random.choice(LABELS, 2 + row % 2, replace=False).tolist()) for row in range(12)]
    notes = [f'row {row} says "this, that"\nand more about {word}' for row, word in enumerate(LABELS * 3)][:12]
    return pd.DataFrame({"id": [f"r{row}" for row in range(12)], "kg": random.random(12), "note": notes, "tags": tags})


def joined(frame):
    return frame.assign(tags=frame["tags"].map("; ".join))


def flags(frame):
    marks = {f"label:{label}": [int(label in tags) for tags in frame["tags"]] for label in LABELS}
    return frame.drop(columns="tags").assign(**marks)


def ticks(frame):
    return flags(frame).replace({1: "x", 0: None})


def levels(frame):
    return frame[["id", "kg"]].assign(level1=["pet", "pet", "wild"] * 4, level2=["dog", "cat", "fox", None] * 3)


def long(frame):
    return frame[["id", "tags"]].explode("tags").sort_values("tags", kind="stable")


def tasks(frame):
    def task(row):
        result = {"from_name": "topic", "to_name": "note", "type": "choices", "value": {"choices": row.tags}}
        annotations = [{"id": 7, "result": [result]}, {"was_cancelled": True, "result": []}]
        return {"id": row.Index + 1, "data": {"note": row.note}, "annotations": annotations}

    return list(map(task, frame.itertuples()))


def quoted_csv(frame):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([["Animals of the zoo"], [], frame.columns, *frame.to_numpy()])
    return text.getvalue().encode("utf-16")


def workbook(frame, change=lambda sheet: None):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [list(frame), *frame.to_numpy().tolist()]:
        sheet.append(row)
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=2, min_row=2, max_row=13))
    sheet.add_chart(chart, "M2")
    book.create_sheet("Sums")["A1"] = "=SUM(Sheet!B2:B13)"
    change(sheet)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def indexed_parquet(frame):
    table = pa.Table.from_pandas(frame.set_index("id"))
    content = io.BytesIO()
    parquet.write_table(table.replace_schema_metadata(table.schema.metadata | {b"owner": b"Ann"}), content)
    return content.getvalue()


WRITERS = {
    "lists.csv": lambda frame: joined(frame).to_csv(index=False),
    "indexed.tsv": lambda frame: joined(frame).to_csv(sep="\t", lineterminator="\r\n"),
    "titled.csv": lambda frame: quoted_csv(joined(frame)),
    "flags.csv": lambda frame: quoted_csv(flags(frame)),
    "long.csv": lambda frame: long(frame).to_csv(index=False).rstrip(),
    "fast.txt": lambda frame: "".join(f"__label__{' __label__'.join(tags)} some words\n\n" for tags in frame["tags"]),
    "lists.jsonl": lambda frame: frame.to_json(orient="records", lines=True),
    "flags.jsonl": lambda frame: flags(frame).to_json(orient="records", lines=True),
    "wrapped.json": lambda frame: json.dumps({"version": 2, "rows": frame.to_dict("records")}, indent=2),
    "long.json": lambda frame: long(frame).to_json(orient="records"),
    "long-columns.json": lambda frame: long(frame).reset_index(drop=True).to_json(),
    "split.json": lambda frame: flags(frame).to_json(orient="split"),
    "columns.json": lambda frame: frame.to_json(),
    "keyed.json": lambda frame: frame.set_index("id").to_json(orient="index"),
    "studio.json": lambda frame: json.dumps(tasks(frame)),
    "lists.xlsx": lambda frame: workbook(joined(frame)),
    "flags.xlsx": lambda frame: workbook(flags(frame)),
    "ticks.xlsx": lambda frame: workbook(ticks(frame)),
    "ticks.parquet": lambda frame: ticks(frame).to_parquet(),
    "ticks.json": lambda frame: ticks(frame).to_json(orient="records"),
    "long.xlsx": lambda frame: workbook(long(frame)),
    "lists.parquet": indexed_parquet,
    "flags.parquet": lambda frame: indexed_parquet(flags(frame)),
    "long.parquet": lambda frame: long(frame).to_parquet(index=False),
}


def upload(name, content):
    return hc.Upload(name, content.encode() if isinstance(content, str) else content)


def corrected(name, content, *edits, **options):
    """The corrected file, which must load as the edited data."""
    edited = hc.apply_edits(hc.load(upload(name, content), **options), edits)
    file = hc.corrected_file(edited)
    assert labelsets(hc.load(file, **options)) == labelsets(edited)
    return file.content


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_no_edits_give_the_same_bytes_and_any_edits_load_as_the_edited_data(name, seed):
    random = np.random.default_rng(seed)
    original = upload(name, WRITERS[name](frame_of(random)))
    data = hc.load(original)
    assert hc.corrected_file(data).content == original.content
    edits = [hc.Edit("new label", label="fox"), hc.Edit("add", data.row_names[seed], "fox")]
    actions = ["add", "add", "remove", "move", "drop row", "drop row", "merge labels", "rename label", "remove label"]
    for action in random.permutation(actions)[:7].tolist():
        label, other = random.choice(LABELS, 2, replace=False).tolist()
        row = str(random.choice(data.row_names[3:]))
        edits.append(hc.Edit(action, row, label, other, f"{label}s" if action == "rename label" else other))
    edited = hc.apply_edits(data, edits)
    again = hc.load(hc.corrected_file(edited))

    def rows(data):
        # In a long table, an item's place is that of its first line.
        pairs = list(zip(data.row_names, labelsets(data), strict=True))
        return dict(pairs) if "long" in name else [labels for _, labels in pairs]

    assert rows(again) == rows(edited)


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.startswith(("long", "fast"))])
def test_new_rows_come_back_with_one_more_column(name):
    frame = frame_of(np.random.default_rng(0))
    data = hc.load(frame[["note", "tags"]], columns={"note": "text"})
    original = upload(name, WRITERS[name](frame))
    new = hc.read_new_rows(data, original)
    result = hc.predict_rows(hc.HierarchicalClassifier().fit(data.X, data.Y), data, new)
    table = hc.read_new_rows(data, labelled_file("new", data, result, original)).table
    expected = result.table().groupby("id", sort=False).label.agg(set).tolist()
    assert [set(cell.split("; ")) for cell in table.pop("predicted labels")] == expected
    assert table.equals(new.table)


def test_a_csv_keeps_its_title_totals_quotes_spaces_and_guards():
    before = (
        'Stock of March\r\n\r\nid, kg, note, tags\r\n"a", 1.50, "\'=HYPERLINK(""x"")", "dog"\r\n'
        "b, 2.50, '@home, cat;dog\r\nc, 1.00, plain, cat\r\nTotal, 5.00, , \r\n"
    )
    edits = hc.Edit("add", "a", "cat"), hc.Edit("new label", label="=x"), hc.Edit("move", "c", "=x", "cat")
    after = before.replace('"dog"', '"dog;cat"').replace("plain, cat", "plain, '=x")
    assert corrected("stock.csv", before, *edits).decode() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '"kg"\t"tags"\n"a"\t1.5\t"dog"\n"b"\t2.5\t"cat;dog"\n',
            '"kg"\t"tags"\n"a"\t1.5\t"dog;cat"\n"b"\t2.5\t"cat;dog"\n',
        ),
        (",id,kg,tags\r,a,1.5,dog\r,b,2.5,cat;dog", ",id,kg,tags\r,a,1.5,dog;cat\r,b,2.5,cat;dog"),
        (
            "id  kg  tags\n a  1.5 dog\n b  2.5 cat\nc 3 cat\nd 4 dog\n",
            "id  kg  tags\n a  1.5 dog;cat\n b  2.5 cat\nc 3 cat\nd 4 dog\n",
        ),
        (
            'id\tnote\ttags\na\t"So he said\tdog\nb\tno\tcat;dog\n',
            'id\tnote\ttags\na\t"So he said\tdog;cat\nb\tno\tcat;dog\n',
        ),
    ],
    ids=["R's row names", "a margin", "spaces", "no quoting"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_the_cell_is_found_in_each_layout(before, after, encoding):
    mark = "" if encoding == "utf-8" else "\ufeff"
    file = corrected("a.txt", (mark + before).encode(encoding), hc.Edit("add", "a", "cat"))
    assert file == (mark + after).encode(encoding)


def test_parts_come_back_unpacked_in_a_zip():
    train = b"id,kg,tags\na,1.5,dog\nb,2.5,cat;dog\n"
    test = b"tags,id,kg\ncat,c,3.5\ndog,d,4.5\n"
    data = hc.load(hc.Upload("train.csv.gz", gzip.compress(train)), hc.Upload("test.csv", test))
    file = hc.corrected_file(hc.apply_edits(data, [hc.Edit("add", "d", "cat")]))
    assert members(file.content) == {"train.csv": train, "test.csv": test.replace(b"dog", b"dog;cat")}


@pytest.mark.parametrize(
    ("first", "second", "label", "changed"),
    [
        ("[3]", "[7, 3]", "7", "[3, 7]"),
        (
            '[{"name": "a", "id": 1}]',
            '[{"name": "b", "id": 2}]',
            "b",
            '[{"name": "a", "id": 1}, {"name": "b", "id": 2}]',
        ),
        ('{"a": true, "b": false}', '{"a": false, "b": true}', "b", '{"a": true, "b": true}'),
        ('[["p", "a"]]', '[["p", "b"]]', "p > b", '[["p", "a"], ["p", "b"]]'),
        ('"a"', '{"choices": ["b", "a"]}', "b", '{"choices": ["a", "b"]}'),
        (
            '[{"taxonomy": [["p", "a"]]}]',
            '[{"taxonomy": [["p", "b"]]}]',
            "p > b",
            '[{"taxonomy": [["p", "a"], ["p", "b"]]}]',
        ),
    ],
    ids=["integers", "records", "marks", "steps", "choices", "taxonomy"],
)
def test_json_keeps_long_integers_and_the_shape_of_its_labels(first, second, label, changed):
    text = '{"id": "a", "ref": 1234567890123456791, "kg": 1.50, "labels": %s}\n{"labels": %s, "id": "b", "kg":2e0}\n'
    assert corrected("a.jsonl", text % (first, second), hc.Edit("add", "a", label)).decode() == text % (changed, second)


@pytest.mark.parametrize("indent", [None, 2])
def test_label_studio_keeps_its_tasks_in_their_layout(indent):
    frame = frame_of(np.random.default_rng(0)).assign(tags=[["ant", "bee"], ["cat"], ["bee"]] * 4)
    before = json.dumps(tasks(frame), indent=indent)
    after = tasks(frame.assign(tags=[["ant", "bee"], ["cat", "ant"], *frame["tags"][2:]]))[1:]
    file = corrected("a.json", before, hc.Edit("drop row", "1"), hc.Edit("add", "2", "ant"))
    assert file.decode() == json.dumps(after, indent=indent)


def test_a_workbook_keeps_all_but_the_edited_cells():
    def decorate(sheet):
        sheet["B2"].number_format = "00000"
        sheet["D2"].font = openpyxl.styles.Font(bold=True)
        sheet["C2"].hyperlink = "https://example.org"
        sheet["C3"].comment = Comment("Ask Bo", "Ann")
        sheet.add_data_validation(DataValidation("decimal", "0", "9", sqref="B2:B13"))

    frame = joined(frame_of(np.random.default_rng(0))).assign(tags=["ant; bee", "cat"] * 6)
    before = workbook(frame, decorate)
    after = corrected("a.xlsx", before, hc.Edit("add", "r0", "cat"), hc.Edit("drop row", "r5"))
    assert members(after) | {SHEET: b""} == members(before) | {SHEET: b""}
    old, new = (openpyxl.load_workbook(io.BytesIO(content)).active for content in (before, after))
    changed = {cell.coordinate: cell.value for row in new for cell in row if cell.value != old[cell.coordinate].value}
    assert changed == {"D2": "ant; bee; cat"} | dict.fromkeys(["A7", "B7", "C7", "D7"])
    assert new["D2"].font.b and new["B2"].number_format == "00000" and new["C2"].hyperlink and new["C3"].comment
    assert new.data_validations.count == len(new._charts) == 1


def test_a_dropped_row_hands_on_its_merged_cell_and_its_filled_down_formula():
    frame = pd.DataFrame(
        {"id": list("abcd"), "kg": [1.5, 2.5, 3.5, 4.5], "twice": "=1", "tags": ["x; y", "", "y", "z"]}
    )
    files = members(workbook(frame, lambda sheet: sheet.merge_cells("D2:D3")))
    # Excel stores a formula that was filled down in this way.
    sheet = files[SHEET].replace(b"<f>1</f>", b'<f t="shared" ref="C2:C5" si="0">B2*2</f>', 1)
    files |= {SHEET: sheet.replace(b"<f>1</f>", b'<f t="shared" si="0"/>'), "xl/calcChain.xml": b"<calcChain/>"}
    before = io.BytesIO()
    with zipfile.ZipFile(before, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    after = corrected("a.xlsx", before.getvalue(), hc.Edit("drop row", "a"))
    sheet = openpyxl.load_workbook(io.BytesIO(after)).active
    assert list(sheet.values)[2:4] == [("b", 2.5, "=B3*2", "x; y"), ("c", 3.5, "=B4*2", "y")]
    assert not sheet.merged_cells and "xl/calcChain.xml" not in members(after)


def test_an_excel_table_follows_its_headings():
    frame = flags(frame_of(np.random.default_rng(0)))
    before = workbook(frame, lambda sheet: sheet.add_table(Table(displayName="Zoo", ref="A1:H13")))
    edits = hc.Edit("rename label", label="ant", to="a & b"), hc.Edit("remove label", label="bee")
    sheet = openpyxl.load_workbook(io.BytesIO(corrected("a.xlsx", before, *edits))).active
    assert sheet.tables["Zoo"].column_names == [cell.value for cell in sheet[1]] != list(frame)


@pytest.mark.parametrize("index", [pd.Index(["5", "6", "7"], name="sku"), pd.RangeIndex(5, 8, name="sku")])
def test_parquet_keeps_its_index_types_and_metadata(index):
    labels = pd.array([[3], [7, 3], [7]], pd.ArrowDtype(pa.list_(pa.int16())))
    frame = pd.DataFrame({"kg": np.float32([1.5, 2, 3]), "kind": pd.Categorical(list("aba")), "labels": labels}, index)
    table = pa.Table.from_pandas(frame.astype({"labels": object}))
    table = table.set_column(2, "labels", pa.array(labels))
    before = io.BytesIO()
    parquet.write_table(table.replace_schema_metadata(table.schema.metadata | {b"owner": b"Ann"}), before)
    after = io.BytesIO(corrected("a.parquet", before.getvalue(), hc.Edit("add", "5", "7"), hc.Edit("drop row", "6")))
    saved = parquet.read_table(after)
    assert saved.schema.metadata[b"owner"] == b"Ann" and saved.schema.types[:3] == parquet.read_schema(before).types[:3]
    assert saved["labels"].to_pylist() == [[3, 7], [7]]
    pd.testing.assert_frame_equal(pd.read_parquet(after).iloc[:, :2], frame.iloc[[0, 2], :2], check_index_type=False)


@pytest.mark.parametrize(("edits", "numbers"), [([], [0, 1, 2]), ([hc.Edit("add", "a", "cat")], [[0, 2], [1], [2]])])
def test_a_renamed_class_of_hugging_face_keeps_its_number(edits, numbers):
    features = {"label": {"names": ["ant", "bee", "cat"], "_type": "ClassLabel"}}
    table = pa.table({"id": list("abc"), "kg": [1.5, 2.5, 3.5], "label": [0, 1, 2]})
    before = io.BytesIO()
    parquet.write_table(
        table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), before
    )
    after = corrected("a.parquet", before.getvalue(), hc.Edit("rename label", label="bee", to="wasp"), *edits)
    assert parquet.read_table(io.BytesIO(after))["label"].to_pylist() == numbers


@pytest.mark.parametrize("case", sorted(CASES))
def test_each_example_input_takes_a_label_on_every_row(case):
    files = sorted((INPUTS / case).iterdir())
    data = hc.load(*files)
    if not has_labelled_table(data):
        with pytest.raises(hc.InputError, match="Export the data set"):
            hc.corrected_file(data)
        return
    edited = hc.apply_edits(data, [hc.Edit("add", row, data.labels[-1]) for row in data.row_names])
    others = [file for file in files if file.name != data.schema.file.name]
    assert labelsets(hc.load(hc.corrected_file(edited), *others)) == labelsets(edited)


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda frame: frame.to_csv(index=False)),
        ("a.json", lambda frame: frame.to_json(orient="records")),
        ("a.xlsx", workbook),
        ("a.parquet", pd.DataFrame.to_parquet),
    ],
)
def test_levels_take_a_second_path_a_deeper_one_and_a_new_name(name, write, has_id):
    content = write(levels(frame_of(np.random.default_rng(0))).drop(columns=[] if has_id else "id"))
    rows = hc.load(upload(name, content)).row_names
    edits = [hc.Edit("new label", label="pug", to="pet > dog"), hc.Edit("add", rows[2], "pet > dog > pug")]
    corrected(name, content, *edits, hc.Edit("drop row", rows[0]), hc.Edit("rename label", label="pet", to="tame"))


def test_saved_work_keeps_its_original_and_that_of_an_old_release_is_written_anew():
    original = upload("a.csv", quoted_csv(joined(frame_of(np.random.default_rng(0)))))
    saved = io.BytesIO()
    hc.load(original).save(saved)
    assert hc.corrected_file(hc.load(hc.Upload("a.hmlc", saved.getvalue()))).content == original.content
    old = hc.load(ROOT / "tests/core/datasets/version_1/excel.hmlc")
    assert not has_original(old) and labelsets(hc.load(hc.corrected_file(old))) == labelsets(old)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ('"%s barks, ""woof"""\n__label__cat purrs\n', "__label__dog", "__label__dog __label__cat"),
        (
            '{"text": "Woof", %s}\n{"text": "Purr", "accept": ["cat", "pet"], "answer": "accept"}\n',
            '"accept": ["dog"], "answer": "reject"',
            '"accept": ["cat"], "answer": "accept"',
        ),
    ],
    ids=["doccano's quoted line", "Prodigy's rejected answer"],
)
def test_the_exports_of_annotation_tools_stay_theirs(text, before, after):
    assert corrected("a.txt", text % before, hc.Edit("add", "row 1", "cat")).decode() == text % after


@pytest.mark.parametrize(
    "content", ['text\n"a cat, sat down"\nthe dog is here\n', "text\na cat sat down\nthe dog is here"]
)
def test_new_rows_of_one_column_come_back_as_a_csv(content):
    texts = [f"a small {animal} sat on number {number}" for number in range(20) for animal in ("cat", "dog")]
    data = hc.load(pd.DataFrame({"text": texts, "labels": ["cat,pet", "dog,pet"] * 20}))
    upload = hc.Upload("new.csv", content.encode())
    labelled = labelled_file("new", data, hc.train(data, "linear").predict(upload), upload)
    table = pd.read_csv(io.BytesIO(labelled.content))
    assert table["text"].tolist() == pd.read_csv(io.StringIO(content))["text"].tolist()
    assert table["predicted labels"].tolist() == ["cat,pet", "dog,pet"]
