import io

import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from scipy import sparse
from sklearn.metrics import average_precision_score

import hmlc_core as hc
from hmlc_core.evaluation.paper_figure import CURVE_KINDS
from hmlc_core.evaluation.predictors import evaluate, predictor_names
from tests.support.cafa_files import NAMESPACES, write_cafa_round

PETS = hc.Dataset(Y=[[1, 0], [0, 1], [1, 1], [0, 0]], labels=["cat", "dog"], row_names=list("abcd"))
SCORES = np.array([[0.9, 0.2], [0.6, 0.7], [0.8, 0.1], [0.75, 0.0]])


def evaluated(folder, **options):
    data = hc.load(folder / "go.obo", folder / "truth.tsv")
    return evaluate(data, sorted((folder / "predictions").iterdir()), information=folder / "ia.txt", **options)


def assert_equals_cafaeval(ours, folder, **options):
    files = (str(folder / name) for name in ("go.obo", "predictions", "truth.tsv", "ia.txt"))
    theirs = cafa_eval(*files, **options)[0].reset_index().sort_values(["ns", "filename", "tau"])
    names = {"threshold": "tau", "coverage": "cov", "precision": "pr", "recall": "rc", "weighted_f1": "f_w"}
    names |= {"remaining_uncertainty": "ru_w", "misinformation": "mi_w"}
    np.testing.assert_allclose(ours.curves[list(names)], theirs[list(names.values())], atol=1e-9)
    best = theirs.groupby(["ns", "filename"]).agg({"f": "max", "f_w": "max", "s_w": "min", "cov": "max"})
    scored = ours.table[ours.table.coverage > 0]
    np.testing.assert_allclose(scored[["fmax", "weighted_fmax", "smin", "coverage"]], best, atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_every_measure_at_every_threshold_equals_cafaevals(tmp_path, seed):
    folder = write_cafa_round(tmp_path, seed)
    ours = evaluated(folder)
    assert_equals_cafaeval(ours, folder, no_orphans=True)
    assert_equals_cafaeval(evaluated(folder, rules="cafaeval"), folder)
    assert ours.table.query("coverage == 0")[["predictor", "namespace", "fmax"]].to_numpy().tolist() == [
        ["partial", NAMESPACES[2], 0]
    ]


@pytest.mark.parametrize("keep_roots", [None, False])
def test_the_rules_of_cafa5_equal_cafaeval_with_its_options(tmp_path, keep_roots):
    folder = write_cafa_round(tmp_path, n_terms=700, n_proteins=4)
    # Too many terms in no order, some of them twice or at 0.
    random = np.random.default_rng(0)
    lines = pd.read_csv(folder / "predictions/full.tsv", sep="\t", header=None).sample(
        30_000, replace=True, random_state=0
    )
    lines[1] = random.permutation(lines[1])
    lines[2] = (random.random(len(lines)) ** 3).round(3)
    lines.to_csv(folder / "predictions/full.tsv", sep="\t", header=False, index=False)
    ours = evaluated(folder, rules="cafa5", keep_roots=keep_roots)
    options = {"prop": "fill", "norm": "cafa", "th_step": 0.001, "max_terms": 500}
    assert_equals_cafaeval(ours, folder, no_orphans=keep_roots is False, **options)
    assert any("too many terms" in note for note in ours.notes)
    assert all("cafa5" in str(output) for output in (ours, ours.notes, ours.curves.rules[0], ours.figure().texts))


@pytest.mark.parametrize("form", [np.copy, lambda s: s.round(2), lambda s: 3 * s - 2, np.log, sparse.csr_matrix])
@pytest.mark.parametrize("factor", [1 / 50, 1 / 200, 1 / 7, 100])
def test_the_scale_of_scores_decides_nothing(form, factor):
    tree = hc.Hierarchy.from_edges([("a", "b"), ("a", "c"), ("c", "d"), ("e", "f")])
    random = np.random.default_rng(0)
    Y = tree.close(random.random((300, 6)) < 0.2)
    scores = form(0.25 * Y.toarray() + 0.7 * random.random(Y.shape))
    data, scaled = (hc.Dataset(Y=Y, labels=tree.labels, hierarchy=tree, scores=s) for s in (scores, factor * scores))
    result = evaluate(data, {"as given": data.scores, "scaled": scaled.scores})
    figures = ["fmax", "weighted_fmax", "smin", "coverage", "average_precision"]
    np.testing.assert_allclose(*result.table[figures].to_numpy())
    assert result.table.fmax[0] > 0.6 and not result.lead().is_real
    assert result.table.threshold[1] == pytest.approx(factor * result.table.threshold[0], rel=1e-4)
    first, second = (hc.repair_scores(each, method="max").table().label.tolist() for each in (data, scaled))
    assert first == second
    np.testing.assert_allclose(*(hc.evaluate_repairs(each).table[figures[:4]] for each in (data, scaled)))


def test_margins_are_cut_at_zero_and_fixed_thresholds_say_when_they_do_not_suit():
    margins = hc.Dataset(Y=PETS.Y, labels=PETS.labels, scores=SCORES - 0.65)
    repaired = hc.repair_scores(margins)
    assert (repaired.selected(slice(None)) == (SCORES > 0.65)).all() and "t = 0," in repaired.notes[0]
    assert "do not suit" in evaluate(PETS, SCORES / 200, rules="cafaeval").notes[-1]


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
    assert result.table.fmax.item() == 1 and result.notes[1:] == ["Rows that were judged: 2 of 4."]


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
    assert result.report.query("predictor == 'full'").rows.sum() == made.Y.nnz
    assert (
        result.lead("coverage", NAMESPACES[2]).leader == "full" and "Cellular component, Fmax" in result._repr_html_()
    )
    for kind in CURVE_KINDS:
        assert [axes.get_title().split(" (")[0] for axes in result.figure(kind).axes][-1] == "Molecular function"
    file = io.BytesIO()
    result.figure().savefig(file, format="pdf")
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
        (lambda: evaluate(PETS, SCORES, rules="cafa9"), "rules must be one of"),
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
