"""A label has one path and one name, in the data set and in the files that it gives."""

import pytest

import hmlc_core as hc
from hmlc_core.edit import Edit
from hmlc_core.edits.edit import undo

SHOP = b"id,kg,tags\na,1.5,Sport > Run > Watch\nb,2.5,Sport > Swim; Tech > Run\nc,3.5,Tech > Phone\n"
MOVE = Edit("move label", label="Sport > Run > Watch", to="Tech")
RENAME = Edit("rename label", label="Sport", to="Play")


@pytest.fixture
def shop():
    return hc.load(hc.Upload("shop.csv", SHOP))


def first_row(data):
    return {data.labels[column] for column in data.given[0].indices}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([MOVE], "Tech > Watch"),
        ([RENAME], "Play > Run > Watch"),
        ([RENAME, MOVE], "Tech > Watch"),  # 0.2.0 went on using the first path
        ([Edit("merge labels", label="Sport", to="Tech")], "Tech > Run > Watch"),
        ([Edit("remove label", label="Sport > Run")], "Sport > Watch"),
        ([Edit("new label", label="Run", to="Tech > Run"), Edit("move", "a", "Run", "Sport")], "Tech > Run > Run"),
    ],
)
def test_a_path_follows_its_label(shop, edits, expected):
    edited = hc.apply_edits(shop, edits)
    assert first_row(edited) == first_row(hc.load(hc.corrected_file(edited))) == {expected}
    assert sorted(edited.labels) == sorted(set(hc.corrected_taxonomy(edited)["label"]))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit("rename label", label="Tech", to="knives; forks"), "“;”"),
        (Edit("new label", label="a>b"), "“>”"),
        (Edit("rename label", label="Sport > Swim", to="Run"), "already"),
        (Edit("move label", label="Tech > Run", to="Sport"), "already"),
        (Edit("move", "c", "Sport", "Tech > Run"), "does not have"),
    ],
)
def test_what_does_not_fit_changes_nothing(shop, edit, cause):
    edited = hc.apply_edits(shop, [edit])
    assert cause in edited.notes[-1] and hc.corrected_file(edited).content == SHOP


@pytest.mark.parametrize(("undone", "expected"), [([0], "Tech > Watch"), ([1], "Play > Run > Watch")])
def test_later_edits_find_a_label_whose_path_is_undone(shop, undone, expected):
    edits = [RENAME, Edit("move label", label="Play > Run > Watch", to="Tech"), Edit("add", "c", "Tech > Watch")]
    edited = hc.apply_edits(shop, undo(shop, edits, undone))
    assert edited.Y[2, edited.labels.index(expected)]


def test_edits_stay_undoable_under_a_hierarchy_that_comes_later():
    data = hc.load(hc.Upload("a.csv", b"id,kg,tags\na,1.5,Dogs\nb,2.5,dog\nc,3.5,kat\n"))
    edits = (Edit("merge labels", label="Dogs", to="dog"), Edit("rename label", label="kat", to="cat"))
    grown = hc.load(hc.apply_edits(data, edits), {"pet": ["dog", "cat"]})
    assert (grown.edits, grown.labels, grown.counts.tolist()) == (edits, ["pet", "dog", "cat"], [3, 2, 1])
    assert first_row(grown.original) == {"Dogs"}
    scored = hc.load(hc.apply_edits(data, [Edit("drop row", "a")]), hc.Upload("s.csv", b"id,dog\nb,0.7\nc,0.2\n"))
    assert len(scored.original) == 3 and scored.scores[1, scored.labels.index("dog")] == 0.2
