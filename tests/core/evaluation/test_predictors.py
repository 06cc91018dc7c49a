import io

import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from sklearn.metrics import average_precision_score

import hmlc_core as hc
from hmlc_core.evaluation.paper_figure import CURVE_KINDS, save_figure
from hmlc_core.evaluation.predictors import evaluate, predictor_names
from tests.support.cafa_files import NAMESPACES, write_cafa_round

PETS = hc.Dataset(Y=[[1, 0], [0, 1], [1, 1], [0, 0]], labels=["cat", "dog"], row_names=list("abcd"))
SCORES = np.array([[0.9, 0.2], [0.6, 0.7], [0.8, 0.1], [0.75, 0.0]])


def evaluated(folder):
    data = hc.load(folder / "go.obo", folder / "truth.tsv")
    return evaluate(data, sorted((folder / "predictions").iterdir()), information=folder / "ia.txt")


@pytest.mark.parametrize("seed", range(3))
def test_every_measure_at_every_threshold_equals_cafaevals(tmp_path, seed):
    folder = write_cafa_round(tmp_path, seed)
    ours = evaluated(folder)
    files = (str(folder / name) for name in ("go.obo", "predictions", "truth.tsv", "ia.txt"))
    theirs = cafa_eval(*files, no_orphans=True)[0].reset_index().sort_values(["ns", "filename", "tau"])
    names = {"threshold": "tau", "coverage": "cov", "precision": "pr", "recall": "rc", "weighted_f1": "f_w"}
    names |= {"remaining_uncertainty": "ru_w", "misinformation": "mi_w"}
    np.testing.assert_allclose(ours.curves[list(names)], theirs[list(names.values())], atol=1e-9)
    best = theirs.groupby(["ns", "filename"]).agg({"f": "max", "f_w": "max", "s_w": "min", "cov": "max"})
    scored = ours.table[ours.table.coverage > 0]
    np.testing.assert_allclose(scored[["fmax", "weighted_fmax", "smin", "coverage"]], best, atol=1e-9)
    assert ours.table.query("coverage == 0")[["predictor", "namespace", "fmax"]].to_numpy().tolist() == [
        ["partial", NAMESPACES[2], 0]
    ]


def test_a_predictor_does_not_win_by_leaving_rows_out():
    bold = pd.DataFrame({"id": ["a"], "cat": [0.9], "dog": [0.1]})
    result = evaluate(PETS, {"all": SCORES, "one row": bold})
    table = result.table.set_index("predictor")
    assert table.fmax.to_dict() == pytest.approx({"all": 10 / 11, "one row": 0.5})
    assert table.coverage["one row"] == pytest.approx(1 / 3)
    assert "one row: Rows without scores, whose labels all count as missed: 3 of 4." in result.notes
    expected = average_precision_score(PETS.Y.toarray(), SCORES, average="micro")
    assert table.average_precision["all"] == pytest.approx(expected)


def test_an_array_of_the_test_rows_is_judged_on_those():
    data = hc.Dataset(Y=PETS.Y, labels=PETS.labels, split=np.array(["test", "test", "train", "train"]))
    result = evaluate(data, SCORES[:2])
    assert result.table.fmax.item() == 1 and result.notes == ["Rows that were judged: 2 of 4."]


@pytest.mark.parametrize("scores", [100 * SCORES, 10 * SCORES - 9])
def test_percentages_and_margins_reach_the_same_fmax(scores):
    assert evaluate(PETS, scores).table.fmax.item() == pytest.approx(10 / 11)


def test_the_branches_of_the_gene_ontology_are_its_namespaces_without_an_obo_file():
    hierarchy = hc.Hierarchy.from_edges([("GO0008150", "GO0000001"), ("GO:0003674", "GO:0000002")])
    data = hc.Dataset(Y=[[0, 1, 0, 0], [0, 1, 0, 1]], labels=hierarchy.labels, hierarchy=hierarchy)
    table = evaluate(data, np.array([[1, 0.8, 1, 0.9], [1, 0.7, 1, 0]])).table
    assert table[["namespace", "rows", "fmax"]].to_numpy().tolist() == [[NAMESPACES[0], 2, 1], [NAMESPACES[2], 1, 0]]


