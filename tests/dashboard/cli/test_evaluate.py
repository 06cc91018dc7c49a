import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import hmlc_core as hc
from hmlc_dashboard.cli.evaluate import main
from tests.support.cafa_files import write_cafa_round

FILES = ["go.obo", "truth.tsv", "--scores", "predictions"]


@pytest.fixture(autouse=True)
def in_cafa_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    monkeypatch.chdir(write_cafa_round(tmp_path))


def test_the_command_prints_and_writes_what_the_library_finds(tmp_path, capsys):
    assert main([*FILES, "--ia", "ia.txt", "--rules", "cafa5", "--output", "table.csv", "--figure", "curves.svg"]) == 0
    files = sorted((tmp_path / "predictions").iterdir())
    expected = hc.evaluate(hc.load("go.obo", "truth.tsv"), files, information="ia.txt", rules="cafa5")
    pd.testing.assert_frame_equal(pd.read_csv("table.csv")[expected.table.columns], expected.table)
    printed = capsys.readouterr()
    assert f"{expected.table.fmax[0]:.3f}" in printed.out and "partial: Rows without scores" in printed.err
    assert expected.lead("fmax", "cellular_component").sentence().replace("−", "-") in printed.out
    assert "Rules: cafa5, with an" in printed.out
    assert "<svg" in (tmp_path / "curves.svg").read_text()


def test_a_model_is_measured_by_the_labels_that_it_gives(capsys):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(120, 2)), columns=["x", "y"])
    rows["labels"] = np.where(rows.x + random.normal(size=120) > 0, "right", "left")
    rows[60:].to_csv("new.csv", index=False)
    model = hc.train(hc.load(rows[:60]), "linear")
    model.save("model.hmlc")
    assert main(["model.hmlc", "new.csv", "--report", "labels.csv"]) == 0
    predicted = model.predict("new.csv").selected(slice(None))
    expected = f1_score(pd.get_dummies(rows.labels[60:])[model.labels], predicted, average=None)
    np.testing.assert_allclose(pd.read_csv("labels.csv", index_col="label").f1[model.labels], expected)
    assert "The worst labels of model" in capsys.readouterr().out


def test_no_input_is_overwritten():
    with pytest.raises(hc.InputError, match="would be overwritten"):
        main([*FILES, "--output", "predictions/full.tsv"])


def test_it_waits_for_no_library_that_it_does_not_need():
    script = f"import sys; from hmlc_dashboard.cli.evaluate import main; main({FILES}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "streamlit", "plotly", "matplotlib"} & set(modules)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["go.obo", "truth.tsv"], "after --scores"),
        (
            ["go.obo", "truth.tsv", "predictions/full.tsv", "--scores", "predictions/leaves.tsv"],
            "full.tsv holds scores",
        ),
        ([*FILES, "--figure", "curves.doc"], "curves.doc does not"),
    ],
)
def test_a_mistaken_command_says_what_to_change(arguments, cause, capsys):
    with pytest.raises(hc.InputError, match=cause):
        main(arguments)
    assert not capsys.readouterr().out