def test_labels_at_the_best_threshold_figures_and_verdicts(tmp_path):
    result = evaluated(write_cafa_round(tmp_path))
    made, namespace = result.mistakes("full"), result.namespaces[NAMESPACES[0]]
    judged = namespace.columns[namespace.judged]
    true, predicted = (sets[namespace.rows(made.Y)][:, judged].toarray() for sets in (made.Y, made.predicted))
    recall = np.mean((true & predicted).sum(axis=1) / np.maximum(true.sum(axis=1), 1))
    assert recall == pytest.approx(result.table.recall[0])
    assert (
        result.lead("coverage", NAMESPACES[2]).leader == "full" and "Cellular component, Fmax" in result._repr_html_()
    )
    for kind in CURVE_KINDS:
        assert [axes.get_title().split(" (")[0] for axes in result.figure(kind).axes][-1] == "Molecular function"
    file = io.BytesIO()
    save_figure(result.figure(), file, "pdf")
    assert file.getvalue().startswith(b"%PDF") and b"/Type3" not in file.getvalue()


@pytest.mark.parametrize(
    "information",
    [
        {"cat": 1, "dog": 3.5},
        pd.Series({"dog": 3.5, "cat": 1, "bird": 9}),
        [1, 3.5],
        pd.DataFrame({"term": ["cat", "dog"], "ia": [1, 3.5]}),
        hc.Upload("ia.txt", b"cat 1\ndog 3.5\n"),
        hc.Upload("ia.txt", b"cat\t1\r\ndog\t3.5\r\n"),
        hc.Upload("ia.csv", b'\xef\xbb\xbf"term";"IA"\n"cat";1\n"dog";3,5\n'),
        hc.Upload("ia.csv", b"cat,1\ndog,3.5"),
    ],
)
def test_information_accretion_in_each_form(information):
    # At best only the third row's dog is missed.
    assert evaluate(PETS, SCORES, information=information).table.smin.item() == pytest.approx(3.5 / 3)


def test_files_with_one_name_stay_apart():
    assert predictor_names(["a/blast.tsv.gz", "a/mine.txt"]) == ["blast", "mine"]
    assert predictor_names(["a/scores.tsv", "b/scores.tsv"]) == ["a/scores.tsv", "b/scores.tsv"]
    assert predictor_names(["s.tsv", "s.tsv"]) == ["s (1)", "s (2)"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: evaluate(PETS), "no scores to measure"),
        (lambda: evaluate(PETS, {"mine": SCORES[:, :1]}), "mine"),
        (lambda: evaluate(PETS, SCORES, rows=[9]), "rows must be positions"),
        (lambda: evaluate(PETS, SCORES, rows=[3]), "have none"),
        (lambda: evaluate(PETS, SCORES, information={"fish": 1}), "none of the true labels"),
        (lambda: evaluate(PETS, SCORES, information=[1, -1]), "'dog' must be a number, 0 or more"),
        (lambda: evaluate(PETS, SCORES, information=hc.Upload("ia", b"cat\t1\ndog\thigh\n")), "ia, line 2"),
        (lambda: evaluate(PETS, SCORES).lead("speed"), "measure must be one of"),
    ],
)
def test_bad_requests_name_their_cause(call, cause):
    with pytest.raises(hc.InputError, match=cause):
        call()


def test_a_suggested_edit_flatters_no_predictor_in_any_row():
    edits = [hc.Edit("add", "b", "cat", suggested=True), hc.Edit("remove", "c", "dog", suggested=True)]
    edits.append(hc.Edit("add", "d", "cat", suggested=True))
    assert evaluate(hc.apply_edits(PETS, edits), SCORES).table.equals(evaluate(PETS, SCORES).table)


def test_the_mistakes_of_an_unknown_predictor_are_refused():
    with pytest.raises(hc.InputError, match="one of mine"):
        evaluate(PETS, {"mine": SCORES}).mistakes("theirs")
